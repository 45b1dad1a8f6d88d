package catalog

// quirksOf leaves out what a native reader declares, which withNative adds.
func quirksOf(typeName string) Quirks {
	return Quirks{Facts: FactsOf(typeName), Secrets: secretsOf(typeName)}
}

// amend corrects a schema's properties by the type's facts.
func amend(t *Type) {
	if t.NoTags {
		t.Tags = ""
	}
	for _, name := range t.Ordered {
		if list := t.Root.Fields[name]; list != nil {
			// Properties of one shape share a value.
			ordered := *list
			ordered.Unordered = false
			t.Root.Fields[name] = &ordered
		}
	}
}
