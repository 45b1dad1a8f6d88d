package project

import (
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// scope answers one stack's parameters.
type scope struct {
	*walker
	stack *Stack
	// direct supposes a deployment without a change set: a value that only a deployment can tell is then unknown, and no mistake.
	direct bool
}

func (s scope) Resolve(ref intrinsics.Reference) intrinsics.Answer {
	switch {
	case ref.Name == "AWS::StackName":
		return s.stackName()
	case s.stack.Parent != nil:
		return s.fromParent(ref.Name)
	}
	i := slices.IndexFunc(s.Arguments, func(a Argument) bool { return a.Key == ref.Name })
	switch {
	case i < 0 && !s.stack.Declares(ref.Name):
		return intrinsics.Answer{}
	case i < 0:
		return s.stack.previous(ref.Name)
	case s.Arguments[i].OrDeployed:
		switch answer := s.stack.previous(ref.Name); {
		case answer.State == intrinsics.NotMine:
			return known(s.Arguments[i].Value)
		case answer.State == intrinsics.Known && answer.Value.Text != s.Arguments[i].Value:
			return failed(diag.InvalidParameter, s.Arguments[i].WhyUnknown(), "Give it a ParameterValue, or UsePreviousValue.")
		default:
			return answer
		}
	case !s.Arguments[i].UsePrevious:
		return known(s.Arguments[i].Value)
	case s.Source == nil:
		return unknown()
	}
	if answer := s.stack.previous(ref.Name); answer.State != intrinsics.NotMine {
		return answer
	}
	return failed(diag.InvalidParameter, "parameter "+ref.Name+" is to keep its deployed value, which is not known here", "Give the value with -p "+ref.Name+"=VALUE.")
}

func (s scope) fromParent(parameter string) intrinsics.Answer {
	child := s.stack
	switch answer := child.passed(parameter); {
	case answer.State == intrinsics.NotMine && child.declaration(parameter).Default() == nil:
		return failed(diag.InvalidParameter, "parameter "+parameter+" has no value", "Pass it in the Parameters of "+child.call.Name+" in "+child.Parent.Name+", or give it a Default.")
	case answer.State == intrinsics.Failed && s.direct:
		return unknown()
	case answer.State == intrinsics.Failed && child.hasLookups && child.previous(parameter).State == intrinsics.Known:
		if !slices.Contains(child.Borrowed, parameter) {
			child.Borrowed = append(child.Borrowed, parameter)
		}
		return child.previous(parameter)
	case answer.State == intrinsics.Unknown && s.Source != nil && child.Parent.failed():
		child.waitsForParent = true
		return answer
	default:
		return answer
	}
}

// passed asks the parent, whose interpreter serves one goroutine at a time.
func (s *Stack) passed(parameter string) intrinsics.Answer {
	s.Parent.evaluating.Lock()
	defer s.Parent.evaluating.Unlock()
	return s.call.Parameters.Resolve(intrinsics.Reference{Name: parameter})
}

// failed reports whether the stack or one above it has an error, or a lookup without an answer.
func (s *Stack) failed() bool {
	return s != nil && (s.findings.Failed() || s.Output.Diagnostics.Failed() || s.Parent.failed())
}

func (s scope) stackName() intrinsics.Answer {
	argument, nested := cfn.Settings(s.stack.Root).Get("StackName"), s.stack.Parent != nil
	switch {
	case argument.IsScalar():
		return known(argument.Text)
	case s.Source != nil && !nested && s.StackName != "":
		return known(s.StackName)
	case argument == nil:
		// The transform then says what the macro would.
		return intrinsics.Answer{}
	case nested && !s.direct:
		return failed(diag.StackNotNamed, "CloudFormation makes up a nested stack's name as it creates the stack", "Pass a name down from the parent, as a parameter.")
	case s.Source == nil:
		return unknown()
	}
	return failed(diag.StackNotNamed, "the stack's name is not known", "Pass --stack.")
}

func known(text string) intrinsics.Answer {
	return intrinsics.Answer{State: intrinsics.Known, Value: tree.NewString(text)}
}

func unknown() intrinsics.Answer { return intrinsics.Answer{State: intrinsics.Unknown} }

func failed(code diag.Code, cause, fix string) intrinsics.Answer {
	return intrinsics.Answer{State: intrinsics.Failed, Code: code, Cause: cause, Fix: fix}
}
