Listed: [Z1, Z2]
Missing: Z9
World:
  Resources:
    - {Type: AWS::Route53::HostedZone, Properties: {Id: Z1, Name: 0/25.example., VPCs: [{VPCId: vpc-1, VPCRegion: eu-west-1}], HostedZoneTags: {Name: reverse}}}
    - {Type: AWS::Route53::HostedZone, Properties: {Id: Z2, Name: example., NameServers: [ns2, ns1], HostedZoneConfig: {Comment: public}}}
