package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Identifiers returns each set of paths that names one resource, the primary one first.
func Identifiers(t *catalog.Type) [][]string {
	sets := slices.Concat([][]string{t.Identifier}, t.Secondary)
	name := []string{t.NameProperty}
	if t.NameProperty != "" && !slices.ContainsFunc(sets, func(set []string) bool { return slices.Equal(set, name) }) {
		sets = append(sets, name)
	}
	return sets
}

func identifierForms(t *catalog.Type) string { return Alternatives(Identifiers(t)) }

// RepeatedIdentifierFix is for a list in Identifier that names one resource twice. Only a search sees through two spellings of it.
const RepeatedIdentifierFix = "Name it once. For a looked-up list, use distinct() in a Lookup::Values."

func (p *parser) identifier(f tree.Field) {
	if !f.Value.Is(tree.List) {
		p.oneIdentifier(f)
		return
	}
	if len(f.Value.Items) == 0 {
		p.fail(f.Origin, "Give the lookup a Condition that skips it.", "Identifier is an empty list")
	}
	seen := map[string]bool{}
	for _, item := range f.Value.Items {
		p.oneIdentifier(tree.Field{Key: "each item of Identifier", Value: item, Origin: f.Origin})
		if p.Identifier != "" && seen[p.Identifier] {
			p.fail(f.Origin, RepeatedIdentifierFix, "Identifier names %s twice", diag.Clip(cmp.Or(item.Scalar(), p.Identifier), 200))
			return
		}
		seen[p.Identifier] = true
		p.Identifiers, p.Identifier = append(p.Identifiers, p.Identifier), ""
	}
}

// chooseAll expects every resource of an Identifier that is a list, in its order.
func (p *parser) chooseAll() {
	for _, property := range []string{"Expect", "SortBy", "Pick", "Limit", "OnePer", "Default", "Search"} {
		if p.Has(property) {
			p.fail(p.origin(property), "Remove it. To choose among several, or to let some be missing, use Match with AnyOf.",
				"%s does not go with a list in Identifier, which gives each of them in that order", property)
		}
	}
	p.Expect = Expect{Min: len(p.Identifiers), Max: len(p.Identifiers), List: true}
}

func (p *parser) oneIdentifier(f tree.Field) {
	t := p.Type
	if f.Value.Is(tree.Map) {
		p.identifierMap(f)
		return
	}
	switch text := p.text(f); {
	case text == "":
	case strings.HasPrefix(text, "{"):
		p.checkIdentifierPieces(f)
		p.Identifier = text
	case t.NameProperty != "" && !strings.HasPrefix(text, "arn:"):
		p.Identifier = string(tree.NewMap(tree.Field{Key: t.NameProperty, Value: tree.NewString(text)}).JSON())
	case strings.Count(text, "|") < len(t.Identifier)-1:
		p.fail(f.Origin, "Give a map of them, or join them with | in that order.",
			"the identifier of %s has the parts %s", t.Name, strings.Join(t.Identifier, ", "))
	default:
		p.Identifier = text
	}
}

func (p *parser) identifierMap(f tree.Field) {
	for _, paths := range Identifiers(p.Type) {
		if len(paths) != len(f.Value.Fields) || slices.ContainsFunc(paths, func(path string) bool { return f.Value.Get(path) == nil }) {
			continue
		}
		var values *tree.Node
		for _, path := range paths {
			p.text(tree.Field{Key: "Identifier's " + path, Value: f.Value.Get(path), Origin: f.Origin})
			values = values.With(path, f.Value.Get(path))
		}
		if values.Known() {
			p.Identifier = p.identifierOf(values)
		}
		return
	}
	if len(p.Type.Identifier) > 0 {
		p.fail(f.Origin, "Give exactly "+identifierForms(p.Type)+"; other properties go under Match.", "these keys are no identifier of %s", p.Type.Name)
	}
}

// identifierOf spells a map of an identifier's parts, in schema order, as Cloud Control takes it.
func (q *Query) identifierOf(values *tree.Node) string {
	var paths, parts []string
	for _, f := range values.Entries() {
		paths, parts = append(paths, f.Key), append(parts, f.Value.Text)
	}
	joined := strings.Join(parts, "|")
	if slices.Equal(paths, q.Type.Identifier) && (len(parts) == 1 || strings.Count(joined, "|") < len(parts)) {
		return joined
	}
	return string(values.JSON())
}
