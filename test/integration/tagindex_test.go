//go:build integration

package integration

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	kmstypes "github.com/aws/aws-sdk-go-v2/service/kms/types"
)

// moto has no Cloud Control, so the candidates are of types that a native reader confirms.
func TestTagIndex(t *testing.T) {
	t.Parallel()
	_, cfg := startMoto(t)
	vpcs, keys := map[string]string{}, map[string]string{}
	for _, name := range []string{"prod", "test"} {
		vpc := must(ec2.NewFromConfig(cfg).CreateVpc(t.Context(), &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16"), TagSpecifications: tagged("vpc", "Name", name)}))
		key := must(kms.NewFromConfig(cfg).CreateKey(t.Context(), &kms.CreateKeyInput{Tags: []kmstypes.Tag{{TagKey: new("Name"), TagValue: &name}}}))
		vpcs[name], keys[name] = *vpc.Vpc.VpcId, *key.KeyMetadata.KeyId
	}
	lookups{t, cfg, "AWS::EC2::VPC"}.expect("{Search: TagIndex, Tags: {Name: prod}}", "", vpcs["prod"])
	lookups{t, cfg, "AWS::KMS::Key"}.expect("{Search: TagIndex, Tags: {Name: {Like: te*}}}", "", keys["test"])
}
