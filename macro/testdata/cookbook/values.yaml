# For each heading of docs/cookbook.md, what its recipe must write: a resource, then a path in its properties.
A VPC and a security group:
  Group.VpcId: vpc-0a
  Group.SecurityGroupIngress.0.CidrIp: 10.0.0.0/16
  Group.SecurityGroupIngress.1.SourceSecurityGroupId: sg-0a
Private subnets, one per zone:
  Balancer.Subnets: [subnet-05, subnet-01]
  Interface.SubnetId: subnet-01
Each route table once:
  Endpoint.RouteTableIds: [rtb-0a]
A listener by port:
  Rule.ListenerArn: arn:listener/shared/443
Another account:
  ToHub.TransitGatewayId: tgw-0a
A new subnet for each zone:
  Subneteuwest1a.CidrBlock: 10.0.100.0/24
  Subneteuwest1c.CidrBlock: 10.0.102.0/24
  Subneteuwest1c.AvailabilityZone: eu-west-1c
Zones that offer an instance type:
  Subnet.AvailabilityZone: eu-west-1c
The newest image:
  Server.ImageId: ami-02
Promoting an image:
  Launch.LaunchTemplateData.ImageId: ami-01
A new build under the same name:
  Task.ContainerDefinitions.0.Image:
    111122223333.dkr.ecr.eu-west-1.amazonaws.com/shop@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
  Layer.Content: {S3Bucket: shop-builds, S3Key: layer.zip, S3ObjectVersion: current}
The latest database snapshot:
  Copy.DBSnapshotIdentifier: rds:orders-2
Policies by name, and a role by wildcard:
  Support.ManagedPolicyArns:
    - arn:aws:iam::111122223333:policy/shop-read
    - arn:aws:iam::111122223333:policy/shop-logs
    - arn:aws:iam::aws:policy/ReadOnlyAccess
  Support.AssumeRolePolicyDocument.Statement.0.Principal.AWS:
    arn:aws:iam::111122223333:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_AdministratorAccess_0a1b
A cluster's issuer and certificate:
  Role.AssumeRolePolicyDocument.Statement.0.Condition.StringEquals:
    oidc.eks.eu-west-1.amazonaws.com/id/0A1B:sub: system:serviceaccount:shop:web
    oidc.eks.eu-west-1.amazonaws.com/id/0A1B:aud: sts.amazonaws.com
  Authority.Value: "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"
A secret:
  Connection.AuthParameters.ApiKeyAuthParameters.ApiKeyValue:
    "{{resolve:secretsmanager:arn:aws:secretsmanager:eu-west-1:111122223333:secret:prod/webhook-AbCdEf:SecretString:::5e1f-2}}"
A KMS key by alias:
  Logs.KmsKeyId: arn:aws:kms:eu-west-1:111122223333:key/0a1b-2
SSM parameters:
  Url.Value: postgres://db.example.com:5432/shop
A list of rules:
  Group.SecurityGroupIngress:
    - {CidrIp: 192.0.2.0/24, Description: Oslo, FromPort: 443, IpProtocol: tcp, ToPort: 443}
    - {CidrIp: 198.51.100.0/24, Description: Lima, FromPort: 443, IpProtocol: tcp, ToPort: 443}
Another stack's output:
  Targets.VpcId: vpc-0a
Something that may not exist:
  Alarm.AlarmActions: []
The hosted zone of a domain:
  Record.HostedZoneId: ZPUBLIC
An issued certificate:
  Domain.CertificateArn: arn:aws:acm:us-east-1:111122223333:certificate/2
