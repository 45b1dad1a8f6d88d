Listed: [web-2026, web-2027]
Missing: web-2028
World:
  Resources:
    - {Type: AWS::IAM::ServerCertificate, Properties: {ServerCertificateName: web-2026, Path: /cloudfront/, Expiration: "2026-03-01T00:00:00Z", Tags: {Team: shop}}}
    - {Type: AWS::IAM::ServerCertificate, Properties: {ServerCertificateName: web-2027, Expiration: "2027-03-01T00:00:00Z"}}
