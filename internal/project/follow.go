package project

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/impact"
)

// follow returns the places of some uses, each with all that another value there would change in its turn,
// in this stack, its children and, through its outputs, its parent. Each place comes once, with its worst effect.
func (s *Stack) follow(uses ...impact.Use) []Destination {
	f := follower{origin: s, found: make([]Destination, 0, len(uses)), seen: make(map[followedPlace]int, len(uses))}
	// A place that the value itself goes to is named as such, even if it can also be reached in another way.
	for _, use := range uses {
		f.seen[placeOf(s, use)] = pending
	}
	for _, use := range uses {
		f.visit(Destination{Use: use, Stack: s})
	}
	// The knock-on effects are many, so only those that do harm are worth showing.
	return slices.DeleteFunc(f.found, func(d Destination) bool {
		return d.Input != "" || !d.Effect.Harms() && (d.KnockOn || d.ByLookup || d.Indirect && d.Resource == "")
	})
}

type followedPlace struct {
	stack *Stack
	path  string
}

func placeOf(s *Stack, use impact.Use) followedPlace {
	return followedPlace{s, strings.Join(use.Path, "\x00")}
}

// pending marks a place that is yet to be visited as a direct use.
const pending = -1

type follower struct {
	origin *Stack
	found  []Destination
	// seen has the index in found of each place.
	seen map[followedPlace]int
}

func (f *follower) visit(d Destination) {
	d.Through = f.origin.pathTo(d.Stack)
	if d.Effect == catalog.Unjudged && len(d.children()) > 0 {
		// What a child that was read does with a parameter is judged in the child.
		d.Effect = catalog.Updates
	}
	place := placeOf(d.Stack, d.Use)
	switch i, seen := f.seen[place]; {
	case seen && i == pending && d.Indirect:
		return
	case !seen || i == pending:
		f.seen[place], f.found = len(f.found), append(f.found, d)
	case d.worseThan(f.found[i]):
		f.found[i] = d
	default:
		return
	}
	for _, next := range d.next() {
		f.visit(next)
	}
}

// worseThan compares two ways of reaching one place.
func (d Destination) worseThan(other Destination) bool {
	switch {
	case d.Effect != other.Effect:
		return d.Effect > other.Effect
	case d.Followed != other.Followed:
		return other.Followed
	}
	return other.ByLookup && !d.ByLookup
}

// next returns the places that follow directly from one.
func (d Destination) next() (places []Destination) {
	add := func(s *Stack, use impact.Use) {
		next := Destination{
			Use: use.After(d.Use), Stack: s, Indirect: d.Indirect || use.Link != impact.Direct,
			KnockOn: d.KnockOn || use.Link == impact.ByResource, ByLookup: d.ByLookup || use.Link == impact.ByLookup,
		}
		next.Lookup, next.Attribute, next.Whole = d.Lookup, d.Attribute, d.Whole && use.Whole
		if next.Uncertain = d.Uncertain || use.Uncertain; next.Uncertain {
			next.Effect = next.Effect.Doubtful()
		}
		places = append(places, next)
	}
	children := d.children()
	for _, child := range children {
		for _, use := range child.reachedBy(d.Use) {
			add(child, use)
		}
	}
	// The outputs of a child that was read lead back here.
	if len(children) == 0 || d.Effect != catalog.Updates {
		for _, use := range d.Stack.Analysis.Next(d.Use) {
			add(d.Stack, use)
		}
	}
	if parent := d.Stack.Parent; parent != nil && d.Path[0] == "Outputs" && len(d.Path) > 1 {
		for _, use := range parent.Analysis.OutputUses(d.Stack.call.Name, d.Path[1]) {
			add(parent, use)
		}
	}
	return places
}

// children returns the nested stacks that the place's resource declares, if their templates were read.
func (d Destination) children() []*Stack {
	return slices.DeleteFunc(slices.Clone(d.Stack.Children), func(child *Stack) bool {
		return d.Resource == "" || !d.Makes(child.call.Name) || child.Output == nil
	})
}

// reachedBy returns the places in a child that a use in its declaration reaches.
func (s *Stack) reachedBy(use impact.Use) (uses []impact.Use) {
	switch path := use.Path; {
	case use.Effect == catalog.Deletes:
		if !s.Parent.Analysis.LosesData(use) {
			return nil
		}
		return slices.DeleteFunc(s.Analysis.Removals(), func(use impact.Use) bool { return !use.Stateful })
	case path[2] != "Properties", len(path) > 3 && path[3] != "Parameters":
		return nil
	case len(path) > 4:
		return s.Analysis.UsesOf(path[4])
	}
	// A function gives all the parameters at once.
	for _, parameter := range s.Root.Get("Parameters").Entries() {
		for _, inner := range s.Analysis.UsesOf(parameter.Key) {
			inner.Whole, inner.Uncertain = false, true
			uses = append(uses, inner)
		}
	}
	return uses
}

// pathTo returns the nested stacks that lead from one stack to another, with ".." for a parent.
func (s *Stack) pathTo(other *Stack) []string {
	shared := 0
	for shared < min(len(s.Path), len(other.Path)) && s.Path[shared] == other.Path[shared] {
		shared++
	}
	return append(slices.Repeat([]string{".."}, len(s.Path)-shared), other.Path[shared:]...)
}
