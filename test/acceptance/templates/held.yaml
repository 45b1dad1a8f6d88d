Parameters:
  Word: {Type: String, Default: a}
  Words: {Type: CommaDelimitedList, Default: "a,b"}
  Ordered: {Type: CommaDelimitedList, Default: "a,b"}
  Empty: {Type: CommaDelimitedList, Default: ""}
  Stored: {Type: "AWS::SSM::Parameter::Value<String>", Default: /THE-PREFIX}
  StoredList: {Type: "AWS::SSM::Parameter::Value<List<String>>", Default: /THE-PREFIX-list}
Resources:
  Topic:
    Type: AWS::SNS::Topic
    Properties: {DisplayName: !Select [0, !Ref Ordered]}
