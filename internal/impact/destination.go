package impact

import (
	"fmt"
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// CheckDestination holds one use of a lookup to the property that it goes to: a list
// to a list, a single value to a single value, and a subnet's ID to what takes a subnet.
func (a *Analysis) CheckDestination(use intrinsics.Use) (_ diag.Placed, wrong bool) {
	l, resource := a.lookup(use.Name), a.resourceAt(use.Path)
	if l != nil && FillsPassword(a.types, resource, use) {
		cause := "looked-up text may not fill " + PlaceName(slices.Delete(slices.Clone(use.Path), 2, 3)) + ": the password would stand in the template"
		return diag.Placed{Diagnostic: diag.Diagnostic{Code: diag.Secret, Subject: l.Name, Line: int(use.Origin.Line), Cause: cause, Fix: PasswordFix}, Path: use.Path}, true
	}
	if l == nil || l.Query == nil && !l.Computed || use.Vague || !use.Whole || !inProperties(use.Path) || cfn.IsChildParameter(use.Path) && cfn.IsChild(resource) {
		return diag.Placed{}, false
	}
	at, inList, refersTo := property(a.types.Find(resource.Get("Type").Scalar()), use.Path[3:])
	if at == nil {
		return diag.Placed{}, false
	}
	place := func() string { return PlaceName(slices.Delete(slices.Clone(use.Path), 2, 3)) }
	d := diag.Diagnostic{Code: diag.WrongDestination, Subject: l.Name, Line: int(use.Origin.Line)}
	switch scalar := (&tree.Node{Kind: use.Kind}).IsScalar(); {
	case at.Kind == catalog.Scalar && use.Kind == tree.List && !inList:
		d.Cause = fmt.Sprintf("%s is a list, but %s takes a single value", l.valueName(use.Attribute), place())
		d.Fix, wrong = "Pick one item, as in !Select [0, ...], or narrow the lookup to Expect: One.", true
	case at.Kind == catalog.List && scalar:
		d.Cause = fmt.Sprintf("%s is a single value, but %s takes a list", l.valueName(use.Attribute), place())
		d.Fix, wrong = "Put it in brackets, or set Expect: OneOrMore.", true
	default:
		d, wrong = l.wrongKind(use.Attribute, refersTo, d.Line, place)
	}
	return diag.Placed{Diagnostic: d, Path: use.Path}, wrong
}

func (l Lookup) valueName(attribute string) string {
	if attribute == "" {
		return "its value"
	}
	return l.Name + "." + attribute
}

// WrongKind returns a warning if an attribute names a resource of a type that a place does not take.
func (l Lookup) WrongKind(attribute string, at Use, place func() string) (diag.Diagnostic, bool) {
	if at.schema == nil {
		return diag.Diagnostic{}, false
	}
	_, _, takes := property(at.schema, at.Path[3:])
	return l.wrongKind(attribute, takes, at.Line, place)
}

func (l Lookup) wrongKind(attribute string, takes []string, line int, place func() string) (diag.Diagnostic, bool) {
	if l.Query == nil || len(takes) == 0 {
		return diag.Diagnostic{}, false
	}
	shape, err := l.Query.Shape(attribute)
	if err != nil || len(shape.Names) == 0 || slices.ContainsFunc(shape.Names, func(name string) bool { return slices.Contains(takes, name) }) {
		return diag.Diagnostic{}, false
	}
	return diag.Diagnostic{
		Code: diag.WrongDestination, Warning: true, Subject: l.Name, Line: line,
		Cause: fmt.Sprintf("%s names an %s, but %s takes an %s", l.valueName(attribute), shape.Names[0], place(), diag.Some(takes, 3)),
		Fix:   "Look up that type, or read the attribute that names it.",
	}, true
}

// property returns what the catalog says of a path under Properties, or nil, and the types that a value there names.
func property(t *catalog.Type, steps []string) (at *catalog.Property, inList bool, refersTo []string) {
	if t == nil {
		return nil, false, nil
	}
	at = t.Root
	for _, step := range steps {
		_, isIndex := props.Index(step)
		switch inList = at.Kind == catalog.List; {
		case inList && isIndex, at.Kind == catalog.FreeMap:
			at = at.Item
		case at.Fields[step] != nil:
			at, refersTo = at.Fields[step], nil
		default:
			return nil, false, nil
		}
		if len(at.RefersTo) > 0 {
			refersTo = at.RefersTo
		}
	}
	return at, inList, refersTo
}
