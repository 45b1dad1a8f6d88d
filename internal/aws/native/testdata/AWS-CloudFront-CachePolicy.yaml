Listed: [a1, b2]
Missing: c3
World:
  Resources:
    - Type: AWS::CloudFront::CachePolicy
      Properties:
        Id: a1
        LastModifiedTime: "2026-01-02T03:04:05.600Z"
        CachePolicyConfig:
          Name: shop
          MinTTL: 0
          ParametersInCacheKeyAndForwardedToOrigin:
            EnableAcceptEncodingGzip: false
            HeadersConfig: {HeaderBehavior: whitelist, Headers: [Origin]}
            CookiesConfig: {CookieBehavior: none}
    - {Type: AWS::CloudFront::CachePolicy, Properties: {Id: b2, CachePolicyConfig: {Name: Managed-CachingOptimized, MinTTL: 1}}}
