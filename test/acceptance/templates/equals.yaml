Transform: AWS::LanguageExtensions
Conditions:
  Same: !Equals ["0", 0]
  Alike: !Equals ["0", "0"]
  Unlike: !Equals ["0", "1"]
Resources:
  Handle:
    Type: AWS::CloudFormation::WaitConditionHandle
Outputs:
  Verdict: {Value: !If [Same, equal, unequal]}
  Alike: {Value: !If [Alike, equal, unequal]}
  Unlike: {Value: !If [Unlike, equal, unequal]}
