# Templates for sam_edits.py, which edits the first resource of each.
Resources:
  Edited:
    Type: AWS::Serverless::Function
    Properties:
      FunctionName: f
      CodeUri: s3://b/k
      Handler: h
      Runtime: python3.12
      Description: d
      MemorySize: 128
      Timeout: 3
      Architectures: [x86_64]
      Environment: {Variables: {A: a}}
      VpcConfig: {SubnetIds: [s], SecurityGroupIds: [g]}
      Layers: [l]
      KmsKeyArn: k
      Tracing: Active
      Tags: {A: a}
      PropagateTags: true
      DeadLetterQueue: {Type: SQS, TargetArn: q}
      RolePath: /a/
      PermissionsBoundary: p
      Policies: [{Statement: [{Effect: Allow, Action: a, Resource: r}]}]
      AutoPublishAlias: live
      VersionDescription: v
      ProvisionedConcurrencyConfig: {ProvisionedConcurrentExecutions: 1}
      FunctionUrlConfig: {AuthType: NONE, Cors: {AllowOrigins: [o]}}
      EventInvokeConfig:
        MaximumRetryAttempts: 1
        DestinationConfig: {OnSuccess: {Type: SQS}, OnFailure: {Type: SQS, Destination: q}}
      DeploymentPreference: {Type: AllAtOnce, Enabled: true, Role: r, Alarms: [a], Hooks: {PreTraffic: h}}
---
Resources:
  Edited:
    Type: AWS::Serverless::Function
    Properties:
      PackageType: Image
      ImageUri: i
      Role: r
      Events:
        Queue: {Type: SQS, Properties: {Queue: q, BatchSize: 1, Enabled: true, FilterCriteria: {Filters: [{Pattern: p}]}}}
        Stream: {Type: Kinesis, Properties: {Stream: s, StartingPosition: LATEST, DestinationConfig: {OnFailure: {Type: SQS, Destination: q}}}}
        Kafka: {Type: MSK, Properties: {Stream: s, StartingPosition: LATEST, Topics: [t], ConsumerGroupId: g}}
        Topic: {Type: SNS, Properties: {Topic: t, Region: r, FilterPolicy: {a: [b]}}}
        Buffered: {Type: SNS, Properties: {Topic: t, SqsSubscription: true}}
        Given: {Type: SNS, Properties: {Topic: t, SqsSubscription: {QueueArn: a, QueueUrl: u, BatchSize: 2, QueuePolicyLogicalId: P}}}
        Logs: {Type: CloudWatchLogs, Properties: {LogGroupName: g, FilterPattern: p}}
        Skill: {Type: AlexaSkill, Properties: {SkillId: s}}
        Thing: {Type: IoTRule, Properties: {Sql: s}}
---
Resources:
  Edited:
    Type: AWS::Serverless::Function
    Properties:
      InlineCode: c
      Handler: h
      Runtime: python3.12
      Events:
        Timer: {Type: Schedule, Properties: {Schedule: s, Name: a, Input: i, DeadLetterConfig: {Type: SQS, QueueLogicalId: Q}}}
        Rule: {Type: EventBridgeRule, Properties: {EventBusName: b, RuleName: r, Pattern: {source: [s]}, DeadLetterConfig: {Arn: q}}}
        Timer2: {Type: ScheduleV2, Properties: {ScheduleExpression: s, Name: a, GroupName: g, RoleArn: r, KmsKeyArn: k}}
        Rest: {Type: Api, Properties: {Path: /a, Method: get, TimeoutInMillis: 100}}
        Http: {Type: HttpApi, Properties: {Path: /a, Method: get, PayloadFormatVersion: "2.0"}}
---
Resources:
  Edited:
    Type: AWS::Serverless::Api
    Properties:
      Name: a
      StageName: s
      Variables: {A: a}
      Cors: "'*'"
      EndpointConfiguration: {Type: REGIONAL, VPCEndpointIds: [e]}
      AccessLogSetting: {DestinationArn: l}
      Tags: {A: a}
      Auth:
        Authorizers: {Users: {UserPoolArn: u}, Code: {FunctionArn: f, FunctionInvokeRole: r, DisableFunctionDefaultPermissions: false}}
        ResourcePolicy: {SourceVpcWhitelist: [vpc-1]}
        UsagePlan: {CreateUsagePlan: PER_API, Description: d}
      Domain:
        DomainName: a.example.com
        CertificateArn: c
        EndpointConfiguration: REGIONAL
        SecurityPolicy: p
        BasePath: [a]
        MutualTlsAuthentication: {TruststoreUri: u, TruststoreVersion: v}
        Route53: {HostedZoneId: z, IpV6: true, SeparateRecordSetGroup: false}
---
Resources:
  Edited:
    Type: AWS::Serverless::Api
    Properties:
      StageName: s
      DefinitionUri: s3://b/k
      Domain:
        DomainName: a.example.com
        CertificateArn: c
        EndpointConfiguration: PRIVATE
        SecurityPolicy: p
        IpAddressType: dualstack
        Policy: {Statement: []}
        AccessAssociation: {VpcEndpointId: e}
---
Resources:
  Edited:
    Type: AWS::Serverless::HttpApi
    Properties:
      StageName: s
      StageVariables: {A: a}
      Description: d
      Tags: {A: a}
      Auth:
        Authorizers: {Code: {FunctionArn: f, AuthorizerPayloadFormatVersion: "2.0", EnableFunctionDefaultPermissions: true}}
      Domain: {DomainName: a.example.com, CertificateArn: c, BasePath: [a], Route53: {HostedZoneName: z}}
---
Resources:
  Edited:
    Type: AWS::Serverless::StateMachine
    Properties:
      Name: m
      Type: EXPRESS
      Definition: {StartAt: A, States: {A: {Type: Succeed}}}
      DefinitionSubstitutions: {A: a}
      Role: r
      AutoPublishAlias: live
      UseAliasAsEventTarget: true
      Events:
        Timer: {Type: Schedule, Properties: {Schedule: s, RoleArn: r}}
        Rest: {Type: Api, Properties: {Path: /a, Method: get}}
---
Resources:
  Edited:
    Type: AWS::Serverless::SimpleTable
    Properties: {TableName: t, PrimaryKey: {Name: k, Type: String}, SSESpecification: {KMSMasterKeyId: k}, Tags: {A: a}}
---
Resources:
  Edited:
    Type: AWS::Serverless::LayerVersion
    Properties: {LayerName: l, ContentUri: {Bucket: b, Key: k, Version: v}, RetentionPolicy: Retain}
---
Resources:
  Edited:
    Type: AWS::Serverless::Application
    Properties: {Location: "https://b.s3.amazonaws.com/k", Parameters: {A: a}, NotificationARNs: [t]}
---
Resources:
  Edited:
    Type: AWS::Serverless::CapacityProvider
    Properties: {CapacityProviderName: c, VpcConfig: {SubnetIds: [s], SecurityGroupIds: [g]}, OperatorRole: r, KmsKeyArn: k, ScalingConfig: {MaxVCpuCount: 16}}
---
Resources:
  Edited:
    Type: AWS::Serverless::Connector
    Properties: {Source: {Type: AWS::Lambda::Function, RoleName: r}, Destination: {Type: AWS::DynamoDB::Table, Arn: t}, Permissions: [Read]}
---
Resources:
  Edited:
    Type: AWS::Serverless::Connector
    Properties: {Source: {Type: AWS::SNS::Topic, Arn: t}, Destination: {Type: AWS::Lambda::Function, Arn: f}, Permissions: [Write]}
---
Resources:
  Edited:
    Type: AWS::Serverless::GraphQLApi
    Properties:
      Name: g
      SchemaInline: s
      Auth: {Type: AWS_LAMBDA, LambdaAuthorizer: {AuthorizerUri: f}}
      Logging: {FieldLogLevel: ALL, CloudWatchLogsRoleArn: r}
      ApiKeys: {Key: {Description: d}}
      Cache: {ApiCachingBehavior: b, Ttl: 1, Type: t}
      DomainName: {DomainName: a.example.com, CertificateArn: c}
      DataSources:
        DynamoDb: {Table: {TableName: t, Name: a, ServiceRoleArn: r}}
        Lambda: {Code: {FunctionArn: f}}
      Functions: {Step: {InlineCode: c, DataSource: NONE, Runtime: {Name: APPSYNC_JS, Version: "1"}}}
      Resolvers: {Query: {item: {FieldName: f, Pipeline: [Step]}}}
---
# Each queue is named after something that SAM makes, so it is lost if that is.
Resources:
  Edited:
    Type: AWS::Serverless::Function
    Properties:
      CodeUri: {Bucket: b, Key: k}
      Handler: h
      Runtime: python3.12
      RolePath: /a/
      Environment: {Variables: {A: a}}
      AutoPublishAlias: live
      DeploymentPreference: {Type: AllAtOnce}
      Events:
        Timer: {Type: ScheduleV2, Properties: {ScheduleExpression: s, Name: a}}
  OnRole: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref EditedRole}}
  OnSharedRole: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref CodeDeployServiceRole}}
  OnTimer: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref EditedTimer}}
  OnAlias: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Edited.Alias}}
---
Resources:
  Edited:
    Type: AWS::Serverless::Function
    Properties: {CodeUri: {Bucket: b, Key: k}, Handler: h, Runtime: python3.12, Environment: {Variables: {A: a}}, AutoPublishAlias: live}
  OnVersion: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Edited.Version}}
---
Resources:
  Edited:
    Type: AWS::Serverless::LayerVersion
    Properties: {ContentUri: {Bucket: b, Key: k}}
  OnLayer: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Edited}}
---
Resources:
  Edited:
    Type: AWS::Serverless::Api
    Properties:
      StageName: s
      DefinitionBody: {swagger: "2.0", info: {title: t}, paths: {/a: {get: {x-amazon-apigateway-integration: {uri: u}}}}}
      Auth: {UsagePlan: {CreateUsagePlan: SHARED}}
  OnKey: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref ServerlessApiKey}}
  OnStage: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Edited.Stage}}
  OnDeployment: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Edited.Deployment}}
