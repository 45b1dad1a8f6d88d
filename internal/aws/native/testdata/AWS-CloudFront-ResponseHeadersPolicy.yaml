Listed: [a1, b2]
Missing: c3
World:
  Resources:
    - Type: AWS::CloudFront::ResponseHeadersPolicy
      Properties:
        Id: a1
        LastModifiedTime: "2026-01-02T03:04:05.600Z"
        ResponseHeadersPolicyConfig:
          Name: shop
          CorsConfig: {AccessControlAllowOrigins: {Items: ["https://example.com"]}, AccessControlExposeHeaders: {Items: []}, OriginOverride: true}
          RemoveHeadersConfig: {Items: [{Header: Server}]}
          ServerTimingHeadersConfig: {Enabled: true, SamplingRate: 2.5}
    - {Type: AWS::CloudFront::ResponseHeadersPolicy, Properties: {Id: b2, ResponseHeadersPolicyConfig: {Name: Managed-SimpleCORS}}}
