package impact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
)

// Some answers exist to be followed: a certificate is looked up so that its renewal arrives. Holding one back does harm too,
// so a place that cannot be judged, such as a custom resource, is taken to be updated by it.

// markFollowed marks the uses of such answers. lookupOf names where a use's value comes from, which need not be a lookup.
func (a *Analysis) markFollowed(uses []Use, lookupOf func(Use) string) {
	// A holder is one lookup's uses in one resource, or in another section.
	type holder struct{ lookup, section, resource string }
	holderOf := func(use Use) holder { return holder{lookupOf(use), use.Path[0], use.Resource} }
	var (
		getsVersion = map[holder]bool{}
		besides     []*Use
		lookup      string
		facts       *catalog.Facts
	)
	for i := range uses {
		use := &uses[i]
		if name := lookupOf(*use); i == 0 || name != lookup {
			lookup, facts = name, a.factsOfLookup(name)
		}
		switch attribute := factName(use.Attribute); {
		case facts == nil:
		case a.valuesNamed(lookup) != nil:
			if a.computedToFollow(lookup, use.Attribute) {
				use.follow()
			}
		case slices.Contains(facts.Followed, attribute):
			getsVersion[holderOf(*use)] = true
			use.follow()
		case slices.Contains(facts.FollowedBeside, attribute):
			besides = append(besides, use)
		}
	}
	for _, use := range besides {
		if getsVersion[holderOf(*use)] {
			use.follow()
		}
	}
}

// MayFollow reports whether any lookup is of a type with such answers.
func (a *Analysis) MayFollow() bool {
	return slices.ContainsFunc(a.names.Lookups, func(d cfn.Declaration) bool {
		return cfn.IsValues(d.Value) || len(a.factsOfLookup(d.Key).Followed) > 0
	})
}

// factName spells an attribute as the catalog's facts do.
func factName(attribute string) string { return cmp.Or(attribute, "Ref") }

func (u *Use) follow() { u.Followed, u.Effect = true, u.Effect.Followed() }

// After returns a use that changes because another does. A value that is handed on stays one to be followed.
// One that hangs on a condition, on another lookup or on a replacement does not.
func (u Use) After(cause Use) Use {
	if cause.Followed && !cause.Effect.MayLose() && (u.Link == Direct || u.Link == ByResource) {
		u.follow()
	}
	return u
}

// factsOfLookup goes by the type that the template spells out, since no lookup need have run. It is nil for any other name.
func (a *Analysis) factsOfLookup(name string) *catalog.Facts {
	i := a.names.LookupIndex(name)
	if i < 0 {
		return nil
	}
	declaration := a.names.Lookups[i].Value
	typeName := cmp.Or(declaration.Get("Properties").Get("TypeName").Scalar(), "AWS::"+strings.TrimPrefix(declaration.Get("Type").Scalar(), cfn.LookupPrefix))
	return a.factsOf(typeName)
}

func (a *Analysis) factsOf(typeName string) *catalog.Facts {
	if a.facts[typeName] == nil {
		facts := catalog.FactsOf(typeName)
		a.facts[typeName] = &facts
	}
	return a.facts[typeName]
}
