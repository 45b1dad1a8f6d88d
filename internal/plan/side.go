package plan

import (
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/transform/rule"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// side is one of the two templates of a stack, the deployed one or today's, with what its names stand for.
type side struct {
	*stackPair
	isDeployed bool
	root       *tree.Node
	// lookups has the names of the lookups that are still referred to, with their recorded answers where there are any.
	// A deployed original template has its lookups, and today's has those that failed.
	lookups map[string]*keep.Entry

	// unanswered has the declarations of the lookups in Resources.
	unanswered map[string]*tree.Node

	declarations map[string]*tree.Node
	sections     map[string]*section
	parameters   map[string]*value
	evaluated    map[string]*value
	outputs      map[string]*value
	// interpreter evaluates expressions, with the conditions that unroller has taken out of their loops.
	interpreter, unroller *intrinsics.Interpreter
	// rests has the standard form of each unknown that went into the interpreter or came out of it.
	rests map[*tree.Rest]*value
	// made has the resources that SAM adds. It is nil until it is needed.
	made *madeParts
	// grown counts the bytes that functions have produced.
	grown int
}

// section is Resources, Outputs or Conditions, with its loops unrolled.
type section struct {
	unrolled *tree.Node
	names    []string
	entries  map[string]*tree.Node
	// open has the keys that stand for entries which are not known: loops and transforms.
	open []string
}

func (p *stackPair) newSide(root *tree.Node, isDeployed bool) *side {
	// What holds a template to its parameters is never deployed.
	root = rule.Remove(root)
	s := &side{
		stackPair: p, isDeployed: isDeployed, root: root, lookups: map[string]*keep.Entry{},
		unanswered: map[string]*tree.Node{}, declarations: map[string]*tree.Node{}, sections: map[string]*section{},
		parameters: map[string]*value{}, evaluated: map[string]*value{}, outputs: map[string]*value{}, rests: map[*tree.Rest]*value{},
	}
	s.unroller = &intrinsics.Interpreter{Context: p.ctx, Scope: intrinsics.ScopeFunc(s.answer), Conditions: root.Get("Conditions"), Mappings: root.Get("Mappings")}
	for _, f := range root.Get("Parameters").Entries() {
		s.declarations[f.Key] = f.Value
	}
	return s
}

// section returns an empty one for a side that does not exist.
func (s *side) section(name string) *section {
	if s == nil {
		return &section{}
	}
	if s.sections[name] != nil {
		return s.sections[name]
	}
	found := &section{entries: map[string]*tree.Node{}}
	s.sections[name] = found
	written := s.root.Get(name)
	if written == nil {
		return found
	}
	unrolled, fault := s.unroller.ExpandAll(written, name)
	if found.unrolled = unrolled; fault != nil && !s.isDeployed {
		s.refuse(*fault)
	}
	for _, f := range found.unrolled.Entries() {
		switch {
		case unexpanded(f.Key) != "":
			found.open = append(found.open, f.Key)
		case cfn.IsLookup(f.Value):
			s.unanswered[f.Key] = f.Value
		default:
			found.names, found.entries[f.Key] = append(found.names, f.Key), f.Value
		}
	}
	if name == "Resources" {
		s.addImplicitAPIs(found)
	}
	return found
}

func (s *side) resource(name string) *tree.Node { return s.section("Resources").entries[name] }

// answer serves the unroller, which runs before the resources are known and takes only finished values.
func (s *side) answer(ref intrinsics.Reference) intrinsics.Answer {
	_, isLookup := s.lookups[ref.Name]
	if ref.Vague || !isLookup && s.declarations[ref.Name] == nil && !strings.HasPrefix(ref.Name, "AWS::") {
		return intrinsics.Answer{State: intrinsics.Unknown}
	}
	if v := s.resolve(ref.String()); v != nil && v.plain() {
		return intrinsics.Answer{State: intrinsics.Known, Value: v.node()}
	}
	return intrinsics.Answer{State: intrinsics.Unknown}
}

// resolve evaluates a reference as Fn::Sub spells it: Name or Name.Attribute.
func (s *side) resolve(text string) *value {
	name, attribute, _ := strings.Cut(text, ".")
	if strings.HasPrefix(name, "AWS::") {
		return s.pseudoParameter(name)
	}
	if s.declarations[text] != nil {
		return s.parameter(text)
	}
	if answer, isLookup := s.lookups[name]; isLookup {
		return recorded(name, answer, attribute)
	}
	resource := s.resource(name)
	if s.unanswered[name] != nil {
		return s.unansweredLookup(name, attribute)
	}
	if output, ok := strings.CutPrefix(attribute, "Outputs."); ok && cfn.IsChild(resource) {
		if child := s.child(name); child.obstacle == "" && child.side(s.isDeployed) != nil {
			return child.side(s.isDeployed).output(output)
		}
	}
	// SAM adds resources, such as a function's role, that the template may refer to.
	if resource == nil && !usesSAM(s.root) {
		return newUnknown(name + " is not in the template")
	}
	return &value{kind: reference, target: target{s.stackPair, name, attribute}}
}

// unansweredLookup stands for a value of a lookup that was not asked. In a nested
// stack that is assumed to be as deployed, it is the same for as long as its inputs are.
func (s *side) unansweredLookup(name, attribute string) *value {
	why := "lookup " + s.qualified(name) + " has no answer"
	if !s.assumed() {
		return newUnknown(why)
	}
	if s.evaluated[name] == nil {
		// Met again before it is replaced below, this entry ends a cycle.
		s.evaluated[name] = newUnknown(why)
		s.evaluated[name] = newCall(conditionCall, why, newText(name), s.exists(s.unanswered[name]), s.evaluate(s.unanswered[name].Get("Properties")))
	}
	return newCall("Lookup", why, s.evaluated[name], newText(attribute))
}

func (s *side) output(name string) *value {
	if s.outputs[name] == nil {
		// Met again before it is replaced below, this entry ends a cycle.
		s.outputs[name] = newUnknown("nested stack " + s.id + " gives no output " + name)
		if entry := s.section("Outputs").entries[name]; !s.exists(entry).isFalse() {
			if v := s.evaluate(entry.Get("Value")); v != nil {
				s.outputs[name] = v
			}
		}
	}
	return s.outputs[name]
}

// recorded returns the value that a lookup had when the stack was deployed.
func recorded(name string, answer *keep.Entry, attribute string) *value {
	if answer == nil {
		return newUnknown("lookup " + name + " has no answer")
	}
	for _, v := range answer.Values {
		if v.Attribute == attribute || attribute == "" && v.Attribute == keep.RefAttribute {
			return newData(v.Value)
		}
	}
	if len(answer.Identifiers) == 0 {
		// The lookup found nothing, so AWS::NoValue stood here.
		return nil
	}
	return newUnknown("the stack's record does not have this value of lookup " + name)
}

func (s *side) pseudoParameter(name string) *value {
	top := s.Deployed
	switch {
	case name == "AWS::NoValue":
		return nil
	case name == "AWS::Region":
		return newText(top.Region)
	case name == "AWS::AccountId":
		return newText(top.AccountID)
	case name == "AWS::Partition":
		return newText(top.Partition)
	case name == "AWS::URLSuffix":
		return newText(cfn.PartitionOf(top.Region).URLSuffix)
	case name == "AWS::StackName" && s.held != nil:
		return newText(s.held.Name)
	case name == "AWS::StackId" && s.held != nil && s.held.ID != "":
		return newText(s.held.ID)
	}
	return newCall("Ref", "only CloudFormation knows "+name, newText(name))
}
