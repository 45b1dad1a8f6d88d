package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/organizations"
	orgtypes "github.com/aws/aws-sdk-go-v2/service/organizations/types"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/acceptance/check"
	"github.com/datalookup/datalookup/tree"
)

// specimen says how a reader's check comes by a resource to read.
type specimen struct {
	// stack and output name one that the suite has made. The output is all or part of its identifier.
	stack, output string
	// known is part of the identifier of one that AWS or the suite provides in another way.
	known string
	// notMade says why the suite makes none, so that the check depends on what the account holds.
	notMade string
	// input is the property that a search needs. Its value is inputValue, or else the output of the stack that has its name.
	input, inputValue string
	owners            []string
	narrowings        []resolver.Narrowing
	// property is known to have the value. It is for a type that Cloud Control cannot confirm.
	property, value string
	// unavailable returns a check.Skip if this account may not list the type.
	unavailable func(context.Context) error
}

const (
	charged = "AWS charges for one"
	// objectKey is that of the object that the suite stores, and also its contents.
	objectKey = "specimen"
)

func (s *suite) specimenOf(typeName string) specimen {
	// In these stacks, the output has the last part of the type's name.
	for stackName, typeNames := range map[string]string{
		"network":  "EC2::VPC EC2::Subnet EC2::RouteTable EC2::SecurityGroup EC2::NetworkInterface EC2::PrefixList EC2::VPCEndpoint EC2::VPCPeeringConnection ElasticLoadBalancingV2::TargetGroup",
		"gateways": "EC2::TransitGateway EC2::VPNGateway",
		"names":    "Route53::HostedZone",
		"edge":     "CloudFront::CachePolicy CloudFront::OriginRequestPolicy CloudFront::ResponseHeadersPolicy",
		"identity": "IAM::ManagedPolicy IAM::OIDCProvider IAM::ServerCertificate IAM::User",
		"messages": "SNS::Topic SQS::Queue",
		"imported": "CertificateManager::Certificate",
		"fixtures": "IAM::Role S3::Bucket",
	} {
		if slices.Contains(strings.Fields(typeNames), typeName) {
			_, output, _ := strings.Cut(typeName, "::")
			return specimen{stack: stackName, output: output}
		}
	}
	named := func(path, value string) []resolver.Narrowing {
		return []resolver.Narrowing{{Path: path, Values: []string{value}, Like: strings.Contains(value, "*")}}
	}
	self := []string{"self"}
	found, ok := map[string]specimen{
		"CloudFormation::Export":    {known: s.prefix + "-unused", property: "Value", value: "unused"},
		"CloudFormation::Stack":     {known: s.stackName(fixturesStack)},
		"EC2::AvailabilityZone":     {known: s.cfg.Region, property: "RegionName", value: s.cfg.Region},
		"EC2::EIP":                  {notMade: charged},
		"EC2::EndpointService":      {known: s.cfg.Region + ".s3"},
		"EC2::Image":                {known: "ami-", owners: []string{"amazon"}, narrowings: named("Name", "al2023-ami-2023*-arm64"), property: "Architecture", value: "arm64"},
		"EC2::Instance":             {notMade: charged},
		"EC2::InstanceType":         {known: "t3.micro", narrowings: named("InstanceType", "t3.micro"), property: "Hypervisor", value: "nitro"},
		"EC2::InstanceTypeOffering": {known: "t3.micro", narrowings: named("InstanceType", "t3.micro"), property: "InstanceType", value: "t3.micro"},
		"EC2::NatGateway":           {notMade: charged},
		"EC2::Region":               {known: s.cfg.Region, property: "RegionName", value: s.cfg.Region},
		"EC2::Snapshot":             {notMade: charged, owners: self},
		"ECR::Image": {unavailable: func(context.Context) error {
			return check.Skip("a search needs a repository with an image, and " + charged)
		}},
		"EKS::AddonVersion":                     {known: "vpc-cni", input: "AddonName", inputValue: "vpc-cni", property: "AddonName", value: "vpc-cni"},
		"EKS::Cluster":                          {notMade: charged},
		"ElasticLoadBalancingV2::LoadBalancer":  {notMade: charged},
		"IAM::Account":                          {known: s.account, property: "AccountId", value: s.account},
		"KMS::Key":                              {notMade: charged},
		"Logs::LogGroup":                        {stack: fixturesStack, output: "Logs"},
		"Organizations::Account":                {known: s.account, unavailable: s.outsideManagement},
		"RDS::DBClusterSnapshot":                {notMade: charged},
		"RDS::DBEngineVersion":                  {known: "postgres", input: "Engine", inputValue: "postgres", property: "Engine", value: "postgres"},
		"RDS::DBSnapshot":                       {notMade: charged},
		"RDS::DBSubnetGroup":                    {notMade: "making one could leave a service-linked role behind"},
		"Route53::RecordSet":                    {stack: "names", known: "|www.", input: "HostedZoneId", property: "TTL", value: "321"},
		"S3::Object":                            {stack: "uploaded", known: objectKey, input: "Bucket", property: "Size", value: strconv.Itoa(len(objectKey))},
		"SSM::Parameter":                        {stack: fixturesStack, output: "Stored"},
		"SecretsManager::Secret":                {notMade: charged},
		"ServiceDiscovery::PrivateDnsNamespace": {stack: "names", output: "Namespace", property: "Description", value: objectKey},
	}[typeName]
	if !ok {
		return specimen{notMade: unplanned}
	}
	return found
}

// unplanned is the reason for a reader that specimenOf lacks. A test looks for it.
const unplanned = "the suite has no specimen of this type"

// prepare finds out which resource must be listed, and returns the search for it.
func (c *comparison) prepare(ctx context.Context) (request resolver.ListRequest, err error) {
	sp := c.specimen
	request = resolver.ListRequest{Type: c.reader.Name, Owners: sp.owners, Narrowings: sp.narrowings}
	if sp.unavailable != nil {
		if err := sp.unavailable(ctx); err != nil {
			return request, err
		}
	}
	if c.known = sp.known; sp.output != "" {
		if c.known, err = c.output(sp.stack, sp.output); err != nil {
			return request, err
		}
	}
	if sp.input != "" {
		if sp.inputValue == "" {
			sp.inputValue, err = c.output(sp.stack, sp.input)
		}
		request.Model = tree.NewMap(tree.Field{Key: sp.input, Value: tree.NewString(sp.inputValue)})
	}
	return request, err
}

// outsideManagement asks Organizations itself, so that a fault of the reader cannot pass for a reason to skip.
func (s *suite) outsideManagement(ctx context.Context) error {
	out, err := organizations.NewFromConfig(s.cfg).ListAccounts(ctx, &organizations.ListAccountsInput{})
	if err == nil && len(out.Accounts) == 0 || errors.As(err, new(*orgtypes.AWSOrganizationsNotInUseException)) || errors.As(err, new(*orgtypes.AccessDeniedException)) {
		return check.Skip("only an organization's management account or a delegated administrator may list its accounts")
	}
	return err
}

// made is the outcome of making some specimens.
type made struct {
	outputs map[string]string
	err     error
}

// makeSpecimens uses several stacks, so that a full quota or a missing service spoils only some rows.
func (s *suite) makeSpecimens(ctx context.Context) {
	names := []string{"gateways", "names", "network", "identity", "edge", "messages", "users", "imported", "uploaded", fixturesStack}
	s.specimens = map[string]made{}
	for i, result := range each(names, func(name string) made {
		outputs, err := memo.Recovered(func() (map[string]string, error) { return s.makeSpecimen(ctx, name) })
		return made{outputs, err}
	}) {
		s.specimens[names[i]] = result
	}
}

// makeSpecimen deploys a file of templates/specimens, unless CloudFormation cannot make the thing.
func (s *suite) makeSpecimen(ctx context.Context, name string) (map[string]string, error) {
	var values parameters
	switch name {
	case fixturesStack:
		return outputsOf(s.existing(ctx, s.stackName(name)))
	case "uploaded":
		return map[string]string{"Bucket": s.bucket}, s.upload(ctx, objectKey, objectKey)
	case "imported":
		arn, err := s.importCertificate(ctx)
		return map[string]string{"Certificate": arn}, err
	case "identity":
		certificate, key, err := selfSigned()
		if err != nil {
			return nil, err
		}
		values = parameters{"Certificate": string(certificate), "Key": string(key)}
	}
	return outputsOf(s.deployDirectly(ctx, s.deployment("specimens-"+name, "specimens/"+name+".yaml", values)))
}

func outputsOf(deployed *stack.Stack, err error) (map[string]string, error) {
	if err != nil {
		return nil, err
	}
	return deployed.Outputs, nil
}

func (s *suite) output(stackName, name string) (string, error) {
	switch specimens := s.specimens[stackName]; {
	case specimens.err != nil:
		return "", fmt.Errorf("the specimen could not be made: %s", check.Explain(specimens.err))
	case specimens.outputs[name] == "":
		return "", fmt.Errorf("the specimens %q have no output %s", stackName, name)
	default:
		return specimens.outputs[name], nil
	}
}
