# The account that docs/cookbook.md is run against. Each recipe's answer has a near miss beside it.
Roles: [{Arn: "arn:aws:iam::444455556666:role/DataLookupReader"}]

Resources:
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, CidrBlock: 10.0.0.0/16, Tags: {Name: prod}}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0b, CidrBlock: 10.1.0.0/16, Tags: {Name: dev}}}

  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-01, VpcId: vpc-0a, CidrBlock: 10.0.1.0/24, AvailabilityZone: eu-west-1b, Tags: {Tier: private}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-02, VpcId: vpc-0a, CidrBlock: 10.0.10.0/24, AvailabilityZone: eu-west-1a, Tags: {Tier: private}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-03, VpcId: vpc-0a, AvailabilityZone: eu-west-1a, Tags: {Tier: public}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-04, VpcId: vpc-0b, AvailabilityZone: eu-west-1a, Tags: {Tier: private}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-05, VpcId: vpc-0a, CidrBlock: 10.0.9.0/24, AvailabilityZone: eu-west-1a}}
  - {Type: AWS::EC2::RouteTable, Properties: {RouteTableId: rtb-0a, VpcId: vpc-0a, Main: true, Routes: [{DestinationCidrBlock: 0.0.0.0/0, NatGatewayId: nat-0a}]}}
  - {Type: AWS::EC2::RouteTable, Properties: {RouteTableId: rtb-0b, VpcId: vpc-0a, SubnetIds: [subnet-03], Routes: [{DestinationCidrBlock: 0.0.0.0/0, GatewayId: igw-0a}]}}

  - {Type: AWS::EC2::AvailabilityZone, Properties: {ZoneName: eu-west-1a, ZoneId: euw1-az3}}
  - {Type: AWS::EC2::AvailabilityZone, Properties: {ZoneName: eu-west-1b, ZoneId: euw1-az1}}
  - {Type: AWS::EC2::AvailabilityZone, Properties: {ZoneName: eu-west-1c, ZoneId: euw1-az2}}
  - {Type: AWS::EC2::InstanceTypeOffering, Properties: {InstanceType: g5.xlarge, Location: eu-west-1a}}
  - {Type: AWS::EC2::InstanceTypeOffering, Properties: {InstanceType: g5.xlarge, Location: eu-west-1c}}
  - {Type: AWS::EC2::InstanceTypeOffering, Properties: {InstanceType: t3.micro, Location: eu-west-1b}}

  - {Type: AWS::EC2::SecurityGroup, Properties: {GroupId: sg-0a, GroupName: monitoring, VpcId: vpc-0a}}
  - {Type: AWS::EC2::SecurityGroup, Properties: {GroupId: sg-0b, GroupName: monitoring, VpcId: vpc-0b}}

  - {Type: AWS::EC2::TransitGateway, Account: "444455556666", Properties: {Id: tgw-0a, Tags: {Name: hub}}}
  - {Type: AWS::EC2::TransitGateway, Properties: {Id: tgw-0b, Tags: {Name: hub}}}

  - Type: AWS::EC2::Image
    Count: 2
    Properties:
      ImageId: ami-0{n}
      Name: al2023-ami-2023.{n}.0-kernel-6.1-arm64
      CreationDate: 2026-0{n}-01T00:00:00.000Z
      OwnerId: "123456789012"
      ImageOwnerAlias: amazon
  - Type: AWS::EC2::Image
    Properties: {ImageId: ami-0bad, Name: al2023-ami-2023.9.0-kernel-6.1-arm64, CreationDate: "2026-09-01T00:00:00.000Z", OwnerId: "999988887777"}

  - {Type: AWS::ElasticLoadBalancingV2::LoadBalancer, Properties: {LoadBalancerArn: "arn:lb/shared", Name: shared}}
  - {Type: AWS::ElasticLoadBalancingV2::LoadBalancer, Properties: {LoadBalancerArn: "arn:lb/other", Name: other}}
  - {Type: AWS::ElasticLoadBalancingV2::Listener, Properties: {ListenerArn: "arn:listener/shared/80", LoadBalancerArn: "arn:lb/shared", Port: 80}}
  - {Type: AWS::ElasticLoadBalancingV2::Listener, Properties: {ListenerArn: "arn:listener/shared/443", LoadBalancerArn: "arn:lb/shared", Port: 443}}
  - {Type: AWS::ElasticLoadBalancingV2::Listener, Properties: {ListenerArn: "arn:listener/other/443", LoadBalancerArn: "arn:lb/other", Port: 443}}

  - Type: AWS::IAM::Role
    Properties:
      RoleName: AWSReservedSSO_AdministratorAccess_0a1b
      Arn: arn:aws:iam::111122223333:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_AdministratorAccess_0a1b
  - {Type: AWS::IAM::Role, GetFails: AccessDenied, Properties: {RoleName: AWSReservedSSO_ViewOnlyAccess_2c3d}}

  - {Type: AWS::SecretsManager::Secret, Properties: {Name: dev/webhook}}
  - {Type: AWS::SecretsManager::Secret, Properties: {Name: prod/webhook, CurrentVersionId: 5e1f-2}}

  - {Type: AWS::KMS::Key, Count: 2, Properties: {KeyId: "0a1b-{n}"}}
  - {Type: AWS::KMS::Alias, Properties: {AliasName: alias/logs, TargetKeyId: 0a1b-2}}

  - Type: AWS::CloudFormation::Stack
    Properties:
      StackId: arn:aws:cloudformation:eu-west-1:111122223333:stack/network/1
      StackName: network
      Outputs: [{OutputKey: Cidr, OutputValue: 10.0.0.0/16}, {OutputKey: VpcId, OutputValue: vpc-0a}]

  - {Type: AWS::Route53::HostedZone, Properties: {Id: ZPUBLIC, Name: example.com.}}
  - {Type: AWS::Route53::HostedZone, Properties: {Id: ZPRIVATE, Name: example.com., PrivateZone: true}}

  - Type: AWS::CertificateManager::Certificate
    Region: us-east-1
    Count: 2
    Properties: {CertificateArn: "arn:aws:acm:us-east-1:111122223333:certificate/{n}", DomainName: "*.example.com", NotAfter: "2027-0{n}-01T00:00:00Z"}
  - Type: AWS::CertificateManager::Certificate
    Region: us-east-1
    Properties: {CertificateArn: "arn:aws:acm:us-east-1:111122223333:certificate/3", DomainName: shop.example.com, NotAfter: "2028-01-01T00:00:00Z", Status: REVOKED}

  - {Type: AWS::SNS::Topic, Properties: {TopicArn: "arn:aws:sns:eu-west-1:111122223333:other"}}

  - Type: AWS::ECR::Image
    Properties: {RepositoryName: shop, ImageTags: [v1], ImageDigest: "sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa1"}
  - Type: AWS::ECR::Image
    Properties: {RepositoryName: shop, ImageTags: [v2, latest], ImageDigest: "sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2"}

  - {Type: AWS::S3::Object, Properties: {Bucket: shop-builds, Key: layer.zip, VersionId: current}}
  - {Type: AWS::S3::Object, Properties: {Bucket: shop-builds, Key: layer.zip, VersionId: earlier}}

  - Type: AWS::RDS::DBSnapshot
    Count: 2
    Properties: {DBSnapshotIdentifier: "rds:orders-{n}", DBInstanceIdentifier: orders, SnapshotType: automated, SnapshotCreateTime: "2026-0{n}-01T00:00:00Z"}
  - {Type: AWS::RDS::DBSnapshot, Properties: {DBSnapshotIdentifier: orders-3, DBInstanceIdentifier: orders, Status: creating}}

  - Type: AWS::EKS::Cluster
    Properties:
      Name: shop
      OpenIdConnectIssuerUrl: https://oidc.eks.eu-west-1.amazonaws.com/id/0A1B
      CertificateAuthorityData: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUIKLS0tLS1FTkQgQ0VSVElGSUNBVEUtLS0tLQo=

  - {Type: AWS::SSM::Parameter, Properties: {Name: /shop/settings, Type: String, Value: '{"db": {"host": "db.example.com", "port": 5432}}'}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /shop/offices, Type: String, Value: '[{"name": "Oslo", "cidr": "192.0.2.0/24"}, {"name": "Lima", "cidr": "198.51.100.0/24"}]'}}

  - {Type: AWS::IAM::ManagedPolicy, Properties: {ManagedPolicyName: shop-read}}
  - {Type: AWS::IAM::ManagedPolicy, Properties: {ManagedPolicyName: shop-logs}}
  - {Type: AWS::IAM::ManagedPolicy, Properties: {ManagedPolicyName: shop-admin}}
  - {Type: AWS::IAM::ManagedPolicy, Properties: {ManagedPolicyName: ReadOnlyAccess, AwsManaged: true}}
