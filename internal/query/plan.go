package query

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// Plan is how to find the candidates: one read if Identifier is set, one for each of Identifiers, or else a listing.
type Plan struct {
	Identifier  string
	Identifiers []string
	Model       *tree.Node
	Narrowings  []Narrowing
	// TagIndex is set if the listing may come from the tag index. Its narrowings are then all of tags.
	TagIndex bool
}

// Narrowing has the fields of resolver.Narrowing.
type Narrowing struct {
	Path   string
	Values []string
	Like   bool
}

// Plan depends on the query and the catalog alone.
func (q *Query) Plan() Plan {
	if q.Identifier != "" || q.Identifiers != nil {
		return Plan{Identifier: q.Identifier, Identifiers: q.Identifiers}
	}
	if values := q.fixed(q.Type.Identifier); values != nil {
		return Plan{Identifier: q.identifierOf(values)}
	}
	if values := q.fixed([]string{q.Type.NameProperty}); values != nil {
		return Plan{Identifier: q.identifierOf(values)}
	}
	if q.Search == TagIndex {
		return Plan{TagIndex: true, Narrowings: q.indexNarrowings()}
	}
	if model, ok := q.model(); ok && q.Type.Listable {
		return Plan{Model: model, Narrowings: q.narrowings()}
	}
	// Handlers honour secondary identifiers unevenly, so Match turns into one only as a last resort.
	for _, paths := range q.Type.Secondary {
		if values := q.fixed(paths); values != nil {
			return Plan{Identifier: q.identifierOf(values)}
		}
	}
	return Plan{}
}

// fixed returns a map of the values that Match gives the paths, or nil unless it gives each exactly one.
func (q *Query) fixed(paths []string) (values *tree.Node) {
	for _, path := range paths {
		i := slices.IndexFunc(q.Filters, func(c *Clause) bool {
			return !c.Implied && c.Path == path && c.Wanted.Scalar() != "" && !slices.Contains(q.Type.DNSNames, path)
		})
		if i < 0 {
			return nil
		}
		values = values.With(path, q.Filters[i].Wanted)
	}
	return values
}

// model returns ResourceModel, with what it lacks taken from Match, and whether a listing can be asked for.
func (q *Query) model() (*tree.Node, bool) {
	var filled *tree.Node
	var filledInputs []string
	for _, inputs := range q.Type.ListInputs {
		lacking := slices.DeleteFunc(slices.Clone(inputs), func(input string) bool { return q.Model.Get(input) != nil })
		if len(lacking) == 0 {
			// An earlier set that holds this one has optional inputs, such as whose registry to list.
			if !slices.ContainsFunc(inputs, func(input string) bool { return !slices.Contains(filledInputs, input) }) && filled != nil {
				return filled, true
			}
			return q.Model, true
		}
		if values := q.fixed(lacking); values != nil && filled == nil {
			filled, filledInputs = tree.NewMap(slices.Concat(q.Model.Entries(), values.Fields)...), inputs
		}
	}
	if filled != nil {
		return filled, true
	}
	// AWS is the judge of a model that the author wrote.
	return q.Model, q.Model != nil || len(q.Type.ListInputs) == 0
}

func (q *Query) narrowings() (narrowings []Narrowing) {
	for _, c := range q.Filters {
		name := c.Path
		if strings.HasPrefix(name, TagPrefix) {
			name = "Tags"
		}
		if c.Path == "Tags" || !slices.Contains(q.Type.Narrowable, name) {
			continue
		}
		if c.test == nil || len(c.test.subs) == 0 { // a filter that was refused has no test to narrow by
			continue
		}
		if n, ok := narrowing(c.test.subs[0]); ok {
			n.Path = c.Path
			narrowings = append(narrowings, n)
		}
	}
	return onePerPath(narrowings)
}

func onePerPath(narrowings []Narrowing) []Narrowing {
	slices.SortStableFunc(narrowings, func(a, b Narrowing) int { return strings.Compare(a.Path, b.Path) })
	// A service may read two filters of one name as either, or keep just one.
	return slices.CompactFunc(narrowings, func(a, b Narrowing) bool { return a.Path == b.Path })
}

// narrowing returns values of which every match has one.
func narrowing(t *test) (n Narrowing, ok bool) {
	switch t.op {
	case opEquals, opLike:
		// A decoded DNS pattern could not tell its wildcards from a literal *.
		return Narrowing{Values: []string{t.text}, Like: t.op == opLike}, !t.dns || t.op == opEquals
	case opAllOf:
		for _, sub := range t.subs {
			if n, ok = narrowing(sub); ok {
				break
			}
		}
	case opAnyOf:
		for _, sub := range t.subs {
			part, ok := narrowing(sub)
			if !ok {
				return n, false
			}
			// Read as a pattern, a plain value still matches itself.
			n.Values, n.Like = append(n.Values, part.Values...), n.Like || part.Like
		}
		slices.Sort(n.Values)
		n.Values, ok = slices.Compact(n.Values), true
	}
	return n, ok
}

// Tested returns the paths that the filters, the order and the assertions read.
func (q *Query) Tested() (paths []string) {
	for _, c := range slices.Concat(q.Filters, q.Asserts) {
		paths = append(paths, c.Reads...)
	}
	return append(paths, q.Ordering()...)
}

// Ordering returns the paths that every match must know.
func (q *Query) Ordering() []string {
	return slices.DeleteFunc([]string{q.SortBy, q.OnePer, q.AssertUnique}, func(path string) bool { return path == "" })
}

// feasible reports a lookup for which there is no way to search.
func (p *parser) feasible() {
	t, here := p.Type, tree.Origin{}
	switch {
	case !t.Readable:
		p.fail(here, "Pass the value as a parameter, or publish it as a stack output or an SSM parameter and look that up.",
			"Cloud Control cannot read %s", t.Name)
	case p.Has("Identifier"), p.Vague("Match"), p.Vague("ResourceModel"), p.Has("Search"), p.Plan().Identifier != "":
	case !t.Listable:
		p.fail(here, "Give its Identifier: "+identifierForms(t)+".", "Cloud Control cannot list %s", t.Name)
	default:
		if _, ok := p.model(); !ok {
			p.fail(here, "Give that in ResourceModel"+p.orInMatch()+", or give an Identifier.", "listing %s needs %s", t.Name, Alternatives(t.ListInputs))
		}
	}
	p.checkUnlisted()
	if t.NeedsOwners && !p.Has("Owners") && !p.Has("Identifier") && !p.written.Is(tree.Unknown) {
		p.fail(here, "Add Owners, such as [amazon] or [self].", "a search for %s needs Owners, since anyone can publish one under any name", t.Name)
	}
}

func (p *parser) orInMatch() string {
	if slices.ContainsFunc(p.Type.ListInputs[0], func(input string) bool {
		return slices.Contains(p.Type.WriteOnly, input) || props.Describe(p.Type.Root, input).Property == nil
	}) {
		return ""
	}
	return " or in Match"
}

// Alternatives writes sets of names as "a and b, or c".
func Alternatives(sets [][]string) string {
	texts := make([]string, len(sets))
	for i, set := range sets {
		texts[i] = strings.Join(set, " and ")
	}
	return diag.Clip(strings.Join(texts, ", or "), 200)
}
