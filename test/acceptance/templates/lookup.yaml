Transform:
  - Name: DataLookup
Resources:
  Stored:
    Type: Lookup::SSM::Parameter
    Properties: {Identifier: /THE-PREFIX}
  Topic:
    Type: AWS::SNS::Topic
    Properties: {DisplayName: !GetAtt Stored.Value}
