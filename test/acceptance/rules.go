package main

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/transform/rule"
	"github.com/datalookup/datalookup/test/acceptance/check"
	"github.com/datalookup/datalookup/tree"
)

// ruleFailure is the AssertDescription of the rule that the witness adds.
const ruleFailure = "The acceptance rule failed"

// held is one kind of value that a rendered template is held to. Its Text is the one that held.yaml is deployed with.
type held struct {
	rule.Value
	stack, what, other string
	// words are part of CloudFormation's refusal, whether that comes at once or as a failed change set.
	words string
}

func (s *suite) heldValues() []held {
	return []held{
		{rule.Value{Name: rule.Account, Text: s.account}, "account", "account", "000000000000", "answered for account"},
		{rule.Value{Name: rule.Region, Text: s.cfg.Region}, "region", "region", "xx-nowhere-1", "Render it again for this region"},
		{rule.Value{Name: "Words", Text: "a,b", List: true}, "items", "item in a list", "a,b,c", "another value of Words"},
		{rule.Value{Name: "Ordered", Text: "a,b", List: true}, "order", "order of a list", "b,a", "ForAnotherOrdered"},
		{rule.Value{Name: "Empty", List: true}, "empty", "value for an empty list", "a", "another value of Empty"},
		{rule.Value{Name: "Stored", Text: storedValue, Stored: true}, "stored", "value of an SSM type", "other", "ForAnotherStored"},
		{rule.Value{Name: "StoredList", Text: "a,b", List: true, Stored: true}, "stored-list", "list of an SSM type", "b,a", "ForAnotherStoredList"},
		{rule.Value{Name: rule.StackName, Text: s.stackName("held-name")}, "name", "stack name", "other", "ForAnotherStackName"},
	}
}

// rulesAreEvaluated is needed because an engine that refuses nothing, or everything, says nothing about one rule.
func (s *suite) rulesAreEvaluated() check.Control[passed] {
	return s.rules.control("A plain rule in a template passes one value and refuses another.", func(ctx context.Context) error {
		if err := s.tryHeld(ctx, "plain", rule.Value{Name: "Word", Text: "a"}); err != nil {
			return err
		}
		err := s.tryHeld(ctx, "plain-other", rule.Value{Name: "Word", Text: "other"})
		if says(err, "another value of Word") {
			return nil
		}
		return cmp.Or(err, errors.New("CloudFormation did not evaluate even a plain rule"))
	})
}

// heldChecks try what package rule adds to a template for some of heldValues, without DataLookup's macro.
func (s *suite) heldChecks(stacks ...string) (checks []check.Check) {
	for _, h := range s.heldValues() {
		if !slices.Contains(stacks, h.stack) {
			continue
		}
		other := h.Value
		other.Text = h.other
		checks = append(checks, check.New("Does a rendered template refuse another "+h.what+"?", s.rulesAreEvaluated(),
			func(ctx context.Context, _ passed) (check.Finding, error) {
				return judgeRefusal(s.tryHeld(ctx, h.stack, h.Value), s.tryHeld(ctx, h.stack, other), h.words)
			}))
	}
	return checks
}

func (s *suite) tryHeld(ctx context.Context, name string, v rule.Value) error {
	d, err := s.heldTo("held-"+name, v)
	if err == nil {
		_, err = s.createChangeSet(ctx, d)
	}
	return err
}

// heldTo returns held.yaml as if it had been rendered for a value.
func (s *suite) heldTo(stack string, v rule.Value) (provision.Deployment, error) {
	d := s.deployment(stack, "held.yaml", nil)
	document, err := template.Read("held.yaml", strings.NewReader(d.Template))
	if err != nil {
		return d, err
	}
	root, findings := rule.Add(document.Root, document.Root, []rule.Value{v})
	if findings.Failed() {
		return d, findings
	}
	d.Template = string(root.JSON())
	return d, nil
}

// judgeRefusal is told how two deployments ended: the control must pass, and the trial must be refused in those words.
func judgeRefusal(control, trial error, words string) (check.Finding, error) {
	switch {
	case says(control, words), says(control, rule.Name):
		return check.Fails("it also refused the deployment that should pass: %v", control)
	case control != nil:
		return check.Finding{}, control
	case trial == nil:
		return check.Fails("it was accepted")
	case !says(trial, words):
		return check.Finding{}, trial
	}
	return check.Holds("it was refused, and the control passed")
}

func says(err error, words string) bool { return err != nil && strings.Contains(err.Error(), words) }

func (s *suite) ruleFromMacro() check.Check {
	const name, question = "added-rule", "Does CloudFormation evaluate a rule that a macro adds?"
	return check.New(question, after(s.rulesAreEvaluated(), s.plainEvent(name)), func(ctx context.Context, _ *tree.Node) (check.Finding, error) {
		processed, err := s.expand(ctx, s.deployment(name, "witnessed.yaml", parameters{"Rule": ruleFailure}))
		switch {
		case says(err, ruleFailure):
			return check.Observed("yes")
		case err != nil:
			return check.Finding{}, err
		case at(processed, "Rules.Added") == nil:
			return check.Observed("no: it dropped the rule")
		}
		return check.Observed("no")
	})
}

func (s *suite) refusesChangedParameter(w way) check.Check {
	return s.refusesChange(w, "a changed parameter", "Word", "b", "another value of Word")
}

func (s *suite) refusesReorderedList(w way) check.Check {
	return s.refusesChange(w, "a reordered list", "Ordered", "b,a", "ForAnotherOrdered")
}

// refusesChange tries the rule and the condition that DataLookup's macro adds to previous.yaml.
func (s *suite) refusesChange(w way, what, parameter, value, words string) check.Check {
	question := `Does "use previous template" refuse ` + what + ", " + w.words + "?"
	return check.New(question, after(s.rulesAreEvaluated(), s.lookupResolves()), func(ctx context.Context, _ passed) (check.Finding, error) {
		d := s.deployment("previous-"+strings.ToLower(parameter)+"-"+w.name, "previous.yaml", parameters{"Step": "1"})
		if _, err := w.deploy(ctx, d); err != nil {
			return judgeRefusal(err, nil, words)
		}
		// The control changes only Step, which decides no lookup.
		d.Template, d.Parameters = previousTemplate, parameters{"Step": "2"}
		_, control := w.deploy(ctx, d)
		d.Parameters = parameters{"Step": "3", parameter: value}
		_, trial := w.deploy(ctx, d)
		return judgeRefusal(control, trial, words)
	})
}
