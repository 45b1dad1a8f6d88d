// Package describe says, without AWS, what a type's lookups can do and what they cost.
package describe

import (
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/native"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// Summary is a type's line in the list.
type Summary struct {
	// Type is as a template writes it.
	Type string
	// Installed is set if the installer's role can look it up.
	Installed bool
}

// Description is all that is known of looking up one type.
type Description struct {
	Summary
	// Ref says what Ref gives, and is empty if Ref is refused.
	Ref string
	// Identifiers has each set of properties that names one resource, the primary one first.
	Identifiers [][]string
	Attributes  []Attribute
	// Implied, Search and Notes are sentences.
	Implied, Search, Notes []string
	// Actions covers every lookup of the type, whatever it reads.
	Actions []string
	// Lookup is a part of Resources to paste. What is in angle brackets is for the author to fill in.
	Lookup *tree.Node
}

// Attribute is a path that a lookup can test or read.
type Attribute struct {
	Path string
	// Shape is "value", "object", "map" or "any", after "list of " for each level of list.
	Shape string
	// Fields has the names in an object, or in each object of a list.
	Fields []string `json:",omitempty"`
	// Narrows is set if a test of it shortens the listing.
	Narrows bool
}

// List returns the types whose attributes the catalog knows and that can be looked up, sorted, and then Lookup::Values.
func List() (all []Summary) {
	installed := policy.InstalledTypes()
	for _, name := range catalog.Names() {
		if t, _ := catalog.Find(name); t.Readable && !t.SpecOnly {
			all = append(all, Summary{written(name), slices.Contains(installed, name)})
		}
	}
	return append(all, Values().Summary)
}

func written(name string) string { return cfn.LookupPrefix + strings.TrimPrefix(name, "AWS::") }

// Type describes a registry type, with the attributes under a path, or with the top-level ones for "".
func Type(name, path string) (Description, error) {
	t, err := find(name)
	if err != nil {
		return Description{}, err
	}
	r := native.Find(name)
	d := Description{
		Summary: Summary{written(name), slices.Contains(policy.InstalledTypes(), name)},
		Ref:     t.RefInWords(), Identifiers: query.Identifiers(t), Search: searchCost(t, r), Lookup: example(t, r),
	}
	for _, filter := range t.Implied {
		d.Implied = append(d.Implied, plain(filter.Sentence()))
	}
	if r != nil && r.Notes != "" {
		d.Notes = append(d.Notes, plain(r.Notes))
	}
	if t.TagCaveat != "" {
		d.Notes = append(d.Notes, t.TagCaveat)
	}
	needed := policy.Build([]policy.Need{{Type: t, List: t.Listable, Read: true, Properties: []string{props.Everything}}})[0]
	if d.Actions = needed.Actions; len(needed.LeftOut) > 0 {
		d.Notes = append(d.Notes, "AWS also asks for "+strings.Join(needed.LeftOut, ", ")+", which no generated policy allows.")
	}
	d.Attributes, err = attributes(t, path)
	return d, err
}

func plain(markdown string) string { return strings.ReplaceAll(markdown, "`", "") }

func find(name string) (*catalog.Type, error) {
	tryFind := "A lookup fetches its schema from AWS. To see its attributes, run datalookup find " + name + "."
	switch t, ok := catalog.Find(name); {
	case !ok:
		fix := "datalookup describe lists the types. If this one is newer or a third party's, run datalookup find " + name + "."
		if near := query.NearestType(name); near != "" {
			fix = "Did you mean " + strings.TrimPrefix(near, "AWS::") + "?"
		}
		return nil, diag.New(diag.UnknownType, "the catalog has no type %s", name).WithFix("%s", fix)
	case t.SpecOnly:
		return nil, diag.New(diag.UnknownType, "the catalog has no schema of %s", name).WithFix("%s", tryFind)
	case !t.Readable:
		return nil, diag.New(diag.InvalidLookup, "Cloud Control cannot read %s", name).
			WithFix("Pass the value as a parameter, or publish it as a stack output or an SSM parameter and look that up.")
	default:
		return t, nil
	}
}

func attributes(t *catalog.Type, path string) (all []Attribute, _ error) {
	parent, prefix := t.Root, ""
	if path != "" {
		prefix = path + "."
		walked := ""
		for step := range strings.SplitSeq(path, ".") {
			names := visible(t, walked, parent)
			if !slices.Contains(names, step) {
				return nil, diag.New(diag.UnknownProperty, "%s has no attribute %s", t.Name, diag.Clip(path, 100)).
					WithFix("%s", diag.Suggest(step, names, "Leave the path out to see the attributes."))
			}
			_, parent = shapeOf(parent.Fields[step])
			walked += step + "."
		}
		if parent.Kind != catalog.Object {
			return []Attribute{attribute(t, path, props.Describe(t.Root, path).Property)}, nil
		}
	}
	for _, name := range visible(t, prefix, parent) {
		all = append(all, attribute(t, prefix+name, parent.Fields[name]))
	}
	if path != "" {
		return all, nil
	}
	if t.Tags != "" && !t.Hides(t.Tags) {
		all = append(all, Attribute{Path: query.TagPrefix + "KEY", Shape: "value", Narrows: slices.Contains(t.Narrowable, "Tags")})
	}
	if t.HasOutputs {
		all = append(all, Attribute{Path: "Outputs.KEY", Shape: "value"})
	}
	return all, nil
}

func attribute(t *catalog.Type, path string, p *catalog.Property) Attribute {
	shape, item := shapeOf(p)
	return Attribute{path, shape, visible(t, path+".", item), path != "Tags" && slices.Contains(t.Narrowable, path)}
}

// visible returns the sorted names in an object that a lookup can read. The prefix is the object's path and a dot, or "".
func visible(t *catalog.Type, prefix string, object *catalog.Property) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(object.Fields)), func(name string) bool { return t.Hides(prefix + name) })
}

// shapeOf also returns what is inside any lists.
func shapeOf(p *catalog.Property) (shape string, item *catalog.Property) {
	// Lists may hold themselves, so the depth is bounded.
	for depth := 0; p.Kind == catalog.List && depth < 3; depth++ {
		shape, p = shape+"list of ", p.Item
	}
	words := [...]string{catalog.Any: "any", catalog.Scalar: "value", catalog.List: "list", catalog.Object: "object", catalog.FreeMap: "map"}
	return shape + words[p.Kind], p
}

// searchCost says what a search needs, and which calls it makes. r is nil for a type that only Cloud Control reads.
func searchCost(t *catalog.Type, r *reader.Reader) (sentences []string) {
	if !t.Listable {
		return []string{"It cannot be listed, so a lookup needs an Identifier. That takes one call."}
	}
	if t.NeedsOwners {
		sentences = append(sentences, "A search needs Owners.")
	}
	if len(t.ListInputs) > 0 {
		sentences = append(sentences, "A search needs "+query.Alternatives(t.ListInputs)+".")
	}
	if r == nil {
		return append(sentences, "Cloud Control lists every resource, and then reads each one whose listing does not settle the filters. "+
			"An Identifier takes one call.")
	}
	sentences = append(sentences, "A listing ("+strings.Join(r.ListActions, ", ")+") gives "+strings.Join(r.Listed(), ", ")+".")
	if unlisted := r.Unlisted(); len(unlisted) > 0 {
		sentences = append(sentences, "A read of each candidate ("+strings.Join(r.ReadActions, ", ")+") gives "+strings.Join(unlisted, ", ")+".")
	}
	for _, detail := range r.Details {
		var names []string
		for _, row := range detail.Properties {
			names = append(names, row.Name)
		}
		sentences = append(sentences, "Using "+strings.Join(names, " or ")+" also calls "+strings.Join(detail.Actions, ", ")+".")
	}
	if _, cloudControl := r.Actions(true, true, []string{props.Everything}); cloudControl {
		sentences = append(sentences, "Any other attribute takes a read of each candidate through Cloud Control.")
	}
	return sentences
}
