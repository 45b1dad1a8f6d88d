package adopt

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// spelling is a name as a row of texts and functions, whether it was written with Fn::Sub or with Fn::Join.
// No text is empty, and no two stand side by side.
type spelling []*tree.Node

var subVariable = regexp.MustCompile(`\$\{[^!}][^}]*\}`)

func spell(n *tree.Node) spelling { return spelling(nil).plus(n) }

func (s spelling) plusText(text string) spelling {
	switch last := len(s) - 1; {
	case text == "":
		return s
	case last >= 0 && s[last].IsScalar():
		return append(s[:last:last], tree.NewString(s[last].Text+text))
	}
	return append(slices.Clip(s), tree.NewString(text))
}

func (s spelling) plus(parts ...*tree.Node) spelling {
	for _, n := range parts {
		function, argument := intrinsics.Call(n)
		switch arguments := argument.Elements(); {
		case n.IsScalar():
			s = s.plusText(n.Text)
		case function == "Fn::Join" && len(arguments) == 2 && arguments[0].IsScalar() && arguments[1].Is(tree.List):
			for i, item := range arguments[1].Items {
				if i > 0 {
					s = s.plusText(arguments[0].Text)
				}
				s = s.plus(item)
			}
		case function == "Fn::Sub" && argument.Is(tree.String):
			s = s.plusSub(argument.Text, nil)
		case function == "Fn::Sub" && len(arguments) == 2 && arguments[0].Is(tree.String):
			s = s.plusSub(arguments[0].Text, arguments[1])
		default:
			s = append(slices.Clip(s), n)
		}
	}
	return s
}

func (s spelling) plusSub(text string, variables *tree.Node) spelling {
	copied := 0
	for _, bounds := range subVariable.FindAllStringIndex(text, -1) {
		name := strings.TrimSpace(text[bounds[0]+len("${") : bounds[1]-len("}")])
		value := variables.Get(name)
		if value == nil {
			resource, attribute, _ := strings.Cut(name, ".")
			value = referenceTo(intrinsics.Reference{Name: resource, Attribute: attribute})
		}
		s, copied = s.plusText(text[copied:bounds[0]]).plus(value), bounds[1]
	}
	return s.plusText(text[copied:])
}

// isFixed reports whether the name is the same in every stack.
func (s spelling) isFixed() bool { return len(s) == 0 || len(s) == 1 && s[0].IsScalar() }

// fixedText returns the words that are the same in every stack.
func (s spelling) fixedText() string {
	var texts []string
	for _, part := range s {
		if part.IsScalar() {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, " ")
}

// String returns the name as Fn::Sub would have it, with ${...} for a function other than Ref.
func (s spelling) String() string {
	var text strings.Builder
	for _, part := range s {
		switch name := part.Get("Ref").Scalar(); {
		case part.IsScalar():
			text.WriteString(part.Text)
		case name != "":
			text.WriteString("${" + name + "}")
		default:
			text.WriteString("${...}")
		}
	}
	return text.String()
}

// expression returns the shortest way to write the name.
func (s spelling) expression() *tree.Node {
	switch {
	case len(s) == 1:
		return s[0]
	case slices.ContainsFunc(s, func(part *tree.Node) bool {
		return strings.Contains(part.Scalar(), "${") || !part.IsScalar() && part.Get("Ref").Scalar() == ""
	}):
		return object("Fn::Join", tree.NewList(tree.NewString(""), tree.NewList(s...)))
	}
	return object("Fn::Sub", tree.NewString(s.String()))
}

// cut returns the parts that give a prefix of the name in one stack, and the rest. It cannot cut through a function.
func (s spelling) cut(use Deployment, prefix string) (head, tail spelling, ok bool) {
	for i, part := range s {
		text, _ := use.text(part, nil)
		switch rest, longer := strings.CutPrefix(text, prefix); {
		case longer && (rest == "" || part.IsScalar()):
			if part.IsScalar() {
				part = tree.NewString(prefix)
			}
			return head.plus(part), tail.plusText(rest).plus(s[i+1:]...), true
		case !strings.HasPrefix(prefix, text):
			return nil, nil, false
		}
		head, prefix = head.plus(part), prefix[len(text):]
	}
	return nil, nil, false
}

// text evaluates an expression in one stack, or reports false if that gives no text before deployment.
func (use Deployment) text(expression *tree.Node, loops []string) (string, bool) {
	value, _ := use.Today.Analysis.Evaluate(expression, loops)
	return value.Scalar(), value.IsScalar()
}
