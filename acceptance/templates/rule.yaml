Parameters:
  Stored: {Type: "AWS::SSM::Parameter::Value<String>", Default: /THE-PREFIX}
Rules:
  Wanted:
    Assertions:
      - Assert: !Equals [!Ref Stored, THE-WANTED]
        AssertDescription: The acceptance rule failed
Resources:
  Topic:
    Type: AWS::SNS::Topic
    Properties: {DisplayName: !Ref Stored}
