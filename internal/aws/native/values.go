package native

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// These turn the SDK's values into nodes, and give nil for what AWS left out.

// fields are an object's values by name.
type fields = reader.Fields

// object returns the fields that are present, sorted by name.
func object(all fields) *tree.Node {
	present := make([]tree.Field, 0, len(all))
	for key, value := range all {
		if value != nil {
			present = append(present, tree.Field{Key: key, Value: value})
		}
	}
	slices.SortFunc(present, func(a, b tree.Field) int { return strings.Compare(a.Key, b.Key) })
	return tree.NewMap(present...)
}

func text(value *string) *tree.Node {
	if value == nil {
		return nil
	}
	return tree.NewString(*value)
}

func enum[T ~string](value T) *tree.Node {
	if value == "" {
		return nil
	}
	return tree.NewString(string(value))
}

func boolean(value *bool) *tree.Node {
	if value == nil {
		return nil
	}
	return tree.NewBool(*value)
}

func number[T int32 | int64](value *T) *tree.Node {
	if value == nil {
		return nil
	}
	return tree.NewInt(int(*value))
}

func instant(value *time.Time) *tree.Node {
	if value == nil {
		return nil
	}
	return tree.NewString(value.UTC().Format(time.RFC3339))
}

func listOf[T any](items []T, convert func(T) *tree.Node) *tree.Node {
	if len(items) == 0 {
		return nil
	}
	nodes := make([]*tree.Node, len(items))
	for i, item := range items {
		nodes[i] = convert(item)
	}
	return tree.NewList(nodes...)
}

// sortedTexts gives a set, which AWS lists in no fixed order.
func sortedTexts[T ~string](texts []T) *tree.Node {
	return listOf(slices.Compact(slices.Sorted(slices.Values(texts))), func(text T) *tree.Node { return tree.NewString(string(text)) })
}

// orNull is for a property in Rules.AlwaysPresent that some resources lack. The null tells
// "it has none" from "it was not read", which is all that an older snapshot can say.
func orNull(value *tree.Node) *tree.Node { return cmp.Or(value, &tree.Node{Kind: tree.Null}) }

// addedScalar and addedList are rows for such a property.
func addedScalar(name string, value *tree.Node) reader.Property {
	return reader.Property{Name: name, Value: orNull(value), Shape: catalog.ScalarShape}
}

func addedList(name string, texts []string) reader.Property {
	return reader.Property{Name: name, Value: orNull(sortedTexts(texts)), Shape: catalog.ListShape}
}

// tagList sorts by key, because services give tags in no fixed order.
func tagList[T any](tags []T, split func(T) (key, value *string)) *tree.Node {
	list := listOf(tags, func(tag T) *tree.Node {
		key, value := split(tag)
		return object(fields{"Key": text(key), "Value": tree.NewString(aws.ToString(value))})
	})
	slices.SortFunc(list.Elements(), func(a, b *tree.Node) int {
		return strings.Compare(a.Get("Key").Scalar(), b.Get("Key").Scalar())
	})
	return list
}

// only returns the one item of an answer to a call that named it.
func only[T any](items []T, err error) (item T, _ error) {
	if err == nil && len(items) == 0 {
		err = resolver.ErrNotFound
	}
	if err != nil {
		return item, err
	}
	return items[0], nil
}

// orZero returns what a pointer points to, or the zero value for nil.
func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

// knownValues returns a filter's values as an SDK enumeration, or nil if the service would refuse one of them.
func knownValues[T ~string](values []string, enumeration []T) []T {
	var known []T
	for _, value := range values {
		if !slices.Contains(enumeration, T(value)) {
			return nil
		}
		known = append(known, T(value))
	}
	return known
}

// lazyPattern compiles a pattern when it is first used. One with a counted repeat would slow every start of the function.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
