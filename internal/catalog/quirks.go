package catalog

// quirksOf leaves out what a native reader declares, which withNative adds.
func quirksOf(typeName string) Quirks {
	return Quirks{Secrets: secretsOf(typeName), StandsFor: standsFor(typeName), ShowsSystemTags: showsSystemTags(typeName)}
}

// amend corrects a schema's properties. The embedded data holds the result, so run make catalog after a change.
func amend(t *Type) {
	if t.Name == "AWS::ECR::RepositoryCreationTemplate" {
		// Its ResourceTags are for the repositories that it creates.
		t.Tags = ""
	}
	if entries := t.Root.Fields["DnsEntries"]; t.Name == "AWS::EC2::VPCEndpoint" && entries != nil {
		// The regional name comes first, and templates select it by that position.
		ordered := *entries
		ordered.Unordered = false
		t.Root.Fields["DnsEntries"] = &ordered
	}
}
