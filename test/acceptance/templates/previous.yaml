Transform:
  - Name: DataLookup
Parameters:
  Step: {Type: String}
  Word: {Type: String, Default: a}
  Ordered: {Type: CommaDelimitedList, Default: "a,b"}
Resources:
  Stored:
    Type: Lookup::SSM::Parameter
    Properties:
      Identifier: /THE-PREFIX
      Revision: !Join ["-", [!Ref Word, !Select [0, !Ref Ordered]]]
  Topic:
    Type: AWS::SNS::Topic
    Properties: {DisplayName: !Sub "${Stored.Value}-${Step}"}
