package query

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// yaml reads a value in which the string "?" stands for one that is not known.
func yaml(t testing.TB, text string) *tree.Node {
	t.Helper()
	document, err := template.Read("test", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	document.Root.Any(func(n *tree.Node) bool {
		if n.Text == "?" {
			*n = tree.Node{Kind: tree.Unknown}
		}
		return false
	})
	return document.Root
}

func find(t testing.TB, name string) *catalog.Type {
	t.Helper()
	kind, ok := catalog.Find("AWS::" + name)
	if !ok {
		t.Fatalf("the catalog lacks %s", name)
	}
	return kind
}

func parse(t testing.TB, typeName, properties string) *Query {
	t.Helper()
	q, findings := Parse(find(t, typeName), yaml(t, properties))
	if len(findings) > 0 {
		t.Fatalf("%s: %v", properties, findings)
	}
	return q
}

// verdict returns "true", "false" or the error.
func verdict(t testing.TB, q *Query, r *Resource) string {
	for _, clause := range q.Filters {
		if holds, err := clause.Holds(t.Context(), r); err != nil {
			return err.Error()
		} else if !holds {
			return "false"
		}
	}
	return "true"
}

func checkVerdicts(t *testing.T, typeName, resource string, verdicts map[string]string) {
	t.Helper()
	r := NewResource(find(t, typeName), "id", yaml(t, resource), Reading{Complete: true})
	for match, want := range verdicts {
		if got := verdict(t, parse(t, typeName, "Match: {"+match+"}"), r); got != want {
			t.Errorf("%s: got %s, want %s", match, got, want)
		}
	}
}

const group = `
GroupName: a*b\c
GroupDescription: ""
VpcId: null
Tags: [{Key: Name, Value: web}, {Key: a.b/0, Value: dotted}, {Key: Empty, Value: ""}]
SecurityGroupEgress: []
SecurityGroupIngress:
  - {FromPort: 80, CidrIp: 0.0.0.0/0}
  - {FromPort: 443, CidrIp: 10.0.0.0/8}
`

func TestScalarsAndPatterns(t *testing.T) {
	checkVerdicts(t, "EC2::SecurityGroup", group, map[string]string{
		`GroupName: 'a*b\c'`:                   "true",
		`GroupName: 'a*'`:                      "false",
		`GroupName: 'A*B\C'`:                   "false",
		`GroupName: {Like: 'a*'}`:              "true",
		`GroupName: {Like: 'a?b\?'}`:           "true",
		`GroupName: {Like: 'a*\*'}`:            "true",
		`GroupName: {Like: 'a*b\c?'}`:          "false",
		`GroupName: {Like: 'a.b*'}`:            "false",
		`GroupName: {Like: 'b*'}`:              "false",
		`GroupName: {Regex: 'b.c'}`:            "true",
		`GroupName: {Regex: '^b'}`:             "false",
		`GroupName: {AnyOf: [x, {Like: a*}]}`:  "true",
		`GroupName: {AllOf: [x, {Like: a*}]}`:  "false",
		`VpcId: {Like: '*'}`:                   "false",
		`VpcId: {Not: {Like: '*'}}`:            "true",
		`AnyOf: [{VpcId: x}, {Id: id}]`:        "true",
		`Not: {Id: id, Tags: {Name: web}}`:     "false",
		`Not: {Id: id, Tags: {Name: other}}`:   "true",
		`VpcId: {Exists: false}`:               "true",
		`GroupDescription: {Exists: true}`:     "false",
		`SecurityGroupEgress: {Exists: true}`:  "false",
		`SecurityGroupIngress: {Exists: true}`: "true",
	})
}

func TestLists(t *testing.T) {
	checkVerdicts(t, "EC2::SecurityGroup", group, map[string]string{
		`SecurityGroupIngress.FromPort: "443"`:                           "true",
		`SecurityGroupIngress.0.FromPort: 443`:                           "false",
		`SecurityGroupIngress.FromPort: [443, 80]`:                       "true",
		`SecurityGroupIngress.FromPort: [443, 22]`:                       "false",
		`SecurityGroupIngress.FromPort: {Not: 443}`:                      "false",
		`SecurityGroupIngress.FromPort: [{Not: 443}]`:                    "true",
		`SecurityGroupIngress: {FromPort: 80, CidrIp: 0.0.0.0/0}`:        "true",
		`SecurityGroupIngress: {FromPort: 443, CidrIp: 0.0.0.0/0}`:       "false",
		`SecurityGroupIngress: [{FromPort: 443}, {FromPort: 80}]`:        "true",
		`SecurityGroupEgress: {FromPort: {Not: 1}}`:                      "false",
		`SecurityGroupEgress: {Not: {FromPort: 1}}`:                      "true",
		`SecurityGroupIngress.FromPort: [[80]]`:                          "SecurityGroupIngress.FromPort is a single value, but its test is a list. To accept any of several values, write {AnyOf: [...]}.",
		`SecurityGroupIngress.FromPort: {AnyOf: [[[80]], 80]}`:           "true",
		`SecurityGroupIngress.FromPort: {AllOf: [[[80]], 22]}`:           "false",
		`SecurityGroupIngress.CidrIp: {AllOf: [{Like: 0*}, {Like: 1*}]}`: "true",
	})
}

func TestTagsUnderMatch(t *testing.T) {
	verdicts := map[string]string{
		`Tags.a.b/0: dotted`:                           "true",
		`Tags.Empty: {Exists: true}`:                   "true",
		`Tags.Empty: ""`:                               "true",
		`Tags.Other: {Exists: false}`:                  "true",
		`Tags: {Name: web, Empty: ""}`:                 "true",
		`Tags: {Not: {Name: web}}`:                     "false",
		`Tags: {Not: {Name: db}}`:                      "true",
		`Tags: {AnyOf: [{Name: db}, {a.b/0: dotted}]}`: "true",
		`Tags: {Exists: true}`:                         "true",
	}
	checkVerdicts(t, "SSM::Parameter", `Tags: {Name: web, a.b/0: dotted, Empty: ""}`, verdicts)
	verdicts[`Tags: [{Key: {Like: N*}, Value: web}]`] = "true"
	verdicts[`Tags: {Not: [{Key: Name}]}`] = "false"
	checkVerdicts(t, "EC2::SecurityGroup", group, verdicts)
	checkVerdicts(t, "Route53::HostedZone", strings.Replace(group, "Tags", "HostedZoneTags", 1), verdicts)
}

func TestDNSNames(t *testing.T) {
	checkVerdicts(t, "CertificateManager::Certificate", `{Status: ISSUED, DomainName: Example.com, SubjectAlternativeNames: [example.com, "*.example.com"]}`, map[string]string{
		`DomainName: EXAMPLE.COM.`:                             "true",
		`DomainName: {Like: EX*.}`:                             "true",
		`DomainName: {Regex: ^EXAMPLE\.com$}`:                  "true",
		`DomainName: {Covers: shop.example.com}`:               "false",
		`SubjectAlternativeNames: {Covers: Shop.example.com.}`: "true",
		`SubjectAlternativeNames: {Covers: example.com}`:       "true",
		`SubjectAlternativeNames: {Covers: a.b.example.com}`:   "false",
		`SubjectAlternativeNames: {Covers: .example.com}`:      "false",
		`SubjectAlternativeNames: shop.example.com`:            "false",
	})
}

func TestAPropertyNamedLikeAnOperator(t *testing.T) {
	checkVerdicts(t, "Macie::CustomDataIdentifier", `Regex: a+`, map[string]string{`Regex: a+`: "true", `Regex: a`: "false", `Regex: {Regex: a}`: "true"})
	checkVerdicts(t, "IAM::Role", `AssumeRolePolicyDocument: {Not: x}`, map[string]string{
		`AssumeRolePolicyDocument: {Not: y}`: "true",
		`AssumeRolePolicyDocument.Not: y`:    "false",
		`AssumeRolePolicyDocument.Not: x`:    "true",
		`AssumeRolePolicyDocument: [x]`:      "AssumeRolePolicyDocument is an object, but its test is a list. Write a map of what it must hold, or {AnyOf: [...]} of such maps.",
	})
}

func TestLookedUpDataIsNoOperator(t *testing.T) {
	properties := yaml(t, `Match: {AssumeRolePolicyDocument: {Not: x}}`)
	properties.Get("Match").Get("AssumeRolePolicyDocument").Data = true
	q, _ := Parse(find(t, "IAM::Role"), properties)
	for resource, want := range map[string]string{`{Not: x}`: "true", `{Version: "1"}`: "false"} {
		r := NewResource(q.Type, "id", yaml(t, "AssumeRolePolicyDocument: "+resource), Reading{Complete: true})
		if got := verdict(t, q, r); got != want {
			t.Errorf("%s: got %s, want %s", resource, got, want)
		}
	}
}

func TestExcludes(t *testing.T) {
	for properties, want := range map[string]bool{
		`Tags: {Name: app}`:                                 false,
		`Tags: {Name: app, Owner: {Not: stack}}`:            true,
		`Tags: {Name: app, Owner: {Exists: false}}`:         true,
		`Tags: {Name: app, Other: {Exists: false}}`:         false,
		`Tags: {Owner: {Not: "?"}}`:                         true,
		`Match: {Not: {Tags: {Owner: stack}}}`:              true,
		`Match: {AnyOf: [{Tags.Name: db}, {CidrBlock: x}]}`: false,
		`Where: "CidrBlock == 'x'"`:                         false,
	} {
		if got := parse(t, "EC2::VPC", properties).Excludes(yaml(t, `{Name: app, Owner: stack}`)); got != want {
			t.Errorf("%s: got %t", properties, got)
		}
	}
}

// Whatever a filter is, it is refused or decided without a panic, and Not is its exact negation.
func FuzzFilter(f *testing.F) {
	kind := find(f, "EC2::SecurityGroup")
	r := NewResource(kind, "id", yaml(f, group), Reading{Complete: true})
	for _, seed := range []string{
		`{"GroupName":{"Like":"a*"},"Tags":{"Name":"web"}}`,
		`{"AnyOf":[{"Tags":[{"Key":{"Regex":"^N"}}]},{"VpcId":{"Exists":false}}]}`,
		`{"SecurityGroupIngress":[{"FromPort":{"Not":80}}],"Id":{"AllOf":["id",{"Covers":"a.b"}]}}`,
		`{"Tags":{"Not":{"a.b/0":null}},"SecurityGroupIngress.0.FromPort":80}`,
		`{"Tags":{"":{"a.b/0":null}},"SecuriteGroupIngres.ra.F0omPort":80}`,
		`{"Expect":{"Min":1},"SortBy":"Id","Where":"Tags[0]","Identifier":{"Id":"a"},"Attributes":{"A":"Id"},"Default":{"Id":1}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value, err := tree.ParseJSON([]byte(text))
		if err != nil {
			return
		}
		if q, findings := Parse(kind, value); len(findings) == 0 {
			q.Plan()
			verdict(t, q, r)
		}
		under := func(key string, n *tree.Node) *tree.Node { return tree.NewMap(tree.Field{Key: key, Value: n}) }
		plain, findings := Parse(kind, under("Match", value))
		if len(findings) > 0 {
			return
		}
		plain.Plan()
		negated, findings := Parse(kind, under("Match", under("Not", value)))
		if len(findings) > 0 {
			t.Fatalf("%s is accepted, but its negation is not: %v", text, findings)
		}
		opposite := map[string]string{"true": "false", "false": "true"}[verdict(t, plain, r)]
		if got := verdict(t, negated, r); opposite != "" && got != opposite {
			t.Errorf("the negation of %s gives %s, want %s", text, got, opposite)
		}
	})
}
