package keep

import (
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// A rendered template has no lookups, so its record is all that says what was asked.

// maxAskedBytes keeps the record small. A longer question is left out.
const maxAskedBytes = 4096

// asked returns the question as the lock file spells it, with what else it takes to ask it again.
// It is nil for a lookup with an ExternalId or a credential, which the record must not hold.
func (a *Answer) asked() *tree.Node {
	p := a.question.Properties
	if a.spelling == nil || p.Get("ExternalId") != nil {
		return nil
	}
	asked := a.spelling.With("RoleArn", plain(p.Get("RoleArn"))).With("Attributes", plain(p.Get("Attributes")))
	if asked.Size() > maxAskedBytes || catalog.HoldsCredential(asked) {
		return nil
	}
	return asked
}

// askedNode puts a question in base64 if CloudFormation could change it, or take a part of it for code.
func askedNode(asked *tree.Node) *tree.Node {
	isFunction := func(f tree.Field) bool {
		return f.Key == "Ref" || f.Key == "Condition" || strings.HasPrefix(f.Key, "Fn::")
	}
	if asked.Any(func(n *tree.Node) bool {
		return cfn.Masked(n.Text) != n.Text || strings.Contains(n.Text, "{{") || slices.ContainsFunc(n.Fields, func(f tree.Field) bool {
			return isFunction(f) || cfn.Maskable(f.Key) || strings.Contains(f.Key, "{{")
		})
	}) {
		return encode(asked)
	}
	return asked
}

// question turns Asked back into a lookup. It reports false unless that has the recorded digest.
func (e Entry) question() (Question, bool) {
	// Looked-up text with a special character is spelt apart from the author's, and no lookup can be written so.
	if !e.Asked.Is(tree.Map) || e.Asked.Any(func(n *tree.Node) bool {
		return slices.ContainsFunc(n.Fields, func(f tree.Field) bool { return f.Key == "LookedUp" || strings.HasPrefix(f.Key, "=") })
	}) {
		return Question{}, false
	}
	p := e.Asked.With("Type", nil).With("Account", nil).With("Revision", nil).With("Match", nil)
	for _, f := range e.Asked.Get("Match").Entries() {
		if tag, isTag := strings.CutPrefix(f.Key, "Tags."); isTag {
			p = p.With("Tags", p.Get("Tags").With(tag, f.Value))
		} else if f.Key == "" {
			p = p.With("Match", f.Value)
		} else {
			p = p.With("Match", p.Get("Match").With(f.Key, f.Value))
		}
	}
	if least, most, ok := strings.Cut(p.Get("Expect").Scalar(), " to "); ok {
		bounds := tree.NewMap().With("Min", tree.NewString(least))
		if most != "any" {
			bounds = bounds.With("Max", tree.NewString(most))
		}
		p = p.With("Expect", bounds)
	}
	if p.Get("Identifier").Is(tree.List) {
		// The list implies its Expect, and takes none.
		p = p.With("Expect", nil)
	}
	q := Question{Lookup: e.Name, Revision: e.Asked.Get("Revision").Scalar(), Query: resolver.Query{Type: e.Type, Properties: p}}
	return q, digestOf(q.Spelling(e.Asked.Get("Account").Scalar(), p.Get("Region").Scalar())) == e.Question
}

// Held returns the recorded values that a search gives or that were computed, and not a Default.
func (e Entry) Held() []Value {
	if len(e.Identifiers) == 0 && e.Type != cfn.ValuesType {
		return nil
	}
	return e.allValues()
}

// AskAgain searches for what an entry was asked, and reads the attributes that it holds. It also returns the lookup's properties.
func (s *Search) AskAgain(ctx context.Context, e Entry) (*Answer, *tree.Node, error) {
	q, ok := e.question()
	if !ok {
		return nil, nil, diag.Diagnostic{
			Code: diag.NotCompared, Cause: "it was deployed from a rendered template, whose record does not say what was asked",
			Fix: "Run diff on its source, with --stack.",
		}
	}
	if q.Properties.Get("Region").Scalar() == s.region {
		q.Properties = q.Properties.With("Region", nil)
	}
	for _, v := range e.Held() {
		q.Attributes = append(q.Attributes, UsedAttribute(v.Attribute))
	}
	a, err := s.Answer(ctx, q)
	return a, q.Properties, err
}
