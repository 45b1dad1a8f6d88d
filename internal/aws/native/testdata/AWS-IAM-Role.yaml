Listed: [deploy, reader]
Missing: nobody
World:
  Resources:
    - Type: AWS::IAM::Role
      Properties:
        RoleName: deploy
        Path: /ci/shop/
        Description: deploys the shop
        PermissionsBoundary: arn:aws:iam::111122223333:policy/boundary
        AssumeRolePolicyDocument: {Statement: [{Effect: Allow, Action: "sts:AssumeRole", Condition: {StringLike: {"aws:userid": "a+b 100% é"}}}]}
        Tags: {Team: shop}
    - {Type: AWS::IAM::Role, Properties: {RoleName: reader, Path: "/odd~path/"}}
