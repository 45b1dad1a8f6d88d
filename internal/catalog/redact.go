package catalog

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// Redact returns properties without their secrets, and the sorted paths of those that were there.
// It copies only what it changes. complete says that an absent property is absent, not just unread.
func (t *Type) Redact(properties *tree.Node, complete bool) (clean *tree.Node, removed []string) {
	clean = properties
	for _, secret := range slices.Concat(t.Secrets, t.conditionalSecrets(properties, complete)) {
		if rest := without(clean, secret); rest != clean {
			clean, removed = rest, append(removed, secret)
		}
	}
	clean = t.withoutCredentials(clean, "", &removed)
	return clean, sorted(removed)
}

// without returns n itself if it has nothing at the path.
func without(n *tree.Node, path string) *tree.Node {
	if n.Is(tree.List) {
		return n.Map(func(item *tree.Node) *tree.Node { return without(item, path) })
	}
	key, rest, nested := strings.Cut(path, ".")
	value := n.Get(key)
	if value == nil {
		return n
	}
	if !nested {
		return n.With(key, nil)
	}
	if clean := without(value, rest); clean != value {
		return n.With(key, clean)
	}
	return n
}
