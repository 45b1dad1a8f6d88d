Resources:
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, CidrBlock: 10.0.0.0/16, Tags: {Name: prod, Star: "p*", Key: Tier, Fn: "Fn::Sub", Brace: "{x}"}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-1, CidrBlock: 10.0.1.0/24, AvailabilityZone: eu-west-1b, Tags: {Tier: web, Version: "1.9"}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-2, CidrBlock: 10.0.2.0/24, AvailabilityZone: eu-west-1a, Tags: {Tier: db, Version: "1.30"}}}
  - {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-3, CidrBlock: 10.1.3.0/24, AvailabilityZone: eu-west-1c, Tags: {Tier: subnet-1}}}
  - {Type: AWS::EC2::Snapshot, Count: 2, Properties: {SnapshotId: "snap-0{n}", StartTime: "2026-0{n}-01T00:00:00Z"}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /json, Type: String, Value: '{"host": "db", "call": {"Ref": "Secret"}}'}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /text, Type: String, Value: hunter2}}
  # These are "{{resolve:ssm:a}}" and "db://me:pw@host".
  - {Type: AWS::SSM::Parameter, Properties: {Name: /reference, Type: String, Value: e3tyZXNvbHZlOnNzbTphfX0=}}
  - {Type: AWS::SSM::Parameter, Properties: {Name: /credential, Type: String, Value: ZGI6Ly9tZTpwd0Bob3N0}}
