package impact

import (
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
)

// Harm is whether another value could replace or delete a resource.
type Harm uint8

// The harms, from mildest to worst.
const (
	Harmless Harm = iota
	// HarmfulIfNested is an output, unless its answer exists to be followed. Nothing says what a parent stack builds on it.
	HarmfulIfNested
	// Harmful includes the places that cannot be judged.
	Harmful
)

// Harm returns what another value at this very place could do.
func (u Use) Harm() Harm {
	switch {
	case u.Effect.Harms():
		return Harmful
	case u.Path[0] == "Outputs" && !u.Followed:
		return HarmfulIfNested
	}
	return Harmless
}

type place struct {
	path               string
	effect             catalog.Effect
	followed, optional bool
}

func placeOf(use Use) place {
	return place{strings.Join(use.Path, "\x00"), use.Effect, use.Followed, use.optional}
}

// Harms returns, for each lookup, the worst that another answer could do: directly, or through another
// resource, a condition, a loop or another lookup. A place that today's parameters switch off counts.
func (a *Analysis) Harms() map[string]Harm {
	// Every place is visited once, from the first lookup that reaches it, and leads back to all that do.
	var (
		causes = map[place][]place{}
		harms  = map[place]Harm{}
		queue  []place
		visit  func(from place, uses []Use)
	)
	visit = func(from place, uses []Use) {
		for _, use := range uses {
			if use.Resource != "" && use.Harm() == Harmless && len(a.sharedUsesOf(use.Resource)) == 0 {
				// Nothing refers to its resource, so it leads nowhere.
				continue
			}
			at := placeOf(use)
			switch causes[at] = append(causes[at], from); {
			case len(causes[at]) > 1:
			case use.Harm() != Harmless:
				harms[at], queue = use.Harm(), append(queue, at)
			default:
				visit(at, a.Next(use))
			}
		}
	}
	// Most lookups' uses are needed only here, so one buffer serves them all.
	var uses []Use
	for _, l := range a.names.Lookups {
		uses = a.findUses(l.Key, uses)
		visit(place{path: l.Key}, uses)
		visit(place{path: l.Key}, a.replacedUses(l.Key))
	}
	for i := 0; i < len(queue); i++ {
		for _, cause := range causes[queue[i]] {
			if harms[cause] < harms[queue[i]] {
				harms[cause], queue = harms[queue[i]], append(queue, cause)
			}
		}
	}
	byLookup := map[string]Harm{}
	for _, l := range a.names.Lookups {
		byLookup[l.Key] = harms[place{path: l.Key}]
	}
	return byLookup
}

// Reached returns the places that another answer of one lookup changes, each with its Harm.
// A place that fails the test does not change, and so neither does what follows from it.
func (a *Analysis) Reached(lookup string, changes func(Use) bool) (reached []Use) {
	seen := map[place]bool{}
	var visit func([]Use)
	visit = func(uses []Use) {
		for _, use := range uses {
			if at := placeOf(use); !seen[at] && changes(use) {
				seen[at], reached = true, append(reached, use)
				visit(a.Next(use))
			}
		}
	}
	visit(a.sharedUsesOf(lookup))
	visit(a.replacedUses(lookup))
	return reached
}
