package query

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

// implied adds the filters that a type has unless Match or Where names their property.
func (p *parser) implied() {
	if len(p.Type.Implied) == 0 {
		return
	}
	direct := p.Has("Identifier") || p.Plan().Identifier != ""
	for _, filter := range p.Type.Implied {
		if p.overrides(filter) || filter.SearchOnly && direct {
			continue
		}
		c := p.clause("Match", tree.Field{Key: filter.Path, Value: impliedTest(filter)})
		c.Implied = true
		if len(filter.Except) > 0 {
			c.Reads = nil
		}
		p.Filters = append(p.Filters, c)
	}
}

// overrides reports whether the author's own tests take the place of an implied filter.
func (q *Query) overrides(filter catalog.Implied) bool {
	properties := append([]string{topLevel(q.Type, filter.Path)}, filter.AskedBy...)
	return slices.ContainsFunc(q.Filters, func(c *Clause) bool {
		if c.Implied || c.Section == "Tags" {
			return false
		}
		return filter.Word != "" && c.mentions(filter.Word) ||
			slices.ContainsFunc(TopLevel(q.Type, c.Reads), func(name string) bool { return slices.Contains(properties, name) })
	})
}

func (c *Clause) mentions(word string) bool {
	if c.where != nil {
		return strings.Contains(c.where.Source, word)
	}
	return c.Wanted.Any(func(n *tree.Node) bool { return strings.Contains(n.Scalar(), word) })
}

func impliedTest(filter catalog.Implied) *tree.Node {
	anyOf := func(values []string) *tree.Node {
		if len(values) == 1 {
			return tree.NewString(values[0])
		}
		return tree.NewMap().With(string(opAnyOf), tree.NewStrings(values))
	}
	if len(filter.Except) > 0 {
		return tree.NewMap().With(string(opNot), anyOf(filter.Except))
	}
	return anyOf(filter.Only)
}

// MatchNames reports whether the author's Match tests a top-level property, or anything inside it.
func (q *Query) MatchNames(property string) bool {
	return slices.ContainsFunc(q.Filters, func(c *Clause) bool {
		return c.Section == "Match" && !c.Implied && slices.Contains(TopLevel(q.Type, c.Reads), property)
	})
}

// Implies reports whether the lookup has an implied filter on a path.
func (q *Query) Implies(path string) bool {
	return slices.ContainsFunc(q.Filters, func(c *Clause) bool { return c.Implied && c.Path == path })
}
