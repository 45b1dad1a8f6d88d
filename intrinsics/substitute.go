package intrinsics

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Site says where in a template an expression stands.
type Site struct {
	// Path leads to the expression, such as Resources, Queue.
	Path []string
	// Condition names the condition without which the expression is never evaluated, or is nil.
	Condition *Node
	// Loops has the identifiers of the Fn::ForEach loops around the expression.
	Loops []string
	// Slot says what the place at a path takes. If it is nil, every place is a Property.
	Slot func(path []string) Slot
	// Room, which may be nil, is written over with the Uses if they fit.
	Room []Use
}

// Use is one reference that was replaced, or will be once it is known.
type Use struct {
	Reference
	// Path leads to the property that holds the reference, or the function around it.
	Path []string
	// Whole is set if that property gets the value as it is.
	Whole bool
	// Value is nil if there is none, or none yet.
	Value *Node
	// Kind is the value's kind, or the kind to expect, or tree.Unknown.
	Kind   tree.Kind
	Origin tree.Origin
}

// Outcome is what Substitute or Expand did.
type Outcome struct {
	// Node is the very node that went in, if nothing changed.
	Node     *Node
	Uses     []Use
	Problems []Problem
	// Pending is set if something is left because it is Unknown.
	Pending bool
}

// Substitute writes the values that scope knows into n. References that are
// NotMine stay, with all around them. Values are written as data, whether or not they are marked
// Data: one that CloudFormation could take for a function or a dynamic reference is a problem.
// Mark a list Data to have it spliced into a list around it.
func (in *Interpreter) Substitute(n *Node, scope Scope, site Site) Outcome {
	s := in.substitution(scope, site)
	s.Uses = site.Room[:0]
	s.Node = s.node(n, place{slot: s.slotAt(Property)})
	return s.Outcome
}

type substitution struct {
	Outcome
	in    *Interpreter
	scope Scope
	site  Site
	// missing has a problem for each reference with no value in the current outermost function.
	// They are reported only if CloudFormation would evaluate them.
	missing  []Problem
	selected selections
	// binding is set while a loop's identifier is being replaced.
	binding *binding
}

func (in *Interpreter) substitution(scope Scope, site Site) *substitution {
	site.Path, site.Loops = slices.Clone(site.Path), slices.Clone(site.Loops)
	return &substitution{in: in, scope: scope, site: site}
}

// place is the context of one node.
type place struct {
	slot Slot
	// inCall is set inside any function, and inArgument inside any but Fn::If.
	inCall, inArgument bool
	// splice is set for an item of a data list.
	splice bool
}

func argumentOf(slot Slot) place { return place{slot: slot, inCall: true, inArgument: true} }

func (s *substitution) slotAt(otherwise Slot) Slot {
	if s.site.Slot == nil {
		return otherwise
	}
	return s.site.Slot(s.site.Path)
}

func (s *substitution) fail(code Code, name string, at *Node, fix, format string, args ...any) {
	s.Problems = append(s.Problems, newProblem(code, name, at.Origin, fmt.Sprintf(format, args...), fix))
}

func (s *substitution) surroundings() Scope { return s.in.surroundings(s.site.Loops) }

func (s *substitution) node(n *Node, at place) *Node {
	uses, out := len(s.Uses), n
	switch {
	case n == nil:
		return nil
	case n.Data:
		out = s.convert(n, Reference{}, at)
	case isCall(n) && at.inCall:
		out = s.call(n, at)
	case isCall(n):
		out = s.outermost(n, at)
	case n.Is(tree.List):
		out = s.list(n, at)
	case n.Is(tree.Map):
		out = s.object(n, at)
	}
	if at.slot.leaves() && !at.inCall && (out != n || n.Data) {
		s.guard(out, true, uses)
	}
	return out
}

// child rewrites the value under one key or index.
func (s *substitution) child(step string, n *Node, at place) *Node {
	switch {
	case n.IsScalar() && !n.Data:
		return n
	case at.inArgument:
		return s.node(n, at)
	}
	s.site.Path = append(s.site.Path, step)
	at.slot = s.slotAt(Property)
	out := s.node(n, at)
	s.site.Path = s.site.Path[:len(s.site.Path)-1]
	return out
}

func (s *substitution) list(n *Node, at place) *Node {
	at.splice, at.slot = true, at.slot.item()
	items := make([]*Node, 0, len(n.Items))
	for i, item := range n.Items {
		uses := len(s.Uses)
		out := s.child(strconv.Itoa(i), item, at)
		splices := out.Data && out.Is(tree.List)
		// A check knows only the kind of value to expect.
		willSplice := len(s.Uses) == uses+1 && s.Uses[uses].Kind == tree.List && (out.Get("Ref") != nil || out.Get("Fn::GetAtt") != nil)
		if (splices || willSplice) && s.selected.shifts(n, i) {
			s.Problems = append(s.Problems, shiftedSelection(s.nameSince(uses), item))
		}
		if splices {
			items = append(items, out.Items...)
		} else {
			items = append(items, out)
		}
	}
	return withItems(n, items...)
}

func (s *substitution) object(n *Node, at place) *Node {
	at.splice, at.slot = false, Property
	out, renamed := n, false
	for i, f := range n.Fields {
		if isPlain(f) {
			continue
		}
		rewritten := s.field(f, at)
		if rewritten == f {
			continue
		}
		if out == n {
			copied := *n
			copied.Fields, out = slices.Clone(n.Fields), &copied
		}
		out.Fields[i], renamed = rewritten, renamed || rewritten.Key != f.Key
	}
	if renamed && s.binding == nil {
		if repeats := repeatedKeys(n.Fields, out.Fields); len(repeats) > 0 {
			s.Problems = append(s.Problems, repeats...)
			return n
		}
	}
	return out
}

// isPlain reports whether an entry is written text under a key without a variable, as most are.
func isPlain(f tree.Field) bool {
	return f.Value.IsScalar() && !f.Value.Data && strings.IndexByte(f.Key, '{') < 0 && f.Key != "DependsOn"
}

func (s *substitution) field(f tree.Field, at place) tree.Field {
	out := f
	if identifier, body := Loop(f); body != nil {
		items := s.node(f.Value.Items[1], place{slot: Collection, inCall: at.inCall, inArgument: true})
		s.site.Loops = append(s.site.Loops, identifier)
		out.Value = withItems(f.Value, f.Value.Items[0], items, s.object(body, at))
		s.site.Loops = s.site.Loops[:len(s.site.Loops)-1]
		return out
	}
	if s.binding != nil {
		out = s.bindKey(f)
	} else {
		out = s.key(f, at)
	}
	out.Value = s.child(out.Key, f.Value, at)
	if s.binding != nil && f.Key == "DependsOn" {
		s.noteDependencies(f.Value, out.Value)
	}
	return out
}

func (s *substitution) call(n *Node, at place) *Node {
	name, argument := Call(n)
	switch name {
	case "Ref", "Fn::GetAtt":
		return s.reference(n, at)
	case "Fn::If":
		return s.branch(n, at)
	case "Fn::Sub":
		return s.sub(n, at)
	case "Fn::Equals":
		return withArgument(n, s.sameType(argument, s.arguments(name, argument)))
	case "Fn::GetStackOutput":
		if argument.Is(tree.Map) && !isCall(argument) {
			return withArgument(n, s.textFields(argument))
		}
	case "Fn::Select":
		s.selected.note(argument)
	}
	uses := len(s.Uses)
	out := withArgument(n, s.arguments(name, argument))
	if out == n || name != "Fn::Join" && name != "Fn::Select" && name != "Fn::Split" {
		return out
	}
	if name == "Fn::Join" {
		s.guard(out, false, uses)
	}
	return s.fold(out, at, uses)
}

// arguments rewrites a function's own arguments, among which no list is spliced.
func (s *substitution) arguments(function string, argument *Node) *Node {
	// These two take one argument, so a list there is data.
	if !argument.Is(tree.List) || argument.Data || function == "Fn::Length" || function == "Fn::ToJsonString" {
		return s.node(argument, argumentOf(argumentSlot(function, -1)))
	}
	items := make([]*Node, len(argument.Items))
	for i, item := range argument.Items {
		if function == "Fn::Select" && item.Is(tree.List) {
			// Splicing would move the item that the index means.
			items[i] = s.arguments("", item)
		} else {
			items[i] = s.node(item, argumentOf(argumentSlot(function, i)))
		}
	}
	return withItems(argument, items...)
}

// textFields rewrites a map of arguments, each of which is a string.
func (s *substitution) textFields(arguments *Node) *Node {
	return arguments.Map(func(value *Node) *Node { return s.node(value, argumentOf(text)) })
}

// fold replaces a call by its value if all its arguments are literal.
func (s *substitution) fold(call *Node, at place, uses int) *Node {
	name, argument := Call(call)
	if argument.Any(isCall) {
		return call
	}
	value, problems := s.in.Evaluate(call, s.surroundings())
	if len(s.Problems) > 0 {
		// These would only repeat what is wrong with an argument.
		problems = nil
	}
	for _, p := range problems {
		p.Subject = s.nameSince(uses)
		switch {
		case name == "Fn::Select" && s.binding != nil:
			// It stays, and is a mistake only if CloudFormation comes to evaluate it.
		case name == "Fn::Select":
			// A list that is too short is like an absent attribute: harmless where it is never evaluated.
			s.missing = append(s.missing, p)
		default:
			s.Problems = append(s.Problems, p)
		}
	}
	if value == nil || !value.Known() {
		return call
	}
	if value.Data {
		value = s.convert(value, Reference{Name: s.nameSince(uses)}, at)
	}
	return value
}

// nameSince returns the first name used since there were that many uses, or "".
func (s *substitution) nameSince(uses int) string {
	if uses < len(s.Uses) {
		return s.Uses[uses].Name
	}
	return ""
}

func (s *substitution) reference(n *Node, at place) *Node {
	name, argument := Call(n)
	uses := len(s.Uses)
	out := withArgument(n, s.arguments(name, argument))
	ref, ok, problems := s.in.referenceOf(out, s.site.Loops)
	if !ok {
		return out
	}
	if _, written := Call(out); name == "Ref" && out != n && holdsLookedUpText(written) && s.surroundings().Resolve(ref).Code == diag.Secret {
		s.fail(diag.UnsafeValue, s.nameSince(uses), n, "Give the name a prefix that no NoEcho parameter has.", "a looked-up value would make Ref read the NoEcho parameter %s", ref.Name)
	}
	if s.binding != nil && argument.Any(isCall) {
		s.binding.computed = append(s.binding.computed, ref.Name)
	}
	value, mine := s.replace(ref, n, at)
	if mine && ref.Vague {
		for _, p := range problems {
			s.fail(diag.NotKnownYet, ref.Name, n, p.Fix, "the attribute to read is not known: %s", p.Cause)
		}
	}
	if value == nil {
		return out
	}
	return value
}

// replace returns what to write for a reference, or nil to leave it.
func (s *substitution) replace(ref Reference, n *Node, at place) (value *Node, mine bool) {
	if hidden(Reference{Name: plainIdentifier(ref.Name), Attribute: ref.Attribute, Vague: ref.Vague}, s.site.Loops) {
		return nil, false
	}
	answer := s.scope.Resolve(ref)
	if answer.State == NotMine {
		return nil, false
	}
	if answer.State == Known && s.binding == nil {
		answer.Value = asData(answer.Value)
	}
	if !s.in.grow(answer.Value.Size()+len(answer.Cause)+len(answer.Fix)+itemCost*len(s.site.Path), n) {
		s.Pending = true
		return nil, true
	}
	use := Use{Reference: ref, Path: slices.Clone(s.site.Path), Whole: !at.inArgument, Kind: tree.Unknown, Origin: n.Origin}
	switch {
	case answer.State == Failed:
		s.Problems = append(s.Problems, answer.problem(ref, n))
	case answer.State == NoValue && answer.Optional && at.slot.optional() && !at.inCall:
		value = removed(n)
	case answer.State == NoValue:
		s.missing = append(s.missing, answer.problem(ref, n))
	case answer.State == Unknown:
		s.Pending = true
		if answer.Value != nil {
			use.Kind = answer.Value.Kind
			s.convert(inPlaceOf(n, answer.Value), ref, at)
		}
	case s.mayWrite(answer.Value, ref, n):
		use.Value, use.Kind = answer.Value, answer.Value.Kind
		value = s.convert(inPlaceOf(n, answer.Value), ref, at)
	}
	s.Uses = append(s.Uses, use)
	return value, true
}

func removed(n *Node) *Node {
	return inPlaceOf(n, tree.NewMap(tree.Field{Key: "Ref", Value: tree.NewString(noValue)}))
}
