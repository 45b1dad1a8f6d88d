Listed: [vgw-1, vgw-2]
Missing: vgw-9
World:
  Resources:
    - Type: AWS::EC2::VPNGateway
      Properties:
        VPNGatewayId: vgw-1
        Type: ipsec.1
        AmazonSideAsn: 64512
        VpcId: vpc-1
        FormerVpcId: vpc-0
        Tags: {Name: office}
    - Type: AWS::EC2::VPNGateway
      Properties:
        VPNGatewayId: vgw-2
        State: pending
