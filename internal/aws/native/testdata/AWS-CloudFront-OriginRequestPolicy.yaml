Listed: [a1, b2]
Missing: c3
World:
  Resources:
    - Type: AWS::CloudFront::OriginRequestPolicy
      Properties:
        Id: a1
        LastModifiedTime: "2026-01-02T03:04:05.600Z"
        OriginRequestPolicyConfig: {Name: shop, Comment: For the API, QueryStringsConfig: {QueryStringBehavior: whitelist, QueryStrings: [q, page]}}
    - {Type: AWS::CloudFront::OriginRequestPolicy, Properties: {Id: b2, OriginRequestPolicyConfig: {Name: Managed-AllViewer}}}
