# The answers that datalookup lock keeps. To move one, run it with --refresh NAME.
Version: 1
Answers:
  c30412204fbf8f2385cb966f516396e0:
    Question:
      Type: AWS::EC2::VPC
      Account: "111122223333"
      Region: eu-west-1
      Expect: ZeroOrMore
    Identifiers: []
    Values: []
    Check: "9c1a9da94223383699873d5c8472fff8"
  "79c81fb7ade9a1404511cab1435408d8":
    Question:
      Type: AWS::SQS::Queue
      Account: "111122223333"
      Region: eu-west-1
      Match:
        Tags.Team: café
      Revision: "1.10"
    Identifiers:
      - url
    Values:
      - Attribute: DelaySeconds
        Value: 5
      - Attribute: FifoQueue
        Value: true
      - Attribute: Ref
        Value: url
      - Attribute: Short
        Value: "007"
        Expression: "3f8f199df41b341ad62eddb9e6ea1bc5"
      - Attribute: Tags
        Value:
          Flag: "yes"
          Team: café
          When: "2027-01-01"
    Passed:
      - "9e1a7623a9b65e46fc2ce14e9fdc8f76"
    Check: f83079fc39311389fbdea36b61ed55b6
