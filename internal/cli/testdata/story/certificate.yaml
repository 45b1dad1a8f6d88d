- Type: AWS::CertificateManager::Certificate
  Properties: {CertificateArn: "arn:aws:acm:eu-west-1:111122223333:certificate/2028", DomainName: shop.example.com, NotAfter: "2028-03-01T00:00:00Z"}
