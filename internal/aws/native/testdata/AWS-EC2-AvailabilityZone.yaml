Listed: [eu-west-1a, eu-west-1b, eu-west-1-dub-1a]
Missing: eu-west-1z
World:
  Resources:
    - Type: AWS::EC2::AvailabilityZone
      Properties:
        ZoneName: eu-west-1a
        ZoneId: euw1-az1
        GroupName: eu-west-1-zg-1
        NetworkBorderGroup: eu-west-1
    - Type: AWS::EC2::AvailabilityZone
      Properties:
        ZoneName: eu-west-1b
        ZoneId: euw1-az2
    - Type: AWS::EC2::AvailabilityZone
      Properties:
        ZoneName: eu-west-1-dub-1a
        ZoneType: local-zone
        OptInStatus: opted-in
        ParentZoneName: eu-west-1a
        ParentZoneId: euw1-az1
