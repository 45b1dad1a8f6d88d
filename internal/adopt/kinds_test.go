package adopt

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
)

func TestWhatIsTakenForAnID(t *testing.T) {
	const uuid = "0a1b2c3d-0000-4000-8000-00000000000a"
	kinds := knownKinds()
	for _, c := range []struct{ text, property, want string }{
		{"vpc-0000000a", "VpcId", "EC2::VPC vpc-0000000a"},
		{"vpc-0000000000000000a", "", "EC2::VPC vpc-0000000000000000a"},
		{"subnet-1a", "Name", "EC2::Subnet subnet-1a?"},
		{"vpc-prod", "VpcId", ""},
		{"join sg-0000000a,sg-0000000b.", "UserData", "EC2::SecurityGroup sg-0000000a EC2::SecurityGroup sg-0000000b"},
		{"my-vpc-0000000a vpc-0000000a-logs", "Name", ""},
		{"${Env}vpc-0000000a vpc-0000000a${Env} ${vpc-0000000a}", "Name", ""},
		{"Z123ABC", "HostedZoneId", "Route53::HostedZone Z123ABC"},
		{"Z123ABC", "Name", ""},
		{uuid, "KmsKeyId", "KMS::Key " + uuid},
		{uuid, "ExternalId", ""},
		{"arn:aws:iam::111122223333:role/team/app", "Role", "IAM::Role app"},
		{"arn:aws:iam::111122223333:role/app-*", "Resource", ""},
		{"arn:aws:iam::aws:policy/ReadOnlyAccess", "PolicyArn", ""},
		{"arn:aws:sqs:*:111122223333:jobs", "Resource", ""},
		{"arn:aws:ec2:eu-west-1:111122223333:vpc/vpc-0000000a", "Resource", "EC2::VPC vpc-0000000a"},
	} {
		var got []string
		for _, m := range kinds.mentions(c.text, c.property) {
			if got = append(got, m.typeName+" "+m.key); m.doubtful {
				got[len(got)-1] += "?"
			}
			if !strings.HasPrefix(c.text[m.start:], m.text) {
				t.Errorf("%s is not at offset %d of %s", m.text, m.start, c.text)
			}
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: %s gives %q, want %q", c.property, c.text, got, c.want)
		}
	}
}

func TestEveryKindCanBeLookedUp(t *testing.T) {
	for _, k := range knownKinds() {
		if facts, ok := catalog.Find("AWS::" + k.typeName); !ok || !facts.Readable || len(k.filters) == 0 {
			t.Errorf("%s is not a readable type with filters", k.typeName)
		}
	}
}
