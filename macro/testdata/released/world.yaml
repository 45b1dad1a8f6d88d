Resources:
  - Type: AWS::EC2::VPC
    Properties: {VpcId: vpc-0a, CidrBlock: 10.0.0.0/16, EnableDnsSupport: true, Tags: {Name: main, Env: prod}}
  - Type: AWS::EC2::VPC
    Properties: {VpcId: vpc-0b, CidrBlock: 10.1.0.0/16, Tags: {Name: spare, Env: dev}}
  - Type: AWS::EC2::Subnet
    Properties: {SubnetId: subnet-01, VpcId: vpc-0a, AvailabilityZone: eu-west-1b, CidrBlock: 10.0.1.0/24, Tags: {Tier: private}}
  - Type: AWS::EC2::Subnet
    Properties: {SubnetId: subnet-02, VpcId: vpc-0a, AvailabilityZone: eu-west-1a, CidrBlock: 10.0.2.0/24, Tags: {Tier: private}}
  - Type: AWS::EC2::Subnet
    Properties: {SubnetId: subnet-03, VpcId: vpc-0b, AvailabilityZone: eu-west-1a, CidrBlock: 10.1.1.0/24, Tags: {Tier: private}}
  - Type: AWS::EC2::SecurityGroup
    Properties: {Id: sg-01, GroupId: sg-01, GroupName: web, VpcId: vpc-0a, Tags: {Shared: "true"}}
  - Type: AWS::EC2::SecurityGroup
    Properties: {Id: sg-02, GroupId: sg-02, GroupName: db, VpcId: vpc-0a, Tags: {Shared: "true"}}
  - Type: AWS::SQS::Queue
    Properties:
      QueueUrl: https://sqs.example/jobs
      QueueName: jobs
      Arn: arn:aws:sqs:eu-west-1:111122223333:jobs
      VisibilityTimeout: 120
      FifoQueue: false
      RedrivePolicy: {maxReceiveCount: 5, deadLetterTargetArn: "arn:aws:sqs:eu-west-1:111122223333:dead"}
      Tags: {Name: jobs, Teams: "red,blue", Variable: "${AWS::Region}", Dollar: "$", Json: '{"a": "100%"}'}
  - Type: AWS::SSM::Parameter
    Properties: {Name: /network/name, Type: String, Value: main}
