package catalog

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func find(t testing.TB, name string) *Type {
	t.Helper()
	found, ok := Find(name)
	if !ok {
		t.Fatalf("the catalog lacks %s", name)
	}
	return found
}

// at follows a path through objects and lists, and returns nil where it ends early.
func at(p *Property, path string) *Property {
	for step := range strings.SplitSeq(path, ".") {
		for p.Kind == List {
			p = p.Item
		}
		if p = p.Fields[step]; p == nil {
			return nil
		}
	}
	return p
}

func TestFindTakesWholeNamesOnly(t *testing.T) {
	for _, name := range []string{"", "AWS::EC2::VP", "aws::ec2::vpc", "AWS::EC2::VPC ", "EC2::VPC", "AWS::Serverless::Function"} {
		if found, ok := Find(name); ok {
			t.Errorf("Find(%q) gave %s", name, found.Name)
		}
	}
}

func TestDataIsUnderOneMegabyte(t *testing.T) {
	if size := len(index) + len(blocks); size >= 1e6 {
		t.Errorf("the data takes %d bytes", size)
	}
}

func TestEveryTypeDecodesAndHasThePathsThatItsRowsName(t *testing.T) {
	names := Names()
	if !slices.IsSorted(names) {
		t.Error("the names are not sorted")
	}
	for _, name := range names {
		found := find(t, name)
		needs, _ := found.RefNeeds()
		named := slices.Concat(found.Secrets, found.DNSNames, found.Narrowable,
			[]string{found.NameProperty, found.TrimDot, found.Tags})
		if found.Readable {
			named = slices.Concat(named, found.Identifier, needs)
		}
		for _, filter := range found.Implied {
			named = append(named, filter.Path)
		}
		for _, path := range named {
			if path != "" && at(found.Root, path) == nil {
				t.Errorf("%s has no %s", name, path)
			}
		}
		for _, path := range needs {
			if found.Readable && slices.Contains(slices.Concat(found.WriteOnly, found.Secrets), path) {
				t.Errorf("Ref of %s needs %s, which cannot be read", name, path)
			}
		}
	}
}

func TestFacts(t *testing.T) {
	subnet, database := find(t, "AWS::EC2::Subnet"), find(t, "AWS::RDS::DBInstance")
	endpoint, image := find(t, "AWS::EC2::VPCEndpoint"), find(t, "AWS::EC2::Image")
	launch, legacy := find(t, "AWS::EC2::LaunchTemplate"), find(t, "AWS::OpsWorks::Stack")
	for what, holds := range map[string]bool{
		"a subnet's VpcId names a VPC":        slices.Contains(at(subnet.Root, "VpcId").RefersTo, "AWS::EC2::VPC"),
		"a subnet's CidrBlock names nothing":  at(subnet.Root, "CidrBlock").RefersTo == nil,
		"a subnet's VpcId replaces it":        slices.Contains(subnet.Replacing, "VpcId"),
		"a subnet has its reader's additions": at(subnet.Root, "DefaultForAz") != nil,
		"a database's engine may replace it":  slices.Contains(database.MayReplace, "Engine"),
		"a database's password is write-only": slices.Contains(database.WriteOnly, "MasterUserPassword"),
		"an endpoint's subnets are unordered": at(endpoint.Root, "SubnetIds").Unordered,
		"an endpoint's names are ordered":     !at(endpoint.Root, "DnsEntries").Unordered,
		"an image can be searched for":        image.Listable && image.NeedsOwners && image.Tags == "Tags",
		"a launch template hides its tags":    slices.Contains(launch.WriteOnly, launch.Tags),
		"the spec alone gives a destination":  legacy.SpecOnly && !legacy.Readable && at(legacy.Root, "VpcId").Kind == Scalar,
		"a nested list names subnets": slices.Contains(
			at(find(t, "AWS::Lambda::Function").Root, "VpcConfig.SubnetIds").RefersTo, "AWS::EC2::Subnet"),
	} {
		if !holds {
			t.Errorf("not so: %s", what)
		}
	}
	listener := find(t, "AWS::ElasticLoadBalancingV2::Listener")
	if diff := cmp.Diff([][]string{{"LoadBalancerArn"}, {"ListenerArns"}}, listener.ListInputs); diff != "" {
		t.Error(diff)
	}
}

func TestTagsUnderAnyName(t *testing.T) {
	for name, want := range map[string]string{
		"AWS::EC2::VPC":                          "Tags",
		"AWS::Route53::HostedZone":               "HostedZoneTags",
		"AWS::EC2::CapacityReservation":          "TagSpecifications",
		"AWS::EC2::EC2Fleet":                     "TagSpecifications",
		"AWS::CE::AnomalyMonitor":                "ResourceTags",
		"AWS::Cognito::IdentityPoolPrincipalTag": "",
		"AWS::ECR::RepositoryCreationTemplate":   "",
	} {
		if got := find(t, name).Tags; got != want {
			t.Errorf("%s keeps its tags in %q, want %q", name, got, want)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	for _, name := range []string{"AWS::EC2::VPC", "AWS::RDS::DBInstance", "AWS::S3::Bucket", "AWS::QuickSight::Dashboard"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				find(b, name)
			}
		})
	}
}
