package fakeaws

import "cmp"

// pageSize returns the size that a call asked for, or else the usual one. It refuses one that is too large.
func pageSize(asked string, usual, largest int) (int, *fault) {
	if atoi(asked) > largest {
		return 0, refuse("ValidationError", "The page size must be less than or equal to %d", largest)
	}
	return cmp.Or(atoi(asked), usual), nil
}
