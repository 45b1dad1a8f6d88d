package reader

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Reader is a declaration without the type of its items. It is shared, and never changed.
type Reader struct {
	About
	// rows are those of List and Read, without values.
	rows []Property
	form func() *regexp.Regexp
	list func(ctx context.Context, c *call.Conn, search Search, each func([]Property) error) error
	read func(ctx context.Context, c *call.Conn, target Target) ([]Property, error)
}

// New returns the reader that a declaration describes.
func New[Item any](t Type[Item]) *Reader {
	var zero Item
	return &Reader{
		About: t.About,
		rows:  t.Properties(zero),
		form:  sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + t.Identifier.Form + `)$`) }),
		list: func(ctx context.Context, c *call.Conn, search Search, each func([]Property) error) error {
			items, err := t.List(ctx, c, search)
			for i := 0; i < len(items) && err == nil; i++ {
				err = each(t.Properties(items[i]))
			}
			return err
		},
		read: func(ctx context.Context, c *call.Conn, target Target) ([]Property, error) {
			item, err := t.Read(ctx, c, target)
			if err != nil {
				return nil, err
			}
			return t.Properties(item), nil
		},
	}
}

// Rows returns every property that the reader gives, those of its details last.
func (r *Reader) Rows() []Property {
	rows := slices.Clone(r.rows)
	for _, detail := range r.Details {
		rows = append(rows, detail.Properties...)
	}
	return rows
}

// Added returns the names of the properties that Cloud Control's schema lacks.
func (r *Reader) Added() []string {
	return names(r.Rows(), func(row Property) bool { return row.Shape != "" || r.CloudControl == NotInCloudControl })
}

// Facts returns what the packages without the SDK need to know of the type.
func (r *Reader) Facts() catalog.Native {
	facts := catalog.Native{Rules: r.Rules, Shapes: map[string]catalog.Shape{}}
	for _, row := range r.Rows() {
		if row.Shape != "" || r.CloudControl == NotInCloudControl {
			facts.Shapes[row.Name] = row.Shape
		}
		switch path := r.filterPath(row); path {
		case "":
		case "Tags":
			facts.Narrowable = slices.Insert(facts.Narrowable, 0, path)
		default:
			facts.Narrowable = append(facts.Narrowable, path)
		}
	}
	if r.CloudControl == NotInCloudControl {
		facts.Identifier, facts.Others = r.Identifier.Properties, r.Identifier.Others
	}
	return facts
}

// filterPath returns the path by which a row narrows a listing, or "".
func (r *Reader) filterPath(row Property) string {
	switch {
	case row.Filter.Name == "":
		return ""
	case row.Name == cmp.Or(r.Rules.Tags, "Tags"):
		return "Tags"
	case row.Filter.At != "":
		return row.Name + "." + row.Filter.At
	}
	return row.Name
}

func (r *Reader) search(request resolver.ListRequest) Search {
	search := Search{Owners: request.Owners, inputs: request.Model}
	rows := r.Rows()
	for _, n := range request.Narrowings {
		path := n.Path
		if strings.HasPrefix(path, "Tags.") {
			path = "Tags"
		}
		if i := slices.IndexFunc(rows, func(row Property) bool { return r.filterPath(row) == path }); i >= 0 {
			search.Narrowings = append(search.Narrowings, Narrowing{n, rows[i].Filter})
		}
	}
	return search
}

// Takes reports whether List understands every key of a ResourceModel.
func (r *Reader) Takes(model *tree.Node) bool {
	inputs := slices.Concat(r.Rules.ListInputs...)
	return !slices.ContainsFunc(model.Entries(), func(f tree.Field) bool { return !slices.Contains(inputs, f.Key) })
}

// Parse returns what Read is given for an identifier, which may be a JSON object.
func (r *Reader) Parse(identifier string) (string, error) {
	id := identifier
	if parts, _ := tree.ParseJSON([]byte(identifier)); parts.Is(tree.Map) {
		if len(parts.Fields) == 1 && slices.Contains(r.Identifier.Others, parts.Fields[0].Key) {
			id = parts.Fields[0].Value.Scalar()
		} else if len(parts.Fields) == len(r.Identifier.Properties) {
			id = r.identify(parts)
		}
	}
	match := r.form().FindStringSubmatch(id)
	if match == nil || id == "" {
		return "", diag.Diagnostic{
			Code:  diag.InvalidLookup,
			Cause: fmt.Sprintf("the identifier %q is malformed", identifier),
			Fix:   "Write one such as " + r.Identifier.Example + ", or search with Match or Tags.",
		}
	}
	return match[min(1, len(match)-1)], nil
}

// identify returns the primary identifier of a resource, or "" if it lacks a part of it.
func (r *Reader) identify(properties *tree.Node) string {
	parts := make([]string, len(r.Identifier.Properties))
	for i, name := range r.Identifier.Properties {
		if parts[i] = properties.Get(name).Scalar(); parts[i] == "" {
			return ""
		}
	}
	return strings.Join(parts, "|")
}

func names(rows []Property, keep func(Property) bool) []string {
	var kept []string
	for _, row := range rows {
		if keep(row) {
			kept = append(kept, row.Name)
		}
	}
	return kept
}
