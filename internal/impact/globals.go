package impact

import (
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/tree"
)

// A value in SAM's Globals goes to each resource of its kind, and to the API that SAM adds for events which name none.

// judgeGlobal returns what a value in Globals does to such an API, which has no place of its own in the template.
func (a *Analysis) judgeGlobal(use Use) (outcome catalog.Outcome) {
	typeName := sam.Type(use.Path[1])
	if !sam.Known(typeName) {
		return catalog.Outcome{Effect: catalog.Unjudged}
	}
	for _, f := range a.samResources(typeName) {
		if a.names.Resources[f.Key] == nil {
			outcome = a.inheritedBy(f, use).Outcome
		}
	}
	return outcome
}

// takingGlobal returns the places in declared resources that get the value at a use in Globals.
func (a *Analysis) takingGlobal(use Use) (uses []Use) {
	for _, f := range a.samResources(sam.Type(use.Path[1])) {
		if a.names.Resources[f.Key] != nil && sam.TakesGlobal(f.Value, use.Path[2:]) {
			uses = append(uses, a.inheritedBy(f, use))
		}
	}
	return uses
}

func (a *Analysis) inheritedBy(resource tree.Field, global Use) Use {
	m := entryMention(resource)
	m.Path, m.optional = slices.Concat(m.Path, []string{"Properties"}, global.Path[2:]), global.optional
	return a.describe(m)
}

// samResources returns those of one of SAM's types, declared or not.
func (a *Analysis) samResources(typeName string) []tree.Field {
	if a.samByType == nil {
		a.samByType = map[string][]tree.Field{}
		seen := map[string]bool{}
		cfn.EachEntry(a.subject.Expanded.Get("Resources"), nil, func(declared tree.Field, _ []string) {
			for _, f := range append(sam.ImplicitAPIs(declared.Value), declared) {
				if name := f.Value.Get("Type").Scalar(); sam.Kind(name) != "" && (f.Key == declared.Key || !seen[f.Key] && a.names.Resources[f.Key] == nil) {
					seen[f.Key], a.samByType[name] = true, append(a.samByType[name], f)
				}
			}
		})
	}
	return a.samByType[typeName]
}
