Transform:
  - Name: DataLookup
Resources:
  Stored:
    Type: Lookup::SSM::Parameter
    Properties: {Identifier: /THE-PREFIX}
  Fn::ForEach::Topics:
    - Word
    - !Split [",", !GetAtt Stored.Value]
    - Topic${Word}:
        Type: AWS::SNS::Topic
