// Package snapshot records what a resolver.Source answers, and answers from such a file.
package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// version is that of the file format. Every release must go on reading version 1.
const version = 1

// Snapshot is a resolver.Source that answers from a file. It never changes once read.
type Snapshot struct {
	account, region string
	shelves         map[scope]*shelf
	// file is the snapshot as it was written, from which a later recording takes entries over.
	file *tree.Node
}

// Region returns the snapshot's default region, or "".
func (s *Snapshot) Region() string { return s.region }

// scope is one type in one place. It has no external ID, which is never stored.
type scope struct{ typeName, region, role string }

// shelf holds what is known of one scope.
type shelf struct {
	listings  []*listing
	reads     map[readKey][]read
	notFounds map[readKey]bool
	// schema is JSON. It is nil, with hasSchema set, for a type that the registry lacks.
	schema    []byte
	hasSchema bool
}

type listing struct {
	search
	// filters has each narrowing as canonical JSON.
	filters   []string
	resources []resolver.Resource
	// positions finds a resource by its identifier.
	positions map[string]int
}

// search tells the listings of one scope apart. Its parts are canonical JSON, or empty.
type search struct {
	model, owners, narrowings string
	tagIndex                  bool
}

func searchOf(request resolver.ListRequest) search {
	return search{keyOf(modelNode(request.Model)), keyOf(setNode(request.Owners)), keyOf(narrowingsNode(request.Narrowings)), request.TagIndex}
}

func filtersOf(request resolver.ListRequest) (filters []string) {
	for _, n := range narrowingsNode(request.Narrowings).Elements() {
		filters = append(filters, keyOf(n))
	}
	return filters
}

// readKey is what a read asked for, apart from the properties that it needed.
type readKey struct{ identifier, owners string }

func readKeyOf(request resolver.GetRequest) readKey {
	if object := identifierObject(request.Identifier); object != nil {
		request.Identifier = keyOf(canonical(object))
	}
	return readKey{request.Identifier, keyOf(setNode(request.Owners))}
}

type read struct {
	need     string
	resource resolver.Resource
}

// identifierObject returns an identifier that is a JSON object, and nil for any other.
func identifierObject(identifier string) *tree.Node {
	if !strings.HasPrefix(identifier, "{") {
		return nil
	}
	object, err := tree.ParseJSON([]byte(identifier))
	if err != nil {
		return nil
	}
	return object
}

func keyOf(n *tree.Node) string {
	if n == nil {
		return ""
	}
	return string(n.JSON())
}

// canonical sorts keys and makes scalars text, so that 443 and "443" ask the same thing.
func canonical(n *tree.Node) *tree.Node {
	return n.Plain().Copy(func(part *tree.Node) {
		if part.IsScalar() {
			part.Kind = tree.String
		}
		slices.SortFunc(part.Fields, func(a, b tree.Field) int { return cmp.Compare(a.Key, b.Key) })
	})
}
