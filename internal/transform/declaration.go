package transform

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

func lookupKeys() []string {
	return []string{"Type", "Properties", "Condition", "Metadata", "DependsOn"}
}

// checkForm reports what is wrong with a declaration, apart from its properties.
func (c *collection) checkForm(l *lookup) {
	before := len(c.findings)
	switch {
	case c.Parameters[l.Name] != nil:
		c.findings.failLookup(diag.InvalidLookup, l, l.Line, "Rename one of them.", "a parameter has the same name")
	case l.pattern == nil && !alphanumeric(l.Name):
		c.findings.failLookup(diag.InvalidLookup, l, l.Line, "Use letters and digits only.", "this is not a logical name")
	}
	for _, f := range l.body.Fields {
		switch line := int(f.Origin.Line); {
		case f.Key == "Fn::Transform":
			unread := intrinsics.Unexpanded(l.body)
			c.findings.failLookup(unread.Code, l, line, unread.Fix, "%s", unread.Cause)
		case f.Key == "DependsOn":
			c.checkDependsOn(l, f)
		case slices.Contains(query.TemplatePropertyNames(), f.Key), f.Key == "TypeName", f.Key == "Inputs" && l.Computed:
			c.findings.failLookup(diag.InvalidLookup, l, line, "Move it under Properties.", "a lookup has no key %s", f.Key)
		case !slices.Contains(lookupKeys(), f.Key):
			c.findings.failLookup(diag.InvalidLookup, l, line, diag.Suggest(f.Key, lookupKeys(), "It creates nothing, and takes only "+strings.Join(lookupKeys(), ", ")+"."),
				"a lookup has no key %s", diag.Clip(f.Key, 80))
		}
	}
	l.malformed = len(c.findings) > before
}

func alphanumeric(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return (r < '0' || r > '9') && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z')
	})
}

func (c *collection) checkDependsOn(l *lookup, f tree.Field) {
	targets := f.Value.Elements()
	if !f.Value.Is(tree.List) {
		targets = []*tree.Node{f.Value}
	}
	unread := intrinsics.Unexpanded(c.expanded.Get("Resources"))
	for _, target := range targets {
		line, name := int(target.Origin.Line), target.Scalar()
		switch other := c.find(name); {
		case other != nil:
			l.after, other.depended = append(l.after, other), true
		case l.pattern != nil && name == "":
		case c.Resources[name] != nil:
			c.findings.failLookup(diag.InvalidLookup, l, line, "Refer to that resource directly, or create it in another stack first.",
				"DependsOn names the real resource %s, but lookups run before anything is created", name)
		case unread != nil:
			c.findings.failLookup(unread.Code, l, line, unread.Fix, "%s is not declared here, so %s", query.Show(target), unread.Cause)
		default:
			c.findings.failLookup(diag.InvalidLookup, l, line, diag.Suggest(name, c.lookupNames(), "Name another lookup."),
				"DependsOn names %s, which is no lookup", query.Show(target))
		}
	}
}
