package query

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

const oneOperatorFix = "An operator is a map of one key; combine several tests with {AllOf: [...]}."

// Operators returns the names of the operators.
func Operators() []string {
	return []string{"Like", "Regex", "AnyOf", "AllOf", "Not", "Exists", "Covers", "AtLeast", "AtMost"}
}

// testedValue is the value that a test is applied to. The zero testedValue is the resource itself.
type testedValue struct {
	path  string
	shape props.Description
	// item is set on the items of tags or outputs as they are stored, whose fields no path reaches.
	item bool
}

func (s testedValue) String() string {
	switch {
	case s.path == "":
		return "the resource"
	case s.item:
		return "an item of " + s.path
	}
	return s.path
}

// is says what the value is, given the words for one of it and for a list's items.
func (s testedValue) is(one, items string) string {
	if s.shape.Kind() == tree.List {
		return "a list of " + items
	}
	return one
}

// operator returns the name and operand of an operator. Looked-up data is never one.
func (p *parser) operator(n *tree.Node, on testedValue) (string, *tree.Node) {
	if len(n.Entries()) != 1 || n.Data || !slices.Contains(Operators(), n.Fields[0].Key) {
		return "", nil
	}
	name, operand := n.Fields[0].Key, n.Fields[0].Value
	if on.path == "" && p.Type.Root.Fields[name] != nil {
		// No dotted path could reach this property.
		return "", nil
	}
	return name, operand
}

// compiler turns the tests of one clause into their checked form.
type compiler struct {
	*parser
	clause *Clause
	// negated is set under an odd number of Nots.
	negated bool
}

func (c compiler) refuse(at tree.Origin, fix, format string, args ...any) *test {
	c.fail(at, fix, format, args...)
	return &test{op: opUnknown}
}

// field compiles one entry of a map that tests the value at parent.
func (c compiler) field(f tree.Field, parent testedValue) *test {
	t := &test{op: opField, text: f.Key, rooted: c.rooted(parent)}
	on := testedValue{path: f.Key}
	if parent.path != "" {
		on.path = parent.path + "." + f.Key
	}
	if parent.item {
		on = testedValue{path: parent.path, item: true}
		if parent.shape.Property != nil {
			if on.shape = props.Describe(itemOf(parent.shape.Property), f.Key); on.shape.Property == nil {
				return c.refuse(f.Origin, strayFix(on.shape), "%s has no %s", parent, diag.Clip(f.Key, 100))
			}
		}
	} else if refusal, refused := forbidden(c.Type, on.path, f.Origin); refused {
		// What lies under it would only be refused again.
		c.findings = append(c.findings, refusal)
		return &test{op: opUnknown}
	} else {
		on.shape = c.path(on.path, f.Origin)
	}
	if t.rooted {
		t.text = on.path
		c.clause.Reads = append(c.clause.Reads, on.path)
	}
	t.subs = []*test{c.test(f.Value, on, f.Origin)}
	return t
}

func itemOf(p *catalog.Property) *catalog.Property {
	if p.Kind == catalog.List {
		return p.Item
	}
	return p
}

// rooted reports whether the keys of a map that tests this value are read as paths from the resource.
func (c compiler) rooted(on testedValue) bool {
	return on.path == "" || !on.item && isKeyed(c.Type, on.path)
}

func (c compiler) test(n *tree.Node, on testedValue, at tree.Origin) *test {
	if name, operand := c.operator(n, on); name != "" {
		return c.operation(name, operand, on, at)
	}
	switch {
	case n.Is(tree.Unknown):
		return &test{op: opUnknown}
	case n.Is(tree.Null):
		return c.refuse(at, "Give it a value; for an absent one, write {Exists: false}.", "the test of %s is empty", on)
	case n.IsScalar():
		return c.scalar(&test{op: opEquals, text: n.Text}, on, at)
	case !props.Exists(n):
		return c.refuse(at, "To test for no value, write {Exists: false}.", "the test of %s is an empty list or map", on)
	case n.Is(tree.Map):
		return c.fields(n, on, at)
	}
	return c.list(n, on, at)
}

func (c compiler) list(n *tree.Node, on testedValue, at tree.Origin) *test {
	kind := on.shape.Kind()
	if on.path == "" || kind != tree.List && on.shape.Innermost() == catalog.FreeMap {
		kind = tree.Map
	}
	if kind == tree.String || kind == tree.Map {
		c.findings = append(c.findings, noList(on.String(), kind, at))
		return &test{op: opUnknown}
	}
	items := on
	items.item = on.item || isKeyed(c.Type, on.path)
	t := c.each(opContains, n, items, at)
	t.path = on.String()
	return t
}

// noList is the error for a list that tests a value of another kind.
func noList(path string, kind tree.Kind, at tree.Origin) diag.Diagnostic {
	if kind == tree.Map {
		return finding(diag.InvalidLookup, at, "Write a map of what it must hold, or {AnyOf: [...]} of such maps.", "%s is an object, but its test is a list", path)
	}
	return finding(diag.InvalidLookup, at, "To accept any of several values, write {AnyOf: [...]}.", "%s is a single value, but its test is a list", path)
}

func (c compiler) each(op op, list *tree.Node, on testedValue, at tree.Origin) *test {
	t := &test{op: op}
	for _, item := range list.Items {
		t.subs = append(t.subs, c.test(item, on, at))
	}
	return t
}

func (c compiler) fields(n *tree.Node, on testedValue, at tree.Origin) *test {
	if on.shape.Innermost() == catalog.Scalar {
		fix := diag.Suggest(n.Fields[0].Key, Operators(), "The operators are "+strings.Join(Operators(), ", ")+".")
		if len(n.Fields) > 1 {
			fix = oneOperatorFix
		}
		return c.refuse(at, fix, "%s is %s, but its test is a map that is no operator", on, on.is("a single value", "single values"))
	}
	t := &test{op: opFields, rooted: c.rooted(on), overList: on.shape.Kind() == tree.List}
	for _, f := range n.Fields {
		fields := []tree.Field{f}
		if on.path == "" {
			fields = c.keyed(f)
		}
		for _, f := range fields {
			t.subs = append(t.subs, c.field(f, on))
		}
	}
	return t
}

func (c compiler) scalar(t *test, on testedValue, at tree.Origin) *test {
	if on.shape.Innermost() == catalog.Object || c.rooted(on) {
		return c.refuse(at, "Name a value inside it.", "%s is %s, but its test is for a single value", on, on.is("an object", "objects"))
	}
	c.compares(on, t.text)
	t.dns = t.op == opCovers || slices.Contains(c.Type.DNSNames, props.Plain(on.path))
	pattern := t.text
	switch {
	case t.op == opLike:
		pattern = likePattern(t.text, t.dns)
	case t.op == opRegex:
	case t.dns:
		t.text = dnsName(t.text)
		return t
	default:
		return t
	}
	if t.dns {
		pattern = "(?i)" + pattern
	}
	var err error
	if t.pattern, err = props.CompilePattern(pattern); err != nil {
		refusal := diag.Of(err)
		c.findings = append(c.findings, finding(refusal.Code, at, refusal.Fix, "the pattern for %s %s", on, refusal.Cause))
		return &test{op: opUnknown}
	}
	return t
}

func (c compiler) operation(name string, operand *tree.Node, on testedValue, at tree.Origin) *test {
	switch {
	case operand.Is(tree.Unknown):
		return &test{op: opUnknown}
	case name == "Not":
		c.negated = !c.negated
		return &test{op: opNot, subs: []*test{c.test(operand, on, at)}}
	case name == "AnyOf" || name == "AllOf":
		if len(operand.Elements()) == 0 {
			return c.refuse(at, "", "%s on %s needs a list that is not empty", name, on)
		}
		return c.each(op(name), operand, on, at)
	case name == "Exists":
		if on.path == "" || operand.Scalar() != "true" && operand.Scalar() != "false" {
			return c.refuse(at, "Write Path: {Exists: true} or Path: {Exists: false}.", "Exists on %s cannot be %s", on, Show(operand))
		}
		c.negated = c.negated != (operand.Text == "false")
		c.compares(on, "")
		return &test{op: opExists, text: operand.Text, tag: strings.HasPrefix(on.path, TagPrefix)}
	case !operand.IsScalar():
		return c.refuse(at, "For several, write {AnyOf: [{"+name+": ...}, ...]}.", "%s on %s needs a string", name, on)
	}
	if op(name) == opAtLeast || op(name) == opAtMost {
		if operand.Text == "" {
			return c.refuse(at, "To leave the test out under a condition, use AWS::NoValue.", "%s on %s is empty", name, on)
		}
		if !props.IsTime(operand.Text) && slices.Contains(catalog.FactsOf(c.Type.Name).Times, on.path) {
			return c.refuse(at, "Correct the bound.", "%s on %s must be %s", name, on, props.WholeTime)
		}
		return c.scalar(&test{op: op(name), text: operand.Text, path: on.String()}, on, at)
	}
	text, ok := c.patternText(op(name), operand, on, at)
	if !ok {
		return &test{op: opUnknown}
	}
	return c.scalar(&test{op: op(name), text: text}, on, at)
}
