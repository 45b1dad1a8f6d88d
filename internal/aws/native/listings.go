package native

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/datalookup/datalookup/internal/aws/call"
)

// listEach joins listings that are made side by side, for a service whose filter takes only one value at a time.
func listEach[Item any](values []string, list func(value string) ([]Item, error)) ([]Item, error) {
	listings, errs := call.Each(slices.Compact(slices.Sorted(slices.Values(values))), list)
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return slices.Concat(listings...), nil
}

// valuesOfForm returns a filter's values, or nil if the service would refuse one of them for its form.
func valuesOfForm(values []string, form *regexp.Regexp) []string {
	if slices.ContainsFunc(values, func(value string) bool { return !form.MatchString(value) }) {
		return nil
	}
	return values
}
