package sam

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// Edit is a change at one place of a SAM resource.
type Edit struct {
	Type     string
	Resource *tree.Node
	// Path leads from Properties to the place.
	Path []string
	// Added and Removed say whether the place is new or gone. Both are set if either may be.
	Added, Removed bool
}

// Target is one of the resources that SAM makes, and what an Edit comes to there.
type Target struct {
	Type string
	// IsPart is set unless this is the resource that has the SAM resource's own logical ID.
	IsPart bool
	Fate   Fate
	// Path leads from Properties to the place that gets the value, for the fate GetsValue.
	Path []string
	// Maybe is set if the edit is of a larger value, of which only a piece goes here.
	Maybe bool
}

// Fate is what an Edit comes to in a Target.
type Fate uint8

const (
	// GetsValue is a resource that has the value in one of its properties.
	GetsValue Fate = iota
	// Renamed is one that gives way to another, as when SAM hashes the value into its logical ID.
	Renamed
	// MayVanish is one that SAM makes for some values only.
	MayVanish
)

// Targets returns what an edit comes to. Known is false for a type or a property that is newer than this package.
func Targets(e Edit) (targets []Target, known bool) {
	k := kinds()[Kind(e.Type)]
	for _, r := range k.rows {
		if !r.overlaps(e.Path) || r.when != nil && !r.when(e) {
			continue
		}
		known = true
		t := Target{Type: r.target, IsPart: r.target != k.own, Maybe: len(e.Path) < len(r.pattern)}
		if t.Maybe && t.IsPart && e.Added && !e.Removed && !strings.HasSuffix(strings.Join(e.Path, "."), ".Properties") {
			// A new event or domain only makes new parts. An event that gains Properties had its parts before.
			continue
		}
		if r.verb == passes {
			t.Path = slices.Concat(r.property, e.Path[min(len(e.Path), len(r.pattern)):])
		}
		var happens bool
		if t.Fate, happens = r.fate(e); happens {
			targets = append(targets, t)
		}
	}
	return targets, known
}

// row says what becomes of one property.
type row struct {
	// pattern is the property's path. A * is any key.
	pattern []string
	when    func(Edit) bool
	verb    verb
	// target is the type of a resource that SAM makes, and property is where that has the value.
	target   string
	property []string
}

type verb uint8

const (
	// passes is for a value that goes into a property of the target, and names for one that says which target there is.
	passes verb = iota
	names
	// mayName is for one that does so only where SAM chooses to make that target.
	mayName
	// decides is for a value on which it depends whether the target exists.
	decides
	// makes is for a property that makes the target by being there, and displaces for one that makes it by being absent.
	makes
	displaces
)

func (r row) overlaps(path []string) bool {
	if len(path) > len(r.pattern) && r.verb >= decides {
		// What lies inside has rows of its own.
		return false
	}
	for i, step := range path[:min(len(path), len(r.pattern))] {
		if r.pattern[i] != "*" && r.pattern[i] != step {
			return false
		}
	}
	return true
}

func (r row) fate(e Edit) (_ Fate, happens bool) {
	exact, around := len(e.Path) == len(r.pattern), len(e.Path) < len(r.pattern)
	switch {
	case r.verb == passes:
		return GetsValue, true
	case r.verb == names && exact && (e.Added || e.Removed):
		return MayVanish, e.Removed
	case r.verb == names:
		return Renamed, true
	case r.verb == makes:
		return MayVanish, e.Removed || around
	case r.verb == displaces:
		return MayVanish, e.Added || around && !e.Removed
	}
	return MayVanish, true
}

// rowsOf returns a row for each of some dotted paths, which are separated by spaces.
func rowsOf(paths string, v verb, target string) (rows []row) {
	for path := range strings.FieldsSeq(paths) {
		pattern := strings.Split(path, ".")
		rows = append(rows, row{pattern: pattern, verb: v, target: target, property: pattern[len(pattern)-1:]})
	}
	return rows
}

// same is for properties that keep their names in the target.
func same(paths, target string) []row { return rowsOf(paths, passes, target) }

// into is for properties that end up in another of the target.
func into(paths, target, property string) []row {
	rows := same(paths, target)
	for i := range rows {
		rows[i].property = []string{property}
	}
	return rows
}

// under puts a path before those of some rows. If when is not nil, they hold only for the edits that pass it.
func under(path string, when func(Edit) bool, groups ...[]row) []row {
	rows := slices.Concat(groups...)
	for i := range rows {
		rows[i].pattern, rows[i].when = slices.Concat(strings.Split(path, "."), rows[i].pattern), when
	}
	return rows
}

// event returns the rows for some types of event, for which SAM makes a resource of type made.
func event(types, made string, properties ...[]row) []row {
	names := strings.Fields(types)
	isOne := func(e Edit) bool {
		if len(e.Path) < 2 {
			return true
		}
		written := e.Resource.Get("Properties").Get("Events").Get(e.Path[1]).Get("Type")
		return !written.IsScalar() || slices.Contains(names, written.Text)
	}
	return under("Events", isOne, rowsOf("*", makes, made), rowsOf("*.Type", decides, made), under("*.Properties", nil, properties...))
}

// mayBe returns a test of whether the text at a dotted path under Properties is, or may be, some text.
func mayBe(path, text string) func(Edit) bool {
	return func(e Edit) bool {
		n := e.Resource.Get("Properties")
		for step := range strings.SplitSeq(path, ".") {
			if !isPlainMap(n) {
				return n != nil
			}
			n = n.Get(step)
		}
		return n != nil && (!n.IsScalar() || n.Text == text)
	}
}
