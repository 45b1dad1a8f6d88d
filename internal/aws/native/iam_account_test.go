package native_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

func TestTheAccountIsAskedOnlyForWhatIsRead(t *testing.T) {
	const accounts = `
Roles: [{Arn: "arn:aws:iam::444455556666:role/reader"}]
Resources:
  - {Type: AWS::IAM::Account, Properties: {Alias: shop, CanonicalUserId: 79a59d}}
  - {Type: AWS::IAM::Account, Account: "444455556666", Properties: {CanonicalUserId: 0b1c2d}}
`
	const elsewhere = `{"RoleArn": "arn:aws:iam::444455556666:role/reader"}`
	for _, c := range []struct{ world, properties, attribute, want, calls string }{
		{accounts, `{}`, "", fakeaws.DefaultAccount, ""},
		{accounts, `{}`, "Alias", "shop", "iam:ListAccountAliases"},
		{accounts, `{}`, "CanonicalUserId", "79a59d", "s3:ListAllMyBuckets"},
		{accounts, elsewhere, "CanonicalUserId", "0b1c2d", "s3:ListAllMyBuckets sts:AssumeRole"},
		{accounts, elsewhere, "Alias", "444455556666 has no Alias", "iam:ListAccountAliases sts:AssumeRole"},
		{accounts, `{"Identifier": "444455556666"}`, "", "looks in account 111122223333, not in 444455556666", ""},
		{accounts + `Deny: ["iam:*"]`, `{}`, "Alias", "iam:ListAccountAliases is not allowed", "iam:ListAccountAliases sts:GetCallerIdentity"},
		{`Resources: []`, `{}`, "CanonicalUserId", "the answer to s3:ListAllMyBuckets", "s3:ListAllMyBuckets"},
	} {
		fake := awstest.Start(t, awstest.World(t, c.world))
		properties, _ := tree.ParseJSON([]byte(c.properties))
		result, err := resolver.New(source.New(fake.Config(), fakeaws.DefaultAccount), fakeaws.DefaultRegion).
			Resolve(t.Context(), resolver.Query{Type: "AWS::IAM::Account", Properties: properties, Attributes: []string{c.attribute}})
		var value *tree.Node
		if err == nil {
			value, err = result.Attribute(c.attribute)
		}
		got := value.Scalar()
		if err != nil {
			got = err.Error()
		}
		if calls := strings.Join(slices.Sorted(maps.Keys(fake.Stats().Calls)), " "); !strings.Contains(got, c.want) || calls != c.calls {
			t.Errorf("%q of %s is %q after %q; want %q after %q", c.attribute, c.properties, got, calls, c.want, c.calls)
		}
	}
}
