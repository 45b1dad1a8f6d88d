package query

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// The attributes that describe the lookup rather than the resource. Ref is the empty attribute.
const (
	Found      = "Lookup.Found"
	Count      = "Lookup.Count"
	Identifier = "Lookup.Identifier"
	Index      = "Lookup.Index"
)

// ErrNoValue is behind the failure to read an attribute that the type can have but this resource lacks.
var ErrNoValue = errors.New("no value")

// Reads returns the paths that must be known to give an attribute of one resource.
func (q *Query) Reads(attribute string) []string {
	name, _, _ := strings.Cut(attribute, ".")
	e, computed := q.Attributes[name]
	switch {
	case attribute == "":
		paths, _ := q.Type.RefNeeds()
		return paths
	case computed && e != nil:
		return e.Names
	case computed, name == "Lookup", q.Refuse(attribute) != nil:
		return nil
	}
	return []string{attribute}
}

// Refuse returns the error for an attribute that no resource of the type can give, or nil.
func (q *Query) Refuse(attribute string) error {
	name, _, _ := strings.Cut(attribute, ".")
	_, computed := q.Attributes[name]
	_, refKnown := q.Type.RefNeeds()
	own := []string{Found, Count, Identifier, Index}
	switch {
	case computed, slices.Contains(own, attribute):
	case attribute == "" && !refKnown && len(q.Type.Identifier) > 0:
		return finding(diag.UnsupportedFeature, tree.Origin{}, "Use Fn::GetAtt with "+strings.Join(q.Type.Identifier, ", ")+" or "+Identifier+".",
			"what Ref gives on %s is not known", q.Type.Name)
	case name == "Lookup":
		return finding(diag.UnknownProperty, tree.Origin{}, diag.Suggest(attribute, own, "There are "+strings.Join(own, ", ")+"."), "there is no attribute %s", attribute)
	case attribute != "":
		if refusal, refused := forbidden(q.Type, attribute, tree.Origin{}); refused {
			return refusal
		}
	}
	return nil
}

// NotInCatalog returns the error for an attribute that is neither the lookup's nor in the catalog, or nil.
func (q *Query) NotInCatalog(attribute string) error {
	name, _, _ := strings.Cut(attribute, ".")
	if _, computed := q.Attributes[name]; computed || attribute == "" || name == "Lookup" || q.Vague("Attributes") {
		return nil
	}
	d := describe(q.Type, attribute)
	if d.Property != nil {
		return nil
	}
	if d.Stray == name {
		d.Choices = append(d.Choices, slices.Sorted(maps.Keys(q.Attributes))...)
	}
	return unknownProperty(q.Type, attribute, d, tree.Origin{})
}

// Read returns an attribute of a resource that knows all that Reads names. The error may wrap ErrNoValue.
func (q *Query) Read(ctx context.Context, r *Resource, attribute string) (*tree.Node, error) {
	if err := q.Refuse(attribute); err != nil {
		return nil, err
	}
	value, err := q.value(ctx, r, attribute)
	if err != nil || props.Exists(value) || value != nil && (r.Has(attribute) || q.NotInCatalog(attribute) == nil) {
		return value, err
	}
	holder, wanted := r.Identifier, attribute
	if r == q.Default {
		holder = "Default"
	} else if q.Attributes[attribute] != nil {
		return nil, finding(diag.NoValue, tree.Origin{}, "Correct the JMESPath, or end it with || and a value to fall back on.",
			"attribute %s is null for %s", attribute, holder).Because(ErrNoValue)
	}
	if attribute == "" || attribute == Identifier {
		paths, _ := q.Type.RefNeeds()
		if len(paths) == 0 || attribute == Identifier {
			paths = q.Type.Identifier
		}
		wanted = strings.Join(paths, " and ")
	}
	names := available(r, attribute)
	fix := "It has " + diag.Some(names, 40) + "."
	d := describe(q.Type, attribute)
	if near := cmp.Or(diag.Nearest(attribute, names), diag.Nearest(d.Stray, d.Choices)); near != "" {
		fix = "Did you mean " + near + "? " + fix
	}
	if r == q.Default {
		fix = "Nothing matched, so add it to Default."
	}
	lack := finding(diag.NoValue, tree.Origin{}, fix, "%s has no %s", holder, diag.Clip(wanted, 100))
	if q.NotInCatalog(attribute) != nil {
		lack.Code = diag.UnknownProperty
		return nil, lack
	}
	return nil, lack.Because(ErrNoValue)
}

func (q *Query) value(ctx context.Context, r *Resource, attribute string) (*tree.Node, error) {
	name, rest, _ := strings.Cut(attribute, ".")
	switch e := q.Attributes[name]; {
	case attribute == "":
		return q.ref(r), nil
	case attribute == Identifier && r.Identifier != "":
		return props.Text(r.Identifier), nil
	case e != nil && (r != q.Default || r.Value(name) == nil):
		result, err := search(ctx, e, "attribute "+name, r)
		if result = props.Get(result, rest); r != q.Default && catalog.HoldsCredential(result) {
			return nil, computedSecret(name)
		}
		return result, err
	}
	return r.Value(attribute), r.Withheld(attribute)
}

func (q *Query) ref(r *Resource) *tree.Node {
	if text, ok := q.Type.Ref(r.Identifier, r.Properties); ok && text != "" {
		return props.Text(text)
	}
	if r != q.Default {
		return nil
	}
	// A Default may give an empty text, or use the better known of two names.
	paths := []string{q.Type.RefPath}
	if needs, _ := q.Type.RefNeeds(); q.Type.RefPath == "" && len(needs) == 0 && len(q.Type.Identifier) == 1 {
		paths = []string{q.Type.Identifier[0], q.Type.IdentifierAlias}
	}
	for _, path := range paths {
		if value := r.Value(path); path != "" && value.IsScalar() {
			return props.Text(value.Text)
		}
	}
	return nil
}

// available returns the attributes of a resource that stand beside the one that it lacks.
func available(r *Resource, lacked string) (names []string) {
	switch {
	case strings.HasPrefix(lacked, TagPrefix) && len(r.Tags.Fields) > 0:
		for _, f := range r.Tags.Fields {
			names = append(names, TagPrefix+f.Key)
		}
	case isOutput(r.typ, lacked) && props.Exists(r.Value("Outputs")):
		for _, key := range props.Get(r.Properties, "Outputs.OutputKey").Elements() {
			names = append(names, outputPrefix+key.Text)
		}
		slices.Sort(names)
	default:
		parent, prefix := r.Properties, ""
		if dot := strings.LastIndexByte(lacked, '.'); dot > 0 && props.Exists(r.Value(lacked[:dot])) && r.Value(lacked[:dot]).Is(tree.Map) {
			parent, prefix = r.Value(lacked[:dot]), lacked[:dot+1]
		}
		for _, f := range parent.Entries() {
			names = append(names, prefix+f.Key)
		}
	}
	return names
}

// Shape is what the catalog says of an attribute of the whole lookup.
type Shape struct {
	// Kind is String for any scalar, or Unknown.
	Kind tree.Kind
	// Names has the types of which the value is, or may be, an identifier.
	Names []string
	// Reads has the paths that are read for it.
	Reads []string
	// Doubt is set if the catalog lacks the attribute.
	Doubt error
}

// Shape describes an attribute without any resource. It returns an error if none can give it.
func (q *Query) Shape(attribute string) (Shape, error) {
	many := q.Expect.List && attribute != Found && attribute != Count
	if many || q.Vague("Expect") {
		if inner, picked := q.memberAttribute(attribute); picked {
			attribute, many = inner, false
		}
	}
	s := Shape{Kind: tree.String, Reads: q.Reads(attribute), Doubt: q.NotInCatalog(attribute)}
	if attribute != "" && !props.Under(attribute, "Lookup") {
		d := describe(q.Type, attribute)
		s.Kind, s.Names = d.Kind(), d.RefersTo
	}
	if attribute == "" || attribute == "Arn" || slices.Equal(q.Type.Identifier, []string{attribute}) {
		s.Names = slices.Concat(s.Names, []string{q.Type.Name}, q.Type.StandsFor)
	}
	switch {
	case q.Vague("Expect") && !q.Expect.List:
		s.Kind = tree.Unknown
	case many && s.Doubt != nil:
		// It may be the name of one member, as in Roles.admin.
		s.Kind = tree.Unknown
	case many:
		s.Kind = tree.List
	}
	return s, q.Refuse(attribute)
}

// memberAttribute guesses whether an attribute of a list starts with a member, and returns what follows it.
func (q *Query) memberAttribute(attribute string) (string, bool) {
	first, rest, _ := strings.Cut(attribute, ".")
	if _, isIndex := props.Index(first); isIndex {
		return rest, true
	}
	if q.NotInCatalog(first) == nil {
		return "", false
	}
	for tail := rest; tail != ""; _, tail, _ = strings.Cut(tail, ".") {
		if q.NotInCatalog(tail) == nil {
			return tail, true
		}
	}
	if d := describe(q.Type, first); q.OnePer != "" && rest == "" && diag.Nearest(first, d.Choices) == "" {
		// Any text may be a value at OnePer's path.
		return "", true
	}
	// No property is spelt as most identifiers are.
	return "", strings.ContainsAny(first, "-:/|")
}
