# For each heading of docs/cookbook.md, what its recipe must write: a resource, then a path in its properties.
A VPC:
  Group.VpcId: vpc-0a
  Group.SecurityGroupIngress.0.CidrIp: 10.0.0.0/16
The default VPC:
  Balancer.Subnets: [subnet-d1, subnet-d2]
A subnet in each zone:
  DbSubnets.SubnetIds: [subnet-02, subnet-01]
  DbSubnets.DBSubnetGroupDescription: eu-west-1a eu-west-1b
Private subnets, one per zone:
  Balancer.Subnets: [subnet-05, subnet-01]
Availability zones:
  First.AvailabilityZone: eu-west-1b
  Second.AvailabilityZone: eu-west-1c
Zones that offer an instance type:
  Subnet.AvailabilityZone: eu-west-1c
The account's alias:
  Alerts.DisplayName: Alerts of shop-prod
  Alerts.Tags.0.Value: 79a59df900b949e5
The latest snapshot:
  Restored.SnapshotId: snap-02
A security group:
  Group.SecurityGroupIngress.0.SourceSecurityGroupId: sg-0a
A prefix list:
  FromCloudFront.SourcePrefixListId: pl-0a
Another account:
  ToHub.TransitGatewayId: tgw-0a
The newest image:
  Launch.LaunchTemplateData.ImageId: ami-02
A listener by port:
  Rule.ListenerArn: arn:listener/shared/443
A role by wildcard:
  Support.AssumeRolePolicyDocument.Statement.0.Principal.AWS:
    arn:aws:iam::111122223333:role/aws-reserved/sso.amazonaws.com/AWSReservedSSO_AdministratorAccess_0a1b
A secret:
  Database.MasterUserPassword:
    "{{resolve:secretsmanager:arn:aws:secretsmanager:eu-west-1:111122223333:secret:prod/database-AbCdEf:SecretString:password}}"
A rotated secret:
  Connection.AuthParameters.ApiKeyAuthParameters.ApiKeyValue:
    "{{resolve:secretsmanager:arn:aws:secretsmanager:eu-west-1:111122223333:secret:prod/webhook-AbCdEf:SecretString:::5e1f-2}}"
A KMS key by alias:
  Logs.KmsKeyId: arn:aws:kms:eu-west-1:111122223333:key/0a1b-2
An SSM parameter:
  Uploads.CorsConfiguration.CorsRules.0.AllowedOrigins: ["https://a.example.com", "https://b.example.com"]
Another stack's output:
  Targets.VpcId: vpc-0a
An export:
  Orders.EventBusName: platform
A database endpoint:
  Url.Value: postgres://orders.example.com:5432/orders
A hosted zone:
  Docs.HostedZoneId: ZPUBLIC
  Docs.Name: docs.example.com
An issued certificate:
  Domain.CertificateArn: arn:aws:acm:us-east-1:111122223333:certificate/2
Something that may not exist:
  Alarm.AlarmActions: []
An image's digest:
  Task.ContainerDefinitions.0.Image:
    111122223333.dkr.ecr.eu-west-1.amazonaws.com/shop@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa2
An object's version:
  Layer.Content: {S3Bucket: shop-builds, S3Key: layer.zip, S3ObjectVersion: current}
The latest database snapshot:
  Copy.DBSnapshotIdentifier: rds:orders-2
A cluster's issuer in a trust policy:
  Role.AssumeRolePolicyDocument.Statement.0.Condition.StringEquals:
    oidc.eks.eu-west-1.amazonaws.com/id/0A1B:sub: system:serviceaccount:shop:web
    oidc.eks.eu-west-1.amazonaws.com/id/0A1B:aud: sts.amazonaws.com
Each route table once:
  Endpoint.RouteTableIds: [rtb-0a]
A new subnet for each zone:
  Subneteuwest1a.CidrBlock: 10.0.100.0/24
  Subneteuwest1c.CidrBlock: 10.0.102.0/24
  Subneteuwest1c.AvailabilityZone: eu-west-1c
The subnet of one zone:
  Interface.SubnetId: subnet-01
A field of a JSON parameter:
  Url.Value: postgres://db.example.com:5432/shop
A cluster's certificate:
  Authority.Value: "-----BEGIN CERTIFICATE-----\nMIIB\n-----END CERTIFICATE-----\n"
The parent of a domain:
  Record.HostedZoneId: ZPUBLIC
Several policies by name:
  Role.ManagedPolicyArns:
    - arn:aws:iam::111122223333:policy/shop-read
    - arn:aws:iam::111122223333:policy/shop-logs
    - arn:aws:iam::aws:policy/ReadOnlyAccess
Promoting an image:
  Launch.LaunchTemplateData.ImageId: ami-01
A list of rules:
  Group.SecurityGroupIngress:
    - {CidrIp: 192.0.2.0/24, Description: Oslo, FromPort: 443, IpProtocol: tcp, ToPort: 443}
    - {CidrIp: 198.51.100.0/24, Description: Lima, FromPort: 443, IpProtocol: tcp, ToPort: 443}
