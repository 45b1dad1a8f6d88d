package keep

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

func read(t testing.TB, text string) *tree.Node {
	t.Helper()
	document, err := template.Read("t", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return document.Root
}

// ownAccount is a Source that knows only its account.
type ownAccount struct{ resolver.Source }

func (ownAccount) Account(context.Context) (string, error) { return "111122223333", nil }

// No release may change a digest in the fixture: users' stacks and lock files hold them.
func TestDigestsAreFixed(t *testing.T) {
	text, err := os.ReadFile("testdata/digests.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range read(t, string(text)).Fields {
		for _, lookup := range row.Value.Items {
			q := Question{Revision: lookup.Get("Revision").Scalar(), Query: resolver.Query{Type: lookup.Get("Type").Text, Properties: lookup.With("Type", nil).With("Revision", nil)}}
			if a, err := NewSearch(ownAccount{}, "eu-west-1").newAnswer(t.Context(), q); err != nil || digestOf(a.spelling) != row.Key {
				t.Errorf("%s has the digest %s, want %s (%v)", lookup.JSON(), digestOf(a.spelling), row.Key, err)
			}
		}
	}
}

func TestLookedUpTextIsNoPattern(t *testing.T) {
	digest := func(pieces ...tree.Piece) string {
		like := tree.NewMap().With("Like", tree.Concatenate(pieces...))
		return digestOf(Question{Query: resolver.Query{Properties: tree.NewMap().With("Tags", tree.NewMap().With("Name", like))}}.Spelling("", ""))
	}
	written := digest(tree.Piece{Text: "web*"})
	if digest(tree.Piece{Text: "web", Data: true}, tree.Piece{Text: "*"}) != written {
		t.Error("plain looked-up text makes another question than the same text written out")
	}
	if digest(tree.Piece{Text: "web*", Data: true}) == written {
		t.Error("a looked-up star makes the same question as a wildcard")
	}
}

// The fixture is never regenerated: deployed stacks hold records like it.
func TestRecordOfTheFirstReleaseOpens(t *testing.T) {
	text, err := os.ReadFile("testdata/record-v1.json")
	if err != nil {
		t.Fatal(err)
	}
	record, err := ReadRecord(read(t, string(text)))
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, e := range record.Entries {
		got = append(got, fmt.Sprint(e.Name, " ", e.Type, " ", e.Identifiers))
		for _, v := range e.Values {
			got = append(got, fmt.Sprintf("- %s %s", v.Attribute, v.Value.JSON()))
		}
	}
	const want = `Vpc AWS::EC2::VPC [vpc-0a]
- EnableDnsSupport true
- Ref "vpc-0a"
Private AWS::EC2::Subnet [subnet-02 subnet-01]
- Ref ["subnet-02","subnet-01"]
None AWS::KMS::Key []`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
