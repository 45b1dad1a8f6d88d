Listed: [eu-west-1a|t3.micro, eu-west-1b|g5.xlarge, euw1-az1|t3.micro, eu-west-1|t3.micro]
Missing: eu-west-1a|g5.xlarge
World:
  Resources:
    - {Type: AWS::EC2::InstanceTypeOffering, Properties: {InstanceType: t3.micro, Location: eu-west-1a}}
    - {Type: AWS::EC2::InstanceTypeOffering, Properties: {InstanceType: g5.xlarge, Location: eu-west-1b}}
    - {Type: AWS::EC2::InstanceTypeOffering, Properties: {InstanceType: t3.micro, Location: euw1-az1, LocationType: availability-zone-id}}
    - {Type: AWS::EC2::InstanceTypeOffering, Properties: {InstanceType: t3.micro, Location: eu-west-1, LocationType: region}}
