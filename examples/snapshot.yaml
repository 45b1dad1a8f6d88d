# A made-up account that answers every example. The format is in docs/command.md.
Version: 1
Account: "111122223333"
Region: eu-west-1
Listings:
  - Type: AWS::EC2::VPC
    Resources:
      - Identifier: vpc-0a1b2c3d4e5f60718
        Properties:
          CidrBlock: 10.0.0.0/16
          IsDefault: false
          Tags: [{Key: Name, Value: prod}]
      - Identifier: vpc-0b2c3d4e5f6071829
        Properties:
          CidrBlock: 10.1.0.0/16
          IsDefault: false
          Tags: [{Key: Name, Value: staging}]
      - Identifier: vpc-0c3d4e5f607182930
        Properties:
          CidrBlock: 10.2.0.0/16
          IsDefault: false
          Tags: [{Key: Name, Value: trial}]
  - Type: AWS::EC2::Subnet
    Resources:
      - Identifier: subnet-0a13c5e7f9b2d4680
        Properties:
          VpcId: vpc-0a1b2c3d4e5f60718
          AvailabilityZone: eu-west-1a
          CidrBlock: 10.0.1.0/24
          Tags: [{Key: Tier, Value: private}]
      - Identifier: subnet-0a23c5e7f9b2d4680
        Properties:
          VpcId: vpc-0a1b2c3d4e5f60718
          AvailabilityZone: eu-west-1b
          CidrBlock: 10.0.2.0/24
          Tags: [{Key: Tier, Value: private}]
      - Identifier: subnet-0a33c5e7f9b2d4680
        Properties:
          VpcId: vpc-0a1b2c3d4e5f60718
          AvailabilityZone: eu-west-1c
          CidrBlock: 10.0.3.0/24
          Tags: [{Key: Tier, Value: private}]
      - Identifier: subnet-0a43c5e7f9b2d4680
        Properties:
          VpcId: vpc-0a1b2c3d4e5f60718
          AvailabilityZone: eu-west-1a
          CidrBlock: 10.0.4.0/24
          Tags: [{Key: Tier, Value: public}]
      - Identifier: subnet-0b14d6f8a0c3e5791
        Properties:
          VpcId: vpc-0b2c3d4e5f6071829
          AvailabilityZone: eu-west-1a
          CidrBlock: 10.1.1.0/24
          Tags: [{Key: Tier, Value: private}]
      - Identifier: subnet-0b24d6f8a0c3e5791
        Properties:
          VpcId: vpc-0b2c3d4e5f6071829
          AvailabilityZone: eu-west-1b
          CidrBlock: 10.1.2.0/24
          Tags: [{Key: Tier, Value: private}]
  - Type: AWS::EC2::SecurityGroup
    Resources:
      - Identifier: sg-0c1d2e3f4a5b60789
        Properties:
          GroupId: sg-0c1d2e3f4a5b60789
          GroupName: egress
          VpcId: vpc-0a1b2c3d4e5f60718
      - Identifier: sg-0d2e3f4a5b6c7189a
        Properties:
          GroupId: sg-0d2e3f4a5b6c7189a
          GroupName: egress
          VpcId: vpc-0b2c3d4e5f6071829
  - Type: AWS::SQS::Queue
    Resources:
      - Identifier: https://sqs.eu-west-1.amazonaws.com/111122223333/orders
        Properties:
          QueueName: orders
          Arn: arn:aws:sqs:eu-west-1:111122223333:orders
  - Type: AWS::Route53::HostedZone
    RoleArn: arn:aws:iam::444455556666:role/DataLookupReader
    Resources:
      - Identifier: Z0123456789ABCDEFGHIJ
        Properties:
          Name: example.com.
          PrivateZone: false
Reads:
  - Type: AWS::KMS::Key
    Identifier: alias/data
    Resource:
      Identifier: 1234abcd-12ab-34cd-56ef-1234567890ab
      Properties:
        Arn: arn:aws:kms:eu-west-1:111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab
