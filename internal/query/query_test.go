package query

import (
	"fmt"
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

func TestPlan(t *testing.T) {
	for _, c := range []struct{ typeName, properties, want string }{
		{"EC2::VPC", `Match: {VpcId: vpc-1, CidrBlock: x}`, `read vpc-1`},
		{"EC2::VPC", `Match: {VpcId: {AnyOf: [b, a, b]}}`, `list null [{VpcId [a b] false}]`},
		{"EC2::VPC", `Match: {VpcId: {Not: a}, InstanceTenancy: default}`, `list null []`},
		{"EC2::VPC", `Tags: {B: {AnyOf: [x, {Like: y*}]}, A: {AllOf: [{Not: x}, y]}}`, `list null [{Tags.A [y] false} {Tags.B [x y*] true}]`},
		{"EC2::VPC", `Tags: {A: {AnyOf: [x, {Regex: y}]}}`, `list null []`},
		{"EC2::VPC", `{Tags: {A: x}, Match: {Tags.A: y}}`, `list null [{Tags.A [x] false}]`},
		{"EC2::VPC", `Assert: {VpcId: vpc-1}`, `list null []`},
		{"SNS::Topic", `Tags: {A: x}`, `list null []`},
		{"CertificateManager::Certificate", `Match: {DomainName: a}`, `list null [{Status [ISSUED] false}]`},
		{"CertificateManager::Certificate", `Match: {Not: {Status: ISSUED}}`, `list null []`},
		{"CloudFormation::Stack", `Identifier: net`, `read {"StackName":"net"}`},
		{"CloudFormation::Stack", `Identifier: "arn:aws:x"`, `read arn:aws:x`},
		{"CloudFormation::Stack", `Match: {StackName: net}`, `read {"StackName":"net"}`},
		{"Cognito::UserPoolClient", `Identifier: {ClientId: c, UserPoolId: p}`, `read p|c`},
		{"Cognito::UserPoolClient", `Identifier: {ClientId: c|d, UserPoolId: p}`, `read {"UserPoolId":"p","ClientId":"c|d"}`},
		{"Cognito::UserPoolClient", `Match: {ClientId: c, UserPoolId: p}`, `read p|c`},
		{"Cognito::UserPoolClient", `Match: {UserPoolId: p}`, `list {"UserPoolId":"p"} []`},
		{"Cognito::UserPoolClient", `{Match: {UserPoolId: p}, ResourceModel: {UserPoolId: q}}`, `list {"UserPoolId":"q"} []`},
		{"AppSync::Resolver", `{Match: {TypeName: Query}, ResourceModel: {ApiId: a}}`, `list {"ApiId":"a","TypeName":"Query"} []`},
		{"AppSync::Resolver", `ResourceModel: {Other: a}`, `list {"Other":"a"} []`},
		{"AppConfig::Application", `Match: {Name: a}`, `list null []`},
		{"Bedrock::AgentAlias", `Match: {AgentAliasArn: a}`, `read {"AgentAliasArn":"a"}`},
	} {
		plan := parse(t, c.typeName, c.properties).Plan()
		got := fmt.Sprintf("list %s %v", plan.Model.JSON(), plan.Narrowings)
		if plan.Identifier != "" {
			got = "read " + plan.Identifier
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.properties, got, c.want)
		}
	}
}

func TestUnknownValuesAreNoMistakes(t *testing.T) {
	for _, name := range PropertyNames() {
		// Each has what it depends on, so that only its being unknown could be at fault.
		parse(t, "EC2::Image", string(yaml(t, `{Owners: self, SortBy: Name, Expect: ZeroOrOne, RoleArn: "arn:aws:iam::111122223333:role/r"}`).With(name, tree.NewString("?")).JSON()))
	}
	parse(t, "EC2::Image", `{Owners: ["?"], Expect: {Min: "?"}, Tags: [{Key: "?", Value: x}, "?"], Match: {Name: {Like: "?"}, State: {AnyOf: "?"}}, Attributes: {A: "?"}}`)
	parse(t, "Cognito::UserPoolClient", `Match: {UserPoolId: "?"}`)
	parse(t, "Cognito::UserPoolClient", `Identifier: {UserPoolId: "?", ClientId: c}`)
}

func TestShape(t *testing.T) {
	const many = `{Expect: OneOrMore, Attributes: {Own: CidrBlock}}`
	for _, c := range []struct {
		properties, attribute string
		kind                  tree.Kind
		rest                  string
	}{
		{`{}`, "", tree.String, "[] <nil>"},
		{`{}`, "Tags.a.b", tree.String, "[Tags.a.b] <nil>"},
		{`{}`, "Ipv6CidrBlocks", tree.List, "[Ipv6CidrBlocks] <nil>"},
		{`{}`, "CidrBlok", tree.Unknown, "[CidrBlok] AWS::EC2::Subnet has no property CidrBlok. Did you mean CidrBlock?"},
		{`Expect: "?"`, "VpcId", tree.Unknown, "[VpcId] <nil>"},
		{many, "", tree.List, "[] <nil>"},
		{many, "Lookup.Count", tree.String, "[] <nil>"},
		{many, "0", tree.String, "[] <nil>"},
		{many, "0.VpcId", tree.String, "[VpcId] <nil>"},
		{many, "subnet-1.VpcId", tree.String, "[VpcId] <nil>"},
		{many, "Own", tree.List, "[CidrBlock] <nil>"},
		{many, "0.Own", tree.Unknown, "[CidrBlock] <nil>"},
	} {
		s, err := parse(t, "EC2::Subnet", c.properties).Shape(c.attribute)
		if rest := fmt.Sprint(s.Reads, " ", s.Doubt); err != nil || s.Kind != c.kind || rest != c.rest {
			t.Errorf("%q: kind %d, %s, error %v; want %+v", c.attribute, s.Kind, rest, err, c)
		}
	}
}

func TestEveryTypeWithTagsKeepsThemInAKnownShape(t *testing.T) {
	for _, name := range catalog.Names() {
		kind, _ := catalog.Find(name)
		if kind.Tags == "" || !kind.Readable || kind.SpecOnly {
			continue
		}
		if stored := example(kind.Root.Fields[kind.Tags]); props.Tags(stored).Get("x").Scalar() != "x" {
			t.Errorf("%s keeps its tags as %s", name, stored.JSON())
		}
	}
}

// example returns a value of a shape that does not hold itself, with x for every scalar and free key.
func example(shape *catalog.Property) (value *tree.Node) {
	switch shape.Kind {
	case catalog.List:
		return tree.NewList(example(shape.Item))
	case catalog.FreeMap:
		return value.With("x", example(shape.Item))
	case catalog.Object:
		for name, field := range shape.Fields {
			value = value.With(name, example(field))
		}
		return value
	}
	return tree.NewString("x")
}

func TestNearestType(t *testing.T) {
	for name, want := range map[string]string{
		"AWS::EC2::Vpc":      "AWS::EC2::VPC",
		"AWS::EC2::Subnets":  "AWS::EC2::Subnet",
		"AWS::EC2::SubnetV2": "",
		"Acme::Shop::Widget": "",
	} {
		if got := NearestType(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
