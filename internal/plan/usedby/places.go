package usedby

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// place is a text, a list of texts or a function in a deployed template, with what it comes to.
type place struct {
	path  []string
	texts []string
	// parameters and imports are those that its evaluation read.
	parameters []string
	imports    []imported
}

// imported is a value from another stack: an export, or an output that Fn::GetStackOutput reads.
type imported struct{ export, stackID, output, value string }

// property returns the last step that is no index.
func (p place) property() string {
	for _, step := range slices.Backward(p.path) {
		if _, err := strconv.Atoi(step); err != nil {
			return step
		}
	}
	return ""
}

// scan evaluates a processed template with its stack's parameters. So a name that Fn::Sub puts
// together is found, while another environment's entry of a mapping is not.
type scan struct {
	*region
	stack       *stack.Stack
	template    *tree.Node
	interpreter *intrinsics.Interpreter
	places      []place
	// current is the place that is being evaluated.
	current place
}

func (r *region) placesIn(ctx context.Context, deployed *stack.Stack, template *tree.Node) []place {
	s := &scan{region: r, stack: deployed, template: template}
	s.interpreter = &intrinsics.Interpreter{
		Context: ctx, Scope: s, Conditions: template.Get("Conditions"), Mappings: template.Get("Mappings"),
		Deployment: &intrinsics.Deployment{Call: s.call, Same: func(a, b *tree.Node) bool { return cfn.SameMaskedValue(a, b) || cfn.SameMaskedValue(b, a) }},
	}
	for _, part := range [][2]string{{"Resources", "Properties"}, {"Resources", "Metadata"}, {"Outputs", "Value"}} {
		for _, entry := range template.Get(part[0]).Entries() {
			if value := entry.Value.Get(part[1]); value != nil && s.mayExist(entry.Value) {
				s.visit(value, []string{part[0], entry.Key, part[1]})
			}
		}
	}
	return s.places
}

func (s *scan) mayExist(entry *tree.Node) bool {
	if entry.Get("Condition") == nil {
		return true
	}
	holds, _ := s.interpreter.Condition(entry.Get("Condition"), s) // one that fails is not false
	return !holds.IsScalar() || holds.Text != "false"
}

func (s *scan) visit(n *tree.Node, path []string) {
	function, _ := intrinsics.Call(n)
	switch {
	case function != "":
		s.current = place{path: slices.Clone(path)}
		value, _ := s.interpreter.Evaluate(n, s) // a failure leaves an unknown
		if !s.addTexts(value, map[*tree.Rest]bool{}) {
			// What could not be evaluated is searched as it is written, with whatever it might take from a mapping.
			s.addTexts(n, nil)
			if n.Any(func(part *tree.Node) bool { return part.Get("Fn::FindInMap") != nil }) {
				s.addTexts(s.template.Get("Mappings"), nil)
			}
		}
		s.places = append(s.places, s.current)
	case n.Is(tree.Map), slices.ContainsFunc(n.Elements(), func(item *tree.Node) bool { return !item.IsScalar() }):
		for i, item := range n.Items {
			s.visit(item, append(path, strconv.Itoa(i)))
		}
		for _, f := range n.Fields {
			// A description only speaks of a resource.
			if !strings.HasSuffix(f.Key, "Description") || !f.Value.IsScalar() {
				s.visit(f.Value, append(path, f.Key))
			}
		}
	default:
		s.current = place{path: slices.Clone(path)}
		s.addTexts(n, nil)
		s.places = append(s.places, s.current)
	}
}

// addTexts adds those of a value to the current place. It reports false if an unknown in it may hide a part of the template.
func (s *scan) addTexts(value *tree.Node, seen map[*tree.Rest]bool) (whole bool) {
	whole = true
	value.Any(func(n *tree.Node) bool {
		switch rest := n.Rest; {
		case n.IsScalar():
			s.current.texts = append(s.current.texts, n.Text)
		case !n.Is(tree.Unknown), seen[rest]:
		case rest == nil, rest.Function == "", rest.Function == "Fn::FindInMap":
			whole = false
		case rest.Function != intrinsics.Undecided:
			seen[rest] = true
			if rest.Function == "Fn::Join" && len(rest.Arguments) == 2 {
				s.current.texts = append(s.current.texts, joinKnown(rest.Arguments[0].Scalar(), rest.Arguments[1].Elements()))
			}
			for _, argument := range rest.Arguments {
				whole = s.addTexts(argument, seen) && whole
			}
		}
		return false
	})
	return whole
}

// joinKnown joins items, with a * for each that is not known.
func joinKnown(separator string, items []*tree.Node) string {
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i] = "*"; item.IsScalar() {
			texts[i] = item.Text
		}
	}
	return strings.Join(texts, separator)
}

// Resolve makes a scan the evaluator's scope.
func (s *scan) Resolve(ref intrinsics.Reference) intrinsics.Answer {
	return intrinsics.Answer{State: intrinsics.Known, Value: s.valueOf(ref.String())}
}

func (s *scan) valueOf(name string) *tree.Node {
	switch name {
	case "AWS::NoValue":
		return nil
	case "AWS::Region":
		return tree.NewString(s.stack.Region)
	case "AWS::AccountId":
		return tree.NewString(s.stack.AccountID)
	case "AWS::Partition":
		return tree.NewString(s.stack.Partition)
	case "AWS::URLSuffix":
		return tree.NewString(cfn.PartitionOf(s.stack.Region).URLSuffix)
	case "AWS::StackName":
		return tree.NewString(s.stack.Name)
	}
	declared := cfn.ParameterOf(s.template, name)
	given, isGiven := s.stack.Parameters[name]
	if !isGiven && declared.Default().IsScalar() {
		given, isGiven = stack.Parameter{Value: declared.Default().Text}, true
	}
	if !isGiven {
		return onlyAWSKnows()
	}
	s.current.parameters = append(s.current.parameters, name)
	text := given.Value
	if given.Resolved != nil {
		// The stack depends on the SSM parameter as well as on its value.
		s.current.texts, text = append(s.current.texts, text), *given.Resolved
	}
	switch {
	case text == stack.Mask, declared.Stored() && given.Resolved == nil:
		return onlyAWSKnows()
	case declared.GivesList():
		return tree.NewStrings(cfn.SplitList(text))
	}
	return tree.NewString(text)
}

// call evaluates the functions that CloudFormation answers from the account.
func (s *scan) call(function string, argument *tree.Node) *tree.Node {
	var from imported
	switch region := argument.Get("Region").Scalar(); {
	case function == "Fn::ImportValue" && argument.IsScalar():
		from = imported{export: argument.Text, value: s.exports[argument.Text].Value}
	case function == "Fn::GetStackOutput" && (region == "" || region == s.stack.Region):
		if owner := s.stacks[argument.Get("StackName").Scalar()]; owner != nil {
			output := argument.Get("OutputName").Scalar()
			from = imported{stackID: owner.ID, output: output, value: owner.Outputs[output]}
		}
	}
	if s.current.imports = append(s.current.imports, from); from.value == "" {
		return onlyAWSKnows()
	}
	return tree.NewString(from.value)
}

func onlyAWSKnows() *tree.Node {
	return &tree.Node{Kind: tree.Unknown, Rest: &tree.Rest{Function: "Ref"}}
}
