Listed: [ns-1, ns-2]
Missing: ns-3
World:
  Resources:
    - Type: AWS::ServiceDiscovery::PrivateDnsNamespace
      Properties: {Id: ns-1, Name: shop.local, Description: The shop, HostedZoneId: Z1, Tags: {Team: shop}}
    - {Type: AWS::ServiceDiscovery::PrivateDnsNamespace, Properties: {Id: ns-2, Name: data.local}}
    - {Type: AWS::ServiceDiscovery::PublicDnsNamespace, Properties: {Id: ns-3, Name: shop.local}}
