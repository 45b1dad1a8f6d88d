package transform

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/transform/rule"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// AddRule returns the template of a finished run, held to the present values of some parameters and pseudo parameters.
// It leaves out a parameter that has no value. The template is nil if the findings have an error.
func AddRule(ctx context.Context, in Input, out *Output, names []string) (*tree.Node, diag.List) {
	var (
		given    = newParameters(ctx, in)
		values   []rule.Value
		findings diag.List
	)
	for _, name := range names {
		switch value, answer := given.held(name); {
		case answer.State == intrinsics.Known:
			values = append(values, value)
		case name == rule.Account || name == rule.Region:
			findings = append(findings, notHeld(answer))
		case slices.Contains(out.Decisive, name):
			// The run had this value, so reading it again has failed, as when time runs out.
			findings = append(findings, diag.Diagnostic{Code: answer.Code, Subject: name, Cause: answer.Cause, Fix: answer.Fix})
		}
	}
	template, refusals := rule.Add(out.Template, in.Template, values)
	if findings = append(findings, refusals...); findings.Failed() {
		return nil, findings
	}
	if len(values) > 0 && template.Size() > maxOutput {
		return nil, diag.List{{
			Code: diag.TooLarge, Subject: "Resources", Fix: "Use fewer or smaller values, or split the template.",
			Cause: fmt.Sprintf("the template grows to %d bytes with the rule %s, past CloudFormation's 1000000", template.Size(), rule.Name),
		}}
	}
	return template, findings
}

// notHeld reports an account or a region that is not known. A snapshot need have neither, so that is only a warning.
func notHeld(answer intrinsics.Answer) diag.Diagnostic {
	finding := diag.Diagnostic{Code: answer.Code, Subject: "Rules." + rule.Name, Cause: answer.Cause, Fix: answer.Fix}
	if answer.Code == diag.NotInSnapshot || answer.Code == diag.AWSSettings {
		finding.Code, finding.Warning = diag.NotGuarded, true
		finding.Cause += ", so the rule does not hold it"
	}
	return finding
}

// held returns a value as CloudFormation has it, before a list is split and trimmed. It is valid only if the answer is Known.
func (g *parameters) held(name string) (rule.Value, intrinsics.Answer) {
	declaration := g.declaration(name)
	if declaration.Node == nil {
		answer := g.pseudo(name)
		return rule.Value{Name: name, Text: answer.Value.Scalar()}, answer
	}
	answer := g.find(name)
	texts := []string{g.unsplit[name].Scalar()}
	if g.unsplit[name].Is(tree.List) {
		texts = nil
		for _, item := range g.unsplit[name].Items {
			texts = append(texts, item.Text)
		}
	}
	return rule.Value{Name: name, Text: strings.Join(texts, ","), List: declaration.GivesList(), Stored: declaration.Stored()}, answer
}
