package catalog

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// secrets has a line "TYPE PATH" for each path that is always treated as a secret.
//
//go:embed data/secrets.txt
var secrets string

func secretsOf(typeName string) (paths []string) {
	for line := range strings.Lines(secrets) {
		if name, path, _ := strings.Cut(line, " "); name == typeName {
			paths = append(paths, strings.TrimSpace(path))
		}
	}
	return paths
}

// conditionalSecrets returns the paths that hold a secret in this resource, or may for all that is known of it.
func (t *Type) conditionalSecrets(properties *tree.Node, complete bool) (paths []string) {
	if rule := t.SecretUnless; rule != nil {
		if value := properties.Get(rule.Property).Scalar(); !slices.Contains(rule.Is, value) && (value != "" || !complete) {
			paths = append(paths, rule.Secret)
		}
	}
	if t.SecretIfURL != "" && hasURL(properties, t.SecretIfURL) {
		paths = append(paths, t.SecretIfURL)
	}
	return paths
}

// hasURL reports whether any value at a path is a URL. Other values there, such as a queue's ARN, are no secret.
func hasURL(n *tree.Node, path string) bool {
	if n.Is(tree.List) {
		return slices.ContainsFunc(n.Items, func(item *tree.Node) bool { return hasURL(item, path) })
	}
	if key, rest, _ := strings.Cut(path, "."); key != "" {
		return hasURL(n.Get(key), rest)
	}
	text := strings.ToLower(n.Scalar())
	return strings.HasPrefix(text, "https://") || strings.HasPrefix(text, "http://")
}
