package intrinsics

import (
	"cmp"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// function is one row of the table of functions.
type function struct {
	name string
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
	return row(name, []function{
		{"Ref", (*e).ref, needs{}, ""},
		{"Fn::GetAtt", (*e).ref, needs{}, ""},
		{"Fn::Sub", (*e).sub, needs{}, "!Sub text, or !Sub [text, {Name: value}]"},
		{"Fn::If", (*e).branch, needs{aConditionName, aBranch, aBranch}, "!If [condition, value, value]"},
		{"Fn::Join", (*e).join, needs{aScalar, aListOfScalars}, "!Join [delimiter, list]"},
		{"Fn::Select", (*e).selectItem, needs{aScalar, aChoice}, "!Select [index, list]"},
		{"Fn::Split", (*e).split, needs{aDelimiter, aScalar}, "!Split [delimiter, text]"},
		{"Fn::FindInMap", (*e).findInMap, needs{}, "!FindInMap [map, key, key], with {DefaultValue: value} as an optional fourth"},
		{"Fn::Base64", (*e).base64, needs{aScalar}, ""},
		{"Fn::Cidr", (*e).cidr, needs{aScalar, aScalar, aScalar}, "!Cidr [block, count from 1 to 256, host bits]"},
		{"Fn::Length", (*e).length, needs{aCountedList}, ""},
		{"Fn::ToJsonString", (*e).toJSON, needs{}, "Fn::ToJsonString with an object or a list"},
		{transformKey, func(e *evaluation, c call) *Node { return e.object(c.node) }, needs{}, ""},
		{"Fn::GetStackOutput", (*e).askAWS, needs{}, "Look up the other stack with Lookup::CloudFormation::Stack, which takes Region and RoleArn too, and read its Outputs."},
		{"Fn::ImportValue", (*e).askAWS, needs{}, "Look up the other stack with Lookup::CloudFormation::Stack and read its Outputs."},
		{"Fn::GetAZs", (*e).askAWS, needs{}, "Pass the zone as a parameter, or sort a list of subnets by AvailabilityZone."},
		{"", (*e).unsupported, needs{}, "Use Ref, Fn::GetAtt, Sub, Join, Select, Split, FindInMap, If, Base64, Cidr, Length or ToJsonString."},
	})
}

// predicateNamed is the table of the functions that define a condition.
func predicateNamed(name string) function {
	return row(name, []function{
		{"Fn::Equals", (*evaluation).equals, needs{aKnownValue, aKnownValue}, "!Equals [value, value]"},
		{"Fn::And", (*evaluation).connect, needs{}, "a list of conditions"},
		{"Fn::Or", (*evaluation).connect, needs{}, "a list of conditions"},
		{"Fn::Not", (*evaluation).not, needs{}, "!Not [condition]"},
		{},
	})
}

// row finds a function in a table, whose last row has no name and stands for any other.
func row(name string, table []function) function {
	return table[slices.IndexFunc(table, func(f function) bool { return f.name == name || f.name == "" })]
}

// call is one use of a function.
type call struct {
	node, written *Node
	name, advice  string
	// arguments are evaluated as the function's row asks.
	arguments []*Node
}

func (e *evaluation) call(n *Node, f function) *Node {
	name, written := Call(n)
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
			// Each item keeps its position.
			c.arguments[i] = c.arguments[i].Map(func(item *Node) *Node {
				return cmp.Or(e.ifNeeded(item), unfinished(item, "Ref", tree.NewString(noValue)))
			})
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
	return n.Is(tree.Unknown) && (n.Rest == nil || slices.Contains([]string{"", "Fn::If", transformKey}, n.Rest.Function) || IsLoopKey(n.Rest.Function))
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
