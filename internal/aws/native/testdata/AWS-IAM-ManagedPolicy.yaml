Listed: ["arn:aws:iam::111122223333:policy/team/boundary", "arn:aws:iam::aws:policy/ReadOnlyAccess"]
Missing: arn:aws:iam::111122223333:policy/other
World:
  Resources:
    - Type: AWS::IAM::ManagedPolicy
      Properties:
        ManagedPolicyName: boundary
        Path: /team/
        DefaultVersionId: v3
        AttachmentCount: 2
        PolicyDocument: {Statement: [{Effect: Deny, Action: "s3:*", Resource: "arn:aws:s3:::logs/a+b %/*"}]}
    - {Type: AWS::IAM::ManagedPolicy, Properties: {ManagedPolicyName: ReadOnlyAccess, AwsManaged: true}}
