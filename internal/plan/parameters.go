package plan

import (
	"maps"
	"slices"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/params"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Arguments returns those given, and the stack's values for the template's other parameters, as
// aws cloudformation deploy would pass them. A value that the stack masks stays UsePrevious.
func Arguments(deployed *stack.Stack, file *project.File, given []project.Argument) []project.Argument {
	arguments := slices.Clone(given)
	for _, key := range slices.Sorted(maps.Keys(deployed.Parameters)) {
		previous := deployed.Parameters[key].Value
		kept := project.Argument{Parameter: params.Parameter{Key: key, Value: previous, UsePrevious: previous == stack.Mask}}
		switch i := slices.IndexFunc(arguments, func(a project.Argument) bool { return a.Key == key }); {
		case i >= 0 && arguments[i].UsePrevious:
			arguments[i] = kept
		case i < 0 && file.Declares(key):
			arguments = append(arguments, kept)
		}
	}
	return arguments
}

// parameter returns what Ref gives for a declared parameter.
func (s *side) parameter(name string) *value {
	if s.parameters[name] != nil {
		return s.parameters[name]
	}
	// Met again before it is replaced below, this entry ends a cycle through nested stacks.
	s.parameters[name] = newUnknown("parameter " + name + " depends on itself")
	v := s.argument(name)
	declared := cfn.Parameter{Node: s.declarations[name]}
	if declared.Stored() {
		v = s.storedValue(name, v)
	}
	if declared.GivesList() {
		v = asList(v)
	}
	if s.before.hides(name) || s.after.hides(name) {
		v = newCall(secretCall, "CloudFormation does not show the deployed value of the NoEcho parameter "+name, v)
	}
	s.parameters[name] = v
	return v
}

// hides reports whether a side, which may be nil, declares a parameter NoEcho.
func (s *side) hides(parameter string) bool {
	return s != nil && cfn.Parameter{Node: s.declarations[parameter]}.NoEcho()
}

// argument returns what a parameter is given. A nested stack gets what its parent passes, on both
// sides, so that a resource of the parent can be followed into it.
func (s *side) argument(name string) *value {
	if s.parent != nil {
		passed := s.parent.side(s.isDeployed).properties(s.logicalID)
		if passed.is(object) {
			passed = passed.get("Parameters")
		}
		switch {
		case passed != nil && !passed.is(object):
			return newCall("Parameter", "", newText(name), passed, newData(s.declarations[name].Get("Default")))
		case passed.get(name).mayBeAbsent():
			return newCall("Parameter", "", newText(name), passed.get(name), newData(s.declarations[name].Get("Default")))
		case passed.get(name) != nil:
			return passed.get(name)
		}
		return s.defaultOf(name)
	}
	i := slices.IndexFunc(s.Arguments, func(a project.Argument) bool { return a.Key == name })
	previous, wasDeployed := s.Deployed.Parameters[name]
	switch {
	case !s.isDeployed && i >= 0 && s.Arguments[i].OrDeployed && wasDeployed && previous.Value != s.Arguments[i].Value:
		return newUnknown(s.Arguments[i].WhyUnknown())
	case !s.isDeployed && i >= 0 && !s.Arguments[i].UsePrevious:
		return newText(s.Arguments[i].Value)
	case !wasDeployed:
		return s.defaultOf(name)
	case previous.Value == stack.Mask:
		return newCall("Ref", "CloudFormation does not show the deployed value of the NoEcho parameter "+name, newText(name))
	}
	return newText(previous.Value)
}

func (s *side) defaultOf(name string) *value {
	if fallback := newData(s.declarations[name].Get("Default")); fallback != nil {
		return fallback
	}
	return newUnknown("parameter " + name + " has no value")
}

// storedValue returns the value of a parameter of an SSM type. Each deployment reads the store again.
func (s *side) storedValue(parameter string, storedName *value) *value {
	if s.assumed() {
		return newCall("Ref", "the parameter store is not read for a nested stack", storedName)
	}
	if s.isDeployed {
		if resolved := s.held.Parameters[parameter].Resolved; resolved != nil && *resolved != stack.Mask {
			return newText(*resolved)
		}
		return newUnknown("the stack does not show what the parameter store held for " + parameter)
	}
	if !storedName.is(literal) || s.hides(parameter) {
		return newUnknown("parameter " + parameter + " names an SSM parameter that is not known")
	}
	result, err := s.resolver.Resolve(s.ctx, resolver.Query{
		Type: "AWS::SSM::Parameter", Properties: tree.NewMap().With("Identifier", tree.NewString(storedName.text)), Attributes: []string{"Value"},
	})
	var stored *tree.Node
	if err == nil {
		stored, err = result.Attribute("Value")
	}
	if err != nil {
		return newUnknown("parameter " + parameter + " cannot be read from the parameter store: " + diag.Of(err).Cause)
	}
	return newData(stored)
}

// asList splits the text that a list parameter is given at its commas.
func asList(v *value) *value {
	switch v.kind {
	case list, unknown:
		return v
	case literal:
		return newData(tree.NewStrings(cfn.SplitList(v.text)))
	default:
		return splitParts(v)
	}
}

// splitParts splits text like Fn::Join [",", [!Ref A, !Ref B]], as a parent passes a list of its resources' IDs.
// An ID has no comma, but any other part could, so that text stays one call.
func splitParts(v *value) *value {
	out, item := &value{kind: list}, []*value(nil)
	for _, part := range v.parts() {
		if !part.is(literal) {
			if !part.is(reference) || part.target.attribute != "" {
				return newCall("Fn::Split", "", newText(","), v)
			}
			item = append(item, part)
			continue
		}
		for i, text := range cfn.SplitList(part.text) {
			if i > 0 {
				out.items, item = append(out.items, newJoined(item)), nil
			}
			item = append(item, newText(text))
		}
	}
	out.items = append(out.items, newJoined(item))
	return out
}
