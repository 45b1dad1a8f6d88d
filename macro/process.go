package macro

import (
	"context"
	"fmt"
	"slices"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// mostFailures keeps the response within Lambda's limit.
const mostFailures = 200

func (h *Handler) process(ctx context.Context, request Request) ([]byte, error) {
	if h.broken != nil {
		return nil, h.broken
	}
	if len(request.Fragment) == 0 {
		return nil, malformed("it has no fragment")
	}
	template, repeats, err := tree.ParseJSONWithRepeats(request.Fragment)
	repeated := slices.DeleteFunc(cfn.RepeatedKeys(template, repeats), func(d diag.Diagnostic) bool { return d.Warning })
	switch {
	case err != nil:
		return nil, problem(diag.Syntax, fmt.Sprintf("the template cannot be read: line %d: %s", diag.Of(err).Line, diag.Of(err).Cause), "")
	case len(repeated) > 0:
		return nil, repeated
	case template.Get("Resources") == nil:
		return nil, problem(diag.InvalidTransform, "it was given a snippet, not a whole template", "Name "+request.macro()+" in the top-level Transform, not in Fn::Transform.")
	case !cfn.HasLookups(template) && !template.Any(hidesLookup):
		return request.Fragment, nil
	case request.Region == "" || request.AccountID == "":
		return nil, malformed("it lacks region or accountId")
	}
	cfg := h.Config.Copy()
	cfg.Region = request.Region
	live := source.NewForMacro(cfg, request.sessionName(), request.installCommand())
	stack := newStackSource(ctx, live, request.AccountID)
	answers := &keep.Stack{
		Search: keep.NewSearch(stack, request.Region),
		Stacks: request.stacks(ctx, live, stack),
	}
	in := transform.Input{
		Template:   template,
		Parameters: intrinsics.ScopeFunc(request.parameter),
		Region:     request.Region,
		Macro:      request.macro(),
		Settings:   request.settings(),
		Source:     stack,
		Answers:    answers,
		Watch:      h.watch(request),
	}
	out := transform.Run(ctx, in)
	if failures := slices.DeleteFunc(append(out.Diagnostics, out.Guard...), func(d diag.Diagnostic) bool { return d.Warning }); len(failures) > 0 {
		shown := failures[:min(len(failures), mostFailures)]
		request.completeCommands(shown, template, out)
		if more := len(failures) - len(shown); more > 0 {
			return nil, fmt.Errorf("%w\nAnd %d more; datalookup preview shows them all", shown, more)
		}
		return nil, shown
	}
	processed, failures := transform.AddRule(ctx, in, out, request.heldParameters(template, out.Decisive))
	if failures.Failed() {
		return nil, failures
	}
	return processed.AppendJSON(make([]byte, 0, len(request.Fragment))), nil
}

// hidesLookup reports whether a map has a malformed loop with a lookup in it, which the transform refuses.
func hidesLookup(n *tree.Node) bool {
	return slices.ContainsFunc(n.Fields, func(f tree.Field) bool {
		_, body := intrinsics.Loop(f)
		return body == nil && intrinsics.IsLoopKey(f.Key) && f.Value.Any(cfn.IsLookup)
	})
}

func (r Request) parameter(ref intrinsics.Reference) intrinsics.Answer {
	raw := r.TemplateParameterValues[ref.Name]
	if ref.Name == "AWS::StackName" {
		raw = r.Params["StackName"]
	}
	if len(raw) == 0 {
		return intrinsics.Answer{}
	}
	value, err := tree.ParseJSON(raw)
	switch {
	case err != nil, ref.Name == "AWS::StackName" && !value.IsScalar():
		return intrinsics.Answer{State: intrinsics.Failed, Code: diag.InvalidEvent, Cause: "CloudFormation sent no usable value for " + ref.Name}
	case value.Is(tree.Null):
		return intrinsics.Answer{}
	}
	return intrinsics.Answer{State: intrinsics.Known, Value: value}
}
