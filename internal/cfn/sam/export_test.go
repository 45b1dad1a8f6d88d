package sam

// EachTarget visits the type that each row names, and the property there if the row passes a value on.
func EachTarget(visit func(typeName string, property []string)) {
	for _, k := range kinds() {
		for _, r := range k.rows {
			if r.verb != passes {
				r.property = nil
			}
			visit(r.target, r.property)
		}
	}
}
