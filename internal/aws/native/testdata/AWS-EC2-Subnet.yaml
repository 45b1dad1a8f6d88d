Listed: [subnet-1, subnet-2]
Missing: subnet-9
World:
  Resources:
    - Type: AWS::EC2::Subnet
      Properties:
        SubnetId: subnet-1
        VpcId: vpc-1
        AvailabilityZone: eu-west-1a
        AvailabilityZoneId: euw1-az1
        CidrBlock: 10.0.0.0/24
        MapPublicIpOnLaunch: true
        AssignIpv6AddressOnCreation: false
        EnableDns64: false
        Ipv6Native: false
        OutpostArn: arn:aws:outposts:eu-west-1:111122223333:outpost/op-1
        DefaultForAz: true
        Arn: arn:aws:ec2:eu-west-1:111122223333:subnet/subnet-1
        AvailableIpAddressCount: 250
        Tags: {Name: web}
    - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-2, VpcId: vpc-2, OwnerId: "444455556666"}}
    - {Type: AWS::EC2::RouteTable, Properties: {RouteTableId: rtb-1, VpcId: vpc-1, SubnetIds: [subnet-1], Routes: [{DestinationCidrBlock: 0.0.0.0/0, GatewayId: igw-1}]}}
    - {Type: AWS::EC2::RouteTable, Properties: {RouteTableId: rtb-2, VpcId: vpc-2, Main: true}}
