Transform:
  - Name: DataLookup
Conditions:
  IsStored: !Equals [!GetAtt Stored.Value, stored]
Resources:
  Stored:
    Type: Lookup::SSM::Parameter
    Properties: {Identifier: /THE-PREFIX}
  Topic:
    Type: AWS::SNS::Topic
    Condition: IsStored
