package catalog

const sharedCaveat = "If another account shares the resource with this one, its owner's tags cannot be seen here."

func quirksOf(typeName string) Quirks {
	var q Quirks
	switch typeName {
	case "AWS::CertificateManager::Certificate":
		q = Quirks{
			DNSNames:   []string{"DomainName", "SubjectAlternativeNames"},
			Implied:    []Implied{{Path: "Status", Only: []string{"ISSUED"}}},
			Narrowable: []string{"Status"},
		}
	case "AWS::CloudFormation::Stack":
		q = Quirks{NameProperty: "StackName", HasOutputs: true}
	case "AWS::EC2::Image":
		q = Quirks{
			NeedsOwners: true,
			Implied:     []Implied{{Path: "State", Only: []string{"available"}}},
			Narrowable:  []string{"Tags", "ImageId", "Name", "Architecture", "State", "VirtualizationType", "RootDeviceType"},
		}
	case "AWS::EC2::RouteTable":
		q = Quirks{TagCaveat: sharedCaveat}
	case "AWS::EC2::SecurityGroup":
		q = Quirks{
			IdentifierAlias: "GroupId",
			Narrowable:      []string{"Tags", "Id", "GroupId", "GroupName", "VpcId", "OwnerId"},
			TagCaveat:       sharedCaveat,
		}
	case "AWS::EC2::Subnet":
		q = Quirks{
			Narrowable: []string{"Tags", "SubnetId", "VpcId", "AvailabilityZone", "AvailabilityZoneId", "CidrBlock", "DefaultForAz", "OwnerId"},
			TagCaveat:  sharedCaveat,
		}
	case "AWS::EC2::VPC":
		q = Quirks{
			Narrowable: []string{"Tags", "VpcId", "CidrBlock", "IsDefault", "OwnerId"},
			TagCaveat:  sharedCaveat,
		}
	case "AWS::KMS::Key":
		q = Quirks{Narrowable: []string{"KeyId", "Arn"}, TagCaveat: "A key looks untagged to a reader that is denied kms:ListResourceTags."}
	case "AWS::Route53::HostedZone":
		q = Quirks{DNSNames: []string{"Name"}, TrimDot: "Name"}
	case "AWS::SecretsManager::Secret":
		q = Quirks{NameProperty: "Name", IdentifierAlias: "Arn"}
	case "AWS::SNS::Topic":
		q = Quirks{TagCaveat: "A topic looks untagged to a reader that is denied sns:ListTagsForResource."}
	}
	q.Secrets, q.StandsFor = secretsOf(typeName), standsFor(typeName)
	q.ShowsSystemTags = q.ShowsSystemTags || showsSystemTags(typeName)
	return q
}

// amend corrects a schema's properties. The embedded data holds the result, so run make catalog after a change.
func amend(t *Type) {
	for _, name := range nativeAdditions(t.Name) {
		t.Root.Fields[name] = &Property{Kind: Scalar}
	}
	if t.Name == "AWS::ECR::RepositoryCreationTemplate" {
		// Its ResourceTags are for the repositories that it creates.
		t.Tags = ""
	}
	if entries := t.Root.Fields["DnsEntries"]; t.Name == "AWS::EC2::VPCEndpoint" && entries != nil {
		// The regional name comes first, and templates select it by that position.
		ordered := *entries
		ordered.Unordered = false
		t.Root.Fields["DnsEntries"] = &ordered
	}
}

// nativeAdditions returns the scalars that a native reader gives beyond Cloud Control's properties.
func nativeAdditions(typeName string) []string {
	switch typeName {
	case "AWS::CertificateManager::Certificate":
		return []string{"Status", "NotBefore", "NotAfter"}
	case "AWS::EC2::SecurityGroup":
		return []string{"OwnerId"}
	case "AWS::EC2::Subnet":
		return []string{"DefaultForAz", "OwnerId"}
	case "AWS::EC2::VPC":
		return []string{"IsDefault", "OwnerId"}
	case "AWS::Route53::HostedZone":
		return []string{"PrivateZone"}
	case "AWS::SecretsManager::Secret":
		return []string{"Arn"}
	}
	return nil
}
