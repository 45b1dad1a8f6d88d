package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/tree"
)

// Outcome is how a template fared under the macro's role.
type Outcome string

// The outcomes.
const (
	NoLookups Outcome = "no-lookups"
	Same      Outcome = "same"
	Differs   Outcome = "differs"
	Fails     Outcome = "fails"
	// NotCompared is for a template that the macro resolves, but whose resources the caller may not read.
	NotCompared Outcome = "not-compared"
	// NotTried is for a template that could not be sent.
	NotTried Outcome = "not-tried"
)

// Trial is the outcome for one stack.
type Trial struct {
	// Stack has the logical IDs that lead to a nested stack, and is "" for a top one.
	File, Stack string
	Outcome     Outcome
}

// Try sends each template of a tree to the macro that it names. The tree was walked with those options, under the caller's own credentials.
func (f *Function) Try(ctx context.Context, top *project.Stack, options project.Options) (trials []Trial, findings diag.List) {
	// A denial says nothing about a deployment, whose lookups run as the macro's role.
	own := top.Findings()
	for i, finding := range own {
		if finding.Code == diag.AccessDenied {
			own[i].Warning, own[i].Fix = true, "That is with your own credentials, so the macro's answer cannot be compared with yours."
		}
	}
	for _, s := range top.Followed() {
		outcome, found := f.named(cfn.MacroOf(s.Root)).tryStack(ctx, s, options)
		trials, findings = append(trials, Trial{s.Name, s.ID(), outcome}), append(findings, found...)
	}
	return trials, slices.Concat(own, top.Omissions(), findings)
}

func (f *Function) tryStack(ctx context.Context, s *project.Stack, options project.Options) (Outcome, diag.List) {
	// CloudFormation calls the macro if the template names it, with or without lookups.
	switch named := cfn.NamesMacro(s.Root); {
	case !named && cfn.HasLookups(s.Root):
		return NotTried, nil // the walk has reported that
	case !named:
		return NoLookups, nil
	}
	own := s.Output.Diagnostics
	// The macro would only fail in a way that hides the cause, which is a value that this run was not given.
	if hasError(own, diag.StackNotNamed, diag.InvalidParameter) {
		return NotTried, nil
	}
	if hasError(own, diag.NotKnownYet) && s.Parent != nil && s.Parent.Output.Diagnostics.Failed() {
		return NotTried, diag.List{{
			Code: diag.NotCompared, File: s.Name, Subject: s.ID(), Cause: "not tried, because it takes a parameter from a lookup that failed with your credentials",
			Fix: "Give doctor this template by itself, and its parameters with -p.",
		}}
	}
	submission, findings := s.Submission(options, f.nestedName(ctx, options.StackName, s.Path))
	if len(findings) > 0 {
		return NotTried, findings
	}
	response, err := f.submit(ctx, submission)
	switch {
	case err != nil:
		return NotTried, diag.List{explain(err)}
	case response.Status != macro.Success:
		return Fails, f.refusals(s, response.ErrorMessage)
	case slices.ContainsFunc(own, func(d diag.Diagnostic) bool { return !d.Warning && d.Code != diag.AccessDenied }):
		return Differs, diag.List{{Code: diag.AnswerDiffers, File: s.Name, Cause: "the macro resolves this template, but it fails with your credentials", Fix: whyDifferent}}
	case own.Failed():
		return NotCompared, nil
	}
	processed, err := tree.ParseJSON(response.Fragment)
	if err != nil {
		return Fails, diag.List{explain(f.malformed())}
	}
	if findings := differences(s, processed); len(findings) > 0 {
		return Differs, findings
	}
	return Same, nil
}

// nestedName returns the name that CloudFormation gave a nested stack, or "" if that cannot be found.
// The macro then sees a first deployment, and any answer that the caller's side kept shows as a difference.
func (f *Function) nestedName(ctx context.Context, top string, path []string) string {
	if top == "" || len(path) == 0 {
		return ""
	}
	stack, err := f.deployed.Stack(ctx, top)
	for i := 0; i < len(path) && err == nil; i++ {
		stack, err = stack.Child(ctx, path[i])
	}
	if err != nil {
		return ""
	}
	return stack.Name
}

func hasError(findings diag.List, codes ...diag.Code) bool {
	return slices.ContainsFunc(findings, func(d diag.Diagnostic) bool { return !d.Warning && slices.Contains(codes, d.Code) })
}

// refusals quotes the macro's message, which has a line for each failure.
func (f *Function) refusals(s *project.Stack, message string) (findings diag.List) {
	for line := range strings.SplitSeq(message, "\n") {
		findings = append(findings, diag.Diagnostic{Code: diag.MacroFailed, File: s.Name, Subject: s.ID(), Cause: "the macro says: " + strings.TrimSuffix(line, ".")})
	}
	if !s.Failed() {
		findings = append(findings, diag.Diagnostic{
			Code: diag.MacroFailed, File: s.Name, Subject: s.ID(), Cause: "this template resolves with your credentials, but not in the macro",
			Fix: f.command("install") + " --for " + s.Name + " upgrades the macro and allows what the lookups need.",
		})
	}
	return findings
}
