Listed: [vpce-1, vpce-2]
Missing: vpce-9
World:
  Resources:
    - Type: AWS::EC2::VPCEndpoint
      Properties:
        Id: vpce-1
        VpcId: vpc-1
        ServiceName: com.amazonaws.eu-west-1.ssm
        ServiceRegion: eu-west-1
        VpcEndpointType: Interface
        IpAddressType: ipv4
        PrivateDnsEnabled: true
        NetworkInterfaceIds: [eni-1]
        SubnetIds: [subnet-1]
        SecurityGroupIds: [sg-1]
        DnsEntries: ["Z2:regional.example", "Z1:a-zonal.example"]
        Tags: {Name: ssm}
    - Type: AWS::EC2::VPCEndpoint
      Properties:
        Id: vpce-2
        VpcEndpointType: Gateway
        ServiceName: com.amazonaws.eu-west-1.s3
        PrefixListId: pl-2
        RouteTableIds: [rtb-1]
        State: pendingAcceptance
    - {Type: AWS::EC2::PrefixList, Properties: {PrefixListId: pl-1, PrefixListName: com.amazonaws.eu-west-1.s3}}
    - {Type: AWS::EC2::PrefixList, Properties: {PrefixListId: pl-2, PrefixListName: com.amazonaws.eu-west-1.s3, OwnerId: AWS}}
