package impact

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// A Lookup::Values is no step of its own: a value that goes into one of its inputs
// goes on to the places that read that input, or an attribute which is computed from it.

// computing is what an Analysis remembers of them. A node is the declaration of one.
type computing struct {
	computations map[string]*computation
	reads        map[*tree.Node]map[string][]string
	inputsOf     map[*tree.Node]map[string]*tree.Node
	toFollow     map[intrinsics.Reference]bool
	// inValues is nil until it is needed.
	inValues map[intrinsics.Reference][]Use
}

func newComputing() computing {
	return computing{
		computations: map[string]*computation{}, reads: map[*tree.Node]map[string][]string{},
		inputsOf: map[*tree.Node]map[string]*tree.Node{}, toFollow: map[intrinsics.Reference]bool{},
	}
}

// computation has the places that read one Lookup::Values.
type computation struct {
	all []Use
	// byInput has those that depend on each input, and anyInput those that may depend on every one.
	byInput  map[string][]Use
	anyInput []Use
}

// valuesNamed returns the declaration of a Lookup::Values, or nil for any other name.
func (a *Analysis) valuesNamed(name string) *tree.Node {
	if i := a.names.LookupIndex(name); i >= 0 && cfn.IsValues(a.names.Lookups[i].Value) {
		return a.names.Lookups[i].Value
	}
	return nil
}

// inputsRead is query.InputsRead, worked out once.
func (a *Analysis) inputsRead(values *tree.Node) map[string][]string {
	if _, done := a.reads[values]; !done {
		a.reads[values] = query.InputsRead(values.Get("Properties"))
	}
	return a.reads[values]
}

// through returns the places that follow from a use in a Lookup::Values.
func (a *Analysis) through(use Use) []Use {
	c, reads := a.computations[use.Input], a.inputsRead(a.valuesNamed(use.Input))
	if c == nil {
		c = &computation{all: slices.Concat(a.replacedUses(use.Input), a.sharedUsesOf(use.Input)), byInput: map[string][]Use{}}
		for _, reader := range c.all {
			name, _, _ := strings.Cut(reader.Attribute, ".")
			inputs, exact := reads[name]
			if !exact {
				c.anyInput = append(c.anyInput, reader)
			}
			for _, input := range inputs {
				c.byInput[input] = append(c.byInput[input], reader)
			}
		}
		a.computations[use.Input] = c
	}
	if path := use.Path; len(path) > 4 && path[3] == "Inputs" && reads[path[4]] != nil {
		return linked(Direct, true, slices.Concat(c.byInput[path[4]], c.anyInput))
	}
	return linked(Direct, true, slices.Clone(c.all))
}

// usesInValues returns the places in a Lookup::Values that read one attribute of a lookup.
func (a *Analysis) usesInValues(lookup, attribute string) []Use {
	if a.inValues == nil {
		a.inValues = map[intrinsics.Reference][]Use{}
		if slices.ContainsFunc(a.names.Lookups, func(d cfn.Declaration) bool { return cfn.IsValues(d.Value) }) {
			for _, l := range a.names.Lookups {
				for _, use := range a.sharedUsesOf(l.Key) {
					if use.Input != "" && a.valuesNamed(use.Input) != nil {
						ref := intrinsics.Reference{Name: l.Key, Attribute: use.Attribute}
						a.inValues[ref] = append(a.inValues[ref], use)
					}
				}
			}
		}
	}
	return a.inValues[intrinsics.Reference{Name: lookup, Attribute: attribute}]
}

// computedToFollow reports whether an attribute of a Lookup::Values is computed from
// answers that exist to be followed, and from no other answer or condition.
func (a *Analysis) computedToFollow(name, attribute string) (follows bool) {
	values := a.valuesNamed(name)
	attribute, _, _ = strings.Cut(attribute, ".")
	key := intrinsics.Reference{Name: name, Attribute: attribute}
	if known, done := a.toFollow[key]; done || values.Get("Condition") != nil {
		return known
	}
	// This also ends a cycle.
	a.toFollow[key] = false
	if a.inputsOf[values] == nil {
		a.inputsOf[values] = map[string]*tree.Node{}
		for _, f := range values.Get("Properties").Get("Inputs").Entries() {
			a.inputsOf[values][f.Key] = f.Value
		}
	}
	other, in := false, a.interpret(intrinsics.ScopeFunc(nothingKnown))
	for _, input := range a.inputsRead(values)[attribute] {
		written := a.inputsOf[values][input]
		other = other || written.Any(func(n *tree.Node) bool { return n.Get("Fn::If") != nil })
		in.References(written, nil, func(ref intrinsics.Reference, _ tree.Origin) {
			switch facts := a.factsOfLookup(ref.Name); {
			case facts == nil:
			case a.valuesNamed(ref.Name) != nil && a.computedToFollow(ref.Name, ref.Attribute), !ref.Vague && slices.Contains(facts.Followed, factName(ref.Attribute)):
				follows = true
			default:
				other = true
			}
		})
	}
	a.toFollow[key] = follows && !other
	return follows && !other
}
