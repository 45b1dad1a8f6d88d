Listed: [sg-1, sg-2]
Missing: sg-9
World:
  Resources:
    - {Type: AWS::EC2::SecurityGroup, Properties: {Id: sg-1, GroupName: web, GroupDescription: Web servers, VpcId: vpc-1, Tags: {Name: web}}}
    - {Type: AWS::EC2::SecurityGroup, Properties: {Id: sg-2, GroupName: db, VpcId: vpc-2, OwnerId: "444455556666"}}
