AWSTemplateFormatVersion: "2010-09-09"
Description: A security group and a database subnet group in a VPC that is found by its name.
Transform: DataLookup

Parameters:
  VpcName:
    Type: String
    Default: prod

Resources:
  Vpc:
    Type: Lookup::EC2::VPC
    Properties:
      Tags: {Name: !Ref VpcName}

  Private:
    Type: Lookup::EC2::Subnet
    Properties:
      Match: {VpcId: !Ref Vpc}
      Tags: {Tier: private}
      Expect: OneOrMore
      SortBy: AvailabilityZone

  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: PostgreSQL from inside the VPC
      VpcId: !Ref Vpc
      SecurityGroupIngress:
        - IpProtocol: tcp
          FromPort: 5432
          ToPort: 5432
          CidrIp: !GetAtt Vpc.CidrBlock

  DbSubnets:
    Type: AWS::RDS::DBSubnetGroup
    Properties:
      DBSubnetGroupDescription: !Sub Private subnets of ${Vpc}
      SubnetIds: !Ref Private

Outputs:
  Zones:
    Value: !Join [",", !GetAtt Private.AvailabilityZone]
