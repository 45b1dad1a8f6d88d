- {Type: AWS::EC2::Image, Properties: {ImageId: ami-0111, Name: web-1, CreationDate: "2027-01-04T00:00:00Z"}}
- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-0b, AvailabilityZone: eu-west-1b, Tags: {Env: prod}}}
- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-0c, AvailabilityZone: eu-west-1c, Tags: {Env: prod}}}
- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-1a, AvailabilityZone: eu-west-1a, Tags: {Env: dev}}}
- {Type: AWS::EC2::Subnet, Properties: {SubnetId: subnet-1b, AvailabilityZone: eu-west-1b, Tags: {Env: dev}}}
- Type: AWS::CertificateManager::Certificate
  Properties: {CertificateArn: "arn:aws:acm:eu-west-1:111122223333:certificate/2027", DomainName: shop.example.com, NotAfter: "2027-03-01T00:00:00Z"}
