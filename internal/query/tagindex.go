package query

import (
	"context"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// TagIndex is the value of Search that takes candidates from the Resource Groups Tagging API.
const TagIndex = "TagIndex"

// checkTagIndex refuses a Search: TagIndex that cannot be made, or whose answer would rest on the index having no gaps.
func (p *parser) checkTagIndex() {
	if p.Search != TagIndex {
		return
	}
	at := p.origin("Search")
	// Of a type whose schema is not at hand, nothing can be said yet.
	if _, err := p.Type.TagIndex(); err != nil && len(p.Type.Identifier) > 0 {
		p.findings = append(p.findings, finding(diag.UnsupportedFeature, at, "Remove Search, and give an Identifier or a Match if the search is slow.",
			"Search: TagIndex cannot find %s: %v", p.Type.Name, err))
		return
	}
	if p.Expect.Min == 0 && !p.Vague("Expect") {
		p.fail(at, "Use an Expect that needs a match, or remove Search.", "Search: TagIndex cannot prove that nothing matches, but Expect allows that")
	}
	if p.Has("ResourceModel") {
		p.fail(at, "Test the parent in Match, or remove Search.", "Search: TagIndex cannot list under a ResourceModel")
	}
	if len(p.findings) == 0 && len(p.indexNarrowings()) == 0 && !p.Vague("Tags") && !p.Vague("Match") {
		p.fail(at, "Add Tags with a value, a pattern or {Exists: true}, or remove Search.", "Search: TagIndex needs a tag that every match has")
	}
}

// SuitsTagIndex reports whether Search: TagIndex could find the lookup's candidates, whatever its Expect.
func (q *Query) SuitsTagIndex() bool {
	_, err := q.Type.TagIndex()
	return err == nil && !q.Has("ResourceModel") && len(q.indexNarrowings()) > 0
}

// indexNarrowings returns a narrowing for each tag that every match has. Any value of it will do where none is fixed.
func (q *Query) indexNarrowings() (narrowings []Narrowing) {
	for _, c := range q.Filters {
		if !strings.HasPrefix(c.Path, TagPrefix) || len(c.test.subs) == 0 {
			continue
		}
		n, ok := narrowing(c.test.subs[0])
		if !ok {
			untagged := &Resource{typ: q.Type, Tags: tree.NewMap(), complete: true}
			if holds, _ := c.test.holds(context.Background(), nil, untagged); holds {
				continue
			}
			n = Narrowing{Values: []string{"*"}, Like: true}
		}
		n.Path = c.Path
		narrowings = append(narrowings, n)
	}
	return onePerPath(narrowings)
}
