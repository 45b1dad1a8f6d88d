Parameters:
  Step: {Type: String}
Resources:
  Copy:
    Type: AWS::SSM::Parameter
    Properties: {Name: !Sub "/${AWS::StackName}-copy", Type: String, Value: "{{resolve:ssm:/THE-PREFIX-dynamic}}"}
  Topic:
    Type: AWS::SNS::Topic
    Properties: {DisplayName: !Ref Step}
Outputs:
  Copy: {Value: !GetAtt Copy.Value}
