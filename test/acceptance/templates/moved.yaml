Transform:
  - Name: DataLookup
Parameters:
  Name: {Type: String}
  Step: {Type: String}
Resources:
  Stored:
    Type: Lookup::SSM::Parameter
    Properties: {Identifier: !Ref Name}
  Topic:
    Type: AWS::SNS::Topic
    Properties:
      TopicName: !Sub ${AWS::StackName}-${Stored.Value}
      DisplayName: !Ref Step
