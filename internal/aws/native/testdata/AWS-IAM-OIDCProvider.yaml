Listed: ["arn:aws:iam::111122223333:oidc-provider/id.example.com", "arn:aws:iam::111122223333:oidc-provider/oidc.example.com/id/0A1B"]
Missing: arn:aws:iam::111122223333:oidc-provider/other.example.com
World:
  Resources:
    - {Type: AWS::IAM::OIDCProvider, Properties: {Url: "https://id.example.com", ClientIdList: [sts.amazonaws.com], ThumbprintList: [9e99], Tags: {Team: shop}}}
    - {Type: AWS::IAM::OIDCProvider, Properties: {Url: "https://oidc.example.com/id/0A1B"}}
