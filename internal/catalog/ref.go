package catalog

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// IdentifierParts returns the text of each path in Identifier, or nil when
// a composite identifier does not split into exactly its parts.
func (t *Type) IdentifierParts(identifier string) map[string]string {
	values := []string{identifier}
	if len(t.Identifier) > 1 {
		values = strings.Split(identifier, "|")
	}
	if len(values) != len(t.Identifier) {
		return nil
	}
	parts := make(map[string]string, len(values))
	for i, path := range t.Identifier {
		parts[path] = values[i]
	}
	return parts
}

// RefNeeds returns the properties that Ref needs beside the identifier, and whether Ref is known at all.
func (t *Type) RefNeeds() (topLevelProperties []string, known bool) {
	rule := t.refRule()
	if rule.path != "" && !slices.Contains(t.Identifier, rule.path) {
		return []string{rule.path}, true
	}
	return nil, rule.path != "" || rule.derive != nil
}

// Ref returns what Ref gives on the real resource, or false if that is not known. It is the property that facts.txt or
// the service spec names, or else a one-part identifier. Any other composite identifier is not known, and neither is a
// type on which the spec and the schema disagree. A security group always gives its ID, although CloudFormation gives
// the name of one that is declared without VpcId.
func (t *Type) Ref(identifier string, properties *tree.Node) (string, bool) {
	var ref string
	switch rule := t.refRule(); {
	case rule.derive != nil:
		ref = rule.derive(identifier)
	case rule.path != "":
		if ref = t.IdentifierParts(identifier)[rule.path]; ref == "" {
			ref = properties.Get(rule.path).Scalar()
		}
	}
	return ref, ref != ""
}

// refRule says how to get a type's Ref. The zero rule means that it is not known.
type refRule struct {
	// path is a part of the identifier or a top-level property.
	path string
	// derive computes it from the identifier, or returns "".
	derive func(identifier string) string
}

func (t *Type) refRule() refRule {
	switch {
	case t.RefForm != "":
		return refRule{derive: t.RefForm.derivation()}
	case t.RefProperty != "":
		return refRule{path: t.RefProperty}
	case t.RefPath != "":
		return refRule{path: t.RefPath}
	case len(t.Identifier) == 1:
		return refRule{derive: whole}
	}
	return refRule{}
}

// RefForm names a way to get Ref from the identifier.
type RefForm string

// refUnknown is the form of a type whose Ref is refused.
const refUnknown RefForm = "unknown"

// derivation returns nil for refUnknown.
func (f RefForm) derivation() func(identifier string) string {
	switch f {
	case "identifier":
		return whole
	case "bus and rule":
		return eventRuleRef
	case "object key":
		return objectKey
	}
	return nil
}

func whole(identifier string) string { return identifier }

// eventRuleRef turns "arn:...:rule/NAME" into NAME, and "arn:...:rule/BUS/NAME" into "BUS|NAME".
// A partner's bus has slashes in its name, and a rule has none.
func eventRuleRef(arn string) string {
	_, name, _ := strings.Cut(arn, ":rule/")
	slash := strings.LastIndex(name, "/")
	if slash < 0 || name[:slash] == "default" {
		return name[slash+1:]
	}
	return name[:slash] + "|" + name[slash+1:]
}

// objectKey turns "BUCKET|KEY" into KEY, which may itself have a "|".
func objectKey(identifier string) string {
	_, key, _ := strings.Cut(identifier, "|")
	return key
}
