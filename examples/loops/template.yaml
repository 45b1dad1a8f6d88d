AWSTemplateFormatVersion: "2010-09-09"
Description: A file system with a mount target in each private subnet.
Transform: DataLookup

Metadata:
  cfn-lint:
    config:
      # cfn-lint does not know that DataLookup expands this loop.
      ignore_checks: [E0002, E1032, E3001]

Resources:
  Vpc:
    Type: Lookup::EC2::VPC
    Properties:
      Tags: {Name: prod}

  Private:
    Type: Lookup::EC2::Subnet
    Properties:
      Match: {VpcId: !Ref Vpc}
      Tags: {Tier: private}
      Expect: OneOrMore
      AssertUnique: AvailabilityZone

  Files:
    Type: AWS::EFS::FileSystem
    DeletionPolicy: Retain
    UpdateReplacePolicy: Retain
    Properties:
      Encrypted: true

  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: NFS from the private subnets
      VpcId: !Ref Vpc

  # &{Subnet} is the ID without its hyphen, which a logical ID may not hold.
  Fn::ForEach::Subnets:
    - Subnet
    - !Ref Private
    - Mount&{Subnet}:
        Type: AWS::EFS::MountTarget
        Properties:
          FileSystemId: !Ref Files
          SubnetId: !Ref Subnet
          SecurityGroups: [!Ref Group]
      Nfs&{Subnet}:
        Type: AWS::EC2::SecurityGroupIngress
        Properties:
          GroupId: !Ref Group
          IpProtocol: tcp
          FromPort: 2049
          ToPort: 2049
          CidrIp:
            Fn::GetAtt: [Private, !Sub "${Subnet}.CidrBlock"]
