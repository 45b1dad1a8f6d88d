package main

import (
	"context"
	"errors"
	"strings"
)

// ruleFailure is the AssertDescription of the rule in rule.yaml, and of the one that the witness adds.
const ruleFailure = "The acceptance rule failed"

// ruleChecks are about the rule that guards a rendered template.
func (s *suite) ruleChecks() []check {
	return []check{
		{"Does a rule see the name or the value of a parameter of an SSM type?", s.ruleOnStoredParameter},
		{"Does CloudFormation evaluate a rule that a macro adds?", s.ruleFromMacro},
	}
}

// refusedByRule goes by the rule's description, since CloudFormation may refuse a change set at once or fail it later.
func refusedByRule(err error) bool { return err != nil && strings.Contains(err.Error(), ruleFailure) }

func (s *suite) ruleOnStoredParameter(ctx context.Context) (finding, error) {
	var passes [3]bool
	for i, c := range []struct{ stack, wanted string }{{"rule-name", "/" + s.prefix}, {"rule-value", storedValue}, {"rule-neither", "neither"}} {
		_, err := s.createChangeSet(ctx, s.deployment(c.stack, "rule.yaml", nil, "THE-WANTED", c.wanted))
		if err != nil && !refusedByRule(err) {
			return finding{}, err
		}
		passes[i] = err == nil
	}
	return judgeRule(passes[0], passes[1], passes[2])
}

// judgeRule is told which of three rules passed: those that want the name, the value, and some other text.
func judgeRule(name, value, other bool) (finding, error) {
	switch {
	case other:
		return finding{}, errors.New("CloudFormation did not evaluate the rule")
	case name:
		return found(holds, "the name")
	case value:
		return found(holds, "the value")
	}
	return found(fails, "neither, so the rule of a rendered template would refuse every deployment")
}

func (s *suite) ruleFromMacro(ctx context.Context) (finding, error) {
	_, err := s.witnessed(ctx, "added-rule", parameters{"Rule": ruleFailure})
	if refusedByRule(err) {
		return found(observed, "yes")
	}
	return finding{observed, "no"}, err
}
