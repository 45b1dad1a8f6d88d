Listed: [i-1, i-2]
Missing: i-9
World:
  Resources:
    - Type: AWS::EC2::Instance
      Properties:
        InstanceId: i-1
        ImageId: ami-1
        InstanceType: t3.micro
        AvailabilityZone: eu-west-1a
        VpcId: vpc-1
        SubnetId: subnet-1
        PrivateIp: 10.0.0.5
        PrivateIpAddress: 10.0.0.5
        PublicIp: 192.0.2.1
        PrivateDnsName: ip-10-0-0-5.ec2.internal
        PublicDnsName: ""
        KeyName: admin
        Tenancy: default
        EbsOptimized: false
        SourceDestCheck: true
        LaunchTime: "2026-01-02T03:04:05Z"
        Tags: {Name: web}
    - Type: AWS::EC2::Instance
      Properties:
        InstanceId: i-2
        State: {Code: "80", Name: stopped}
        OwnerId: "444455556666"
