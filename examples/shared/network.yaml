# Lookups that many templates include. CloudFormation takes no short forms in an included file.
Vpc:
  Type: Lookup::EC2::VPC
  Properties:
    Tags:
      Name:
        Ref: VpcName

Private:
  Type: Lookup::EC2::Subnet
  Properties:
    Match:
      VpcId:
        Ref: Vpc
    Tags:
      Tier: private
    Expect: OneOrMore
    SortBy: AvailabilityZone
