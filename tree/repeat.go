package tree

// Repeat is a key that a map has twice.
type Repeat struct{ Earlier, Later Field }

// LastWins returns the fields with each key once, where it first stood and with its last value.
func LastWins(fields []Field) (distinct []Field, repeats []Repeat) {
	positions := make(map[string]int, len(fields))
	distinct = make([]Field, 0, len(fields))
	for _, f := range fields {
		if i, repeated := positions[f.Key]; repeated {
			repeats = append(repeats, Repeat{Earlier: distinct[i], Later: f})
			distinct[i] = f
		} else {
			positions[f.Key] = len(distinct)
			distinct = append(distinct, f)
		}
	}
	return distinct, repeats
}
