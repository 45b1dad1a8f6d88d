Listed: [prod, test]
Missing: none
World:
  Resources:
    - Type: AWS::EKS::Cluster
      Properties:
        Name: prod
        Endpoint: https://prod.example
        Version: "1.33"
        RoleArn: arn:aws:iam::111122223333:role/cluster
        CertificateAuthorityData: Y2VydGlmaWNhdGU=
        OpenIdConnectIssuerUrl: https://oidc.example/id/1
        ClusterSecurityGroupId: sg-1
        VpcId: vpc-1
        PlatformVersion: eks.4
        CreatedAt: "2026-01-02T03:04:05Z"
    - {Type: AWS::EKS::Cluster, Properties: {Name: test, Status: CREATING}}
