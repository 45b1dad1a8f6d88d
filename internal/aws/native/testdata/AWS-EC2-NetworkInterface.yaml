Listed: [eni-1, eni-2]
Missing: eni-9
World:
  Resources:
    - Type: AWS::EC2::NetworkInterface
      Properties:
        Id: eni-1
        Description: ELB app/web/1
        VpcId: vpc-1
        SubnetId: subnet-1
        PrivateIpAddress: 10.0.0.5
        PrimaryPrivateIpAddress: 10.0.0.5
        GroupSet: [sg-1, sg-2]
        InterfaceType: interface
        SourceDestCheck: true
        AvailabilityZone: eu-west-1a
        MacAddress: "02:00:00:00:00:01"
        PrivateDnsName: ip-10-0-0-5.ec2.internal
        PublicIp: 192.0.2.1
        Tags: {Name: web}
    - Type: AWS::EC2::NetworkInterface
      Properties:
        Id: eni-2
        State: available
        OwnerId: "444455556666"
