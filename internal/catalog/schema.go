package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// FromSchema reads a registry schema, such as DescribeType returns.
func FromSchema(schema []byte) (*Type, error) {
	document, err := tree.ParseJSON(schema)
	if err != nil {
		return nil, fmt.Errorf("the schema is not JSON: line %d: %s", diag.Of(err).Line, diag.Of(err).Cause)
	}
	name := document.Get("typeName").Scalar()
	if name == "" {
		return nil, errors.New("the schema has no typeName")
	}
	if len(document.Get("properties").Entries()) == 0 {
		return nil, fmt.Errorf("the schema of %s has no properties", name)
	}
	read, list := document.Get("handlers").Get("read"), document.Get("handlers").Get("list")
	t := &Type{
		Name:        name,
		Root:        rootOf(document),
		Identifier:  paths(document.Get("primaryIdentifier")),
		Readable:    read != nil,
		Listable:    list != nil,
		ListInputs:  listInputs(list.Get("handlerSchema")),
		ReadActions: sorted(texts(read.Get("permissions"))),
		ListActions: sorted(texts(list.Get("permissions"))),
		WriteOnly:   mended(name, paths(document.Get("writeOnlyProperties"))),
		Replacing:   mended(name, createOnly(document)),
		MayReplace:  mended(name, paths(document.Get("conditionalCreateOnlyProperties"))),
		Quirks:      quirksOf(name),
	}
	if len(t.Identifier) == 0 {
		return nil, fmt.Errorf("the schema of %s has no primaryIdentifier", name)
	}
	for _, identifier := range document.Get("additionalIdentifiers").Elements() {
		t.Secondary = append(t.Secondary, paths(identifier))
	}
	t.Tags = tagsProperty(t, path(document.Get("tagging").Get("tagProperty").Scalar()))
	amend(t)
	return t, nil
}

// createOnly returns the paths that a schema marks so. Without an update handler, CloudFormation can change no other either.
func createOnly(document *tree.Node) []string {
	marked, handlers := paths(document.Get("createOnlyProperties")), document.Get("handlers")
	if handlers.Get("create") != nil && handlers.Get("update") == nil {
		readOnly := paths(document.Get("readOnlyProperties"))
		for _, property := range document.Get("properties").Entries() {
			if !slices.Contains(readOnly, property.Key) {
				marked = append(marked, property.Key)
			}
		}
	}
	return marked
}

// tagsProperty tries the usual names too, because many schemas declare no property or one that they lack.
func tagsProperty(t *Type, declared string) string {
	declared, _, _ = strings.Cut(declared, ".")
	kind := t.Name[strings.LastIndex(t.Name, ":")+1:]
	for _, name := range []string{declared, "Tags", kind + "Tags", "TagSpecifications", "ResourceTags"} {
		if p := t.Root.Fields[name]; p != nil && p.Kind != Scalar {
			return name
		}
	}
	return ""
}

func listInputs(handler *tree.Node) [][]string {
	always := texts(handler.Get("required"))
	choices := slices.Concat(handler.Get("oneOf").Elements(), handler.Get("anyOf").Elements())
	if len(choices) == 0 {
		choices = []*tree.Node{nil}
	}
	var sets [][]string
	for _, choice := range choices {
		set := sorted(slices.Concat(always, texts(choice.Get("required"))))
		if len(set) == 0 {
			return nil
		}
		sets = append(sets, set)
	}
	return sets
}

// path turns the pointer "/properties/A/*/B" into "A.B".
func path(pointer string) string {
	steps := strings.Split(strings.TrimPrefix(pointer, "/properties/"), "/")
	return strings.Join(slices.DeleteFunc(steps, func(step string) bool { return step == "*" || step == "" }), ".")
}

func paths(pointers *tree.Node) []string {
	all := texts(pointers)
	for i, pointer := range all {
		all[i] = path(pointer)
	}
	return all
}

func texts(list *tree.Node) []string {
	var all []string
	for _, item := range list.Elements() {
		if text := item.Scalar(); text != "" {
			all = append(all, text)
		}
	}
	return all
}

func sorted(set []string) []string {
	slices.Sort(set)
	return slices.Compact(set)
}
