package query

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// ErrNotKnown is the failure to read a value that rests on an input which is not known yet.
var ErrNotKnown = errors.New("not known yet")

// Values is a parsed Lookup::Values: named inputs, and attributes that are computed from them.
type Values struct {
	// Properties are the lookup's, as they were given.
	Properties *tree.Node

	// inputs has Null for one that has no value, and attributes nil for an expression that is not known.
	inputs     map[string]*tree.Node
	attributes map[string]*props.Expression
	// withLookedUpText has the attributes whose very expression holds some.
	withLookedUpText map[string]bool
	// open is set if there may be further names.
	open     bool
	computed map[string]computedValue
}

type computedValue struct {
	value *tree.Node
	err   error
}

// ValuesPropertyNames returns the properties of a Lookup::Values.
func ValuesPropertyNames() []string { return []string{"Inputs", "Attributes"} }

// ParseValues reads the evaluated properties of a Lookup::Values, which may be nil or partly tree.Unknown.
func ParseValues(properties *tree.Node) (*Values, diag.List) {
	p := parser{Query: &Query{Type: OpenType(cfn.ValuesType), written: properties}}
	v := &Values{
		Properties: properties, open: properties.Is(tree.Unknown),
		inputs: map[string]*tree.Node{}, withLookedUpText: map[string]bool{}, computed: map[string]computedValue{},
	}
	p.checkLookedUpKeys(properties)
	if properties == nil || properties.Is(tree.Map) && len(properties.Fields) == 0 {
		p.fail(tree.Origin{}, "Add Inputs, Attributes or both.", "it has no values")
	}
	for _, f := range properties.Entries() {
		switch {
		case f.Key == "Keep", f.Key == "Revision":
			p.fail(f.Origin, "Set it on the lookups that its Inputs read.", "%s has no %s: it is computed again at each deployment", cfn.ValuesType, f.Key)
		case !slices.Contains(ValuesPropertyNames(), f.Key):
			p.fail(f.Origin, diag.Suggest(f.Key, ValuesPropertyNames(), "Move it under Inputs."), "%s has no property %s", cfn.ValuesType, diag.Clip(f.Key, 80))
		case f.Value.Is(tree.Unknown):
			v.open = true
		case f.Value.Data:
			p.unsafe(f.Origin, "Write the names yourself, and look up only their values.", "a looked-up value cannot be the whole of %s", f.Key)
		case f.Key == "Attributes":
			p.attributes(f)
		default:
			for _, input := range p.object(f).Entries() {
				if p.newName(input, "an input") {
					v.inputs[input.Key] = input.Value
				}
			}
		}
	}
	v.attributes = p.Attributes
	for _, a := range properties.Get("Attributes").Entries() {
		v.withLookedUpText[a.Key] = a.Value.Data
		v.checkNames(&p, a)
	}
	return v, p.findings
}

// checkNames refuses a name that is no input, which JMESPath would take for null.
func (v *Values) checkNames(p *parser, attribute tree.Field) {
	if v.inputs[attribute.Key] != nil {
		p.fail(attribute.Origin, "Rename one of them.", "%s names both an input and an attribute", diag.Clip(attribute.Key, 80))
	}
	e := v.attributes[attribute.Key]
	if e == nil || v.open {
		return
	}
	for _, name := range e.Names {
		if v.inputs[name] != nil || name == props.Everything || strings.Contains(name, ".") {
			continue
		}
		fix := "An expression reads only Inputs. Repeat that one here, or pass it to a second " + cfn.ValuesType + "."
		if _, isAttribute := v.attributes[name]; !isAttribute {
			fix = diag.Suggest(name, slices.Sorted(maps.Keys(v.inputs)), "Add it to Inputs. Text goes in single quotes.")
		}
		p.fail(attribute.Origin, fix, "attribute %s reads %s, which is no input", attribute.Key, diag.Clip(name, 80))
	}
}

// Refuse returns the error for a name that is neither an input nor an attribute, or nil.
func (v *Values) Refuse(attribute string) error {
	name, _, _ := strings.Cut(attribute, ".")
	if _, computed := v.attributes[name]; computed || v.inputs[name] != nil || v.open && name != "" {
		return nil
	}
	names := slices.Concat(slices.Sorted(maps.Keys(v.attributes)), slices.Sorted(maps.Keys(v.inputs)))
	if name == "" {
		return finding(diag.InvalidFunction, tree.Origin{}, "Use Fn::GetAtt with one of "+diag.Some(names, 20)+".", "Ref gives nothing on %s", cfn.ValuesType)
	}
	return finding(diag.UnknownProperty, tree.Origin{}, diag.Suggest(name, names, "It has "+diag.Some(names, 20)+"."), "there is no input or attribute %s", diag.Clip(name, 80))
}

// Read returns an input or an attribute, or a path inside one. The error may wrap ErrNoValue or ErrNotKnown.
func (v *Values) Read(ctx context.Context, budget *Budget, attribute string) (*tree.Node, error) {
	if err := v.Refuse(attribute); err != nil {
		return nil, err
	}
	name, path, _ := strings.Cut(attribute, ".")
	budget.Lock()
	defer budget.Unlock()
	whole, done := v.computed[name]
	if !done {
		whole.value, whole.err = v.compute(ctx, budget, name)
		v.computed[name] = whole
	}
	switch value := props.Get(whole.value, path); {
	case whole.err != nil:
		return nil, whole.err
	case value.Is(tree.List):
		// As any lookup's list is, it is spliced into a list around it.
		return &tree.Node{Kind: tree.List, Data: true, Items: value.Items}, nil
	case value != nil:
		return value, nil
	case whole.value != nil:
		return nil, finding(diag.NoValue, tree.Origin{}, "Correct the path.", "%s has no %s", name, diag.Clip(path, 100)).Because(ErrNoValue)
	case v.inputs[name] != nil:
		return nil, finding(diag.NoValue, tree.Origin{}, "Use it only under a condition, or read an attribute such as not_null("+name+", 'other').",
			"input %s has no value", name).Because(ErrNoValue)
	}
	return nil, finding(diag.NoValue, tree.Origin{}, "Correct the JMESPath, or end it with || and a value to fall back on.", "attribute %s is null", name).Because(ErrNoValue)
}

// Lacks reports whether a name is that of an input without a value.
func (v *Values) Lacks(name string) bool { return v.inputs[name].Is(tree.Null) }

func (v *Values) compute(ctx context.Context, budget *Budget, name string) (*tree.Node, error) {
	if input := v.inputs[name]; input != nil && input.Known() {
		return withoutNulls(input), nil
	}
	e := v.attributes[name]
	if e == nil {
		return nil, ErrNotKnown
	}
	names := e.Names
	if slices.Contains(names, props.Everything) {
		names = slices.Sorted(maps.Keys(v.inputs))
	}
	inputs := tree.NewMap()
	for _, input := range names {
		if value := withoutNulls(v.inputs[input]); value != nil {
			inputs.Fields = append(inputs.Fields, tree.Field{Key: input, Value: value})
		}
	}
	if v.open || !inputs.Known() {
		return nil, ErrNotKnown
	}
	if err := budget.Spend(name, nil); err != nil {
		return nil, err
	}
	value, err := e.Search(ctx, inputs)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, finding(diag.InvalidLookup, tree.Origin{}, "Correct the JMESPath or its input.", "attribute %s fails: %v", name, err)
	case value == nil:
		return nil, nil
	case !v.withLookedUpText[name] && !holdsLookedUp(inputs):
		value = value.Plain()
	case catalog.HoldsCredential(value):
		return nil, computedSecret(name)
	}
	return value, budget.Spend(name, value)
}

// computedSecret is the failure of an attribute that decodes or puts together what would have been removed had it been read.
func computedSecret(name string) error {
	return finding(diag.Secret, tree.Origin{}, secretFix, "attribute %s comes to a URL with a password, or a private key", name)
}

// holdsLookedUp does not count a list as such, since a parameter's is marked too so that it is spliced.
func holdsLookedUp(n *tree.Node) bool {
	return n.Any(func(part *tree.Node) bool {
		return part.Data && !part.Is(tree.List) ||
			slices.ContainsFunc(part.Fields, func(f tree.Field) bool { return f.Mix != nil && slices.ContainsFunc(f.Pieces(), isLookedUp) })
	})
}

// withoutNulls also drops the places where the value was written, whose comments do not belong where it goes.
func withoutNulls(n *tree.Node) *tree.Node {
	if n == nil || n.Is(tree.Null) {
		return nil
	}
	out := *n.Map(withoutNulls)
	out.Origin, out.Fields = tree.Origin{}, slices.Clone(out.Fields)
	for i := range out.Fields {
		out.Fields[i].Origin = tree.Origin{}
	}
	return &out
}

// InputsRead returns, for each input and attribute of a Lookup::Values as it is written, the inputs that it depends on.
// A name that it lacks may depend on all of them.
func InputsRead(properties *tree.Node) map[string][]string {
	reads := map[string][]string{}
	for _, f := range properties.Get("Inputs").Entries() {
		if f.Key == "Ref" || strings.ContainsAny(f.Key, ":{") {
			// A function or a loop decides the names.
			return nil
		}
		reads[f.Key] = []string{f.Key}
	}
	for _, f := range properties.Get("Attributes").Entries() {
		if e, err := props.Compile(f.Value.Scalar()); err == nil && !slices.Contains(e.Names, props.Everything) {
			reads[f.Key] = e.Names
		}
	}
	return reads
}
