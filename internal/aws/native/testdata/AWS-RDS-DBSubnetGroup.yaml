Listed: [orders, users]
Missing: none
World:
  Resources:
    - Type: AWS::RDS::DBSubnetGroup
      Properties:
        DBSubnetGroupName: orders
        DBSubnetGroupArn: arn:aws:rds:eu-west-1:111122223333:subgrp:orders
        DBSubnetGroupDescription: Private subnets
        VpcId: vpc-1
        SupportedNetworkTypes: [DUAL, IPV4]
    - {Type: AWS::RDS::DBSubnetGroup, Properties: {DBSubnetGroupName: users}}
