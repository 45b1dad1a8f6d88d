// Package keep makes answers stay put. It owns the two places where they are stored: the record
// in a deployed stack's template, and the lock file. Both find an answer by the digest of its question.
package keep

import (
	"cmp"
	"strings"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Mode is a lookup's Keep.
type Mode string

// The modes.
const (
	// NotWritten guards the answer where another could replace or delete a resource, and is otherwise Never.
	NotWritten Mode = "(not written)"
	Never      Mode = "Never"
	Always     Mode = "Always"
	// IfReplacing is Always where another answer could replace or delete a resource, and otherwise Never.
	IfReplacing Mode = "IfReplacing"
)

// Hold is how firmly an answer is held to the deployed one. It follows from the Mode, and from where the answer goes.
type Hold uint8

// The holds, from loosest to firmest. All but the first store the answer exactly.
const (
	Followed Hold = iota
	// Guarded is searched for, and stops the deployment if it has moved and would replace something.
	Guarded
	// KeptIfNested is Kept in a nested stack, and Guarded in any other.
	KeptIfNested
	Kept
)

// Question is one lookup, with its inputs evaluated.
type Question struct {
	// Lookup is its name in the template.
	Lookup string
	// Query has its properties, without Keep and Revision.
	resolver.Query
	Revision string
	Hold     Hold
}

// roleAccount returns the account of the lookup's RoleArn, or "" if it has none.
func (q Question) roleAccount() string {
	if parts := strings.Split(q.Properties.Get("RoleArn").Scalar(), ":"); len(parts) > 4 {
		return parts[4]
	}
	return ""
}

// region returns the one that is searched.
func (q Question) region(stackRegion string) string {
	return cmp.Or(q.Properties.Get("Region").Scalar(), stackRegion)
}

// Place returns the account and the region that are searched for a stack.
func (q Question) Place(stackAccount, stackRegion string) (account, region string) {
	return cmp.Or(q.roleAccount(), stackAccount), q.region(stackRegion)
}

// Digest returns what that stack's record has as the question.
func (q Question) Digest(stackAccount, stackRegion string) string {
	account, region := q.Place(stackAccount, stackRegion)
	if account == stackAccount {
		account = ""
	}
	return digestOf(q.Spelling(account, region))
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
