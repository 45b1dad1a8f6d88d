package transform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

func known(value *tree.Node) intrinsics.Answer {
	return intrinsics.Answer{State: intrinsics.Known, Value: value}
}

func unknown() intrinsics.Answer { return intrinsics.Answer{State: intrinsics.Unknown} }

func failed(code diag.Code, cause, fix string) intrinsics.Answer {
	return intrinsics.Answer{State: intrinsics.Failed, Code: code, Cause: cause, Fix: fix}
}

// scope says what each name in a template stands for. Its methods are the views that each part of a template gets.
type scope struct {
	names
	given  *parameters
	wanted wanted
}

// lookedUp is the scope of the rewrite: lookups, and nothing else.
func (s *scope) lookedUp(ref intrinsics.Reference) intrinsics.Answer {
	l := s.find(ref.Name)
	if name, _, dotted := strings.Cut(ref.Name, "."); l == nil && dotted && s.named(name) != nil {
		return failed(diag.InvalidFunction, "Ref cannot read an attribute of the lookup "+name, "Write !GetAtt "+diag.Clip(ref.Name, 100)+".")
	}
	if l == nil {
		return intrinsics.Answer{}
	}
	s.wanted.add(l.Name, ref)
	return l.answer(l.outcome, ref)
}

// valueOf is the scope of conditions and computed names: all that is known at change-set time.
func (s *scope) valueOf(ref intrinsics.Reference) intrinsics.Answer {
	answer := s.orParameter(s.lookedUp, ref)
	if answer.Cause != "" && s.find(ref.Name) != nil {
		answer.Cause = ref.String() + " has no value: " + answer.Cause
	}
	return answer
}

// input is the scope of a lookup's properties.
func (s *scope) input(ref intrinsics.Reference) intrinsics.Answer {
	answer, l := s.valueOf(ref), s.find(ref.Name)
	emptyList := answer.State == intrinsics.Known && answer.Value.Is(tree.List) && len(answer.Value.Items) == 0
	if l != nil && l.Computed && l.Result != nil && (answer.Optional || emptyList) {
		return failed(diag.NoValue, "its input "+ref.String()+" is empty, and leaving it out would widen the search", "Give this lookup a Condition that skips it then.")
	}
	if l != nil && l.Result != nil && (answer.Optional || emptyList && len(l.Result.Identifiers()) == 0) {
		return failed(diag.NoValue, "its input "+l.Name+" found nothing, and leaving it out would widen the search",
			"Give this lookup a Condition on "+l.Name+".Lookup.Found.")
	}
	return s.spliced(ref, answer)
}

// spliced has a parameter's list spliced into a list around it, as a looked-up one is.
func (s *scope) spliced(ref intrinsics.Reference, answer intrinsics.Answer) intrinsics.Answer {
	if answer.Value.Is(tree.List) && s.find(ref.Name) == nil {
		answer.Value = &tree.Node{Kind: tree.List, Data: true, Items: answer.Value.Items}
	}
	return answer
}

// literal is the scope in which only what is wrong for every deployment is a mistake.
func (s *scope) literal(loops []string) intrinsics.ScopeFunc {
	return func(ref intrinsics.Reference) intrinsics.Answer {
		switch {
		case slices.Contains(loops, ref.Name), s.find(ref.Name) != nil:
		case s.Parameters[ref.Name] != nil && ref.Attribute == "":
			return cmp.Or(concealed(ref.Name, cfn.Parameter{Node: s.Parameters[ref.Name]}), unknown())
		case !slices.Contains(knowablePseudoParameters(), ref.String()):
			return s.unusable(ref)
		}
		return unknown()
	}
}

// orParameter answers from lookups, or else for whatever other name it is.
func (s *scope) orParameter(lookups intrinsics.ScopeFunc, ref intrinsics.Reference) intrinsics.Answer {
	answer := lookups(ref)
	switch {
	case answer.State != intrinsics.NotMine:
		return answer
	case s.Parameters[ref.Name] != nil && ref.Attribute == "" && !ref.Vague:
		return s.given.value(ref.Name)
	case slices.Contains(knowablePseudoParameters(), ref.String()) && !ref.Vague:
		return s.given.pseudo(ref.Name)
	}
	return s.unusable(ref)
}

// unusable says why a name that is no lookup and no usable parameter has no value.
func (s *scope) unusable(ref intrinsics.Reference) intrinsics.Answer {
	name := diag.Clip(ref.Name, 80)
	switch {
	case s.Resources[ref.Name] != nil:
		return failed(diag.NotKnownYet, name+" is a real resource, so its value cannot be known at change-set time",
			"Refer to that resource directly, or create it in another stack first.")
	case s.Parameters[ref.Name] != nil:
		return failed(diag.InvalidFunction, "parameter "+name+" has no attributes", "Use Ref.")
	case ref.Name == "AWS::StackId", ref.Name == "AWS::NotificationARNs":
		return failed(diag.NotKnownYet, name+" cannot be known at change-set time: CloudFormation does not tell a macro", "Pass the value as a parameter.")
	case strings.HasPrefix(ref.Name, "AWS::"):
		return failed(diag.UnknownName, "there is no pseudo parameter "+diag.Clip(ref.String(), 80), diag.Suggest(ref.Name, knowablePseudoParameters(), ""))
	}
	if unread := intrinsics.Unexpanded(s.given.Template.Get("Resources")); unread != nil {
		return failed(unread.Code, name+" is not declared here, so "+unread.Cause, unread.Fix)
	}
	return failed(diag.UnknownName, name+" is neither a parameter nor a lookup", diag.Suggest(ref.Name, slices.AppendSeq(s.lookupNames(), maps.Keys(s.Parameters)), "Only those are known at change-set time."))
}

// skippedByDefault reports whether a check finds a lookup skipped that a deployment, with other values, may not.
func (s *scope) skippedByDefault(l *lookup) bool {
	return s.given.offline() && l != nil && l.Skipped && len(s.given.defaulted) > 0
}
