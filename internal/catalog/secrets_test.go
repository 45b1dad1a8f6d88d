package catalog

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	// Names of texts that could be a credential, a header, a script, a document of settings or a URL with a key in it.
	suspiciousName = regexp.MustCompile(`(Passw(or)?d|Passphrase|Secret|Token|Credentials?|(Private|Api|API|Access|Auth|Shared|License|Stream|Secret|Activation)Key|` +
		`Headers?|HeaderValue|Script|UserData|Commands?|Args|Arguments|Content|Body|^Code|FunctionCode|Settings?|Config|Configuration|Options|Properties|` +
		`Parameters|Environment|ConnectionString|Payload|Input|Definition(String)?|Template|Spec|Url|URL|Endpoint)$`)
	// Tags and policies are what lookups search by and hand on, so they stay readable on every type.
	alwaysReadable = regexp.MustCompile(`([tT]ags?|TagSpecifications|TagList|Policy|PolicyDocument|PolicyText)$`)
	pairName       = regexp.MustCompile(`([nN]ame|[kK]ey)$`)
	pairValue      = regexp.MustCompile(`[vV]alues?$`)
)

// openPlaces returns the paths that a read returns and that could hold anything: free-form maps and documents,
// pairs of a name and a value, and texts with a suspicious name.
func openPlaces(t *Type) (places []string) {
	hidden := slices.Concat(t.Secrets, t.WriteOnly)
	var visit func(path, name string, p *Property, inside []*Property)
	visit = func(path, name string, p *Property, inside []*Property) {
		if slices.Contains(hidden, path) || alwaysReadable.MatchString(name) || slices.Contains(inside, p) {
			return
		}
		fields := slices.Sorted(maps.Keys(p.Fields))
		isPair := len(fields) <= 5 && slices.ContainsFunc(fields, pairName.MatchString)
		switch p.Kind {
		case List:
			visit(path, name, p.Item, append(inside, p))
		case Object:
			for _, field := range fields {
				inner := strings.TrimPrefix(path+"."+field, ".")
				if isPair && pairValue.MatchString(field) && !slices.Contains(hidden, inner) {
					places = append(places, strings.TrimPrefix(path, "."))
					continue
				}
				visit(inner, field, p.Fields[field], append(inside, p))
			}
		default:
			if p.Kind != Scalar || suspiciousName.MatchString(name) {
				places = append(places, path)
			}
		}
	}
	visit("", "", t.Root, nil)
	return places
}

// A new schema or a new reader fails this test until somebody has judged each of its open places.
func TestEveryPlaceThatCouldHoldASecretHasBeenReviewed(t *testing.T) {
	text, err := os.ReadFile("testdata/not-secret.txt")
	if err != nil {
		t.Fatal(err)
	}
	reviewed := map[string][]string{}
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) > 1 && words[0] != "#" {
			reviewed[words[0]] = words[1:]
		}
	}
	for _, name := range Names() {
		kind := find(t, name)
		if !kind.Readable {
			continue
		}
		for _, path := range openPlaces(kind) {
			last := path[strings.LastIndexByte(path, '.')+1:]
			if path != "" && !slices.Contains(reviewed[name], last) {
				t.Errorf("%s %s: add it to data/secrets.txt, or add %s to the type's line in testdata/not-secret.txt", name, path, last)
			}
		}
	}
}

func TestEverySecretIsOfAKnownType(t *testing.T) {
	for line := range strings.Lines(secrets) {
		if name, _, _ := strings.Cut(line, " "); name != "#" {
			find(t, name)
		}
	}
}
