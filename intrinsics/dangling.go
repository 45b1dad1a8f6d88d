package intrinsics

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// Dangling finds the references in a rewritten section that could still come to one of the
// names that were removed from the template. Substitute leaves a reference whose name it cannot work out,
// such as Ref: !Sub Net${Env} when Env has no value, and CloudFormation would then fail on it.
// Each problem's Path leads to the entry at fault.
func (in *Interpreter) Dangling(section string, entries *Node, removed []string) []Problem {
	if !entries.Any(mayComputeName) {
		return nil
	}
	d := danglers{in: in, removed: removed}
	// A loop that unrolls shows its exact names. One that does not is judged by what its names could be.
	entries = in.Expand(entries, Expansion{Path: []string{section}, Needed: func(body *Node) bool { return body.Any(mayComputeName) }}).Node
	Walk(tree.NewMap(entries.Entries()...), nil, func(p Part) {
		d.path = []string{section, p.Key}
		d.node(p.Value, p.Loops)
	})
	return d.problems
}

type danglers struct {
	in       *Interpreter
	removed  []string
	path     []string
	problems []Problem
}

func (d *danglers) node(n *Node, identifiers []string) {
	if n.Data {
		return
	}
	switch function, argument := Call(n); {
	case function == "Fn::GetAtt" && len(argument.Elements()) > 0:
		d.name(argument.Items[0], identifiers)
	case function == "Ref", function == "Fn::GetAtt":
		d.name(argument, identifiers)
	case function == "Fn::Sub":
		if template, _, _ := subArguments(argument); mayNest(template.Scalar()) && !template.Data {
			for _, match := range nestedVariable.FindAllStringSubmatch(template.Text, -1) {
				d.written(match[1], template)
			}
		}
	case d.path[0] == "Resources" && n.Get("Type") != nil && n.Get("DependsOn") != nil:
		for _, targets := range results(n.Get("DependsOn")) {
			for _, target := range append([]*Node{targets}, targets.Elements()...) {
				// Substitute replaces a reference with a computed name, but takes no such name out of DependsOn.
				if value, _ := d.in.Evaluate(target, d.in.surroundings(identifiers)); slices.Contains(d.removed, value.Scalar()) {
					d.fail(value.Text, target, "Remove it: a lookup is answered before any resource is made.", "DependsOn computes the name of the lookup "+value.Text)
				}
				d.name(target, identifiers)
			}
		}
	}
	Walk(n, identifiers, func(p Part) { d.node(p.Value, p.Loops) })
}

// name checks the name in a reference.
func (d *danglers) name(n *Node, identifiers []string) {
	if n.IsScalar() {
		d.written(n.Text, n)
		return
	}
	value, problems := d.in.Evaluate(n, d.in.surroundings(identifiers))
	if value.Known() {
		return
	}
	for _, choice := range results(n) {
		// A name with no text of its own could be anything, and is left to CloudFormation.
		outline := outlineOf(choice)
		if lookup := d.couldName(outline); lookup != "" && variable.ReplaceAllString(outline, "") != "" {
			cause := "a computed name could be that of the lookup " + lookup + ", but is not known"
			if len(problems) > 0 {
				cause += ": " + problems[0].Cause
			}
			d.fail(lookup, n, "Compute it from parameters that have values, mappings and lookups only.", cause)
			return
		}
	}
}

// written checks a name that is plain text, where no variable is ever replaced.
func (d *danglers) written(text string, at *Node) {
	if !strings.Contains(text, "{") || !variable.MatchString(text) {
		return
	}
	lookup := d.couldName(text)
	for _, inner := range variable.FindAllString(text, -1) {
		if name := parseReference(strings.TrimSpace(inner[2 : len(inner)-1])).Name; slices.Contains(d.removed, name) {
			lookup = name
		} else if inner == text {
			return
		}
	}
	if lookup != "" {
		text = diag.Clip(text, 100)
		fix := `Compute the name, as in Ref: !Sub "` + text + `".`
		if ref := parseReference(text); ref.Attribute != "" && !strings.Contains(ref.Attribute, "}") {
			fix = `Compute the name, as in Fn::GetAtt: [!Sub "` + ref.Name + `", ` + ref.Attribute + "]."
		}
		d.fail(lookup, at, fix, "the name "+text+" holds a variable that nothing replaces")
	}
}

// couldName returns the first removed name that a text with variables could come to, or "".
func (d *danglers) couldName(text string) string {
	pattern := namePattern(parseReference(variable.ReplaceAllLiteralString(text, "${}")).Name)
	if i := slices.IndexFunc(d.removed, pattern.MatchString); i >= 0 {
		return d.removed[i]
	}
	return ""
}

func (d *danglers) fail(name string, at *Node, fix, cause string) {
	problem := newProblem(diag.UnknownName, name, at.Origin, cause, fix)
	problem.Path = d.path
	d.problems = append(d.problems, problem)
}

// outlineOf returns the text of an expression, with a variable for each part that is computed.
func outlineOf(n *Node) string {
	switch function, argument := Call(n); {
	case n.IsScalar():
		return n.Text
	case function == "Fn::Sub":
		template, _, _ := subArguments(argument)
		return template.Scalar()
	case function == "Fn::Join" && len(argument.Elements()) == 2:
		var parts []string
		for _, item := range argument.Items[1].Elements() {
			parts = append(parts, outlineOf(item))
		}
		return strings.Join(parts, outlineOf(argument.Items[0]))
	}
	return "${}"
}

// mayNest is a quick test of whether nestedVariable could match.
func mayNest(text string) bool {
	inVariable := false
	for i := range len(text) {
		switch text[i] {
		case '{':
			if inVariable {
				return true
			}
			inVariable = i > 0 && text[i-1] == '$'
		case '}':
			inVariable = false
		}
	}
	return false
}

// mayComputeName reports whether n is a reference or a resource with a name that depends on something else.
func mayComputeName(n *Node) bool {
	if !n.Is(tree.Map) {
		return false
	}
	computed := func(part *Node) bool { return isCall(part) || strings.Contains(part.Text, "{") }
	switch function, argument := Call(n); function {
	case "Ref", "Fn::GetAtt":
		return argument.Any(computed)
	case "Fn::Sub":
		template, _, _ := subArguments(argument)
		return mayNest(template.Scalar())
	}
	return slices.ContainsFunc(n.Fields, func(f tree.Field) bool {
		return mayNest(f.Key) || f.Key == "DependsOn" && f.Value.Any(computed)
	})
}
