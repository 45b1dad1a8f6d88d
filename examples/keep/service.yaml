AWSTemplateFormatVersion: "2010-09-09"
Description: Two servers that stay put, a listener that follows its certificate, and a queue.
Transform:
  - Name: DataLookup
    Parameters:
      StackName: !Ref AWS::StackName
      Keep: IfReplacing

Parameters:
  Env: {Type: String, Default: prod}
  ImageRevision: {Type: String, Default: 2027-01}
  QueueTimeout: {Type: Number, Default: 30}

Resources:
  Image:
    Type: Lookup::EC2::Image
    Properties:
      Owners: self
      Match: {Name: {Like: web-*}}
      SortBy: CreationDate
      Pick: Last
      Revision: !Ref ImageRevision

  Subnets:
    Type: Lookup::EC2::Subnet
    Properties:
      Tags: {Env: !Ref Env}
      Expect: {Min: 2}
      SortBy: AvailabilityZone

  Certificate:
    Type: Lookup::CertificateManager::Certificate
    Properties:
      Match: {DomainName: shop.example.com}
      SortBy: NotAfter
      Pick: Last

  First:
    Type: AWS::EC2::Instance
    Properties:
      ImageId: !Ref Image
      SubnetId: !Select [0, !Ref Subnets]

  Second:
    Type: AWS::EC2::Instance
    Properties:
      ImageId: !Ref Image
      SubnetId: !Select [1, !Ref Subnets]

  Balancer:
    Type: AWS::ElasticLoadBalancingV2::LoadBalancer
    Properties:
      Subnets: !Ref Subnets

  Listener:
    Type: AWS::ElasticLoadBalancingV2::Listener
    Properties:
      LoadBalancerArn: !Ref Balancer
      Port: 443
      Protocol: HTTPS
      Certificates: [{CertificateArn: !Ref Certificate}]
      DefaultActions: [{Type: fixed-response, FixedResponseConfig: {StatusCode: "200"}}]

  Queue:
    Type: AWS::SQS::Queue
    Properties:
      VisibilityTimeout: !Ref QueueTimeout
