AWSTemplateFormatVersion: "2010-09-09"
Description: A cache subnet group and a security group, with lookups that other templates share.
Transform: DataLookup

Metadata:
  # cfn-lint does not read includes, so it would report the references to Vpc and Private.
  cfn-lint: {config: {ignore_checks: [E1019, E1020]}}

Parameters:
  VpcName:
    Type: String
    Default: prod

Resources:
  # This declares the lookups Vpc and Private.
  Fn::Transform:
    Name: AWS::Include
    Parameters:
      Location: network.yaml

  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: The cache
      VpcId: !Ref Vpc

  CacheSubnets:
    Type: AWS::ElastiCache::SubnetGroup
    Properties:
      Description: !Sub Private subnets of ${Vpc}
      SubnetIds: !Ref Private
