package query

import (
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/query/props"
)

// TagTest is a test whose outcome would change if AWS hid a tag.
type TagTest struct {
	// Key is "" for a test of the tags as a whole.
	Key string
	// Negated is set if a missing tag can make the test hold.
	Negated bool
	// System is set if the test is about a tag that starts with "aws:".
	System bool
}

// IsSystemTag reports whether a key is one of those that AWS sets.
func IsSystemTag(key string) bool { return strings.HasPrefix(key, "aws:") }

// TagTests returns the tag tests of some clauses.
func TagTests(clauses []*Clause) (tests []TagTest) {
	for _, c := range clauses {
		tests = append(tests, c.tags...)
	}
	return tests
}

// TagTests returns the clause's tests of tags.
func (c *Clause) TagTests() []TagTest { return c.tags }

// Subject names what is tested, for a message.
func (t TagTest) Subject() string {
	if t.Key == "" {
		return "Tags"
	}
	return TagPrefix + t.Key
}

// ShownBy reports whether a resource shows the tag, or for a test of the whole, any tag.
func (t TagTest) ShownBy(r *Resource) bool {
	return t.Key == "" && len(r.Tags.Fields) > 0 || r.Tags.Get(t.Key) != nil
}

// compares notes that the clause compares a value with an operand.
func (c compiler) compares(on testedValue, operand string) {
	c.clause.leaves = append(c.clause.leaves, on.path)
	if key, ok := strings.CutPrefix(on.path, TagPrefix); ok {
		c.clause.tags = append(c.clause.tags, TagTest{Key: key, Negated: c.negated, System: IsSystemTag(key)})
	} else if topLevel(c.Type, on.path) == tagProperty(c.Type) {
		c.clause.tags = append(c.clause.tags, TagTest{Negated: c.negated, System: IsSystemTag(operand)})
	}
}

// tagTestsIn takes an expression that reads tags, or the whole resource, for a negated test, since it could be one.
func (q *Query) tagTestsIn(e *props.Expression) []TagTest {
	if !slices.Contains(e.Names, props.Everything) && !slices.Contains(TopLevel(q.Type, e.Names), tagProperty(q.Type)) {
		return nil
	}
	system := strings.Contains(e.Source, `'aws:`) || strings.Contains(e.Source, `"aws:`)
	return []TagTest{{Negated: true, System: system}}
}

// Computed returns a clause for each of these attributes that an expression computes. Only its
// TagTests are of use: like a Where, such an expression can take a hidden tag for an absent one.
func (q *Query) Computed(attributes []string) (clauses []*Clause) {
	for _, name := range slices.Sorted(maps.Keys(q.Attributes)) {
		// The name may follow that of a member of a list, and a path may follow it.
		wanted := slices.ContainsFunc(attributes, func(attribute string) bool { return slices.Contains(strings.Split(attribute, "."), name) })
		if e := q.Attributes[name]; wanted && e != nil {
			clauses = append(clauses, &Clause{tags: q.tagTestsIn(e)})
		}
	}
	return clauses
}
