Listed:
  - arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/web/0a1b
  - arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/worker/0a1b
Missing: arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/other/0a1b
World:
  Resources:
    - Type: AWS::ElasticLoadBalancingV2::TargetGroup
      Properties:
        Name: web
        VpcId: vpc-0a
        Port: 80
        Protocol: HTTP
        TargetType: ip
        LoadBalancerArns: ["arn:aws:elasticloadbalancing:eu-west-1:111122223333:loadbalancer/app/web/0a1b"]
        Tags: {Team: shop}
    - {Type: AWS::ElasticLoadBalancingV2::TargetGroup, Properties: {Name: worker, TargetType: lambda}}
