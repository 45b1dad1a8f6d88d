# The account of the cases that bring none of their own.
Roles:
  - {Arn: "arn:aws:iam::444455556666:role/Reader"}
  - {Arn: "arn:aws:iam::444455556666:role/Guarded", ExternalId: open-sesame}
Resources:
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, CidrBlock: 10.0.0.0/16, EnableDnsSupport: true, Tags: {Name: mycorp, Env: prod}}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0b, CidrBlock: 10.1.0.0/16, EnableDnsSupport: false, Tags: {Name: mycorp, Env: dev}}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0d, CidrBlock: 172.31.0.0/16, IsDefault: true}}
  - {Type: AWS::EC2::VPC, Region: us-east-1, Properties: {VpcId: vpc-0e, Tags: {Env: prod}}}
  - {Type: AWS::EC2::VPC, Account: "444455556666", Properties: {VpcId: vpc-0f, Tags: {Env: prod}}}

  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-10, VpcId: vpc-0a, AvailabilityZone: eu-west-1a, CidrBlock: 10.0.10.0/24, Tags: {Tier: private}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-9, VpcId: vpc-0a, AvailabilityZone: eu-west-1b, CidrBlock: 10.0.9.0/24, Tags: {Tier: private}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-2, VpcId: vpc-0a, AvailabilityZone: eu-west-1a, CidrBlock: 10.0.2.0/24, Tags: {Tier: public, "aws:cloudformation:stack-name": network}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-d, VpcId: vpc-0d, AvailabilityZone: eu-west-1a, DefaultForAz: true}}

  - Type: AWS::EC2::SecurityGroup
    Properties:
      GroupId: sg-1
      GroupName: web
      VpcId: vpc-0a
      SecurityGroupIngress: [{FromPort: 80, CidrIp: 0.0.0.0/0}, {FromPort: 443, CidrIp: 10.0.0.0/8}]
  - Type: AWS::EC2::SecurityGroup
    Properties: {GroupId: sg-2, GroupName: "web*", VpcId: vpc-0a, SecurityGroupIngress: [{FromPort: 443, CidrIp: 0.0.0.0/0}]}
  - Type: AWS::EC2::SecurityGroup
    Properties: {GroupId: sg-3, GroupName: 'web\1', VpcId: vpc-0b, SecurityGroupIngress: []}

  - Type: AWS::IAM::Role
    Properties:
      RoleName: app-v9
      Arn: arn:aws:iam::111122223333:role/app-v9
      Description: Old
      MaxSessionDuration: 3600
      ManagedPolicyArns: [write, read]
      Tags: {Team: shop, Legacy: ""}
      AssumeRolePolicyDocument: {Statement: [{Effect: Allow, Principal: {Service: ec2.amazonaws.com}}]}
  - Type: AWS::IAM::Role
    Properties:
      RoleName: app-v10
      Arn: arn:aws:iam::111122223333:role/app-v10
      Description: ""
      MaxSessionDuration: 43200
      ManagedPolicyArns: [read]
      Tags: {Team: shop, app.example.com/tier: web}
      AssumeRolePolicyDocument: {Statement: [{Effect: Allow, Principal: {Service: lambda.amazonaws.com}}]}
  - Type: AWS::IAM::Role
    Properties:
      RoleName: audit
      Arn: arn:aws:iam::111122223333:role/audit
      Description: null
      MaxSessionDuration: 3600
      ManagedPolicyArns: []
      Tags: {Team: Security}

  - {Type: AWS::RDS::DBInstance, Properties: {DBInstanceIdentifier: orders, Endpoint: {Address: orders.example.com, Port: "3306"}, MultiAZ: true}}
  - {Type: AWS::RDS::DBCluster, Properties: {DBClusterIdentifier: reports, Port: 3306}}
  - {Type: AWS::EC2::TransitGateway, Properties: {Id: tgw-1, AmazonSideAsn: 64512}}

  - {Type: AWS::ElasticLoadBalancingV2::Listener, Properties: {ListenerArn: a-80, LoadBalancerArn: lb-a, Port: 80}}
  - {Type: AWS::ElasticLoadBalancingV2::Listener, Properties: {ListenerArn: a-443, LoadBalancerArn: lb-a, Port: 443}}
  - {Type: AWS::ElasticLoadBalancingV2::Listener, Properties: {ListenerArn: b-443, LoadBalancerArn: lb-b, Port: 443}}
  - {Type: AWS::ElasticLoadBalancingV2::ListenerRule, Properties: {RuleArn: rule-1, ListenerArn: a-443, Priority: 10}}
  - {Type: AWS::ElasticLoadBalancingV2::ListenerRule, Properties: {RuleArn: rule-2, ListenerArn: b-443, Priority: 10}}

  - {Type: AWS::Cognito::UserPoolClient, Properties: {UserPoolId: pool-1, ClientId: client-1, ClientName: web, ClientSecret: HIDDEN}}
  - {Type: AWS::EC2::Route, Properties: {RouteTableId: rtb-1, CidrBlock: 0.0.0.0/0, GatewayId: igw-1}}
  - {Type: AWS::AppConfig::Application, Properties: {ApplicationId: abc1234, Name: shop}}
  - {Type: AWS::OpenSearchService::Domain, Properties: {DomainName: logs, DomainEndpoint: logs.example.com}}

  - Type: AWS::CloudFormation::Stack
    Properties:
      StackId: arn:aws:cloudformation:eu-west-1:111122223333:stack/network/1
      StackName: network
      Parameters: {Password: HIDDEN}
      Outputs: [{OutputKey: VpcId, OutputValue: vpc-0a, ExportName: shared-vpc}, {OutputKey: Subnets, OutputValue: "subnet-9,subnet-10"}]

  - {Type: AWS::SSM::Parameter, Properties: {Name: /app/url, Type: String, Value: "https://example.com/?a=100%", Tags: {Team: shop}}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /app/token, Type: SecureString, Value: HIDDEN, Tags: {Team: shop}}}
  - {Type: AWS::Lambda::Function, Properties: {FunctionName: worker, Runtime: python3.13, Environment: {Variables: {Token: HIDDEN}}}}
  - Type: AWS::ECS::TaskDefinition
    Properties:
      TaskDefinitionArn: task-1
      ContainerDefinitions: [{Name: web, Image: "web:1", Environment: [{Name: Token, Value: HIDDEN}]}]

  - Type: AWS::Route53::HostedZone
    Properties: {Id: ZPUBLIC, Name: example.com., NameServers: [ns-2.example.net, ns-1.example.net], HostedZoneTags: {Team: shop}}
  - Type: AWS::Route53::HostedZone
    Properties: {Id: ZPRIVATE, Name: example.com., VPCs: [{VPCId: vpc-0a, VPCRegion: eu-west-1}, {VPCId: vpc-0b, VPCRegion: eu-west-1}]}

  - Type: AWS::CertificateManager::Certificate
    Properties:
      CertificateArn: arn:aws:acm:eu-west-1:111122223333:certificate/wild
      DomainName: example.com
      SubjectAlternativeNames: [example.com, "*.example.com"]
      KeyAlgorithm: EC_prime256v1
      NotAfter: "2027-06-01T02:00:00+02:00"
      Tags: {Team: shop}
  - Type: AWS::CertificateManager::Certificate
    Properties: {CertificateArn: "arn:aws:acm:eu-west-1:111122223333:certificate/api", DomainName: api.example.org, KeyAlgorithm: RSA_4096}
  - Type: AWS::CertificateManager::Certificate
    Properties: {CertificateArn: "arn:aws:acm:eu-west-1:111122223333:certificate/old", DomainName: old.example.org, Status: EXPIRED}

  - {Type: AWS::EC2::Image, Properties: {ImageId: ami-1, Name: base-1, Architecture: arm64, CreationDate: "2026-01-05T10:00:00.000Z", Tags: {Tested: "yes"}}}
  - {Type: AWS::EC2::Image, Properties: {ImageId: ami-2, Name: base-2, Architecture: arm64, CreationDate: "2026-03-05T10:00:00.000Z"}}
  - {Type: AWS::EC2::Image, Properties: {ImageId: ami-3, Name: base-3, Architecture: arm64, CreationDate: "2026-09-05T10:00:00.000Z", OwnerId: "999988887777"}}

  - {Type: AWS::SecretsManager::Secret, Properties: {Name: prod/db, SecretString: HIDDEN, Tags: {Team: shop}}}
  - {Type: AWS::SecretsManager::Secret, Deleting: true, Properties: {Name: old/db, Tags: {Team: shop}}}

  - {Type: AWS::KMS::Key, Properties: {KeyId: 1111-aaaa, EnableKeyRotation: true, Tags: {Team: shop}}}
  - {Type: AWS::KMS::Key, Deleting: true, Properties: {KeyId: 2222-bbbb, Tags: {Team: shop}}}
  - {Type: AWS::KMS::Alias, Properties: {AliasName: alias/app, TargetKeyId: 1111-aaaa}}
