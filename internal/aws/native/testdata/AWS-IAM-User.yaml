Listed: [ci, auditor]
Missing: nobody
World:
  Resources:
    - {Type: AWS::IAM::User, Properties: {UserName: auditor, Path: /staff/, PermissionsBoundary: "arn:aws:iam::aws:policy/ReadOnlyAccess", Tags: {Team: audit}}}
    - {Type: AWS::IAM::User, Properties: {UserName: ci}}
