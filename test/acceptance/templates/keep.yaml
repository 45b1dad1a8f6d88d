Transform:
  - Name: DataLookup
    Parameters:
      StackName: !Ref AWS::StackName
Parameters:
  Name: {Type: String}
  Step: {Type: String}
  Revision: {Type: String}
Resources:
  Kept:
    Type: Lookup::SSM::Parameter
    Properties: {Identifier: !Ref Name, Keep: Always, Revision: !Ref Revision}
  Fresh:
    Type: Lookup::SSM::Parameter
    Properties: {Identifier: !Ref Name}
  Topic:
    Type: AWS::SNS::Topic
    Properties: {DisplayName: !Ref Step}
Outputs:
  Kept:
    Value: {"Fn::Base64": !GetAtt Kept.Value}
  Fresh:
    Value: {"Fn::Base64": !GetAtt Fresh.Value}
