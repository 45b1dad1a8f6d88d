Listed:
  - arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/app/web/0a1b
  - arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/net/zip/0a1b
Missing: arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/app/other/0a1b
World:
  Resources:
    - Type: AWS::ElasticLoadBalancingV2::LoadBalancer
      Properties:
        Name: web
        DNSName: web.example.com
        CanonicalHostedZoneID: Z32O12XQLNTSW2
        Scheme: internal
        IpAddressType: ipv4
        SecurityGroups: [sg-0a]
        Subnets: [subnet-0a, subnet-0b]
        VpcId: vpc-0a
        Tags: {Team: shop}
    - {Type: AWS::ElasticLoadBalancingV2::LoadBalancer, Properties: {Name: zip, Type: network}}
