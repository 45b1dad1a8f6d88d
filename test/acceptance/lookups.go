package main

import (
	"context"
	"errors"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// lookupChecks send DataLookup templates that CloudFormation might refuse before any macro has run.
func (s *suite) lookupChecks() []check {
	return []check{
		{"May a condition name a lookup?", s.expects("condition", "Topic", "Type", "AWS::SNS::Topic")},
		{"Is Fn::ForEach accepted without AWS::LanguageExtensions?", s.expects("loop", "Topic"+storedValue, "Type", "AWS::SNS::Topic")},
	}
}

// storedValue is that of the SSM parameter in fixtures.yaml.
const storedValue = "stored"

// expects expands a template, and wants a value at a path in one of its resources.
func (s *suite) expects(name, resource, path, want string) func(context.Context) (finding, error) {
	return func(ctx context.Context) (finding, error) {
		processed, err := s.expand(ctx, s.deployment(name, name+".yaml", nil))
		if errors.As(err, new(refusal)) {
			return found(fails, "%v", err)
		} else if err != nil {
			return finding{}, err
		}
		if got := at(processed.Get("Resources").Get(resource), path).Scalar(); got != want {
			return found(fails, "%s.%s is %q, not %q", resource, path, got, want)
		}
		return found(holds, "yes")
	}
}

// at follows a dotted path.
func at(n *tree.Node, path string) *tree.Node {
	for key := range strings.SplitSeq(path, ".") {
		n = n.Get(key)
	}
	return n
}
