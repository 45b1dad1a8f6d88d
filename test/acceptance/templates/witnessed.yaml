Transform:
  - Name: THE-WITNESS
    Parameters:
      StackName: !Ref AWS::StackName
      Setting: !Ref Number
Metadata:
  Included: nothing
Parameters:
  Sleep: {Type: String, Default: "0", Description: Seconds that the witness waits.}
  Refuse: {Type: String, Default: "0", Description: Length of a message for the witness to fail with.}
  Pad: {Type: String, Default: "0", Description: Bytes that the witness adds to the template.}
  Rule: {Type: String, Default: "", Description: Description of a failing rule for the witness to add.}
  Describe: {Type: String, Default: "", Description: Any text makes the witness describe this stack.}
  Step: {Type: String, Default: "0"}
  Number: {Type: Number, Default: 443}
  Numbers: {Type: List<Number>, Default: "1,2"}
  Words: {Type: CommaDelimitedList, Default: "a,b"}
  Hidden: {Type: String, NoEcho: true, Default: not-masked}
  Stored: {Type: "AWS::SSM::Parameter::Value<String>", Default: /THE-PREFIX}
Resources:
  Topic:
    Type: AWS::SNS::Topic
    Properties: {DisplayName: !Ref Step}
Outputs:
  Stamp: {Value: none}
  Deployed: {Value: none}
  Named: {Value: none}
  Listed: {Value: none}
  Control: {Value: none}
