package transform

import (
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/tree"
)

// names is what a template declares, with the state of each lookup.
type names struct {
	cfn.Names
	// lookups has one for each of Names.Lookups.
	lookups []*lookup
}

func declare(template *tree.Node) names {
	n := names{Names: cfn.Declared(template)}
	for _, d := range n.Lookups {
		n.lookups = append(n.lookups, &lookup{
			Lookup: Lookup{Lookup: impact.Lookup{Name: d.Key, Line: int(d.Origin.Line), Computed: cfn.IsValues(d.Value)}},
			body:   d.Value, loops: d.Loops, pattern: d.Pattern,
		})
	}
	return n
}

// find returns the lookup that a name stands for, or may once its loop is unrolled, or nil.
func (n names) find(name string) *lookup {
	if i := n.LookupIndex(name); i >= 0 {
		return n.lookups[i]
	}
	return nil
}

// named returns the lookup that is written with exactly that name, or nil.
func (n names) named(name string) *lookup {
	if l := n.find(name); l != nil && l.Name == name {
		return l
	}
	return nil
}

// lookupsAmong returns the lookups that those names stand for.
func (n names) lookupsAmong(candidates []string) (lookups []*lookup) {
	for _, name := range candidates {
		if l := n.find(name); l != nil {
			lookups = append(lookups, l)
		}
	}
	return lookups
}

func (n names) lookupNames() (all []string) {
	for _, l := range n.lookups {
		all = append(all, l.Name)
	}
	return all
}
