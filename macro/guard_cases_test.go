package macro_test

import (
	"fmt"
	"strings"
	"testing"
)

// generation returns an account whose newest image, snapshots, key, zone and certificate have that number.
func generation(n int) string {
	return images(n) + fmt.Sprintf(`
- {Type: AWS::RDS::DBSnapshot, Identifier: orders-%[1]d, Properties: {DBInstanceIdentifier: orders, SnapshotCreateTime: "2026-0%[1]d-01T00:00:00Z"}}
- {Type: AWS::SSM::Parameter, Properties: {Name: /p, Type: String, Value: value-%[1]d}}
- {Type: AWS::ECR::Image, Properties: {RepositoryName: app, ImageDigest: "sha256:%064[1]d", ImageTags: [live]}}
- {Type: AWS::CertificateManager::Certificate, Properties: {CertificateArn: "arn:aws:acm:eu-west-1:111122223333:certificate/%[1]d", DomainName: example.com}}
`, n)
}

const (
	anImage      = "L: {Type: Lookup::EC2::Image, Properties: {Owners: self, SortBy: CreationDate, Pick: Last}}"
	aSnapshot    = "L: {Type: Lookup::RDS::DBSnapshot, Properties: {Match: {DBInstanceIdentifier: orders}, SortBy: SnapshotCreateTime, Pick: Last}}"
	aValue       = "L: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /p}}"
	aDigest      = "L: {Type: Lookup::ECR::Image, Properties: {Match: {RepositoryName: app, ImageTags: live}}}"
	aCertificate = "L: {Type: Lookup::CertificateManager::Certificate, Properties: {Match: {DomainName: example.com}}}"
)

func resources(lines ...string) string { return "Resources:\n  " + strings.Join(lines, "\n  ") + "\n" }

func TestWhatReplacesIsStoppedOrKept(t *testing.T) {
	volume := func(property string) string {
		return resources(aValue, "R: {Type: AWS::EC2::Volume, Properties: {"+property+": !GetAtt L.Value}}")
	}
	for name, c := range map[string]struct{ template, stop string }{
		"a database's snapshot": {resources(aSnapshot, "R: {Type: AWS::RDS::DBInstance, Properties: {DBSnapshotIdentifier: !Ref L}}"), " replace R (which holds data)."},
		"a search domain's key": {
			resources(aValue, "R: {Type: AWS::OpenSearchService::Domain, Properties: {EncryptionAtRestOptions: {KmsKeyId: !GetAtt L.Value}}}"),
			"would replace R (which holds data).",
		},
		"a volume's snapshot": {volume("SnapshotId"), "would replace R (which holds data)."},
		"a volume's key":      {volume("KmsKeyId"), "would replace R (which holds data)."},
		"a volume's zone":     {volume("AvailabilityZone"), "would replace R (which holds data)."},
		"a node group's image": {
			resources(anImage, "T: {Type: AWS::EC2::LaunchTemplate, Properties: {LaunchTemplateData: {ImageId: !Ref L}}}",
				"R: {Type: AWS::EKS::Nodegroup, Properties: {LaunchTemplate: {Id: !Ref T, Version: !GetAtt T.LatestVersionNumber}}}"),
			"would replace the servers of R",
		},
		"a global of SAM's": {
			resources(aValue, "R: {Type: AWS::Serverless::Function, Properties: {Handler: main}}") + "Globals: {Function: {RolePath: !GetAtt L.Value}}",
			"would replace R.",
		},
		"a child's parameter": {resources(aValue, "R: {Type: AWS::CloudFormation::Stack, Properties: {Parameters: {P: !GetAtt L.Value}}}"), "could replace something through R"},
		"a loop that is stored as a loop": {
			resources(aValue, "Fn::ForEach::Topics: [N, [a, b], {'R${N}': {Type: AWS::SNS::Topic, Properties: {TopicName: !Sub '${N}-${L.Value}'}}}]"),
			"would replace Ra and Rb.",
		},
		"one item of such a loop": {
			resources(aValue, "Fn::ForEach::Topics: [N, [a], {'R${N}': {Type: AWS::SNS::Topic, Properties: {TopicName: !GetAtt L.Value}}}]"),
			"would replace Ra.",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := &pipeline{t: t, account: generation(1)}
			first := p.deploys(plainMacro + c.template)
			p.account = generation(2)
			p.stops(plainMacro+c.template, c.stop)
			kept := p.deploys(ifReplacing + c.template)
			if strings.ReplaceAll(string(kept.template.JSON()), `"Stays":"true",`, "") != string(first.template.JSON()) {
				t.Errorf("IfReplacing gives %s, want %s", kept.template.JSON(), first.template.JSON())
			}
		})
	}
}

func TestWhatOnlyUpdatesIsFollowed(t *testing.T) {
	for name, text := range map[string]string{
		"an image in a task definition": resources(aDigest, "T: {Type: AWS::ECS::TaskDefinition, Properties: {ContainerDefinitions: [{Image: !Ref L}]}}",
			"S: {Type: AWS::ECS::Service, Properties: {TaskDefinition: !Ref T}}"),
		"a certificate in a SAM API":   resources(aCertificate, "R: {Type: AWS::Serverless::Api, Properties: {Domain: {DomainName: example.com, CertificateArn: !Ref L}}}"),
		"a certificate in a child":     resources(aCertificate, "R: {Type: AWS::CloudFormation::Stack, Properties: {Parameters: {P: !Ref L}}}"),
		"a SAM function's environment": resources(aValue, "R: {Type: AWS::Serverless::Function, Properties: {Environment: {Variables: {V: !GetAtt L.Value}}}}"),
		"a cluster's subnets":          resources(aValue, "R: {Type: AWS::EKS::Cluster, Properties: {ResourcesVpcConfig: {SubnetIds: [!GetAtt L.Value]}}}"),
	} {
		t.Run(name, func(t *testing.T) {
			want := (&pipeline{t: t, account: generation(2)}).deploys(plainMacro + text).template
			for _, header := range []string{plainMacro, ifReplacing} {
				p := &pipeline{t: t, account: generation(1)}
				p.deploys(header + text)
				p.account = generation(2)
				if d := p.deploys(header + text); !d.stored || !d.template.Equal(want) || strings.Contains(d.calls, "cloudformation") {
					t.Errorf("%safter %s: got %s, want %s", header, d.calls, d.template.JSON(), want.JSON())
				}
			}
		})
	}
}

// The stack's output says nothing of the answer that was followed, but it has the digests of another.
func TestANamedStackIsGuardedByWhatItFollowedBesideAGuardedAnswer(t *testing.T) {
	others := []string{group, anImage, "Server: {Type: AWS::EC2::Instance, Properties: {ImageId: !Ref L}}"}
	image := strings.TrimPrefix(images(1), "Resources:\n")
	p := &pipeline{t: t, account: network("vpc-0a") + image}
	p.deploys(withVpc("Keep: Never", others...))
	p.account = network("vpc-0b") + image
	p.stops(withVpc("", others...), "That would replace Group.")
}

func TestAComputedAttributeIsGuarded(t *testing.T) {
	account := func(tags string) string {
		return "Resources: [{Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, Tags: {Prod: true" + tags + "}}}]"
	}
	text := withVpc(`Attributes: {Team: "Tags[?Key=='Team'].Value | [0] || 'none'"}`, "R: {Type: AWS::SNS::Topic, Properties: {TopicName: !GetAtt Vpc.Team}}")
	p := &pipeline{t: t, account: account("")}
	p.deploys(plainMacro + text)
	p.account = account(", Team: shop")
	p.stops(plainMacro+text, "vpc-0a has another Team. That would replace R.")
}
