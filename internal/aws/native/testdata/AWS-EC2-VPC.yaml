Listed: [vpc-1, vpc-2]
Missing: vpc-9
World:
  Resources:
    - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-1, CidrBlock: 10.0.0.0/16, CidrBlocks: [10.0.0.0/16, 10.9.0.0/16], FormerCidrBlocks: [10.8.0.0/16], DhcpOptionsId: dopt-1, InstanceTenancy: default, IsDefault: true, Tags: {Name: prod, Note: "a*"}}}
    - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-2, CidrBlock: 10.1.0.0/16, OwnerId: "444455556666"}}
