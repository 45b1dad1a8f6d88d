package project

import (
	"cmp"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// unnamedStack is the name of a stack whose real one is not known. No stack has it, so the macro sees a first deployment.
const unnamedStack = "datalookup-stack-that-does-not-exist"

// Submission is what CloudFormation would send the macro for one stack.
type Submission struct {
	// Fragment is the template without its Transform.
	Fragment *tree.Node
	// Settings are the Parameters of the Transform, evaluated. Parameters are the values of the template's own.
	Settings, Parameters []tree.Field
}

// Submission takes the options of the walk, and for a nested stack its deployed name, or "".
// It may call AWS, so the walk's context must still be live.
func (s *Stack) Submission(options Options, deployedName string) (Submission, diag.List) {
	given := scope{walker: &walker{Options: options}, stack: s}
	submission := Submission{Fragment: s.Root.With("Transform", nil)}
	for _, declared := range s.Root.Get("Parameters").Entries() {
		if value := s.submittedValue(declared, given); value != nil {
			submission.Parameters = append(submission.Parameters, tree.Field{Key: declared.Key, Value: value})
		}
	}
	var findings diag.List
	for _, setting := range cfn.Settings(s.Root).Entries() {
		value, problems := s.Analysis.Evaluate(setting.Value, nil)
		switch {
		case value == nil:
		case value.Known():
			submission.Settings = append(submission.Settings, tree.Field{Key: setting.Key, Value: value})
		case setting.Key == "StackName":
			submission.Settings = append(submission.Settings, tree.Field{Key: setting.Key, Value: tree.NewString(cmp.Or(deployedName, unnamedStack))})
		default:
			finding := diag.Diagnostic{
				Code: diag.NotKnownYet, File: s.Name, Line: int(setting.Origin.Line),
				Subject: "Transform.Parameters." + setting.Key, Cause: "its value is not known",
			}
			if len(problems) > 0 {
				finding.Code, finding.Cause, finding.Fix = problems[0].Code, problems[0].Cause, problems[0].Fix
			}
			findings = append(findings, finding)
		}
	}
	return submission, findings
}

// Failed reports whether the walk found an error in this stack itself.
func (s *Stack) Failed() bool { return s.findings.Failed() || s.Output.Diagnostics.Failed() }

// submittedValue returns nil for a parameter that has no value. The macro says so if a lookup needs it.
func (s *Stack) submittedValue(declared tree.Field, given intrinsics.Scope) *tree.Node {
	parameter := cfn.Parameter{Node: declared.Value}
	if parameter.NoEcho() {
		// No lookup may use it, so the secret need not leave this machine.
		return tree.NewString("****")
	}
	value := parameter.Default()
	switch answer := given.Resolve(intrinsics.Reference{Name: declared.Key}); answer.State {
	case intrinsics.NotMine:
	case intrinsics.Known:
		value = answer.Value
	default:
		// A nested change set sends such a placeholder for what only the deployment can tell.
		return tree.NewString("{{IntrinsicFunction:" + s.ID() + "/" + declared.Key + "/Ref}}")
	}
	if value == nil || value.Is(tree.Null) {
		return nil
	}
	if parameter.TakesList() || !value.IsScalar() {
		return tree.NewStrings(parameter.Items(value))
	}
	return tree.NewString(value.Text)
}
