// Package native declares the types that are read from their own service, one in each file.
// docs/architecture.md says how to add one.
package native

import (
	"sync"

	"github.com/datalookup/datalookup/internal/aws/reader"
)

//go:generate go test -run TestGeneratedFilesAreFresh -update .
//go:generate go test -run TestThePageOfTypesIsCurrent -update .

// All returns the reader of every native type. Callers must not change them.
var All = sync.OnceValue(func() []*reader.Reader {
	return []*reader.Reader{
		acmCertificate(),
		cloudFormationExport(),
		cloudFormationStack(),
		cloudFrontCachePolicy(),
		cloudFrontOriginRequestPolicy(),
		cloudFrontResponseHeadersPolicy(),
		ec2AvailabilityZone(),
		ec2EIP(),
		ec2EndpointService(),
		ec2Image(),
		ec2Instance(),
		ec2InstanceType(),
		ec2InstanceTypeOffering(),
		ec2NatGateway(),
		ec2NetworkInterface(),
		ec2PrefixList(),
		ec2Region(),
		ec2RouteTable(),
		ec2SecurityGroup(),
		ec2Snapshot(),
		ec2Subnet(),
		ec2TransitGateway(),
		ec2VPC(),
		ec2VPCEndpoint(),
		ec2VPCPeeringConnection(),
		ec2VPNGateway(),
		ecrImage(),
		eksAddonVersion(),
		eksCluster(),
		elbLoadBalancer(),
		elbTargetGroup(),
		iamAccount(),
		iamManagedPolicy(),
		iamOIDCProvider(),
		iamRole(),
		iamServerCertificate(),
		iamUser(),
		kmsKey(),
		logsLogGroup(),
		organizationsAccount(),
		route53RecordSet(),
		rdsDBClusterSnapshot(),
		rdsDBEngineVersion(),
		rdsDBSnapshot(),
		rdsDBSubnetGroup(),
		route53HostedZone(),
		s3Bucket(),
		s3Object(),
		secretsManagerSecret(),
		ssmParameter(),
		serviceDiscoveryPrivateDNSNamespace(),
		snsTopic(),
		sqsQueue(),
	}
})

// Find returns a type's reader, or nil.
func Find(typeName string) *reader.Reader {
	for _, r := range All() {
		if r.Name == typeName {
			return r
		}
	}
	return nil
}
