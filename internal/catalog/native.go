package catalog

import (
	"cmp"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
)

// nativeFiles has a Native for each type with a native reader. They are generated
// from the declarations in internal/aws/native, which need the SDK.
//
//go:embed native/*.json
var nativeFiles embed.FS

// Native is what a native reader changes about a type.
type Native struct {
	// Identifier and Others are set only for a type that Cloud Control cannot read.
	Identifier []string `json:",omitempty"`
	Others     []string `json:",omitempty"`
	// Shapes has the properties that Cloud Control lacks.
	Shapes     map[string]Shape `json:",omitempty"`
	Narrowable []string         `json:",omitempty"`
	Rules      Rules            `json:",omitzero"`
}

// Rules are the facts that a native type declares outright. Each sets the field of Type that has its name.
type Rules struct {
	Implied         []Implied  `json:",omitempty"`
	Unlisted        []Unlisted `json:",omitempty"`
	AlwaysPresent   []string   `json:",omitempty"`
	NeedsOwners     bool       `json:",omitzero"`
	ListInputs      [][]string `json:",omitempty"`
	Tags            string     `json:",omitempty"`
	RefPath         string     `json:",omitempty"`
	NameProperty    string     `json:",omitempty"`
	IdentifierAlias string     `json:",omitempty"`
	DNSNames        []string   `json:",omitempty"`
	TrimDot         string     `json:",omitempty"`
	HasOutputs      bool       `json:",omitzero"`
	ShowsSystemTags bool       `json:",omitzero"`
	TagCaveat       string     `json:",omitempty"`
}

// Shape describes a property by the paths of the scalars in it, separated by spaces. "[]" is each item of a
// list, "{}" each value of a map with any keys, and "*" a value of any shape. So "[]" is a list of scalars,
// "Code Message" an object, and "[].Name [].Ebs.Iops [].Ports.[]" a list of objects.
type Shape string

// Common shapes.
const (
	ScalarShape Shape = "."
	ListShape   Shape = "[]"
	TagsShape   Shape = "[].Key [].Value"
)

func (s Shape) property() *Property {
	root := &Property{Kind: Scalar}
	for path := range strings.FieldsSeq(string(s)) {
		p := root
		for step := range strings.SplitSeq(path, ".") {
			p = p.grow(step)
		}
	}
	return root
}

// grow gives p the kind that a step of a Shape implies, and returns the property that the step leads to.
func (p *Property) grow(step string) *Property {
	switch step {
	case "":
		return p
	case "*":
		p.Kind = Any
		return p
	case "[]", "{}":
		p.Kind, p.Item = List, cmp.Or(p.Item, &Property{Kind: Scalar})
		if step == "{}" {
			p.Kind = FreeMap
		}
		return p.Item
	}
	if p.Kind != Object {
		p.Kind, p.Fields = Object, map[string]*Property{}
	}
	p.Fields[step] = cmp.Or(p.Fields[step], &Property{Kind: Scalar})
	return p.Fields[step]
}

// NativeFile returns the name of a type's file in this package's folder "native".
func NativeFile(typeName string) string { return strings.ReplaceAll(typeName, "::", "-") + ".json" }

func nativeNames() []string {
	files, _ := nativeFiles.ReadDir("native") // the folder is part of the binary
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.ReplaceAll(strings.TrimSuffix(file.Name(), ".json"), "-", "::")
	}
	return names
}

// withNative adds a native reader's facts, if the type has one. t is nil for a type that has no schema.
func withNative(name string, t *Type) *Type {
	text, err := nativeFiles.ReadFile("native/" + NativeFile(name))
	if err != nil || strings.Contains(name, "-") {
		return t
	}
	var n Native
	if err := json.Unmarshal(text, &n); err != nil {
		panic(fmt.Sprintf("the embedded facts about %s are damaged: %v", name, err))
	}
	if t == nil {
		t = &Type{Name: name, Root: &Property{Kind: Object, Fields: map[string]*Property{}}, Quirks: quirksOf(name)}
	}
	if n.Identifier != nil {
		n.replaceCloudControl(t)
	}
	for property, shape := range n.Shapes {
		if shape != "" || t.Root.Fields[property] == nil {
			t.Root.Fields[property] = shape.property()
		}
	}
	t.Narrowable = n.Narrowable
	n.Rules.apply(t)
	return t
}

// replaceCloudControl makes a type readable by its reader alone. What is known of it as a resource of a template stays.
func (n Native) replaceCloudControl(t *Type) {
	t.Identifier, t.Secondary = n.Identifier, slices.Collect(slices.Chunk(n.Others, 1))
	t.Readable, t.Listable, t.SpecOnly = true, true, false
	t.ListInputs, t.ReadActions, t.ListActions, t.WriteOnly, t.RefPath, t.Tags = nil, nil, nil, nil, "", ""
	if _, ok := n.Shapes["Tags"]; ok {
		t.Tags = "Tags"
	}
	for property := range t.Root.Fields {
		if _, read := n.Shapes[property]; !read {
			t.WriteOnly = append(t.WriteOnly, property)
		}
	}
	slices.Sort(t.WriteOnly)
}

func (r Rules) apply(t *Type) {
	t.Implied, t.DNSNames = append(t.Implied, r.Implied...), append(t.DNSNames, r.DNSNames...)
	t.NeedsOwners, t.HasOutputs, t.ShowsSystemTags = r.NeedsOwners, r.HasOutputs, t.ShowsSystemTags || r.ShowsSystemTags
	t.Tags, t.RefPath, t.TagCaveat = cmp.Or(r.Tags, t.Tags), cmp.Or(r.RefPath, t.RefPath), cmp.Or(r.TagCaveat, t.TagCaveat)
	t.NameProperty, t.IdentifierAlias = cmp.Or(r.NameProperty, t.NameProperty), cmp.Or(r.IdentifierAlias, t.IdentifierAlias)
	t.TrimDot, t.AlwaysPresent, t.Unlisted = cmp.Or(r.TrimDot, t.TrimDot), r.AlwaysPresent, r.Unlisted
	if r.ListInputs != nil {
		t.ListInputs = r.ListInputs
	}
}
