Listed: [eu-west-1, af-south-1]
Missing: eu-west-9
World:
  Resources:
    - Type: AWS::EC2::Region
      Properties:
        RegionName: eu-west-1
    - Type: AWS::EC2::Region
      Properties:
        RegionName: af-south-1
        OptInStatus: not-opted-in
