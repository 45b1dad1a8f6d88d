Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Prod: true}}}
  Subnets: {Type: Lookup::EC2::Subnet, Properties: {Match: {VpcId: !Ref Vpc}, Expect: {Min: 1, Max: 6}}}
  Name: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /name, Revision: 2, Attributes: {Parts: "split(Value, '-')"}}}
  Missing: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /missing, Expect: ZeroOrOne, Default: {Value: none}}}
  Use:
    Type: Custom::Use
    Properties:
      Value: [!Ref Vpc, !Select [0, !Ref Subnets], !GetAtt Subnets.Lookup.Count, !Select [0, !GetAtt Name.Parts], !GetAtt Missing.Value]
