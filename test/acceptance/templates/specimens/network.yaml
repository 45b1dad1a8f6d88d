Description: Two networks with nothing in them. A gateway endpoint is free, unlike an interface endpoint.
Resources:
  VPC:
    Type: AWS::EC2::VPC
    Properties:
      CidrBlock: 10.250.0.0/24
      Tags: [{Key: purpose, Value: specimen}]
  Subnet:
    Type: AWS::EC2::Subnet
    Properties:
      VpcId: !Ref VPC
      CidrBlock: 10.250.0.0/26
      Tags: [{Key: purpose, Value: specimen}]
  RouteTable:
    Type: AWS::EC2::RouteTable
    Properties:
      VpcId: !Ref VPC
  SecurityGroup:
    Type: AWS::EC2::SecurityGroup
    Properties:
      VpcId: !Ref VPC
      GroupDescription: specimen
      SecurityGroupIngress: [{IpProtocol: tcp, FromPort: 443, ToPort: 443, CidrIp: 10.250.0.0/24}]
      Tags: [{Key: purpose, Value: specimen}]
  NetworkInterface:
    Type: AWS::EC2::NetworkInterface
    Properties:
      SubnetId: !Ref Subnet
      GroupSet: [!Ref SecurityGroup]
      Tags: [{Key: purpose, Value: specimen}]
  PrefixList:
    Type: AWS::EC2::PrefixList
    Properties:
      PrefixListName: THE-PREFIX
      AddressFamily: IPv4
      MaxEntries: 1
      Entries: [{Cidr: 10.250.0.0/24, Description: specimen}]
      Tags: [{Key: purpose, Value: specimen}]
  EmptyList:
    Type: AWS::EC2::PrefixList
    Properties:
      PrefixListName: THE-PREFIX-empty
      AddressFamily: IPv4
      MaxEntries: 1
  VPCEndpoint:
    Type: AWS::EC2::VPCEndpoint
    Properties:
      VpcId: !Ref VPC
      VpcEndpointType: Gateway
      ServiceName: !Sub com.amazonaws.${AWS::Region}.s3
      RouteTableIds: [!Ref RouteTable]
  TargetGroup:
    Type: AWS::ElasticLoadBalancingV2::TargetGroup
    Properties:
      VpcId: !Ref VPC
      Protocol: HTTP
      Port: 80
      Tags: [{Key: purpose, Value: specimen}]
  Peer:
    Type: AWS::EC2::VPC
    Properties:
      CidrBlock: 10.252.0.0/24
  VPCPeeringConnection:
    Type: AWS::EC2::VPCPeeringConnection
    Properties:
      VpcId: !Ref VPC
      PeerVpcId: !Ref Peer
      Tags: [{Key: purpose, Value: specimen}]
Outputs:
  VPCPeeringConnection: {Value: !Ref VPCPeeringConnection}
  VPC: {Value: !Ref VPC}
  Subnet: {Value: !Ref Subnet}
  RouteTable: {Value: !Ref RouteTable}
  SecurityGroup: {Value: !Ref SecurityGroup}
  NetworkInterface: {Value: !Ref NetworkInterface}
  PrefixList: {Value: !Ref PrefixList}
  EmptyList: {Value: !Ref EmptyList}
  VPCEndpoint: {Value: !Ref VPCEndpoint}
  TargetGroup: {Value: !Ref TargetGroup}
