package query

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// Clause is one entry of Tags, Match or Assert, or the Where.
type Clause struct {
	// Section is the lookup's property that holds the clause.
	Section string
	// Path is empty for Where, and for an operator over whole resources.
	Path string
	// Wanted is the test as written.
	Wanted *tree.Node
	// Reads has the paths that must be known to decide it.
	Reads []string
	Line  int
	// Implied is set on a filter that the type has unless Match or Where says otherwise.
	Implied bool

	test  *test
	where *props.Expression
	// leaves are the paths whose values are compared.
	leaves []string
	tags   []TagTest
}

// Term returns the clause as a message shows it, without its section.
func (c *Clause) Term() string {
	switch {
	case c.where != nil:
		return diag.Clip(c.where.Source, 80)
	case c.Path == "":
		return Show(c.Wanted)
	case c.Section == "Tags":
		return strings.TrimPrefix(c.Path, TagPrefix) + "=" + Show(c.Wanted)
	}
	return c.Path + "=" + Show(c.Wanted)
}

// Holds tests a resource that knows everything in Reads.
func (c *Clause) Holds(ctx context.Context, r *Resource) (bool, error) {
	if c.Implied && (r.Value(c.Path) == nil || !r.Knows(c.Path)) {
		return true, nil
	}
	if c.where == nil {
		if err := r.Withheld(c.leaves...); err != nil {
			return false, err
		}
		return c.test.holds(ctx, r.Properties, r)
	}
	result, err := search(ctx, c.where, "Where", r)
	switch {
	case err != nil:
		return false, err
	case result == nil, result.Is(tree.List):
		return props.Exists(result), nil
	case result.Is(tree.Bool):
		return result.Text == "true", nil
	}
	return false, finding(diag.InvalidLookup, tree.Origin{}, "Make it a comparison, such as Name == 'x'.",
		"Where gives %s for %s, which is neither true, false, null nor a list", ShowDerived(r.typ.Name, result), r.Identifier)
}

func search(ctx context.Context, e *props.Expression, label string, r *Resource) (*tree.Node, error) {
	if err := cmp.Or(r.Withheld(e.Names...), ctx.Err()); err != nil {
		return nil, err
	}
	properties := r.Properties
	if properties.Get("Tags") == nil && r.Value("Tags") != nil {
		properties = properties.With("Tags", r.Value("Tags"))
	}
	result, err := e.Search(ctx, properties)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, finding(diag.InvalidLookup, tree.Origin{}, "Correct the JMESPath.", "%s fails on %s: %v", label, r.Identifier, err)
	}
	return result, nil
}

func (p *parser) clause(section string, f tree.Field) *Clause {
	c := &Clause{Section: section, Path: f.Key, Wanted: f.Value, Line: int(f.Origin.Line)}
	compile := compiler{parser: p, clause: c}
	if f.Key == "" {
		c.test = compile.test(f.Value, testedValue{}, f.Origin)
	} else {
		c.test = compile.field(f, testedValue{})
	}
	return c
}

// clauses parses Match or Assert.
func (p *parser) clauses(section tree.Field) (clauses []*Clause) {
	if name, _ := p.operator(section.Value, testedValue{}); name != "" {
		return []*Clause{p.clause(section.Key, tree.Field{Value: section.Value, Origin: section.Origin})}
	}
	for _, f := range p.object(section).Entries() {
		if f.Key == "" {
			p.fail(f.Origin, "", "%s has an empty path", section.Key)
			continue
		}
		for _, f := range p.keyed(f) {
			clauses = append(clauses, p.clause(section.Key, f))
		}
	}
	return clauses
}

// keyed spells Tags: {K: v} and Outputs: {K: v} as the paths that they mean, so that each can narrow the search.
func (p *parser) keyed(f tree.Field) []tree.Field {
	name, _ := p.operator(f.Value, testedValue{path: f.Key})
	if name != "" || len(f.Value.Entries()) == 0 || !isKeyed(p.Type, f.Key) {
		return []tree.Field{f}
	}
	fields := slices.Clone(f.Value.Fields)
	for i := range fields {
		fields[i].Key = f.Key + "." + fields[i].Key
	}
	return fields
}

func (p *parser) tagClauses(section tree.Field) (clauses []*Clause) {
	const forms = "Write Tags: {Name: value}, or a list of Key and Value."
	tags := section.Value.Entries()
	for _, item := range section.Value.Elements() {
		key, value := item.Get("Key"), item.Get("Value")
		switch {
		case item.Is(tree.Unknown), key.Is(tree.Unknown):
		case !key.IsScalar() || value == nil || len(item.Fields) != 2:
			p.fail(item.Origin, forms, "an item of Tags must have a Key, a Value and nothing else")
		default:
			tags = append(tags, tree.Field{Key: key.Text, Value: value, Origin: item.Origin})
		}
	}
	if len(section.Value.Items)+len(section.Value.Fields) == 0 {
		p.fail(section.Origin, forms, "Tags names no tag")
	}
	for _, tag := range tags {
		tag.Key = TagPrefix + tag.Key
		clauses = append(clauses, p.clause("Tags", tag))
	}
	return clauses
}

// Excludes reports whether a resource with these tags, a map that may be partly
// unknown, is kept out by a filter on one of them, or may be.
func (q *Query) Excludes(tags *tree.Node) bool {
	r := &Resource{typ: q.Type, Tags: tags, complete: true}
	return q.written.Get("Tags").Is(tree.Unknown) || slices.ContainsFunc(q.Filters, func(c *Clause) bool {
		if slices.ContainsFunc(c.Reads, func(path string) bool { return !strings.HasPrefix(path, TagPrefix) }) ||
			!slices.ContainsFunc(c.Reads, func(path string) bool { return r.Value(path) != nil }) {
			return false
		}
		holds, err := c.Holds(context.Background(), r)
		return err == nil && !holds || !c.Wanted.Known()
	})
}
