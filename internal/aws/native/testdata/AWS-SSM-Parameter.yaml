Listed: [/app/size, /db/hosts, mode]
Missing: /app/colour
World:
  Resources:
    - {Type: AWS::SSM::Parameter, Properties: {Name: /app/size, Type: String, Value: large, Version: 7, Tags: {Team: shop, Empty: ""}}}
    - {Type: AWS::SSM::Parameter, Properties: {Name: /db/hosts, Type: StringList, Value: "a,b", Tags: {Team: data}}}
    - {Type: AWS::SSM::Parameter, Properties: {Name: mode, Type: String, Value: fast}}
    - {Type: AWS::SSM::Parameter, Properties: {Name: /aws/service/ecs/version, Type: String, Value: "1"}}
