# Each digest, and the spellings of its question, for a stack in 111122223333/eu-west-1. Rows may be added, and never changed.
"579e379346ecd2433d0a6dae5e83a642":
  - {Type: AWS::EC2::VPC}
  - {Type: AWS::EC2::VPC, Expect: One, Region: eu-west-1}
  - {Type: AWS::EC2::VPC, RoleArn: "arn:aws:iam::111122223333:role/Own"}
  - {Type: AWS::EC2::VPC, Assert: {IsDefault: true}, AssertUnique: VpcId, Attributes: {A: VpcId}, Revision: ""}
"e065eb0d131bd0b2c5992dd7f234484c":
  - {Type: AWS::EC2::VPC, Region: us-east-1}
"8180da9170eb07c145caee87f6e9edde":
  - {Type: AWS::EC2::VPC, RoleArn: "arn:aws:iam::444455556666:role/A"}
  - {Type: AWS::EC2::VPC, RoleArn: "arn:aws:iam::444455556666:role/B", ExternalId: word}
"ccfe9f76547997be800f6c2b6a8b5011":
  - {Type: AWS::EC2::VPC, Revision: 1}
  - {Type: AWS::EC2::VPC, Revision: "1"}
"006da7d2bc7ce056310673ffa6008664":
  - {Type: AWS::EC2::VPC, Identifier: vpc-0a}
"d20882081c460c0c1bebfbe2be46e54c":
  - {Type: AWS::EC2::VPC, Expect: ZeroOrOne}
  - {Type: AWS::EC2::VPC, Expect: ZeroOrOne, Default: {VpcId: none}}
"7421429b78c01f44ee06bcfaf8c2c402":
  - {Type: AWS::EC2::VPC, Tags: {Name: café, Port: 443}}
  - {Type: AWS::EC2::VPC, Tags: [{Key: Port, Value: "443"}, {Value: café, Key: Name}]}
  - {Type: AWS::EC2::VPC, Match: {Tags: {Port: 443}, Tags.Name: café}}
  - {Type: AWS::EC2::VPC, Match: {Tags: [{Key: Port, Value: 443}, {Key: Name, Value: café}]}}
"e88176709a4d53c56300914c15091fda":
  - {Type: AWS::EC2::VPC, Match: {IsDefault: true}}
  - {Type: AWS::EC2::VPC, Match: {IsDefault: "true"}}
"281a2dd2a0185461c03a2d45d60c6062":
  - {Type: AWS::EC2::VPC, Tags: {Env: {AnyOf: [a, b]}}}
  - {Type: AWS::EC2::VPC, Tags: {Env: {AnyOf: [b, a, b]}}}
"6c43d778496cb633a57b7c57acdcaf2b":
  - {Type: AWS::EC2::VPC, Tags: {Env: {Not: b}}, Match: {Tags.Env: a}}
  - {Type: AWS::EC2::VPC, Tags: {Env: {AllOf: [{Not: b}, a]}}}
"00fdddc3ce12794b48f44b50114df7b5":
  - {Type: AWS::EC2::VPC, Match: {Not: {IsDefault: true}}}
"65a9d86e00a74c793c0892fd57b794bc":
  - {Type: AWS::EC2::VPC, Where: "CidrBlock == '10.0.0.0/16'"}
  - {Type: AWS::EC2::VPC, Where: "CidrBlock == '10.0.0.0/16'\n"}
  - {Type: AWS::EC2::VPC, Where: "CidrBlock=='10.0.0.0/16'"}
  - {Type: AWS::EC2::VPC, Where: "CidrBlock\n  ==\t'10.0.0.0/16'"}
"ffd962388043581a8e8ffef411e1b969":
  - {Type: AWS::EC2::Subnet, Expect: OneOrMore}
  - {Type: AWS::EC2::Subnet, Expect: {Min: 1}}
"4c35708871a0c6bd75a6e0deeddb9925":
  - {Type: AWS::EC2::Subnet, Expect: ZeroOrMore}
  - {Type: AWS::EC2::Subnet, Expect: {Min: "0"}}
"3bfe7c066228117f41c9e1bca2ef9f77":
  - {Type: AWS::EC2::Subnet, Expect: {Max: 1}}
  - {Type: AWS::EC2::Subnet, Expect: {Max: 1, Min: 0}}
"a24b2abdb9603a56b3379834955573f0":
  - {Type: AWS::EC2::Subnet, Expect: {Min: 2}, SortBy: CidrBlock, Limit: 3, OnePer: AvailabilityZone}
"8b93eca6687f279728a791658d664c38":
  - {Type: AWS::EC2::Image, Owners: [amazon, self], Match: {Name: {Like: web-*}}, SortBy: CreationDate, Pick: Last}
  - {Type: AWS::EC2::Image, Pick: Last, SortBy: CreationDate, Match: {State: available, Name: {Like: web-*}}, Owners: [self, amazon]}
"918a4d8dd7ff7e3c71d1b69c239856f3":
  - {Type: AWS::EC2::Image, Owners: 111122223333}
  - {Type: AWS::EC2::Image, Owners: ["111122223333"]}
"258674ccc64db38351689861427e79cb":
  - {Type: AWS::EC2::Image, Owners: self, Match: {State: failed}}
"28d0812d04bd5a7574fa7df514ac15e5":
  - {Type: AWS::Lambda::Function, Tags: {App: shop}, Search: TagIndex}
"b01df4285259d424d0139a71fa703943":
  - {Type: AWS::Lambda::LayerVersion, ResourceModel: {LayerName: base}}
"1c076f17ef5383e5329452ccb49bbecc":
  - {Type: AWS::ECS::Service, Identifier: {ServiceArn: s, Cluster: c}}
  - {Type: AWS::ECS::Service, Identifier: '{"Cluster":"c","ServiceArn":"s"}'}
"06b630b55ca3f701d332b7458b559171":
  - {Type: AWS::EC2::VPC, Where: "contains(Tags[*].Value, 'a\\' ,b') && VpcId != `\"x  y\"`"}
  - {Type: AWS::EC2::VPC, Where: "contains( Tags[*].Value,'a\\' ,b' )&&\nVpcId!=`\"x  y\"`"}
"0bc5fc3de49bad42d1394b28ec729976":
  - {Type: AWS::EC2::VPC, Where: "contains(Tags[*].Value, 'a\\', b') && VpcId != `\"x  y\"`"}
"91c091fa22c3750920c02d04fcec1518":
  - {Type: AWS::EC2::VPC, Where: "contains(Tags[*].Value, 'a\\' ,b') && VpcId != `\"x y\"`"}
"c7a728125cc43ccb2f4a6036a9fdb12c":
  - {Type: AWS::EC2::Image, Identifier: ami-1}
  - {Type: AWS::EC2::Image, Identifier: ami-1, Match: {State: available}}
"e24d39b2035cb01caab309c7beff89c8":
  - {Type: AWS::EC2::AvailabilityZone, Expect: OneOrMore}
  - {Type: AWS::EC2::AvailabilityZone, Expect: OneOrMore, Match: {State: available, ZoneType: availability-zone}}
"c84ea70d183f3383499301a61447d0e5":
  - {Type: AWS::EC2::AvailabilityZone, Match: {ZoneName: eu-west-1-lz-1a}}
"e680b1864e200178d8e5dcf124da3c33":
  - {Type: AWS::EC2::AvailabilityZone, Match: {ZoneName: eu-west-1-lz-1a, ZoneType: availability-zone}}
