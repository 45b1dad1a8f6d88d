package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/datalookup/datalookup/test/acceptance/check"
	"github.com/datalookup/datalookup/tree"
)

// storedValue is that of the SSM parameter in fixtures.yaml.
const storedValue = "stored"

func (s *suite) lookupResolves() check.Control[passed] {
	return s.lookups.control("A plain lookup resolves.", func(ctx context.Context) error {
		got, err := s.lookUp(ctx, "lookup")
		if err == nil && got != storedValue {
			return fmt.Errorf("a plain lookup gave %q, not %q", got, storedValue)
		}
		return err
	})
}

// lookUp returns the answer of lookup.yaml, or of a variant of it.
func (s *suite) lookUp(ctx context.Context, name string, replacements ...string) (string, error) {
	processed, err := s.expand(ctx, s.deployment(name, "lookup.yaml", nil, replacements...))
	return at(processed, "Resources.Topic.Properties.DisplayName").Scalar(), err
}

func (s *suite) conditionNamesLookup() check.Check {
	return s.accepts("May a condition name a lookup?", "condition", "Topic")
}

func (s *suite) loopWithoutExtensions() check.Check {
	return s.accepts("Is Fn::ForEach accepted without AWS::LanguageExtensions?", "loop", "Topic"+storedValue)
}

// accepts sends a template that CloudFormation might refuse before any macro has run, and wants a topic in the result.
func (s *suite) accepts(question, name, topic string) check.Check {
	return check.New(question, s.lookupResolves(), func(ctx context.Context, _ passed) (check.Finding, error) {
		processed, err := s.expand(ctx, s.deployment(name, name+".yaml", nil))
		switch {
		case refused(err):
			return check.Fails("%v", err)
		case err != nil:
			return check.Finding{}, err
		case processed.Get("Resources").Get(topic) == nil:
			return check.Fails("the processed template has no resource %s", topic)
		}
		return check.Holds("yes")
	})
}

// at follows a dotted path.
func at(n *tree.Node, path string) *tree.Node {
	for key := range strings.SplitSeq(path, ".") {
		n = n.Get(key)
	}
	return n
}
