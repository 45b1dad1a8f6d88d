# The account of every case. The staging VPC repeats some names of the prod one.
Resources:
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0000000a, CidrBlock: 10.0.0.0/16, Tags: {Name: prod}}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0000000b, CidrBlock: 10.1.0.0/16, Tags: {Name: staging}}}
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0000000d, CidrBlock: 172.31.0.0/16, IsDefault: true}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-0000000a, VpcId: vpc-0000000a, CidrBlock: 10.0.1.0/24, AvailabilityZone: eu-west-1a, Tags: {Name: private-a}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-0000000b, VpcId: vpc-0000000a, CidrBlock: 10.0.2.0/24, AvailabilityZone: eu-west-1b, Tags: {Name: private-b}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-0000000c, VpcId: vpc-0000000b, CidrBlock: 10.1.2.0/24, AvailabilityZone: eu-west-1b, Tags: {Name: private-b}}}
  - {Type: AWS::EC2::SecurityGroup, Properties: {Id: sg-0000000a, GroupId: sg-0000000a, GroupName: web, VpcId: vpc-0000000a}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /shop/image, Type: String, Value: ami-0000000a}}
Stacks:
  - Name: network
    Exports: {prod-VpcId: vpc-0000000a, prod-Cidr: 10.0.0.0/16, prod-Subnets: "subnet-0000000a,subnet-0000000b", shared-SubnetId: subnet-0000000a, 111122223333-Team: shop}
