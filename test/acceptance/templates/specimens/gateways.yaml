Description: Gateways. Only attachments and VPN connections are charged for.
Resources:
  TransitGateway:
    Type: AWS::EC2::TransitGateway
    Properties:
      Description: specimen
      Tags: [{Key: purpose, Value: specimen}]
  VPNGateway:
    Type: AWS::EC2::VPNGateway
    Properties:
      Type: ipsec.1
      Tags: [{Key: purpose, Value: specimen}]
Outputs:
  TransitGateway: {Value: !Ref TransitGateway}
  VPNGateway: {Value: !Ref VPNGateway}
