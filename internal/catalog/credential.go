package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

var (
	// urlPassword captures what stands for the password in user:password@host, or in a query as JDBC writes it.
	urlPassword = regexp.MustCompile(`://[^\s/:@"]*:([^\s/@"]+)@|://[^\s"]*[?&;](?i:password)=([^\s&;"]+)`)
	// noPassword matches a placeholder, or a port before a query that has an @ in it.
	noPassword = regexp.MustCompile(`^(\$\{|\{\{|\d+[?,])`)
	privateKey = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]*PRIVATE KEY`)
)

// HoldsCredential reports whether any text in a value is plainly a credential: a URL with a password, or a private key.
func HoldsCredential(n *tree.Node) bool {
	return n != nil && n.Any(func(part *tree.Node) bool { return isCredential(part.Scalar()) })
}

func isCredential(text string) bool {
	if strings.Contains(text, "PRIVATE KEY") && privateKey.MatchString(text) {
		return true
	}
	return strings.Contains(text, "://") && slices.ContainsFunc(urlPassword.FindAllStringSubmatch(text, -1), func(match []string) bool {
		return !noPassword.MatchString(match[1] + match[2])
	})
}

// withoutCredentials removes each field that is a credential, or a list with one among its items, and adds its path to removed.
// A tag or an output is noted as a lookup names it, as in Tags.Url, so that those beside it stay readable.
func (t *Type) withoutCredentials(n *tree.Node, path string, removed *[]string) *tree.Node {
	if n.Is(tree.List) {
		return n.Map(func(item *tree.Node) *tree.Node { return t.withoutCredentials(item, path, removed) })
	}
	clean := n
	for _, f := range n.Entries() {
		if !HoldsCredential(f.Value) {
			continue
		}
		inner := strings.TrimPrefix(path+"."+f.Key, ".")
		if !listsCredential(f.Value) {
			clean = clean.With(f.Key, t.withoutCredentials(f.Value, inner, removed))
			continue
		}
		switch isTag := path != "" && path == t.Tags; {
		case isTag && f.Key == "Value" && n.Get("Key") != nil:
			inner = "Tags." + n.Get("Key").Scalar()
		case t.HasOutputs && inner == "Outputs.OutputValue":
			inner = "Outputs." + n.Get("OutputKey").Scalar()
		case isTag && n.Get("TagKey") == nil && n.Get("Key") == nil:
			inner = "Tags." + f.Key
		case isTag:
			inner = path
		}
		clean, *removed = clean.With(f.Key, nil), append(*removed, inner)
	}
	return clean
}

func listsCredential(n *tree.Node) bool {
	return isCredential(n.Scalar()) || slices.ContainsFunc(n.Elements(), listsCredential)
}
