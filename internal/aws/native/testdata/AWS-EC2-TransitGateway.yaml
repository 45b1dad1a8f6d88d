Listed: [tgw-1, tgw-2]
Missing: tgw-9
World:
  Resources:
    - Type: AWS::EC2::TransitGateway
      Properties:
        Id: tgw-1
        TransitGatewayArn: arn:aws:ec2:eu-west-1:111122223333:transit-gateway/tgw-1
        Description: The hub
        AmazonSideAsn: 64512
        AssociationDefaultRouteTableId: tgw-rtb-1
        PropagationDefaultRouteTableId: tgw-rtb-2
        AutoAcceptSharedAttachments: disable
        DefaultRouteTableAssociation: enable
        DefaultRouteTablePropagation: disable
        DnsSupport: enable
        MulticastSupport: disable
        SecurityGroupReferencingSupport: enable
        VpnEcmpSupport: enable
        TransitGatewayCidrBlocks: [10.9.0.0/24]
        Tags: {Name: hub}
    - Type: AWS::EC2::TransitGateway
      Properties:
        Id: tgw-2
        State: pending
        OwnerId: "444455556666"
