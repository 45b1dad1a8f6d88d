Listed: [pl-1, pl-2]
Missing: pl-9
World:
  Resources:
    - Type: AWS::EC2::PrefixList
      Properties:
        PrefixListId: pl-1
        PrefixListName: offices
        Arn: arn:aws:ec2:eu-west-1:111122223333:prefix-list/pl-1
        AddressFamily: IPv4
        MaxEntries: 10
        Version: 2
        Entries: [{Cidr: 192.0.2.0/24, Description: London}, {Cidr: 10.0.0.0/8}]
        Tags: {Name: offices}
    - Type: AWS::EC2::PrefixList
      Properties:
        PrefixListId: pl-2
        PrefixListName: com.amazonaws.eu-west-1.s3
        OwnerId: AWS
        Entries: [{Cidr: 198.51.100.0/24}]
