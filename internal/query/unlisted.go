package query

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
)

// checkUnlisted refuses a search for resources that its listing would leave out, since that would pass for "no match".
func (p *parser) checkUnlisted() {
	if len(p.Type.Unlisted) == 0 || p.Has("Identifier") || p.Vague("Match") {
		return
	}
	plan := p.Plan()
	for _, u := range p.Type.Unlisted {
		asked := slices.ContainsFunc(p.Filters, func(c *Clause) bool { return c.test != nil && c.test.asksFor(u, "") })
		listed := slices.ContainsFunc(plan.Narrowings, func(n Narrowing) bool {
			return slices.ContainsFunc(n.Values, func(value string) bool { return u.Has(n.Path, value) })
		})
		switch {
		case !asked || listed || plan.Identifier != "" || plan.Model.Get(u.Path) != nil:
		case u.Prefix == "":
			p.fail(p.origin("Match"), u.Fix, "a search can look in only one %s", u.Path)
		default:
			p.fail(p.origin("Match"), u.Fix, "this search cannot see a resource whose %s starts with %s", u.Path, u.Prefix)
		}
	}
}

// asksFor reports whether a test of the value at a path names unlisted resources, other than to exclude them.
func (t *test) asksFor(u catalog.Unlisted, path string) bool {
	switch t.op {
	case opEquals, opLike:
		return u.Has(path, t.text)
	case opRegex:
		return u.Has(path, strings.TrimLeft(strings.ReplaceAll(t.text, `\`, ""), "^("))
	case opNot:
		return false
	case opField:
		path = t.text
	}
	return slices.ContainsFunc(t.subs, func(sub *test) bool { return sub.asksFor(u, path) })
}
