Listed: [pcx-1, pcx-2]
Missing: pcx-9
World:
  Resources:
    - Type: AWS::EC2::VPCPeeringConnection
      Properties:
        Id: pcx-1
        VpcId: vpc-1
        PeerVpcId: vpc-2
        PeerOwnerId: "444455556666"
        PeerRegion: us-east-1
        Tags: {Name: partner}
    - Type: AWS::EC2::VPCPeeringConnection
      Properties:
        Id: pcx-2
        State: pending-acceptance
