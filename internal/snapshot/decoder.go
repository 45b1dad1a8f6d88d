package snapshot

import (
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/stored"
	"github.com/datalookup/datalookup/tree"
)

// decoder checks the shapes in a file. It keeps the first mistake and returns
// zero values after one, so that its callers need not stop at each step.
type decoder struct {
	file string
	err  error
}

func (d *decoder) fail(at tree.Origin, cause, fix string) {
	if d.err == nil {
		d.err = diag.Diagnostic{Code: diag.InvalidSnapshot, File: d.file, Line: int(at.Line), Cause: cause, Fix: fix}
	}
}

// object checks that n is a map with the required keys and none but those and the optional ones.
func (d *decoder) object(n *tree.Node, what string, declared stored.Keys) bool {
	keys := slices.Concat(declared.Required, declared.Optional)
	takes := "It takes " + strings.Join(keys, ", ") + "."
	if !n.Is(tree.Map) {
		d.fail(n.Origin, what+" must be a map", takes)
	}
	for _, f := range n.Fields {
		if !slices.Contains(keys, f.Key) {
			d.fail(f.Origin, fmt.Sprintf("unknown key %q in %s", diag.Clip(f.Key, 80), what), diag.Suggest(f.Key, keys, takes))
		}
	}
	for _, key := range declared.Required {
		if n.Get(key) == nil {
			d.fail(n.Origin, what+" has no "+key, "Add it.")
		}
	}
	return d.err == nil
}

// typed returns a key's value if it is of that kind, and nil if it is absent.
func (d *decoder) typed(n *tree.Node, key string, kind tree.Kind, shape, fix string) *tree.Node {
	value := n.Get(key)
	if value != nil && value.Kind != kind {
		d.fail(value.Origin, key+" must be "+shape, fix)
		return nil
	}
	return value
}

func (d *decoder) list(n *tree.Node, key string) []*tree.Node {
	return d.typed(n, key, tree.List, "a list", "Write [] for an empty one.").Elements()
}

func (d *decoder) mapping(n *tree.Node, key string) *tree.Node {
	return d.typed(n, key, tree.Map, "a map", "Write {} for an empty one.")
}

func (d *decoder) flag(n *tree.Node, key string, otherwise bool) bool {
	if value := d.typed(n, key, tree.Bool, "true or false", "Write one of the two, without quotes."); value != nil {
		return value.Text == "true"
	}
	return otherwise
}

// scalar refuses a boolean, whose text may not be what was typed.
func (d *decoder) scalar(value *tree.Node, what string) string {
	if value != nil && !value.Is(tree.String) && !value.Is(tree.Number) {
		d.fail(value.Origin, what+" must be text", "Put quotes around it.")
	}
	return value.Scalar()
}

func (d *decoder) text(n *tree.Node, key string) string { return d.scalar(n.Get(key), key) }

func (d *decoder) texts(n *tree.Node, key string) []string {
	var texts []string
	for _, item := range d.list(n, key) {
		texts = append(texts, d.scalar(item, "each item of "+key))
	}
	return texts
}
