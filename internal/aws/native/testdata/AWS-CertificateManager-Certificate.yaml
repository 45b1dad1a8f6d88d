Listed:
  - arn:aws:acm:eu-west-1:111122223333:certificate/1
  - arn:aws:acm:eu-west-1:111122223333:certificate/2
Missing: arn:aws:acm:eu-west-1:111122223333:certificate/9
World:
  Resources:
    - Type: AWS::CertificateManager::Certificate
      Properties:
        CertificateArn: arn:aws:acm:eu-west-1:111122223333:certificate/1
        DomainName: a.example
        KeyAlgorithm: EC_prime256v1
        CertificateAuthorityArn: arn:aws:acm-pca:eu-west-1:111122223333:certificate-authority/1
        CertificateExport: DISABLED
        CertificateTransparencyLoggingPreference: ENABLED
        DomainValidationOptions: [{DomainName: a.example, ValidationDomain: example}]
        Tags: {Name: a}
    - Type: AWS::CertificateManager::Certificate
      Properties: {CertificateArn: "arn:aws:acm:eu-west-1:111122223333:certificate/2", DomainName: a.example, Status: EXPIRED}
