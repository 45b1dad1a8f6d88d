Transform: DataLookup
Resources:
  Vpc:
    Type: Lookup::EC2::VPC
    Properties:
      Tags: {Name: trial}
  Group:
    Type: AWS::EC2::SecurityGroup
    Properties:
      VpcId: !Ref Vpc
      GroupDescription: !Sub from ${Vpc.CidrBlock}
