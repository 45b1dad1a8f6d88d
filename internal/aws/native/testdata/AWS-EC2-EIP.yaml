Listed: [192.0.2.1|eipalloc-1, 192.0.2.2|eipalloc-2]
Missing: 192.0.2.2|eipalloc-1
World:
  Resources:
    - Type: AWS::EC2::EIP
      Properties:
        PublicIp: 192.0.2.1
        AllocationId: eipalloc-1
        Domain: vpc
        NetworkBorderGroup: eu-west-1
        PublicIpv4Pool: amazon
        AssociationId: eipassoc-1
        NetworkInterfaceId: eni-1
        PrivateIpAddress: 10.0.0.5
        Tags: {Name: out}
    - Type: AWS::EC2::EIP
      Properties:
        PublicIp: 192.0.2.2
        AllocationId: eipalloc-2
