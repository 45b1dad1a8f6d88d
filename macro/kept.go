package macro

import (
	"context"
	"maps"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// stackNameForm takes a stack's name or its ID, and none of the placeholders of a nested change set.
var stackNameForm = regexp.MustCompile(`^[a-zA-Z][-a-zA-Z0-9:/._]*$`)

// settings returns the transform's Parameters as a map, in the order of their names.
func (r Request) settings() *tree.Node {
	settings := tree.NewMap()
	for _, name := range slices.Sorted(maps.Keys(r.Params)) {
		value, err := tree.ParseJSON(r.Params[name])
		if err != nil {
			value = &tree.Node{Kind: tree.Null}
		}
		settings = settings.With(name, value)
	}
	return settings
}

// stacks finds the stack that is being deployed, with the function's own role.
func (r Request) stacks(ctx context.Context, live *source.Source, deployed *stackSource) keep.Stacks {
	account := stack.Lazily(func() (aws.Config, error) {
		// A stack of that name in the function's own account would be another one.
		if refusal := deployed.refusal(); refusal != nil {
			if diag.Is(refusal, diag.WrongAccount) {
				return aws.Config{}, diag.Diagnostic{
					Code: diag.WrongAccount, Cause: "the macro is in another account than the stack, and cannot read the stack's answers",
					Fix: "Install the macro in the stack's account.",
				}
			}
			return aws.Config{}, refusal
		}
		return live.Config(ctx, resolver.Place{})
	})
	return keep.Stacks{
		HowToName: "pass StackName: !Ref AWS::StackName",
		Named: func(ctx context.Context) (*keep.Deployed, error) {
			name, err := r.stackName()
			if err != nil {
				return nil, err
			}
			named, err := account.Named(ctx, name)
			return r.advised(named), r.advise(err)
		},
		All: func(ctx context.Context) ([]*keep.Deployed, error) {
			all, err := account.All(ctx)
			for i := range all {
				all[i] = r.advised(all[i])
			}
			return all, r.advise(err)
		},
	}
}

// advise ends a denial to read stacks with the command that mends it. Other errors come back as they are.
func (r Request) advise(err error) error {
	if !diag.Is(err, diag.AccessDenied) {
		return err
	}
	denied := diag.Of(err)
	return denied.WithFix("%s The macro's role needs that, in any permissions boundary too. Run %s.", denied.Fix, r.installCommand())
}

// advised returns a stack, which may be nil, whose template is read with that advice.
func (r Request) advised(deployed *keep.Deployed) *keep.Deployed {
	if deployed == nil {
		return nil
	}
	advised := *deployed
	advised.Read = func(ctx context.Context) (*tree.Node, *keep.Record, error) {
		template, record, err := deployed.Read(ctx)
		return template, record, r.advise(err)
	}
	return &advised
}

func (r Request) stackName() (string, error) {
	name := r.parameter(intrinsics.Reference{Name: "AWS::StackName"})
	if name.State == intrinsics.NotMine {
		return "", keep.NotNamed(r.macro())
	}
	if !stackNameForm.MatchString(name.Value.Scalar()) {
		failure := keep.NotNamed(r.macro())
		failure.Cause = "it keeps its answer, but the setting StackName is " + diag.Clip(string(r.Params["StackName"]), 80) + ", which names no stack"
		failure.Fix += " If a nested stack has that already, look up in its parent and pass the value down."
		return "", failure
	}
	return name.Value.Text, nil
}
