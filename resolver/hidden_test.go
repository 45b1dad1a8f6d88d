package resolver_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
)

// outcome returns the identifiers found, or the failure's code and message.
func outcome(ctx context.Context, t *testing.T, r *resolver.Resolver, typeName, properties string, attributes ...string) string {
	t.Helper()
	result, err := r.Resolve(ctx, resolver.Query{Type: "AWS::" + typeName, Properties: yaml(t, properties), Attributes: attributes})
	if failure := (diag.Diagnostic{}); errors.As(err, &failure) {
		return fmt.Sprintf("%s: %v", failure.Code, err)
	}
	return fmt.Sprint(result.Identifiers())
}

func TestAnswersDoNotRestOnHiddenTags(t *testing.T) {
	r, _ := open(t, `
HideSystemTags: true
Resources:
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-1, VpcId: vpc-1, Tags: {Tier: public}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-2, VpcId: vpc-1}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-5, VpcId: vpc-5, OwnerId: "444455556666"}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-6, VpcId: vpc-6, OwnerId: "444455556666", Tags: {Tier: private}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-7, VpcId: vpc-6, OwnerId: "444455556666"}}
  - {Type: AWS::ECS::Cluster, Properties: {ClusterName: app, Tags: {"aws:cloudformation:stack-name": app}}}
  - {Type: AWS::ECR::Repository, Properties: {RepositoryName: app}}
`)
	const (
		negated = "hidden-data: Tags.Tier cannot be tested on subnet-5: it belongs to account 444455556666, whose tags are hidden from this one. Name OwnerId in Match"
		missed  = "but subnet-5 may: it belongs to account 444455556666"
		system  = "cannot be tested: no AWS::ECS::Cluster shows a tag that starts with aws:, and AWS hides those on some types. Test a tag of your own."
		stack   = `"aws:cloudformation:stack-name"`
	)
	for _, c := range []struct{ typeName, properties, want string }{
		{"EC2::Subnet", `{Match: {VpcId: vpc-5}, Tags: {Tier: {Not: private}}}`, negated},
		{"EC2::Subnet", `{Match: {VpcId: vpc-5}, Tags: {Tier: {Exists: false}}}`, negated},
		{"EC2::Subnet", `{Identifier: subnet-5, Match: {Not: {Tags.Tier: private}}}`, negated},
		{"EC2::Subnet", `{Identifier: subnet-5, Assert: {Tags.Tier: {Not: private}}}`, negated},
		{"EC2::Subnet", `{Identifier: subnet-5, Where: "!(Tags[?Key == 'Tier'])"}`, "Tags cannot be tested on subnet-5"},
		{"EC2::Subnet", `{Match: {VpcId: vpc-5, OwnerId: "444455556666"}, Tags: {Tier: {Not: private}}}`, "[subnet-5]"},
		{"EC2::Subnet", `{Match: {VpcId: vpc-6}, Tags: {Tier: {Not: private}}}`, "[subnet-7]"},
		{"EC2::Subnet", `{Match: {VpcId: vpc-1}, Tags: {Tier: {Not: public}}}`, "[subnet-2]"},
		{"EC2::Subnet", `{Tags: {Tier: {Not: {Not: public}}}}`, "[subnet-1]"},

		{"EC2::Subnet", `{Tags: {Name: db}, Expect: ZeroOrOne, Default: {SubnetId: none}}`, missed},
		{"EC2::Subnet", `{Identifier: subnet-5, Tags: {Name: db}, Expect: ZeroOrOne}`, missed},
		{"EC2::Subnet", `{Match: {VpcId: vpc-5}, Tags: {Tier: private}, Expect: ZeroOrMore}`, missed},
		{"EC2::Subnet", `{Match: {VpcId: vpc-6}, Tags: {Tier: public}, Expect: ZeroOrOne}`, "[]"},
		{"EC2::Subnet", `{Match: {VpcId: vpc-1}, Tags: {Name: db}, Expect: ZeroOrOne}`, "[]"},
		{"EC2::Subnet", `{Match: {OwnerId: "111122223333"}, Tags: {Name: db}, Expect: ZeroOrOne}`, "[]"},
		{"EC2::Subnet", `{Tags: {Name: db}, Expect: ZeroOrMore}`, "[]"},

		{"ECS::Cluster", `{Tags: {` + stack + `: app}, Expect: ZeroOrOne, Default: {ClusterName: none}}`, system},
		{"ECS::Cluster", `{Tags: {` + stack + `: {Not: app}}}`, system},
		{"ECS::Cluster", `{Match: {Tags: [{Key: ` + stack + `}]}, Expect: ZeroOrMore}`, system},
		{"ECS::Cluster", `{Where: "Tags[?starts_with(Key, 'aws:')]", Expect: ZeroOrMore}`, system},
		{"ECS::Cluster", `{Assert: {Tags: {` + stack + `: {Exists: false}}}}`, system},
		{"ECS::Cluster", `{Match: {ClusterName: {Like: other*}}, Tags: {` + stack + `: app}, Expect: ZeroOrOne}`, "[]"},
		{"ECR::Repository", `{Tags: {` + stack + `: app}, Expect: ZeroOrOne}`, "[]"},
	} {
		if got := outcome(t.Context(), t, r, c.typeName, c.properties); !strings.Contains(got, c.want) || c.want[0] == '[' && got != c.want {
			t.Errorf("%s: got %s, want %s", c.properties, got, c.want)
		}
	}
}

// Each expression would take minutes for all the candidates, so the test ends only if the deadline stops it.
func TestJMESPathStopsWithTheDeadline(t *testing.T) {
	numbers := "`[" + strings.Repeat("1,", 499) + "1]`"
	heavy := fmt.Sprintf("let $a = %s, $b = %[1]s in length($a[?$a[?$a == $b]]) > `0`", numbers)
	r, _ := open(t, `Resources: [{Type: AWS::EC2::VPC, Count: 200, Properties: {VpcId: "vpc-{n}"}}]`)
	resolve(t, r, "EC2::VPC", `Expect: OneOrMore`)
	for _, properties := range []string{`Where: "%s"`, `Attributes: {Heavy: "%s"}`} {
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		got := outcome(ctx, t, r, "EC2::VPC", "Expect: OneOrMore\n"+fmt.Sprintf(properties, heavy), "Heavy")
		cancel()
		if want := string(diag.Timeout) + ": time ran out while testing 200 AWS::EC2::VPC. Narrow the search"; !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", properties, got, want)
		}
	}
}
