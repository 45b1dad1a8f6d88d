package main

import (
	"context"
	"errors"
	"strings"

	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/transform/rule"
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

// ruleChecks try what package rule adds to a template, without DataLookup's macro.
func (s *suite) ruleChecks() []check {
	checks := []check{{"Does CloudFormation evaluate a rule that a macro adds?", s.ruleFromMacro}}
	for _, h := range s.heldValues() {
		checks = append(checks, check{"Does a rendered template refuse another " + h.what + "?", func(ctx context.Context) (finding, error) { return s.refusesAnother(ctx, h) }})
	}
	return checks
}

func (s *suite) refusesAnother(ctx context.Context, h held) (finding, error) {
	try := func(v rule.Value) error {
		d, err := s.heldTo("held-"+h.stack, v)
		if err == nil {
			_, err = s.createChangeSet(ctx, d)
		}
		return err
	}
	other := h.Value
	other.Text = h.other
	control, trial := try(h.Value), try(other)
	// An emulator may refuse nothing at all, which says nothing about AWS.
	if control == nil && trial == nil && try(rule.Value{Name: "Word", Text: "other"}) == nil {
		return finding{}, errors.New("CloudFormation did not evaluate even a plain rule")
	}
	return judgeRefusal(control, trial, h.words)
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
func judgeRefusal(control, trial error, words string) (finding, error) {
	switch {
	case says(control, words), says(control, rule.Name):
		return found(fails, "it also refused the deployment that should pass: %v", control)
	case control != nil:
		return finding{}, control
	case trial == nil:
		return found(fails, "it was accepted")
	case !says(trial, words):
		return finding{}, trial
	}
	return found(holds, "it was refused, and the control passed")
}

func says(err error, words string) bool { return err != nil && strings.Contains(err.Error(), words) }

func (s *suite) ruleFromMacro(ctx context.Context) (finding, error) {
	_, err := s.witnessed(ctx, "added-rule", parameters{"Rule": ruleFailure})
	if says(err, ruleFailure) {
		return found(observed, "yes")
	}
	return finding{observed, "no"}, err
}

// previousTemplateChecks try the rule and the condition that DataLookup's macro adds to previous.yaml.
func (s *suite) previousTemplateChecks() (checks []check) {
	for _, w := range s.ways() {
		checks = append(checks,
			check{`Does "use previous template" refuse a changed parameter, ` + w.words + "?", s.refusesChange(w, "Word", "b", "another value of Word")},
			check{`Does "use previous template" refuse a reordered list, ` + w.words + "?", s.refusesChange(w, "Ordered", "b,a", "ForAnotherOrdered")},
		)
	}
	return checks
}

func (s *suite) refusesChange(w way, parameter, value, words string) func(context.Context) (finding, error) {
	return func(ctx context.Context) (finding, error) {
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
	}
}
