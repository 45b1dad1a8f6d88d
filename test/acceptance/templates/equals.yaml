Transform: AWS::LanguageExtensions
Conditions:
  Same: !Equals ["0", 0]
Resources:
  Handle:
    Type: AWS::CloudFormation::WaitConditionHandle
Outputs:
  Verdict: {Value: !If [Same, equal, unequal]}
