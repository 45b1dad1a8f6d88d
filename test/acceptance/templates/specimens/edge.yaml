Description: CloudFront policies that no distribution uses.
Resources:
  CachePolicy:
    Type: AWS::CloudFront::CachePolicy
    Properties:
      CachePolicyConfig:
        Name: THE-PREFIX
        MinTTL: 1
        DefaultTTL: 2
        MaxTTL: 3
        ParametersInCacheKeyAndForwardedToOrigin:
          EnableAcceptEncodingGzip: true
          CookiesConfig: {CookieBehavior: none}
          HeadersConfig: {HeaderBehavior: none}
          QueryStringsConfig: {QueryStringBehavior: whitelist, QueryStrings: [page]}
  OriginRequestPolicy:
    Type: AWS::CloudFront::OriginRequestPolicy
    Properties:
      OriginRequestPolicyConfig:
        Name: THE-PREFIX
        CookiesConfig: {CookieBehavior: all}
        HeadersConfig: {HeaderBehavior: none}
        QueryStringsConfig: {QueryStringBehavior: none}
  ResponseHeadersPolicy:
    Type: AWS::CloudFront::ResponseHeadersPolicy
    Properties:
      ResponseHeadersPolicyConfig:
        Name: THE-PREFIX
        CustomHeadersConfig: {Items: [{Header: X-Purpose, Value: specimen, Override: true}]}
Outputs:
  CachePolicy: {Value: !Ref CachePolicy}
  OriginRequestPolicy: {Value: !Ref OriginRequestPolicy}
  ResponseHeadersPolicy: {Value: !Ref ResponseHeadersPolicy}
