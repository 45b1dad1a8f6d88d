Listed:
  - Z1|*.example.com|A
  - Z1|0/25.example.com|TXT
  - Z1|api.example.com|A|blue
  - Z1|api.example.com|A|green
  - Z1|api-2.example.com|A|near
  - Z1|example.com|A
Missing: Z1|api.example.com|A
ResourceModel: {HostedZoneId: Z1}
World:
  Resources:
    - {Type: AWS::Route53::HostedZone, Count: 2, Properties: {Id: "Z{n}", Name: example.com.}}
    - {Type: AWS::Route53::RecordSet, Properties: {HostedZoneId: Z2, Name: example.com., Type: A}}
    - Type: AWS::Route53::RecordSet
      Properties: {HostedZoneId: Z1, Name: example.com., Type: A, AliasTarget: {DNSName: d1.cloudfront.net., HostedZoneId: Z2FD, EvaluateTargetHealth: false}}
    - {Type: AWS::Route53::RecordSet, Properties: {HostedZoneId: Z1, Name: "*.example.com.", Type: A, TTL: "300", ResourceRecords: [192.0.2.1, 192.0.2.2]}}
    - {Type: AWS::Route53::RecordSet, Properties: {HostedZoneId: Z1, Name: 0/25.example.com., Type: TXT, TTL: "0", ResourceRecords: ['"a b"']}}
    - Type: AWS::Route53::RecordSet
      Properties: {HostedZoneId: Z1, Name: api.example.com., Type: A, SetIdentifier: blue, Weight: 0, HealthCheckId: h1, MultiValueAnswer: true}
    - Type: AWS::Route53::RecordSet
      Properties: {HostedZoneId: Z1, Name: api.example.com., Type: A, SetIdentifier: green, Region: eu-west-1, Failover: PRIMARY, GeoLocation: {CountryCode: IE}}
    - Type: AWS::Route53::RecordSet
      Properties:
        HostedZoneId: Z1
        Name: api-2.example.com.
        Type: A
        SetIdentifier: near
        GeoProximityLocation: {Bias: 5, Coordinates: {Latitude: "53.3", Longitude: "-6.2"}}
        CidrRoutingConfig: {CollectionId: c1, LocationName: office}
