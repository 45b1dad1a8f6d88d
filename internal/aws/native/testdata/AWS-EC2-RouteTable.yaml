Listed: [rtb-1, rtb-2]
Missing: rtb-9
World:
  Resources:
    - Type: AWS::EC2::RouteTable
      Properties:
        RouteTableId: rtb-1
        VpcId: vpc-1
        SubnetIds: [subnet-1, subnet-2]
        Routes: [{DestinationCidrBlock: 0.0.0.0/0, GatewayId: igw-1, State: active}, {DestinationCidrBlock: 10.0.0.0/16, GatewayId: local}]
        Tags: {Name: public}
    - Type: AWS::EC2::RouteTable
      Properties:
        RouteTableId: rtb-2
        VpcId: vpc-2
        Main: true
        OwnerId: "444455556666"
