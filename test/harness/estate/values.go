package estate

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

// stack is one that is being created.
type stack struct {
	fakeaws.Stack
	root *tree.Node
	// children has the outputs of the nested stacks that were created so far.
	children map[string]map[string]string
}

// setParameter takes what the parent passes, or else the default, a stack to import from, an allowed value or some text.
func (e *Estate) setParameter(s *stack, file string, p tree.Field, passed map[string]string) {
	typeName, allowed := p.Value.Get("Type").Scalar(), p.Value.Get("AllowedValues").Elements()
	fallback := p.Value.Get("Default")
	value, given := passed[p.Key]
	stored := strings.HasPrefix(typeName, "AWS::SSM::Parameter::Value")
	switch {
	case given:
	case len(allowed) > 0 && !slices.ContainsFunc(allowed, func(n *tree.Node) bool { return n.Text == fallback.Scalar() }):
		value = allowed[0].Text
	case fallback != nil:
		value = fallback.Scalar()
	case stored:
		value = "/estate/" + p.Key
	case strings.Contains(typeName, "List"):
		value = "a,b,c,d"
	case typeName == "Number":
		value = "1"
	default:
		value = cmp.Or(e.stackFor(file, p), "value")
	}
	if s.Parameters[p.Key] = value; !stored {
		return
	}
	if s.Resolved[p.Key] = "stored"; !e.stored[value] {
		e.stored[value] = true
		e.World.Resources = append(e.World.Resources, fakeaws.Resource{
			Type:       "AWS::SSM::Parameter",
			Properties: tree.NewMap().With("Name", tree.NewString(value)).With("Type", tree.NewString("String")).With("Value", tree.NewString("stored")),
		})
	}
}

// stackFor returns the first of the stacks that export the most of what a template imports by a parameter, or "".
func (e *Estate) stackFor(file string, parameter tree.Field) (best string) {
	var patterns []string
	e.read(file).Any(func(n *tree.Node) bool {
		if rest, ok := strings.CutPrefix(n.Get("Fn::ImportValue").Get("Fn::Sub").Scalar(), "${"+parameter.Key+"}"); ok {
			patterns = append(patterns, "${AWS::StackName}"+variable.ReplaceAllString(rest, "*"))
		}
		return false
	})
	most := 0
	for _, path := range e.paths {
		count := 0
		for _, output := range e.read(path).Get("Outputs").Entries() {
			name := output.Value.Get("Export").Get("Name").Get("Fn::Sub").Scalar()
			if slices.ContainsFunc(patterns, func(pattern string) bool {
				matches, _ := filepath.Match(pattern, name)
				return matches
			}) {
				count++
			}
		}
		if count > most && path != file {
			best, most = e.stackName(path), count
		}
	}
	return best
}

// physicalID makes one up, in EC2's form for the types that other stacks mostly import.
func (e *Estate) physicalID(typeName string) string {
	prefixes := map[string]string{"AWS::EC2::VPC": "vpc", "AWS::EC2::Subnet": "subnet", "AWS::EC2::SecurityGroup": "sg", "AWS::EC2::RouteTable": "rtb"}
	e.ids++
	return fmt.Sprintf("%s-%017x", cmp.Or(prefixes[typeName], "id"), e.ids)
}

// finish works out the outputs, the exports and the imports, whatever their conditions.
func (s *stack) finish() {
	s.ExportNames = map[string]string{}
	for _, output := range s.root.Get("Outputs").Entries() {
		s.Outputs[output.Key] = s.text(output.Value.Get("Value"))
		if name := output.Value.Get("Export").Get("Name"); name != nil {
			s.Exports[s.text(name)], s.ExportNames[output.Key] = s.Outputs[output.Key], s.text(name)
		}
	}
	s.root.Any(func(n *tree.Node) bool {
		if name := n.Get("Fn::ImportValue"); name != nil && !slices.Contains(s.Imports, s.text(name)) {
			s.Imports = append(s.Imports, s.text(name))
		}
		return false
	})
}

var variable = regexp.MustCompile(`\$\{[^!}][^}]*\}`)

// text evaluates the functions that names and addresses are made of. Any other gives a made-up text.
func (s *stack) text(n *tree.Node) string {
	switch join, sub := n.Get("Fn::Join").Elements(), n.Get("Fn::Sub"); {
	case n.IsScalar():
		return n.Text
	case n.Get("Ref") != nil:
		return s.named(n.Get("Ref").Scalar())
	case n.Get("Fn::GetAtt").IsScalar():
		return s.named(n.Get("Fn::GetAtt").Text)
	case n.Get("Fn::GetAtt") != nil:
		return s.named(s.joined(n.Get("Fn::GetAtt"), "."))
	case len(join) == 2 && join[1].Is(tree.List):
		return s.joined(join[1], join[0].Scalar())
	case sub != nil:
		var own *tree.Node
		if parts := sub.Elements(); len(parts) == 2 {
			sub, own = parts[0], parts[1]
		}
		return variable.ReplaceAllStringFunc(sub.Scalar(), func(written string) string {
			name := written[2 : len(written)-1]
			if value := own.Get(name); value != nil {
				return s.text(value)
			}
			return s.named(name)
		})
	}
	return "computed"
}

func (s *stack) joined(list *tree.Node, separator string) string {
	var texts []string
	for _, item := range list.Elements() {
		texts = append(texts, s.text(item))
	}
	return strings.Join(texts, separator)
}

// named evaluates a reference as Fn::Sub spells it.
func (s *stack) named(name string) string {
	if value, isParameter := s.Parameters[name]; isParameter {
		return cmp.Or(s.Resolved[name], value)
	}
	pseudo := map[string]string{
		"AWS::StackName": s.Name, "AWS::Region": fakeaws.DefaultRegion, "AWS::AccountId": fakeaws.DefaultAccount,
		"AWS::Partition": "aws", "AWS::URLSuffix": "amazonaws.com",
	}
	resource, attribute, _ := strings.Cut(name, ".")
	return cmp.Or(pseudo[name], s.Resources[name], s.children[resource][strings.TrimPrefix(attribute, "Outputs.")], s.Resources[resource]+"-"+attribute)
}
