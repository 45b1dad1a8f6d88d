package policy

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// needOf takes the text UNKNOWN for a property that is not known.
func needOf(t *testing.T, kind, properties string) Need {
	t.Helper()
	document, err := template.Read("lookup", strings.NewReader(properties))
	if err != nil {
		t.Fatal(err)
	}
	root := document.Root
	for _, f := range root.Fields {
		if f.Value.Scalar() == "UNKNOWN" {
			root = root.With(f.Key, &tree.Node{Kind: tree.Unknown})
		}
	}
	q, _ := query.Parse(find(t, kind), root)
	return NeedOf(q, []string{""})
}

func TestResourcesThatALookupFixes(t *testing.T) {
	const secret = "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db"
	for _, c := range [][3]string{
		{"SSM::Parameter", "{Identifier: '/a/b:live'}", parameterARN + "/a/b"},
		{"SSM::Parameter", "{Identifier: [/a, /b]}", parameterARN + "/a " + parameterARN + "/b"},
		{"IAM::Role", "{Identifier: [a, 'b,c']}", ""},
		{"SSM::Parameter", "{Match: {Name: {Like: a*}}}", parameterARN + "/a*"},
		{"SSM::Parameter", "{Match: {Name: {Like: /*}}}", ""},
		{"SSM::Parameter", "{Identifier: UNKNOWN, Match: {Name: /a}}", ""},
		{"SecretsManager::Secret", "{Identifier: '" + secret + "'}", secret + " " + secret + "-??????"},
		{"SecretsManager::Secret", "{Identifier: db, Expect: ZeroOrOne}", ""},
		{"IAM::Role", "{Identifier: 'a,b'}", ""},
		{"IAM::Role", "{Match: {RoleName: {Like: a*}}}", ""},
		{"S3::Object", "{Identifier: builds|a/b.zip}", "arn:*:s3:::builds"},
		{"S3::Object", "{Match: {Bucket: builds}}", "arn:*:s3:::builds"},
		{"EC2::VPC", "{Identifier: vpc-0a}", ""},
	} {
		if got := strings.Join(needOf(t, c[0], c[1]).Resources, " "); got != c[2] {
			t.Errorf("%s %s: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestALookupThatFixesNothingOpensTheActionInEitherOrder(t *testing.T) {
	named, open := needOf(t, "SSM::Parameter", "{Identifier: /a}"), needOf(t, "SSM::Parameter", "{Identifier: UNKNOWN}")
	for _, needs := range [][]Need{{named, open}, {open, named}} {
		p := Build(needs)[0]
		if diff := cmp.Diff([]string{"/a"}, p.ParameterPaths); diff != "" || len(p.Resources) > 0 {
			t.Errorf("got the limits %v, and the paths differ:\n%s", p.Resources, diff)
		}
	}
}
