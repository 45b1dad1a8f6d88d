Listed: [com.amazonaws.eu-west-1.s3, com.amazonaws.eu-west-1.ssm]
Missing: com.amazonaws.eu-west-1.none
World:
  Resources:
    - Type: AWS::EC2::EndpointService
      Properties:
        ServiceName: com.amazonaws.eu-west-1.s3
        BaseEndpointDnsNames: [s3.eu-west-1.amazonaws.com]
        VpcEndpointPolicySupported: true
        ServiceType: [Gateway, Interface]
        AvailabilityZones: [eu-west-1a, eu-west-1b]
    - Type: AWS::EC2::EndpointService
      Properties:
        ServiceName: com.amazonaws.eu-west-1.ssm
        AvailabilityZones: [eu-west-1a]
        PrivateDnsName: ssm.eu-west-1.amazonaws.com
