Listed: ["postgres|16.10", "postgres|16.9", "postgres|9.6"]
Missing: postgres|16
ResourceModel: {Engine: postgres}
World:
  Resources:
    - Type: AWS::RDS::DBEngineVersion
      Properties:
        Engine: postgres
        EngineVersion: "16.10"
        MajorEngineVersion: "16"
        DBParameterGroupFamily: postgres16
        ExportableLogTypes: [postgresql, upgrade]
        SupportedEngineModes: [provisioned]
        SupportedFeatureNames: [Lambda, s3Import]
        SupportsGlobalDatabases: false
        SupportsParallelQuery: false
        SupportsReadReplica: true
    - {Type: AWS::RDS::DBEngineVersion, Properties: {Engine: postgres, EngineVersion: "16.9"}}
    - {Type: AWS::RDS::DBEngineVersion, Properties: {Engine: postgres, EngineVersion: "9.6", Status: deprecated}}
    - {Type: AWS::RDS::DBEngineVersion, Properties: {Engine: mysql, EngineVersion: "8.4.5"}}
