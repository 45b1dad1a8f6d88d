package transform

import (
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// Records and lock files store whatever is read of a lookup, and an SSM value may hold a password beside the field
// that is wanted. So a Lookup::Values does not read such a value. Its expression is folded into the Attributes
// of the lookup that has the value, which then stores, guards and keeps only the result.

// privateValue is the attribute of an SSM parameter or an export that is folded.
const privateValue = "Value"

// fold is the attribute of another lookup that gives an input or an attribute of a Lookup::Values.
type fold struct {
	source    *lookup
	attribute string
}

// foldPrivateInputs folds each input that is such a value, unless an expression reads it together with another.
func (c *collection) foldPrivateInputs(l *lookup, in *intrinsics.Interpreter) {
	// A loop that waited for a lookup has already asked for the whole value.
	if !l.Computed || l.pattern != nil || len(l.inputs) > 0 {
		return
	}
	properties := l.body.Get("Properties")
	for _, input := range properties.Get("Inputs").Entries() {
		source := c.privateSource(input.Value, in)
		if source == nil || l.namesRead() == nil {
			continue
		}
		added, foldable := source.body.Get("Properties").Get("Attributes"), isPlainMap(properties.Get("Attributes"))
		folds := map[string]fold{input.Key: {source, privateValue}}
		for _, a := range properties.Get("Attributes").Entries() {
			names, exact := l.namesRead()[a.Key]
			if exact && !slices.Contains(names, input.Key) {
				continue
			}
			name := l.Name + "_" + a.Key
			foldable = foldable && len(names) == 1 && added.Get(name) == nil && !strings.ContainsAny(name, ".{") && !a.Value.Data
			expression := "{" + string(tree.NewString(input.Key).JSON()) + ": " + privateValue + "} | (" + a.Value.Scalar() + ")"
			added, folds[a.Key] = added.With(name, tree.NewString(expression)), fold{source, name}
		}
		if !foldable {
			continue
		}
		if l.folds == nil {
			l.folds = map[string]fold{}
		}
		maps.Copy(l.folds, folds)
		source.body = source.body.With("Properties", source.body.Get("Properties").With("Attributes", added))
		// This stand-in still makes it wait for the source, and fail with it.
		found := tree.NewMap().With("Fn::GetAtt", tree.NewStrings([]string{source.Name, query.Found}))
		found.Origin = input.Value.Origin
		properties = properties.With("Inputs", properties.Get("Inputs").With(input.Key, found))
		l.body = l.body.With("Properties", properties)
	}
}

// privateSource returns the lookup of which an input is just the private value, if attributes can be added to it.
func (c *collection) privateSource(input *tree.Node, in *intrinsics.Interpreter) (source *lookup) {
	function, argument := intrinsics.Call(input)
	if function != "Fn::GetAtt" || argument.Any(func(n *tree.Node) bool { return n.Is(tree.Map) }) {
		return nil
	}
	c.references(in, input, nil, func(l *lookup, ref intrinsics.Reference, _ tree.Origin) {
		properties, r := l.body.Get("Properties"), reading{}
		if ref.Vague || ref.Attribute != privateValue || l.pattern != nil || !isPlainMap(properties) || !isPlainMap(properties.Get("Attributes")) {
			return
		}
		r.properties = properties
		if r.takeType(l.body.Get("Type")); catalog.FactsOf(r.typeName).IsPrivate(privateValue) {
			source = l
		}
	})
	return source
}

// isPlainMap reports whether a value is absent, or a map whose keys no function or loop decides.
func isPlainMap(n *tree.Node) bool {
	return n == nil || n.Is(tree.Map) && !slices.ContainsFunc(n.Fields, func(f tree.Field) bool { return f.Key == "Ref" || strings.HasPrefix(f.Key, "Fn::") })
}

// folded returns what gives an attribute of a Lookup::Values, or a path inside one, if that is another lookup.
func (l *lookup) folded(attribute string) (fold, bool) {
	name, _, _ := strings.Cut(attribute, ".")
	f, found := l.folds[name]
	f.attribute += attribute[len(name):]
	return f, found
}

// wantFolded asks of each source what is asked of the values that it gives.
func (c *collection) wantFolded() {
	for _, l := range c.lookups {
		if l.folds == nil {
			continue
		}
		for _, attribute := range c.wanted.of(l.Name) {
			if f, found := l.folded(attribute); found {
				c.wanted.add(f.source.Name, intrinsics.Reference{Attribute: f.attribute})
			}
		}
	}
}

// takeStandIns gives the folded inputs no value, which is right where a source found nothing and is not read otherwise.
// It returns the answers that they stood for, in the order of the inputs.
func (l *lookup) takeStandIns(r *reading) (sources []*keep.Answer) {
	for _, input := range r.properties.Get("Inputs").Entries() {
		if f, found := l.folds[input.Key]; found && f.source.Result != nil {
			sources = append(sources, f.source.Result)
			r.properties = r.properties.With("Inputs", r.properties.Get("Inputs").With(input.Key, &tree.Node{Kind: tree.Null}))
		}
	}
	return sources
}

// answers reports whether the source has a resource or a Default to give the value from.
func (f fold) answers() bool {
	return f.source.Result != nil && (len(f.source.Result.Identifiers()) > 0 || f.source.Query != nil && f.source.Query.Default != nil)
}

func (s *scope) readFolded(f fold) (*tree.Node, error) {
	s.wanted.add(f.source.Name, intrinsics.Reference{Attribute: f.attribute})
	return f.source.Result.Attribute(f.attribute)
}

// refuseUnfolded fails an expression for whose sake a whole SSM value, or a whole output that holds JSON, would be stored.
func (v *review) refuseUnfolded(l *lookup) {
	for _, a := range l.body.Get("Properties").Get("Attributes").Entries() {
		f, folded := l.folds[a.Key]
		reads := sourcesOf(l.behind(a.Key))
		if folded && f.source.Query != nil && f.source.Query.Expect.List {
			// The source would compute it for each member, and not over the list.
			v.failUnfolded(l, a, inputRead{source: f.source, attribute: privateValue})
		} else if i := slices.IndexFunc(reads, func(read inputRead) bool {
			return catalog.FactsOf(read.source.Type).IsPrivate(read.attribute) && (read.source.Type == storedType || mentions(a.Value, "from_json"))
		}); i >= 0 {
			v.failUnfolded(l, a, reads[i])
		}
	}
}

// refuseHalfParsed fails an input that is a folded object or list, or folded text that is parsed further.
// The source stores what it gives whole, however little of it this Lookup::Values goes on to take.
func (v *review) refuseHalfParsed(l *lookup) {
	attributes := l.body.Get("Properties").Get("Attributes").Entries()
	for _, read := range l.reads {
		f, folded := read.source.folded(read.attribute)
		if !folded || f.attribute == privateValue {
			continue
		}
		var value *tree.Node
		if f.source.Result != nil {
			value, _ = f.source.Result.Attribute(f.attribute) // one that has none stores nothing
		}
		parsed := slices.ContainsFunc(attributes, func(a tree.Field) bool {
			names, exact := l.namesRead()[a.Key]
			return (!exact || slices.Contains(names, read.input)) && mentions(a.Value, "from_json")
		})
		if parsed || value.Is(tree.Map) || value.Is(tree.List) {
			v.findings.failLookup(diag.Secret, l, l.Line,
				"Have "+read.source.Name+" give just the single values that you need. If all of it may be stored, compute it under the Attributes of "+
					f.source.Name+", and make that the input.",
				"its input %s.%s is a part of %s.Value that would be stored whole in the template's record, with any secret in it",
				read.source.Name, diag.Clip(read.attribute, 80), f.source.Name)
		}
	}
}

func (v *review) failUnfolded(l *lookup, a tree.Field, read inputRead) {
	example := "Part: from_json(Value).part, or Part: Value if all of it may be stored"
	if key, isOutput := strings.CutPrefix(read.attribute, "Outputs."); isOutput {
		example = `Part: "from_json(Outputs[?OutputKey == '` + key + `'] | [0].OutputValue).part"`
	}
	v.findings.failLookup(diag.Secret, l, int(a.Origin.Line),
		"Take what you need under the Attributes of "+read.source.Name+", as in "+example+". Then make "+read.source.Name+".Part the input.",
		"attribute %s would store all of %s.%s in the template's record, with any secret in it", diag.Clip(a.Key, 80), read.source.Name, diag.Clip(read.attribute, 80))
}
