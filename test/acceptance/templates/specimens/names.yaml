Description: Two private hosted zones. Route 53 does not charge for a zone that is deleted within 12 hours.
Resources:
  VPC:
    Type: AWS::EC2::VPC
    Properties:
      CidrBlock: 10.253.0.0/24
  HostedZone:
    Type: AWS::Route53::HostedZone
    Properties:
      Name: THE-PREFIX.internal
      VPCs: [{VPCId: !Ref VPC, VPCRegion: !Ref "AWS::Region"}]
      HostedZoneTags: [{Key: purpose, Value: specimen}]
  RecordSet:
    Type: AWS::Route53::RecordSet
    Properties:
      HostedZoneId: !Ref HostedZone
      Name: www.THE-PREFIX.internal
      Type: A
      TTL: "321"
      ResourceRecords: [10.253.0.9]
  Namespace:
    Type: AWS::ServiceDiscovery::PrivateDnsNamespace
    Properties:
      Name: THE-PREFIX-services.internal
      Description: specimen
      Vpc: !Ref VPC
Outputs:
  VPC: {Value: !Ref VPC}
  HostedZone: {Value: !Ref HostedZone}
  RecordSet: {Value: !Ref RecordSet}
  Namespace: {Value: !Ref Namespace}
  HostedZoneId: {Value: !Ref HostedZone}
