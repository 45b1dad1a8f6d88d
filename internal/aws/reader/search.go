package reader

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Search is what a listing may be narrowed by.
type Search struct {
	// Owners is set only for a type that needs them.
	Owners []string
	// Narrowings hold for every match. Each is on a property that has a Filter.
	Narrowings []Narrowing

	inputs *tree.Node
}

// Narrowing is a test that every match passes, and the filter that was declared for it.
type Narrowing struct {
	resolver.Narrowing
	Filter Filter
}

// Tag returns the key of the tag that is tested, if one is.
func (n Narrowing) Tag() (key string, ok bool) { return strings.CutPrefix(n.Path, "Tags.") }

// Input returns the value of one of Rules.ListInputs, or "".
func (s Search) Input(name string) string { return s.inputs.Get(name).Scalar() }

// Values returns the values of which every match has one at path, or nil if there is no such list.
func (s Search) Values(path string) []string {
	for _, n := range s.Narrowings {
		if n.Path == path && !slices.ContainsFunc(n.Values, func(value string) bool { return n.prefix(value) != value }) {
			return n.Values
		}
	}
	return nil
}

// Prefixes returns texts of which one starts every match's value at path, or nil if it could start with anything.
func (s Search) Prefixes(path string) []string {
	for _, n := range s.Narrowings {
		if n.Path != path {
			continue
		}
		prefixes := make([]string, len(n.Values))
		for i, value := range n.Values {
			prefixes[i] = n.prefix(value)
		}
		if !slices.Contains(prefixes, "") {
			return prefixes
		}
	}
	return nil
}

// Excludes reports whether a resource with that value at path is certain not to match. An empty value proves nothing.
func (s Search) Excludes(path, value string) bool {
	return value != "" && slices.ContainsFunc(s.Narrowings, func(n Narrowing) bool {
		return n.Path == path && !slices.ContainsFunc(n.Values, func(wanted string) bool { return n.matches(wanted, value) })
	})
}

// prefix returns the text before a value's first wildcard.
func (n Narrowing) prefix(value string) string {
	if wildcard := strings.IndexAny(value, "*?"); n.Like && wildcard >= 0 {
		return value[:wildcard]
	}
	return value
}

// matches reports whether value could match wanted. It reads ? as *, which only lets more through.
func (n Narrowing) matches(wanted, value string) bool {
	parts := strings.Split(strings.ReplaceAll(wanted, "?", "*"), "*")
	if !n.Like || len(parts) == 1 {
		return wanted == value
	}
	rest, ok := strings.CutPrefix(value, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, part)
		}
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}
