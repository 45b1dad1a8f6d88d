# Each case has the actions that `datalookup policy` of the first release granted for a lookup, and the lookup's value.
World: |
  Resources:
    - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, CidrBlock: 10.0.0.0/16, Tags: {Name: it}}}
    - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-0a, VpcId: vpc-0a, Tags: {Name: it}}}
    - {Type: AWS::EC2::RouteTable, Properties: {RouteTableId: rtb-0a, VpcId: vpc-0a, Tags: {Name: it}}}
    - {Type: AWS::EC2::PrefixList, Properties: {PrefixListId: pl-0a, PrefixListName: office, AddressFamily: IPv4, Tags: {Name: it}}}
    - {Type: AWS::EC2::Instance, Properties: {InstanceId: i-0a, InstanceType: t3.micro, Tags: {Name: it}}}
    - {Type: AWS::EC2::NatGateway, Properties: {NatGatewayId: nat-0a, SubnetId: subnet-0a, Tags: {Name: it}}}
    - {Type: AWS::EC2::TransitGateway, Properties: {Id: tgw-0a, Description: hub, Tags: {Name: it}}}
    - {Type: AWS::EC2::VPCEndpoint, Properties: {Id: vpce-0a, VpcId: vpc-0a, Tags: {Name: it}}}
    - {Type: AWS::EC2::VPCPeeringConnection, Properties: {Id: pcx-0a, VpcId: vpc-0a, PeerVpcId: vpc-0b, Tags: {Name: it}}}
    - {Type: AWS::EC2::VPNGateway, Properties: {VPNGatewayId: vgw-0a, Type: ipsec.1, Tags: {Name: it}}}
    - {Type: AWS::EC2::NetworkInterface, Properties: {Id: eni-0a, SubnetId: subnet-0a, Tags: {Name: it}}}
    - {Type: AWS::EC2::EIP, Properties: {PublicIp: 192.0.2.1, AllocationId: eipalloc-0a, Tags: {Name: it}}}
    - {Type: AWS::ElasticLoadBalancingV2::LoadBalancer, Properties: {LoadBalancerArn: "arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/app/web/0a1b", Name: web, DNSName: web.example.com, Tags: {Name: it}}}
    - {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {TargetGroupArn: "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/0a1b", Name: web, VpcId: vpc-0a, Tags: {Name: it}}}
    - {Type: AWS::IAM::Role, Properties: {RoleName: deploy, Path: /, Arn: "arn:aws:iam::111122223333:role/deploy", Tags: {Name: it}}}
    - {Type: AWS::IAM::User, Properties: {UserName: ci, Path: /, Arn: "arn:aws:iam::111122223333:user/ci", Tags: {Name: it}}}
    - {Type: AWS::IAM::ManagedPolicy, Properties: {PolicyArn: "arn:aws:iam::111122223333:policy/boundary", ManagedPolicyName: boundary, Path: /}}
    - {Type: AWS::IAM::ServerCertificate, Properties: {ServerCertificateName: web, Path: /, Arn: "arn:aws:iam::111122223333:server-certificate/web", Tags: {Name: it}}}
    - {Type: AWS::IAM::OIDCProvider, Properties: {Arn: "arn:aws:iam::111122223333:oidc-provider/id.example.com", ClientIdList: [sts], Tags: {Name: it}}}
    - {Type: AWS::CloudFormation::Stack, Properties: {StackId: "arn:aws:cloudformation:eu-west-1:111122223333:stack/network/0a1b", StackName: network, Outputs: [{OutputKey: Vpc, OutputValue: vpc-0a}], Tags: {Name: it}}}
    - {Type: AWS::SSM::Parameter, Properties: {Name: /app/size, Type: String, Value: large, Tags: {Name: it}}}
    - {Type: AWS::SecretsManager::Secret, Properties: {Id: "arn:aws:secretsmanager:eu-west-1:111122223333:secret:db-AbCdEf", Name: db, Tags: {Name: it}}}
    - {Type: AWS::Route53::HostedZone, Properties: {Id: Z1, Name: example.com., HostedZoneTags: {Name: it}}}
    - {Type: AWS::KMS::Key, Properties: {KeyId: 1234abcd-12ab-34cd-56ef-1234567890ab, Description: data, Tags: {Name: it}}}
    - {Type: AWS::S3::Bucket, Properties: {BucketName: logs, Arn: "arn:aws:s3:::logs", Tags: {Name: it}}}
    - {Type: AWS::CloudFront::CachePolicy, Properties: {Id: 0a1b, CachePolicyConfig: {Name: short, MinTTL: 1}}}
    - {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: /app/web, Arn: "arn:aws:logs:eu-west-1:111122223333:log-group:/app/web:*", Tags: {Name: it}}}
    - {Type: AWS::SNS::Topic, Properties: {TopicArn: "arn:aws:sns:eu-west-1:111122223333:alerts", TopicName: alerts, Tags: {Name: it}}}
    - {Type: AWS::SQS::Queue, Properties: {QueueUrl: "https://sqs.eu-west-1.amazonaws.com/111122223333/jobs", QueueName: jobs, Tags: {Name: it}}}
    - {Type: AWS::Organizations::Account, Properties: {AccountId: "444455556666", AccountName: network, Tags: {Name: it}}}
Cases:
  - Lookup: {Type: "Lookup::EC2::VPC", Properties: {Identifier: "vpc-0a"}}
    Attribute: CidrBlock
    Value: "10.0.0.0/16"
    Granted: [ec2:DescribeVpcs]
  - Lookup: {Type: "Lookup::EC2::VPC", Properties: {Tags: {Name: it}}}
    Attribute: CidrBlock
    Value: "10.0.0.0/16"
    Granted: [ec2:DescribeVpcs]
  - Lookup: {Type: "Lookup::EC2::Subnet", Properties: {Identifier: "subnet-0a"}}
    Attribute: VpcId
    Value: "vpc-0a"
    Granted: [ec2:DescribeSubnets]
  - Lookup: {Type: "Lookup::EC2::Subnet", Properties: {Tags: {Name: it}}}
    Attribute: VpcId
    Value: "vpc-0a"
    Granted: [ec2:DescribeSubnets]
  - Lookup: {Type: "Lookup::EC2::RouteTable", Properties: {Identifier: "rtb-0a"}}
    Attribute: VpcId
    Value: "vpc-0a"
    Granted: [cloudformation:GetResource, ec2:DescribeRouteTables]
  - Lookup: {Type: "Lookup::EC2::RouteTable", Properties: {Tags: {Name: it}}}
    Attribute: VpcId
    Value: "vpc-0a"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ec2:DescribeRouteTables]
  - Lookup: {Type: "Lookup::EC2::PrefixList", Properties: {Identifier: "pl-0a"}}
    Attribute: PrefixListName
    Value: "office"
    Granted: [cloudformation:GetResource, ec2:DescribeManagedPrefixLists, ec2:GetManagedPrefixListEntries]
  - Lookup: {Type: "Lookup::EC2::PrefixList", Properties: {Tags: {Name: it}}}
    Attribute: PrefixListName
    Value: "office"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ec2:DescribeManagedPrefixLists, ec2:GetManagedPrefixListEntries]
  - Lookup: {Type: "Lookup::EC2::PrefixList", Properties: {Match: {PrefixListName: office}}}
    Attribute: Lookup.Identifier
    Value: "pl-0a"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ec2:DescribeManagedPrefixLists, ec2:GetManagedPrefixListEntries]
  - Lookup: {Type: "Lookup::EC2::Instance", Properties: {Identifier: "i-0a"}}
    Attribute: InstanceType
    Value: "t3.micro"
    Granted: [cloudformation:GetResource, ec2:DescribeInstanceAttribute, ec2:DescribeInstanceCreditSpecifications, ec2:DescribeInstances, ec2:DescribeLaunchTemplates, ec2:DescribeNetworkInterfaces, ec2:DescribeVolumes, ssm:DescribeAssociation, ssm:ListAssociations]
  - Lookup: {Type: "Lookup::EC2::Instance", Properties: {Tags: {Name: it}}}
    Attribute: InstanceType
    Value: "t3.micro"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ec2:DescribeInstanceAttribute, ec2:DescribeInstanceCreditSpecifications, ec2:DescribeInstances, ec2:DescribeLaunchTemplates, ec2:DescribeNetworkInterfaces, ec2:DescribeVolumes, ssm:DescribeAssociation, ssm:ListAssociations]
  - Lookup: {Type: "Lookup::EC2::NatGateway", Properties: {Identifier: "nat-0a"}}
    Attribute: SubnetId
    Value: "subnet-0a"
    Granted: [cloudformation:GetResource, ec2:DescribeNatGateways]
  - Lookup: {Type: "Lookup::EC2::NatGateway", Properties: {Tags: {Name: it}}}
    Attribute: SubnetId
    Value: "subnet-0a"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ec2:DescribeNatGateways]
  - Lookup: {Type: "Lookup::EC2::NatGateway", Properties: {Match: {NatGatewayId: {Like: nat-*}}}}
    Attribute: Lookup.Identifier
    Value: "nat-0a"
    Granted: [cloudformation:ListResources, ec2:DescribeNatGateways]
  - Lookup: {Type: "Lookup::EC2::TransitGateway", Properties: {Identifier: "tgw-0a"}}
    Attribute: Description
    Value: "hub"
    Granted: [cloudformation:GetResource, ec2:DescribeTags, ec2:DescribeTransitGateways]
  - Lookup: {Type: "Lookup::EC2::TransitGateway", Properties: {Tags: {Name: it}}}
    Attribute: Description
    Value: "hub"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ec2:DescribeTags, ec2:DescribeTransitGateways]
  - Lookup: {Type: "Lookup::EC2::VPCEndpoint", Properties: {Identifier: "vpce-0a"}}
    Attribute: VpcId
    Value: "vpc-0a"
    Granted: [cloudformation:GetResource, ec2:DescribeSecurityGroups, ec2:DescribeSubnets, ec2:DescribeVpcEndpoints, ec2:DescribeVpcs, vpc-lattice:DescribeServiceNetworkVpcEndpointAssociation]
  - Lookup: {Type: "Lookup::EC2::VPCEndpoint", Properties: {Tags: {Name: it}}}
    Attribute: VpcId
    Value: "vpc-0a"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ec2:DescribeSecurityGroups, ec2:DescribeSubnets, ec2:DescribeVpcEndpoints, ec2:DescribeVpcs, vpc-lattice:DescribeServiceNetworkVpcEndpointAssociation]
  - Lookup: {Type: "Lookup::EC2::VPCPeeringConnection", Properties: {Identifier: "pcx-0a"}}
    Attribute: PeerVpcId
    Value: "vpc-0b"
    Granted: [cloudformation:GetResource, ec2:DescribeVpcPeeringConnections]
  - Lookup: {Type: "Lookup::EC2::VPCPeeringConnection", Properties: {Tags: {Name: it}}}
    Attribute: PeerVpcId
    Value: "vpc-0b"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ec2:DescribeVpcPeeringConnections]
  - Lookup: {Type: "Lookup::EC2::VPNGateway", Properties: {Identifier: "vgw-0a"}}
    Attribute: Type
    Value: "ipsec.1"
    Granted: [cloudformation:GetResource, ec2:DescribeVpnGateways]
  - Lookup: {Type: "Lookup::EC2::VPNGateway", Properties: {Tags: {Name: it}}}
    Attribute: Type
    Value: "ipsec.1"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ec2:DescribeVpnGateways]
  - Lookup: {Type: "Lookup::EC2::NetworkInterface", Properties: {Identifier: "eni-0a"}}
    Attribute: SubnetId
    Value: "subnet-0a"
    Granted: [cloudformation:GetResource, ec2:DescribeNetworkInterfaces]
  - Lookup: {Type: "Lookup::EC2::NetworkInterface", Properties: {Tags: {Name: it}}}
    Attribute: SubnetId
    Value: "subnet-0a"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ec2:DescribeNetworkInterfaces]
  - Lookup: {Type: "Lookup::EC2::EIP", Properties: {Identifier: "192.0.2.1|eipalloc-0a"}}
    Attribute: AllocationId
    Value: "eipalloc-0a"
    Granted: [cloudformation:GetResource, ec2:DescribeAddresses]
  - Lookup: {Type: "Lookup::EC2::EIP", Properties: {Tags: {Name: it}}}
    Attribute: AllocationId
    Value: "eipalloc-0a"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ec2:DescribeAddresses]
  - Lookup: {Type: "Lookup::ElasticLoadBalancingV2::LoadBalancer", Properties: {Identifier: "arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/app/web/0a1b"}}
    Attribute: DNSName
    Value: "web.example.com"
    Granted: [cloudformation:GetResource, elasticloadbalancing:DescribeCapacityReservation, elasticloadbalancing:DescribeLoadBalancerAttributes, elasticloadbalancing:DescribeLoadBalancers, elasticloadbalancing:DescribeTags]
  - Lookup: {Type: "Lookup::ElasticLoadBalancingV2::LoadBalancer", Properties: {Tags: {Name: it}}}
    Attribute: DNSName
    Value: "web.example.com"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, elasticloadbalancing:DescribeCapacityReservation, elasticloadbalancing:DescribeLoadBalancerAttributes, elasticloadbalancing:DescribeLoadBalancers, elasticloadbalancing:DescribeTags]
  - Lookup: {Type: "Lookup::ElasticLoadBalancingV2::LoadBalancer", Properties: {Match: {Name: web}}}
    Attribute: Lookup.Identifier
    Value: "arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/app/web/0a1b"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, elasticloadbalancing:DescribeCapacityReservation, elasticloadbalancing:DescribeLoadBalancerAttributes, elasticloadbalancing:DescribeLoadBalancers, elasticloadbalancing:DescribeTags]
  - Lookup: {Type: "Lookup::ElasticLoadBalancingV2::TargetGroup", Properties: {Identifier: "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/0a1b"}}
    Attribute: VpcId
    Value: "vpc-0a"
    Granted: [cloudformation:GetResource, elasticloadbalancing:DescribeTags, elasticloadbalancing:DescribeTargetGroupAttributes, elasticloadbalancing:DescribeTargetGroups, elasticloadbalancing:DescribeTargetHealth]
  - Lookup: {Type: "Lookup::ElasticLoadBalancingV2::TargetGroup", Properties: {Tags: {Name: it}}}
    Attribute: VpcId
    Value: "vpc-0a"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, elasticloadbalancing:DescribeTags, elasticloadbalancing:DescribeTargetGroupAttributes, elasticloadbalancing:DescribeTargetGroups, elasticloadbalancing:DescribeTargetHealth]
  - Lookup: {Type: "Lookup::ElasticLoadBalancingV2::TargetGroup", Properties: {Match: {Name: web}}}
    Attribute: Lookup.Identifier
    Value: "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/0a1b"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, elasticloadbalancing:DescribeTags, elasticloadbalancing:DescribeTargetGroupAttributes, elasticloadbalancing:DescribeTargetGroups, elasticloadbalancing:DescribeTargetHealth]
  - Lookup: {Type: "Lookup::IAM::Role", Properties: {Identifier: "deploy"}}
    Attribute: Arn
    Value: "arn:aws:iam::111122223333:role/deploy"
    Granted: [cloudformation:GetResource, iam:GetRole, iam:GetRolePolicy, iam:ListAttachedRolePolicies, iam:ListRolePolicies]
  - Lookup: {Type: "Lookup::IAM::Role", Properties: {Tags: {Name: it}}}
    Attribute: Arn
    Value: "arn:aws:iam::111122223333:role/deploy"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, iam:GetRole, iam:GetRolePolicy, iam:ListAttachedRolePolicies, iam:ListRolePolicies, iam:ListRoles]
  - Lookup: {Type: "Lookup::IAM::Role", Properties: {Match: {RoleName: {Like: dep*}}}}
    Attribute: Lookup.Identifier
    Value: "deploy"
    Granted: [cloudformation:ListResources, iam:ListRoles]
  - Lookup: {Type: "Lookup::IAM::User", Properties: {Identifier: "ci"}}
    Attribute: Arn
    Value: "arn:aws:iam::111122223333:user/ci"
    Granted: [cloudformation:GetResource, iam:GetLoginProfile, iam:GetUser, iam:GetUserPolicy, iam:ListAttachedUserPolicies, iam:ListGroupsForUser, iam:ListUserPolicies]
  - Lookup: {Type: "Lookup::IAM::User", Properties: {Tags: {Name: it}}}
    Attribute: Arn
    Value: "arn:aws:iam::111122223333:user/ci"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, iam:GetLoginProfile, iam:GetUser, iam:GetUserPolicy, iam:ListAttachedUserPolicies, iam:ListGroupsForUser, iam:ListUserPolicies, iam:ListUsers]
  - Lookup: {Type: "Lookup::IAM::ManagedPolicy", Properties: {Identifier: "arn:aws:iam::111122223333:policy/boundary"}}
    Attribute: ManagedPolicyName
    Value: "boundary"
    Granted: [cloudformation:GetResource, iam:GetPolicy, iam:GetPolicyVersion, iam:ListEntitiesForPolicy]
  - Lookup: {Type: "Lookup::IAM::ManagedPolicy", Properties: {Match: {ManagedPolicyName: boundary}}}
    Attribute: Lookup.Identifier
    Value: "arn:aws:iam::111122223333:policy/boundary"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, iam:GetPolicy, iam:GetPolicyVersion, iam:ListEntitiesForPolicy, iam:ListPolicies]
  - Lookup: {Type: "Lookup::IAM::ServerCertificate", Properties: {Identifier: "web"}}
    Attribute: Path
    Value: "/"
    Granted: [cloudformation:GetResource, iam:GetServerCertificate]
  - Lookup: {Type: "Lookup::IAM::ServerCertificate", Properties: {Tags: {Name: it}}}
    Attribute: Path
    Value: "/"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, iam:GetServerCertificate, iam:ListServerCertificates]
  - Lookup: {Type: "Lookup::IAM::OIDCProvider", Properties: {Identifier: "arn:aws:iam::111122223333:oidc-provider/id.example.com"}}
    Attribute: ClientIdList.0
    Value: "sts"
    Granted: [cloudformation:GetResource, iam:GetOpenIDConnectProvider]
  - Lookup: {Type: "Lookup::IAM::OIDCProvider", Properties: {Tags: {Name: it}}}
    Attribute: ClientIdList.0
    Value: "sts"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, iam:GetOpenIDConnectProvider, iam:ListOpenIDConnectProviders]
  - Lookup: {Type: "Lookup::CloudFormation::Stack", Properties: {Identifier: "network"}}
    Attribute: Outputs.Vpc
    Value: "vpc-0a"
    Granted: [cloudformation:DescribeStacks, cloudformation:GetResource, cloudformation:GetStackPolicy, cloudformation:GetTemplate]
  - Lookup: {Type: "Lookup::CloudFormation::Stack", Properties: {Tags: {Name: it}}}
    Attribute: Outputs.Vpc
    Value: "vpc-0a"
    Granted: [cloudformation:DescribeStacks, cloudformation:GetResource, cloudformation:GetStackPolicy, cloudformation:GetTemplate, cloudformation:ListResources, cloudformation:ListStacks]
  - Lookup: {Type: "Lookup::SSM::Parameter", Properties: {Identifier: "/app/size"}}
    Attribute: Value
    Value: "large"
    Granted: [cloudformation:GetResource, ssm:GetParameters, ssm:ListTagsForResource]
  - Lookup: {Type: "Lookup::SSM::Parameter", Properties: {Tags: {Name: it}}}
    Attribute: Value
    Value: "large"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, ssm:DescribeParameters, ssm:GetParameters, ssm:ListTagsForResource]
  - Lookup: {Type: "Lookup::SSM::Parameter", Properties: {Match: {Name: {Like: /app/*}}}}
    Attribute: Lookup.Identifier
    Value: "/app/size"
    Granted: [cloudformation:ListResources, ssm:DescribeParameters]
  - Lookup: {Type: "Lookup::SecretsManager::Secret", Properties: {Identifier: "db"}}
    Attribute: Name
    Value: "db"
    Granted: [secretsmanager:DescribeSecret]
  - Lookup: {Type: "Lookup::SecretsManager::Secret", Properties: {Tags: {Name: it}}}
    Attribute: Name
    Value: "db"
    Granted: [secretsmanager:ListSecrets]
  - Lookup: {Type: "Lookup::Route53::HostedZone", Properties: {Identifier: "Z1"}}
    Attribute: Name
    Value: "example.com"
    Granted: [route53:GetHostedZone]
  - Lookup: {Type: "Lookup::Route53::HostedZone", Properties: {Tags: {Name: it}}}
    Attribute: Name
    Value: "example.com"
    Granted: [route53:ListHostedZones, route53:ListTagsForResource]
  - Lookup: {Type: "Lookup::Route53::HostedZone", Properties: {Match: {Name: example.com}}}
    Attribute: Lookup.Identifier
    Value: "Z1"
    Granted: [route53:ListHostedZones]
  - Lookup: {Type: "Lookup::KMS::Key", Properties: {Identifier: "1234abcd-12ab-34cd-56ef-1234567890ab"}}
    Attribute: Description
    Value: "data"
    Granted: [kms:DescribeKey]
  - Lookup: {Type: "Lookup::KMS::Key", Properties: {Tags: {Name: it}}}
    Attribute: Description
    Value: "data"
    Granted: [kms:DescribeKey, kms:ListKeys, kms:ListResourceTags]
  - Lookup: {Type: "Lookup::S3::Bucket", Properties: {Identifier: "logs"}}
    Attribute: Arn
    Value: "arn:aws:s3:::logs"
    Granted: [cloudformation:GetResource, s3:GetAccelerateConfiguration, s3:GetAnalyticsConfiguration, s3:GetBucketAbac, s3:GetBucketCORS, s3:GetBucketLogging, s3:GetBucketMetadataTableConfiguration, s3:GetBucketNotification, s3:GetBucketObjectLockConfiguration, s3:GetBucketOwnershipControls, s3:GetBucketPublicAccessBlock, s3:GetBucketTagging, s3:GetBucketVersioning, s3:GetBucketWebsite, s3:GetEncryptionConfiguration, s3:GetIntelligentTieringConfiguration, s3:GetInventoryConfiguration, s3:GetLifecycleConfiguration, s3:GetMetricsConfiguration, s3:GetReplicationConfiguration, s3:ListBucket, s3:ListTagsForResource]
  - Lookup: {Type: "Lookup::S3::Bucket", Properties: {Tags: {Name: it}}}
    Attribute: Arn
    Value: "arn:aws:s3:::logs"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, s3:GetAccelerateConfiguration, s3:GetAnalyticsConfiguration, s3:GetBucketAbac, s3:GetBucketCORS, s3:GetBucketLogging, s3:GetBucketMetadataTableConfiguration, s3:GetBucketNotification, s3:GetBucketObjectLockConfiguration, s3:GetBucketOwnershipControls, s3:GetBucketPublicAccessBlock, s3:GetBucketTagging, s3:GetBucketVersioning, s3:GetBucketWebsite, s3:GetEncryptionConfiguration, s3:GetIntelligentTieringConfiguration, s3:GetInventoryConfiguration, s3:GetLifecycleConfiguration, s3:GetMetricsConfiguration, s3:GetReplicationConfiguration, s3:ListAllMyBuckets, s3:ListBucket, s3:ListTagsForResource]
  - Lookup: {Type: "Lookup::CloudFront::CachePolicy", Properties: {Identifier: "0a1b"}}
    Attribute: CachePolicyConfig.Name
    Value: "short"
    Granted: [cloudformation:GetResource, cloudfront:GetCachePolicy]
  - Lookup: {Type: "Lookup::CloudFront::CachePolicy", Properties: {Match: {CachePolicyConfig.Name: short}}}
    Attribute: Lookup.Identifier
    Value: "0a1b"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, cloudfront:GetCachePolicy, cloudfront:ListCachePolicies]
  - Lookup: {Type: "Lookup::Logs::LogGroup", Properties: {Identifier: "/app/web"}}
    Attribute: Arn
    Value: "arn:aws:logs:eu-west-1:111122223333:log-group:/app/web:*"
    Granted: [cloudformation:GetResource, logs:DescribeIndexPolicies, logs:DescribeLogGroups, logs:DescribeResourcePolicies, logs:GetDataProtectionPolicy, logs:ListTagsForResource]
  - Lookup: {Type: "Lookup::Logs::LogGroup", Properties: {Tags: {Name: it}}}
    Attribute: Arn
    Value: "arn:aws:logs:eu-west-1:111122223333:log-group:/app/web:*"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, logs:DescribeIndexPolicies, logs:DescribeLogGroups, logs:DescribeResourcePolicies, logs:GetDataProtectionPolicy, logs:ListTagsForResource]
  - Lookup: {Type: "Lookup::Logs::LogGroup", Properties: {Match: {LogGroupName: {Like: /app/*}}}}
    Attribute: Lookup.Identifier
    Value: "/app/web"
    Granted: [cloudformation:ListResources, logs:DescribeLogGroups, logs:ListTagsForResource]
  - Lookup: {Type: "Lookup::SNS::Topic", Properties: {Identifier: "arn:aws:sns:eu-west-1:111122223333:alerts"}}
    Attribute: TopicName
    Value: "alerts"
    Granted: [cloudformation:GetResource, sns:GetDataProtectionPolicy, sns:GetTopicAttributes, sns:ListSubscriptionsByTopic, sns:ListTagsForResource]
  - Lookup: {Type: "Lookup::SNS::Topic", Properties: {Tags: {Name: it}}}
    Attribute: TopicName
    Value: "alerts"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, sns:GetDataProtectionPolicy, sns:GetTopicAttributes, sns:ListSubscriptionsByTopic, sns:ListTagsForResource, sns:ListTopics]
  - Lookup: {Type: "Lookup::SNS::Topic", Properties: {Match: {TopicName: alerts}}}
    Attribute: Lookup.Identifier
    Value: "arn:aws:sns:eu-west-1:111122223333:alerts"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, sns:GetDataProtectionPolicy, sns:GetTopicAttributes, sns:ListSubscriptionsByTopic, sns:ListTagsForResource, sns:ListTopics]
  - Lookup: {Type: "Lookup::SQS::Queue", Properties: {Identifier: "https://sqs.eu-west-1.amazonaws.com/111122223333/jobs"}}
    Attribute: QueueName
    Value: "jobs"
    Granted: [cloudformation:GetResource, sqs:GetQueueAttributes, sqs:ListQueueTags]
  - Lookup: {Type: "Lookup::SQS::Queue", Properties: {Tags: {Name: it}}}
    Attribute: QueueName
    Value: "jobs"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, sqs:GetQueueAttributes, sqs:ListQueueTags, sqs:ListQueues]
  - Lookup: {Type: "Lookup::SQS::Queue", Properties: {Match: {QueueName: jobs}}}
    Attribute: Lookup.Identifier
    Value: "https://sqs.eu-west-1.amazonaws.com/111122223333/jobs"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, sqs:GetQueueAttributes, sqs:ListQueueTags, sqs:ListQueues]
  - Lookup: {Type: "Lookup::Organizations::Account", Properties: {Identifier: "444455556666"}}
    Attribute: AccountName
    Value: "network"
    Granted: [cloudformation:GetResource, organizations:DescribeAccount, organizations:ListParents, organizations:ListTagsForResource]
  - Lookup: {Type: "Lookup::Organizations::Account", Properties: {Tags: {Name: it}}}
    Attribute: AccountName
    Value: "network"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, organizations:DescribeAccount, organizations:ListAccounts, organizations:ListParents, organizations:ListTagsForResource]
  - Lookup: {Type: "Lookup::Organizations::Account", Properties: {Match: {AccountName: network}}}
    Attribute: Lookup.Identifier
    Value: "444455556666"
    Granted: [cloudformation:GetResource, cloudformation:ListResources, organizations:DescribeAccount, organizations:ListAccounts, organizations:ListParents, organizations:ListTagsForResource]
