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
        OwnerId: "111122223333"
        Region: eu-west-1
        CidrBlock: 10.0.0.0/16
        CidrBlocks: [10.0.0.0/16, 10.9.0.0/16]
        PeerCidrBlock: 10.1.0.0/16
        PeerCidrBlocks: [10.1.0.0/16]
        Ipv6CidrBlocks: ["2001:db8:1::/56"]
        PeerIpv6CidrBlocks: ["2001:db8:2::/56"]
        Tags: {Name: partner}
    - Type: AWS::EC2::VPCPeeringConnection
      Properties:
        Id: pcx-2
        State: pending-acceptance
