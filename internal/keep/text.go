package keep

import (
	"crypto/sha256"
	"encoding/base64"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// GetTemplate gives ? for each character outside ASCII, so the record's key Text has digests of such texts.
// It is a stored format. Each word starts with a digest of a text as GetTemplate shows it, and goes on with:
//
//	= and a digest of the text, if no other text of the template is shown like that
//	@ and a digest of the text and its place, once for each place, if another is
const (
	// maxTextWords keeps Text under 10 KB. A text that is left out cannot be compared.
	maxTextWords = 500
	// LostCharacter stands for one that is known not to be today's.
	LostCharacter = "\uFFFD"
)

// TextDigests are the words of Text, sorted.
type TextDigests []string

// placedText is a key or a scalar of a template.
type placedText struct {
	text   string
	path   []string
	secret bool
}

// mapTexts returns a template in which the maskable texts that a deployment uses have been through change.
func mapTexts(template *tree.Node, change func(text string, path []string) string) *tree.Node {
	var visit func(n *tree.Node, path []string) *tree.Node
	visit = func(n *tree.Node, path []string) *tree.Node {
		if !cfn.HoldsMaskable(n) || !isDeployed(n, path) {
			return n
		}
		out := *n
		if n.IsScalar() {
			out.Text = change(n.Text, path)
		}
		out.Items, out.Fields = slices.Clone(n.Items), slices.Clone(n.Fields)
		for i, item := range n.Items {
			out.Items[i] = visit(item, append(path, strconv.Itoa(i)))
		}
		for i, f := range n.Fields {
			if cfn.Maskable(f.Key) {
				// Two keys of one map may be shown alike, so a key's place has its position.
				out.Fields[i].Key = change(f.Key, append(path, "#"+strconv.Itoa(i)))
			}
			out.Fields[i].Value = visit(f.Value, append(path, out.Fields[i].Key))
		}
		return &out
	}
	return visit(template, nil)
}

func isDeployed(n *tree.Node, path []string) bool {
	switch {
	case len(path) == 1:
		return !slices.Contains([]string{"Description", "Metadata", "Rules", "Transform"}, path[0])
	case len(path) == 2 && path[0] == "Resources":
		return !cfn.IsLookup(n)
	case len(path) == 3 && path[0] == "Parameters":
		return path[2] == "Default"
	}
	return true
}

// textsOf groups the maskable texts of some templates by how GetTemplate shows them.
func textsOf(templates ...*tree.Node) map[string][]placedText {
	texts := map[string][]placedText{}
	for _, template := range templates {
		var secrets *secretPlaces
		mapTexts(template, func(text string, path []string) string {
			if secrets == nil {
				secrets = findSecrets(template)
			}
			secret := secrets.covers(path) || catalog.HoldsCredential(tree.NewString(text))
			texts[cfn.Masked(text)] = append(texts[cfn.Masked(text)], placedText{text, slices.Clone(path), secret})
			return text
		})
	}
	return texts
}

// secretPlaces are those whose text gets no digest, since a few lost characters are easily guessed from one.
type secretPlaces struct {
	template *tree.Node
	types    catalog.Types
	// names has the parameters that are NoEcho, and all that could name a parameter or a mapping in a secret place.
	names map[string]bool
}

func findSecrets(template *tree.Node) *secretPlaces {
	s := &secretPlaces{template, catalog.Types{}, map[string]bool{}}
	for _, p := range template.Get("Parameters").Entries() {
		s.names[p.Key] = cfn.Parameter{Node: p.Value}.NoEcho()
	}
	var visit func(n *tree.Node, path []string)
	visit = func(n *tree.Node, path []string) {
		function, _ := intrinsics.Call(n)
		if function != "" && s.covers(path) {
			n.Any(func(part *tree.Node) bool {
				for name := range strings.FieldsFuncSeq(part.Text, func(r rune) bool { return r == '{' || r == '}' }) {
					s.names[name] = true
				}
				return false
			})
			return
		}
		for _, item := range n.Items {
			visit(item, path)
		}
		for _, f := range n.Fields {
			visit(f.Value, append(path, f.Key))
		}
	}
	visit(template, nil)
	return s
}

func (s *secretPlaces) covers(path []string) bool {
	if len(path) > 2 && path[0] == "Resources" {
		return s.types.IsSecretPlace(s.template.Get("Resources").Get(path[1]).Get("Type").Scalar(), path[2:], nil)
	}
	return len(path) > 1 && (s.names[path[1]] || slices.ContainsFunc(path, catalog.IsSecretName))
}

func shortDigest(text string, length int) string {
	sum := sha256.Sum256([]byte(text))
	return base64.RawURLEncoding.EncodeToString(sum[:])[:length]
}

func onlyPrefix(shown string) string { return shortDigest(shown, shortQuestion) + "=" }

func onlyWord(text string) string {
	return onlyPrefix(cfn.Masked(text)) + shortDigest(text, shortAnswer)
}

func placedWord(text string, path []string) string {
	return shortDigest(cfn.Masked(text), shortQuestion) + "@" + shortDigest(strings.Join(path, "\x00")+"\x00"+text, shortAnswer)
}

// DigestText returns the digests for a template, which is given both with its lookups and with their answers.
func DigestText(templates ...*tree.Node) (words TextDigests) {
	for shown, texts := range textsOf(templates...) {
		several := slices.ContainsFunc(texts, func(t placedText) bool { return t.text != texts[0].text })
		for _, t := range texts {
			switch {
			case t.secret:
			case several:
				words = append(words, placedWord(t.text, t.path))
			case t.text != shown:
				words = append(words, onlyWord(t.text))
			}
		}
	}
	words = slices.Compact(slices.Sorted(slices.Values(words)))
	return words[:min(len(words), maxTextWords)]
}

// Restore returns a deployed template with each text that the digests show to be one of those in known.
// A text that they show to differ from those has LostCharacter for its question marks. Any other stays as it is.
func (words TextDigests) Restore(deployed *tree.Node, known []string) *tree.Node {
	if len(words) == 0 {
		return deployed
	}
	candidates := map[string][]string{}
	for _, text := range slices.Compact(slices.Sorted(slices.Values(known))) {
		candidates[cfn.Masked(text)] = append(candidates[cfn.Masked(text)], text)
	}
	has := func(prefix string) bool {
		i, _ := slices.BinarySearch(words, prefix)
		return i < len(words) && strings.HasPrefix(words[i], prefix)
	}
	return mapTexts(deployed, func(shown string, path []string) string {
		for _, text := range candidates[shown] {
			if has(onlyWord(text)) || has(placedWord(text, path)) {
				return text
			}
		}
		if len(candidates[shown]) > 0 && has(onlyPrefix(shown)) {
			return strings.ReplaceAll(shown, "?", LostCharacter)
		}
		return shown
	})
}

// ReadText returns the digests in a processed template's record.
func ReadText(template *tree.Node) TextDigests {
	return slices.Sorted(strings.FieldsSeq(template.Get("Metadata").Get(RecordKey).Get("Text").Scalar()))
}
