package intrinsics

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// function is one row of the table of functions.
type function struct {
	// apply runs once the arguments are as takes asks. Until then the result is unknown, and carries them.
	apply func(*evaluation, call) *Node
	// takes has one entry for a function whose argument is not in a list, and none if apply reads the argument itself.
	takes needs
	// advice says how to write the call or, for a function that only AWS can answer, what to use instead.
	advice string
}

type needs [3]need

// need is what a function needs of one argument.
type need uint8

const (
	aScalar need = iota + 1
	// aDelimiter is a scalar that is not empty.
	aDelimiter
	aListOfScalars
	// aCountedList is a list whose length is known.
	aCountedList
	// aChoice is aCountedList, or a list written in place, of which apply evaluates one item.
	aChoice
	aKnownValue
	aConditionName
	// aBranch is left for apply to evaluate.
	aBranch
)

// functionNamed is the table of the functions that give a value.
func functionNamed(name string) function {
	type e = evaluation
	switch name {
	case "Ref", "Fn::GetAtt":
		return function{apply: (*e).ref}
	case "Fn::Sub":
		return function{(*e).sub, needs{}, "!Sub text, or !Sub [text, {Name: value}]"}
	case "Fn::If":
		return function{(*e).branch, needs{aConditionName, aBranch, aBranch}, "!If [condition, value, value]"}
	case "Fn::Join":
		return function{(*e).join, needs{aScalar, aListOfScalars}, "!Join [delimiter, list]"}
	case "Fn::Select":
		return function{(*e).selectItem, needs{aScalar, aChoice}, "!Select [index, list]"}
	case "Fn::Split":
		return function{(*e).split, needs{aDelimiter, aScalar}, "!Split [delimiter, text]"}
	case "Fn::FindInMap":
		return function{(*e).findInMap, needs{}, "!FindInMap [map, key, key], with {DefaultValue: value} as an optional fourth"}
	case "Fn::Base64":
		return function{apply: (*e).base64, takes: needs{aScalar}}
	case "Fn::Cidr":
		return function{(*e).cidr, needs{aScalar, aScalar, aScalar}, "!Cidr [block, count from 1 to 256, host bits]"}
	case "Fn::Length":
		return function{apply: (*e).length, takes: needs{aCountedList}}
	case "Fn::ToJsonString":
		return function{(*e).toJSON, needs{}, "Fn::ToJsonString with an object or a list"}
	case transformKey:
		return function{apply: func(e *evaluation, c call) *Node { return e.object(c.node) }}
	case "Fn::GetStackOutput":
		return function{(*e).askAWS, needs{}, "Look up the other stack with Lookup::CloudFormation::Stack, which takes Region and RoleArn too, and read its Outputs."}
	case "Fn::ImportValue":
		return function{(*e).askAWS, needs{}, "Look up the other stack with Lookup::CloudFormation::Stack and read its Outputs."}
	case "Fn::GetAZs":
		return function{(*e).askAWS, needs{}, "Pass the zone as a parameter, or sort a list of subnets by AvailabilityZone."}
	}
	return function{(*e).unsupported, needs{}, "Use Ref, Fn::GetAtt, Sub, Join, Select, Split, FindInMap, If, Base64, Cidr, Length or ToJsonString."}
}

// predicateNamed is the table of the functions that define a condition. For any other, apply is nil.
func predicateNamed(name string) function {
	switch name {
	case "Fn::Equals":
		return function{(*evaluation).equals, needs{aKnownValue, aKnownValue}, "!Equals [value, value]"}
	case "Fn::And", "Fn::Or":
		return function{(*evaluation).connect, needs{}, "a list of conditions"}
	case "Fn::Not":
		return function{(*evaluation).not, needs{}, "!Not [condition]"}
	}
	return function{}
}

// call is one use of a function.
type call struct {
	node, written *Node
	name, advice  string
	// arguments are evaluated as the function's row asks.
	arguments []*Node
}

func (e *evaluation) call(n *Node, table func(name string) function) *Node {
	name, written := Call(n)
	f := table(name)
	c, takes := call{node: n, written: written, name: name, advice: f.advice}, f.takes[:]
	if end := slices.Index(takes, 0); end >= 0 {
		takes = takes[:end]
	}
	switch {
	case len(takes) == 1:
		c.arguments = []*Node{written}
	case len(takes) > 1 && len(takes) != len(written.Elements()):
		return e.misused(n, f.advice)
	case len(takes) > 1:
		c.arguments = slices.Clone(written.Items)
	}
	ready := true
	for i, need := range takes {
		var met bool
		c.arguments[i], met = e.argument(c, c.arguments[i], need)
		ready = ready && met
	}
	if ready {
		return f.apply(e, c)
	}
	for i, need := range takes {
		if need == aBranch {
			c.arguments[i] = e.ifNeeded(c.arguments[i])
		} else if need == aChoice && written.Items[i].Is(tree.List) {
			c.arguments[i] = e.choices(c.arguments[i])
		}
	}
	return unfinished(n, name, c.arguments...)
}

// argument evaluates one, and reports whether it meets the need. If it never will, that is a problem.
func (e *evaluation) argument(c call, written *Node, need need) (value *Node, met bool) {
	switch {
	case need == aBranch, need == aChoice && written.Is(tree.List):
		return written, true
	case need == aConditionName:
		value = e.condition(written)
		return value, value.Is(tree.Bool)
	case need == aChoice:
		e.selected.note(c.written)
	}
	switch value = e.value(written); need {
	case aScalar, aDelimiter:
		var text string
		if text, met = e.scalar(c.node, value); met && need == aDelimiter && text == "" {
			return e.misused(c.node, c.advice+", with a delimiter that is not empty"), false
		}
	case aListOfScalars:
		met = e.isList(c.node, value)
		for _, item := range value.Elements() {
			_, ok := e.scalar(c.node, item)
			met = met && ok
		}
	case aCountedList, aChoice:
		// An unknown lookup may yet be spliced, but nothing that CloudFormation evaluates is.
		met = e.isList(c.node, value) && (value.Known() || e.in.Deployment != nil && !slices.ContainsFunc(value.Items, mayBeAbsent))
	default:
		met = value.Known()
	}
	return value, met
}

// mayBeAbsent reports whether a value could still turn out to be AWS::NoValue.
func mayBeAbsent(n *Node) bool {
	return n.Is(tree.Unknown) && (n.Rest == nil || slices.Contains([]string{"", "Fn::If", transformKey}, n.Rest.Function) || strings.HasPrefix(n.Rest.Function, loopPrefix))
}

func (e *evaluation) askAWS(c call) *Node {
	switch {
	case e.in.Deployment != nil:
		return e.in.Deployment.Call(c.name, e.value(c.written))
	case e.basis != nil && c.name == "Fn::GetStackOutput":
		return e.fail(diag.InvalidFunction, c.node, c.advice, "CloudFormation does not allow %s in a condition", c.name)
	}
	return e.fail(diag.NotKnownYet, c.node, c.advice, "%s cannot be known at change-set time: CloudFormation evaluates it after macros have run", c.name)
}

func (e *evaluation) unsupported(c call) *Node {
	return e.fail(diag.NotKnownYet, c.node, c.advice, "%s cannot be evaluated at change-set time", c.name)
}
