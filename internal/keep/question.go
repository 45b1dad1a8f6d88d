// Package keep makes answers stay put. It owns the two places where they are stored: the record
// in a deployed stack's template, and the lock file. Both find an answer by the digest of its question.
package keep

import (
	"strings"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Mode is a lookup's Keep.
type Mode string

// The modes.
const (
	Never  Mode = "Never"
	Always Mode = "Always"
	// IfReplacing is Always where another answer could replace or delete a resource, and otherwise Never.
	IfReplacing Mode = "IfReplacing"
)

// Question is one lookup, with its inputs evaluated.
type Question struct {
	// Lookup is its name in the template.
	Lookup string
	// Query has its properties, without Keep and Revision.
	resolver.Query
	Revision string
	// Kept is set if it is to give the deployed answer, and to store its own.
	Kept bool
}

// roleAccount returns the account of the lookup's RoleArn, or "" if it has none.
func (q Question) roleAccount() string {
	if parts := strings.Split(q.Properties.Get("RoleArn").Scalar(), ":"); len(parts) > 4 {
		return parts[4]
	}
	return ""
}

// assertions returns the properties that test the answer without selecting it, or nil.
func (q Question) assertions() (assertions *tree.Node) {
	for _, key := range []string{"Assert", "AssertUnique"} {
		if value := q.Properties.Get(key); value != nil {
			assertions = assertions.With(key, test(value))
		}
	}
	return assertions
}

// reading returns the query that reads some attributes and asserts nothing.
func (q Question) reading(attributes []string) resolver.Query {
	return resolver.Query{Type: q.Type, Properties: q.Properties.With("Assert", nil).With("AssertUnique", nil), Attributes: attributes}
}

// expression identifies the JMESPath under Attributes that an attribute is computed by, and is "" for a
// plain one. It is no part of the question, so a value is kept only for as long as it stays the same.
func (q Question) expression(attribute string) string {
	var sources []string
	for step := range strings.SplitSeq(attribute, ".") {
		if source := q.Properties.Get("Attributes").Get(step); source != nil {
			sources = append(sources, spacedAlike(source.Scalar()))
		}
	}
	if len(sources) == 0 {
		return ""
	}
	return digestOf(tree.NewStrings(sources))
}
