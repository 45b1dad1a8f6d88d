Listed: [nat-1, nat-2]
Missing: nat-9
World:
  Resources:
    - Type: AWS::EC2::NatGateway
      Properties:
        NatGatewayId: nat-1
        VpcId: vpc-1
        SubnetId: subnet-1
        ConnectivityType: public
        AvailabilityMode: zonal
        AllocationId: eipalloc-1
        PrivateIpAddress: 10.0.0.5
        EniId: eni-1
        SecondaryPrivateIpAddresses: [10.0.0.4]
        PublicIp: 192.0.2.1
        Tags: {Name: out}
    - Type: AWS::EC2::NatGateway
      Properties:
        NatGatewayId: nat-2
        State: pending
