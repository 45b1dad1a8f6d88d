package cfn

import (
	"regexp"

	"github.com/datalookup/datalookup/tree"
)

// Names is what a Ref can name in a template. Each map is by name as written.
type Names struct {
	Parameters map[string]*tree.Node
	// Resources has the real ones.
	Resources map[string]*tree.Node
	// Lookups are in template order.
	Lookups []Declaration

	lookupIndex map[string]int
	inLoops     []int
}

// Declaration is a lookup as it is written.
type Declaration struct {
	tree.Field
	// Loops has the identifiers of the loops around it. If there are any, Pattern matches the names that it may come to have.
	Loops   []string
	Pattern *regexp.Regexp
}

// Declared returns the names in a template.
func Declared(template *tree.Node) Names {
	n := Names{Parameters: map[string]*tree.Node{}, Resources: map[string]*tree.Node{}, lookupIndex: map[string]int{}}
	for _, f := range template.Get("Parameters").Entries() {
		n.Parameters[f.Key] = f.Value
	}
	EachEntry(template.Get("Resources"), nil, func(f tree.Field, loops []string) {
		if !IsLookup(f.Value) {
			n.Resources[f.Key] = f.Value
			return
		}
		d := Declaration{Field: f, Loops: loops}
		if len(loops) > 0 {
			d.Pattern, n.inLoops = NamePattern(f.Key), append(n.inLoops, len(n.Lookups))
		}
		n.lookupIndex[f.Key], n.Lookups = len(n.Lookups), append(n.Lookups, d)
	})
	return n
}

// LookupIndex returns the index in Lookups of the one that a name stands for, or may once its loop is unrolled, or -1.
func (n Names) LookupIndex(name string) int {
	if i, exact := n.lookupIndex[name]; exact {
		return i
	}
	if n.Resources[name] != nil || n.Parameters[name] != nil {
		return -1
	}
	for _, i := range n.inLoops {
		if n.Lookups[i].Pattern.MatchString(name) {
			return i
		}
	}
	return -1
}

// IsLookup reports whether a name stands for a lookup, or may once its loop is unrolled.
func (n Names) IsLookup(name string) bool { return n.LookupIndex(name) >= 0 }
