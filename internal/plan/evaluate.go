package plan

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

const (
	loopPrefix = "Fn::ForEach::"
	// maxGrowth bounds the bytes that the functions of one template may produce. Nested ones can double them at each level.
	maxGrowth = 64 << 20
	// partCost is charged for each part of a text and each item of a list, on top of its bytes.
	partCost = 16
)

// evaluate reduces an expression as CloudFormation would, but leaves in place what only a deployment can tell.
func (s *side) evaluate(n *tree.Node) *value {
	switch {
	case n.Is(tree.Unknown):
		return newUnknown(cmp.Or(n.Text, "it waits for a lookup that has no answer"))
	case n == nil || n.Data || n.IsScalar() || n.Is(tree.Null):
		return newData(n)
	}
	if function, argument := intrinsics.Call(n); function != "" {
		return s.function(function, argument)
	}
	if n.Is(tree.List) {
		v := &value{kind: list}
		for _, item := range n.Items {
			v.add(s.evaluate(item))
		}
		return v
	}
	v := &value{kind: object}
	for _, f := range n.Fields {
		if why := unexpanded(f.Key); why != "" {
			return newUnknown(why)
		}
		v.set(f.Key, s.evaluate(f.Value))
	}
	return v
}

// unexpanded says why a key stands for entries that are not known. It is "" for an ordinary key.
func unexpanded(key string) string {
	switch {
	case key == "Fn::Transform":
		return "what an Fn::Transform supplies is not known"
	case strings.HasPrefix(key, loopPrefix):
		return "the list of " + key + " is not known"
	}
	return ""
}

func (s *side) function(name string, argument *tree.Node) *value {
	switch arguments := argument.Elements(); {
	case name == "Ref", name == "Fn::GetAtt":
		return s.reference(argument)
	case name == "Fn::Sub":
		return s.sub(argument)
	case name == "Fn::If" && len(arguments) == 3:
		return s.branch(arguments)
	case name == "Fn::Join" && len(arguments) == 2:
		return s.join(s.evaluate(arguments[0]), s.evaluate(arguments[1]))
	case name == "Fn::Select" && len(arguments) == 2:
		return s.selectItem(s.evaluate(arguments[0]), arguments[1])
	case name == "Fn::FindInMap" && (len(arguments) == 3 || len(arguments) == 4):
		return s.findInMap(arguments)
	case name == "Fn::ImportValue":
		return s.importValue(s.evaluate(argument))
	case name == "Fn::GetAZs":
		region := s.evaluate(argument)
		if len(region.parts()) == 0 {
			region = newText(s.Deployed.Region)
		}
		return newCall(name, "only CloudFormation knows the zones that Fn::GetAZs gives", region)
	case name == "Fn::Base64":
		// It stays a call, so that the text inside can be shown, and compared with a masked one.
		return newCall(name, "", s.evaluate(argument))
	case name == "Fn::Split", name == "Fn::Cidr", name == "Fn::Length", name == "Fn::ToJsonString":
		return s.compute(name, s.evaluate(argument))
	case name == "Fn::GetStackOutput":
		return newUnknown("Fn::GetStackOutput may give another value at each deployment")
	case unexpanded(name) != "":
		return newUnknown(unexpanded(name))
	}
	return newUnknown(name + " cannot be evaluated with these arguments")
}

// reference evaluates the argument of a Ref or an Fn::GetAtt.
func (s *side) reference(argument *tree.Node) *value {
	if argument.IsScalar() {
		return s.resolve(argument.Text)
	}
	name := s.evaluate(argument)
	if name.is(list) {
		name = s.join(newText("."), name)
	}
	if !name.is(literal) {
		return newUnknown("the name in a Ref or an Fn::GetAtt is not known")
	}
	return s.resolve(name.text)
}

func (s *side) sub(argument *tree.Node) *value {
	text, variables := argument, map[string]*value{}
	if arguments := argument.Elements(); len(arguments) > 0 {
		text = arguments[0]
		for _, f := range arguments[len(arguments)-1].Entries() {
			variables[f.Key] = s.evaluate(f.Value)
		}
	}
	template := s.evaluate(text)
	if !template.is(literal) {
		return newUnknown("the text of an Fn::Sub is not known")
	}
	var parts []*value
	for rest := template.text; rest != ""; {
		before, inside, opened := strings.Cut(rest, "${")
		name, after, closed := strings.Cut(inside, "}")
		name = strings.TrimSpace(name)
		switch {
		case opened && strings.HasPrefix(inside, "!"):
			parts, rest = append(parts, newText(before+"${")), inside[1:]
		case !opened || !closed:
			parts, rest = append(parts, newText(rest)), ""
		case name == "":
			parts, rest = append(parts, newText(before+"${")), inside
		default:
			variable, given := variables[name]
			if !given {
				variable = s.resolve(name)
			}
			parts, rest = append(parts, newText(before), variable), after
		}
	}
	return s.concatenate(parts)
}

func (s *side) join(separator, items *value) *value {
	if !items.is(list) {
		return newCall("Fn::Join", "", separator, items)
	}
	parts := make([]*value, 0, 2*len(items.items))
	for i, item := range items.items {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, item)
	}
	return s.concatenate(parts)
}

func (s *side) concatenate(parts []*value) *value {
	for _, outer := range parts {
		if outer.is(list) || outer.is(object) {
			return newUnknown("a list or an object stands where text is needed")
		}
		if s.grown += outer.size(); s.grown > maxGrowth {
			return newUnknown("the template's functions make too much text")
		}
	}
	return newJoined(parts)
}

func (s *side) selectItem(index *value, items *tree.Node) *value {
	i, err := strconv.Atoi(index.literalText())
	// In a list that is written in place, each item keeps its position even if an earlier one is AWS::NoValue.
	if err == nil && i >= 0 && i < len(items.Elements()) {
		return s.evaluate(items.Items[i])
	}
	switch from := s.evaluate(items); {
	case !from.is(list) || !index.is(literal) || slices.ContainsFunc(from.items, (*value).mayBeAbsent):
		return newCall("Fn::Select", "", index, from)
	case err != nil || i < 0 || i >= len(from.items):
		return newUnknown("Fn::Select asks for item " + diag.Clip(index.text, 20) + " of a list of " + strconv.Itoa(len(from.items)))
	default:
		return from.items[i]
	}
}

func (s *side) findInMap(arguments []*tree.Node) *value {
	found := cfn.Section(s.root, "Mappings")
	var path []string
	for i, argument := range arguments[:3] {
		key := s.evaluate(argument)
		if found.Get("Fn::Transform") != nil {
			return newUnknown(unexpanded("Fn::Transform"))
		}
		if !key.is(literal) {
			// What is left of the mapping is an argument, so that an edit of it is noticed.
			return newCall("Fn::FindInMap", "", newData(found), s.evaluate(tree.NewList(arguments[i:]...)))
		}
		next := found.Get(key.text)
		if next == nil && s.isDeployed {
			next = found.Get(cfn.Masked(key.text))
		}
		found, path = next, append(path, key.text)
	}
	switch {
	case found != nil:
		return s.evaluateMapped(found)
	case len(arguments) == 4:
		return s.evaluate(arguments[3].Get("DefaultValue"))
	}
	return newUnknown("Mappings has no " + diag.Clip(strings.Join(path, "."), 200))
}

// evaluateMapped converts a mapping's value once, however often it is used.
func (s *side) evaluateMapped(n *tree.Node) *value {
	if s.mapped[n] == nil {
		s.mapped[n] = newData(n)
		if n.Any(func(part *tree.Node) bool { return part.Get("Fn::Transform") != nil }) {
			s.mapped[n] = newUnknown(unexpanded("Fn::Transform"))
		}
	}
	return s.mapped[n]
}

// importValue gives today's value on both sides, since an export cannot change while a stack imports it.
func (s *side) importValue(name *value) *value {
	const function = "Fn::ImportValue"
	if !name.is(literal) {
		return newCall(function, "the name of an imported value is not known", name)
	}
	exports, err := s.Deployed.Exports(s.ctx)
	if err != nil {
		return newCall(function, "the exports cannot be read: "+diag.Of(err).Cause, name)
	}
	if exported, ok := exports[name.text]; ok {
		return newText(exported.Value)
	}
	return newCall(function, "there is no export "+diag.Clip(name.text, 200), name)
}

// compute leaves a function of known arguments to the evaluator that lookups use.
func (s *side) compute(function string, argument *value) *value {
	if !argument.plain() {
		if function == "Fn::Length" && argument.is(list) && !slices.ContainsFunc(argument.items, (*value).mayBeAbsent) {
			return newText(strconv.Itoa(len(argument.items)))
		}
		return newCall(function, "", argument)
	}
	data := argument.node()
	if data == nil {
		return newUnknown(function + " has no argument")
	}
	data.Data = true
	result, problems := s.interpreter.Evaluate(tree.NewMap(tree.Field{Key: function, Value: data}), intrinsics.ScopeFunc(s.answer))
	switch {
	case len(problems) > 0:
		return newUnknown(problems[0].Cause)
	case !result.Known():
		return newUnknown("the template's functions make too much text")
	}
	return newData(result)
}
