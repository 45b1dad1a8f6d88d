# No transform and no fixed IAM name, so that any StackSet can put this in every account and region.
AWSTemplateFormatVersion: "2010-09-09"
Description: The DataLookup macro, which fills templates in with facts about existing resources.

Parameters:
  MacroName:
    Type: String
    Description: What templates call the macro in their Transform. Each name needs a stack of its own.
    Default: DataLookup
    AllowedPattern: DataLookup[A-Za-z0-9]{0,30}
  CodeBucket:
    Type: String
    Description: The S3 bucket that holds the function's zip. Lambda needs it to be in this region.
    MinLength: 3
  CodeBucketPerRegion:
    Type: String
    Description: If true, the bucket is named CodeBucket, a hyphen and the region. For StackSets.
    AllowedValues: ["true", "false"]
    Default: "false"
  CodeKey:
    Type: String
    Description: The key of the function's zip. The code is updated only when this changes.
    MinLength: 1
  CodeSha256:
    Type: String
    Description: The zip's SHA-256 in base64. If it is given, the macro runs no other code. CodeBucketPerRegion needs it.
    Default: ""
    AllowedPattern: ([A-Za-z0-9+/]{43}=)?
  CommonTypes:
    Type: String
    Description: If false, the role reads only what the parameters below allow. datalookup install --only sets that.
    AllowedValues: ["true", "false"]
    Default: "true"
  ParameterPaths:
    Type: CommaDelimitedList
    Description: The SSM parameters that the macro may read, beside AWS's public ones. Each starts with a slash, as in /shop/size or /shop/*.
    Default: ""
    AllowedPattern: (/[A-Za-z0-9_./*?-]+)?
  ExtraPolicyArns:
    Type: CommaDelimitedList
    Description: Managed policies that let the macro read further types. Whoever may use the macro can read what they allow.
    Default: ""
  ExtraActions:
    Type: CommaDelimitedList
    Description: Further IAM actions that the macro may call. datalookup install --for adds those that a template needs.
    Default: ""
  ScopedActions:
    Type: CommaDelimitedList
    Description: IAM actions that the macro may call on ScopedResources only. datalookup install --for adds to both.
    Default: ""
  ScopedResources:
    Type: CommaDelimitedList
    Description: The ARNs on which the macro may call ScopedActions.
    Default: ""
  PermissionsBoundary:
    Type: String
    Description: The ARN of a managed policy that bounds the macro's role, for accounts that require one. It must allow the lookups, and writing logs.
    Default: ""
  AssumableRoleArns:
    Type: CommaDelimitedList
    Description: The roles that a lookup may name as its RoleArn. An ARN may have * in it.
    Default: ""
  LookupTimeoutSeconds:
    Type: Number
    Description: How long the lookups of one template may take. CloudFormation does not publish how long it waits for a macro.
    Default: 25
    MinValue: 1
    MaxValue: 110
  LogRetentionDays:
    Type: Number
    Description: How long the function's logs are kept.
    Default: 30
    AllowedValues: [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 2192, 2557, 2922, 3288, 3653]

Rules:
  # Anybody can create a bucket of that name in a region where you have none, and put a zip of their own in it.
  KnownCodeInEveryRegion:
    RuleCondition: !Equals [!Ref CodeBucketPerRegion, "true"]
    Assertions:
      - Assert: !Not [!Equals [!Ref CodeSha256, ""]]
        AssertDescription: CodeBucketPerRegion needs CodeSha256, which openssl dgst -sha256 -binary ZIP | base64 prints.

Conditions:
  HasCodeSha256: !Not [!Equals [!Ref CodeSha256, ""]]
  HasCommonTypes: !Equals [!Ref CommonTypes, "true"]
  HasParameterPaths: !Not [!Equals [!Join ["", !Ref ParameterPaths], ""]]
  HasScopedActions: !And
    - !Not [!Equals [!Join ["", !Ref ScopedActions], ""]]
    - !Not [!Equals [!Join ["", !Ref ScopedResources], ""]]
  HasBoundary: !Not [!Equals [!Ref PermissionsBoundary, ""]]
  BucketPerRegion: !Equals [!Ref CodeBucketPerRegion, "true"]
  HasExtraPolicies: !Not [!Equals [!Join ["", !Ref ExtraPolicyArns], ""]]
  HasExtraActions: !Not [!Equals [!Join ["", !Ref ExtraActions], ""]]
  HasAssumableRoles: !Not [!Equals [!Join ["", !Ref AssumableRoleArns], ""]]

Resources:
  Macro:
    Type: AWS::CloudFormation::Macro
    Properties:
      Name: !Ref MacroName
      Description: Replaces references to Lookup resources with facts about existing ones.
      FunctionName: !If [HasCodeSha256, !Ref CheckedVersion, !GetAtt Function.Arn]

  # Lambda publishes a version only if the code has that hash, and never changes the code of a version.
  CheckedVersion:
    Type: AWS::Lambda::Version
    Condition: HasCodeSha256
    Properties:
      FunctionName: !Ref Function
      CodeSha256: !Ref CodeSha256
      # Another description makes another version. Other code must be checked anew, and a version keeps its timeout.
      Description: !Sub ${CodeBucket} ${CodeKey} ${LookupTimeoutSeconds}s

  Function:
    Type: AWS::Lambda::Function
    Properties:
      # Fixed, so that the role can name the function without depending on it. A region has one macro of a name anyway.
      FunctionName: !Ref MacroName
      Description: The DataLookup macro.
      Runtime: provided.al2023
      Architectures: [arm64]
      Handler: bootstrap
      MemorySize: 1024
      # Above the largest LookupTimeoutSeconds: a function that Lambda stops cannot say what took so long.
      Timeout: 120
      Role: !GetAtt Role.Arn
      Code:
        S3Bucket: !If [BucketPerRegion, !Sub "${CodeBucket}-${AWS::Region}", !Ref CodeBucket]
        S3Key: !Ref CodeKey
      Environment:
        Variables:
          DATALOOKUP_TIMEOUT: !Sub ${LookupTimeoutSeconds}s
      LoggingConfig:
        LogGroup: !Ref Logs

  Logs:
    Type: AWS::Logs::LogGroup
    Properties:
      RetentionInDays: !Ref LogRetentionDays

  Role:
    Type: AWS::IAM::Role
    Metadata:
      cfn-lint:
        config:
          # AWS's schema for VPC endpoints asks for a vpc-lattice action that cfn-lint does not know.
          ignore_checks: [W3037]
    Properties:
      Description: What the DataLookup macro may read.
      # Other accounts can trust this path, as the name differs in each region.
      Path: /datalookup/
      PermissionsBoundary: !If [HasBoundary, !Ref PermissionsBoundary, !Ref AWS::NoValue]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Principal:
              Service: lambda.amazonaws.com
      ManagedPolicyArns: !If [HasExtraPolicies, !Ref ExtraPolicyArns, !Ref AWS::NoValue]
      Policies:
        - PolicyName: lookups
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              # This list is generated from internal/policy/installed.txt, which says how.
              - !If
                - HasCommonTypes
                - Sid: Read
                  Effect: Allow
                  Action:
                  - acm-pca:DescribeCertificateAuthority
                  - acm-pca:GetCertificateAuthorityCsr
                  - acm-pca:ListCertificateAuthorities
                  - acm-pca:ListTags
                  - acm:DescribeCertificate
                  - acm:ListCertificates
                  - acm:ListTagsForCertificate
                  - autoscaling:Describe*
                  - backup:DescribeBackupVault
                  - backup:GetBackupVaultAccessPolicy
                  - backup:GetBackupVaultNotifications
                  - backup:ListBackupVaults
                  - backup:ListTags
                  - cloudformation:DescribeStacks
                  - cloudformation:DescribeType
                  - cloudformation:GetResource
                  - cloudformation:GetStackPolicy
                  - cloudformation:GetTemplate
                  - cloudformation:ListExports
                  - cloudformation:ListResources
                  - cloudformation:ListStacks
                  - cloudfront:GetCachePolicy
                  - cloudfront:GetDistribution
                  - cloudfront:GetDistributionConfig
                  - cloudfront:GetOriginRequestPolicy
                  - cloudfront:GetResponseHeadersPolicy
                  - cloudfront:ListCachePolicies
                  - cloudfront:ListDistributions
                  - cloudfront:ListOriginRequestPolicies
                  - cloudfront:ListResponseHeadersPolicies
                  - cloudfront:ListTagsForResource
                  - codestar-connections:GetConnection
                  - codestar-connections:ListConnections
                  - codestar-connections:ListTagsForResource
                  - cognito-idp:DescribeUserPool
                  - cognito-idp:GetUserPoolMfaConfig
                  - cognito-idp:ListUserPools
                  - dynamodb:DescribeContinuousBackups
                  - dynamodb:DescribeContributorInsights
                  - dynamodb:DescribeKinesisStreamingDestination
                  - dynamodb:DescribeTable
                  - dynamodb:DescribeTimeToLive
                  - dynamodb:GetResourcePolicy
                  - dynamodb:ListTables
                  - dynamodb:ListTagsOfResource
                  - ec2:DescribeAccountAttributes
                  - ec2:DescribeAddresses
                  - ec2:DescribeAvailabilityZones
                  - ec2:DescribeImages
                  - ec2:DescribeInstanceAttribute
                  - ec2:DescribeInstanceCreditSpecifications
                  - ec2:DescribeInstanceTypeOfferings
                  - ec2:DescribeInstanceTypes
                  - ec2:DescribeInstances
                  - ec2:DescribeInternetGateways
                  - ec2:DescribeLaunchTemplates
                  - ec2:DescribeManagedPrefixLists
                  - ec2:DescribeNatGateways
                  - ec2:DescribeNetworkAcls
                  - ec2:DescribeNetworkInterfaces
                  - ec2:DescribeRegions
                  - ec2:DescribeRouteTables
                  - ec2:DescribeSecurityGroups
                  - ec2:DescribeSnapshots
                  - ec2:DescribeSubnets
                  - ec2:DescribeTags
                  - ec2:DescribeTransitGateways
                  - ec2:DescribeVolumes
                  - ec2:DescribeVpcAttribute
                  - ec2:DescribeVpcEncryptionControls
                  - ec2:DescribeVpcEndpointServices
                  - ec2:DescribeVpcEndpoints
                  - ec2:DescribeVpcPeeringConnections
                  - ec2:DescribeVpcs
                  - ec2:DescribeVpnGateways
                  - ec2:GetManagedPrefixListEntries
                  - ecr:DescribeImages
                  - ecr:DescribeRepositories
                  - ecr:GetLifecyclePolicy
                  - ecr:GetRepositoryPolicy
                  - ecr:ListTagsForResource
                  - ecs:DescribeClusters
                  - ecs:DescribeTaskDefinition
                  - ecs:ListClusters
                  - ecs:ListTaskDefinitions
                  - eks:DescribeAddonVersions
                  - eks:DescribeCluster
                  - eks:ListClusters
                  - elasticache:DescribeCacheParameterGroups
                  - elasticache:DescribeCacheParameters
                  - elasticache:DescribeCacheSubnetGroups
                  - elasticache:DescribeReplicationGroups
                  - elasticache:DescribeUserGroups
                  - elasticache:ListTagsForResource
                  - elasticfilesystem:DescribeBackupPolicy
                  - elasticfilesystem:DescribeFileSystemPolicy
                  - elasticfilesystem:DescribeFileSystems
                  - elasticfilesystem:DescribeLifecycleConfiguration
                  - elasticfilesystem:DescribeReplicationConfigurations
                  - elasticloadbalancing:DescribeCapacityReservation
                  - elasticloadbalancing:DescribeListenerAttributes
                  - elasticloadbalancing:DescribeListeners
                  - elasticloadbalancing:DescribeLoadBalancerAttributes
                  - elasticloadbalancing:DescribeLoadBalancers
                  - elasticloadbalancing:DescribeTags
                  - elasticloadbalancing:DescribeTargetGroupAttributes
                  - elasticloadbalancing:DescribeTargetGroups
                  - elasticloadbalancing:DescribeTargetHealth
                  - events:DescribeEventBus
                  - events:ListEventBuses
                  - events:ListTagsForResource
                  - glue:GetCrawler
                  - glue:GetJob
                  - glue:GetTags
                  - glue:ListCrawlers
                  - glue:ListJobs
                  - iam:GetGroup
                  - iam:GetGroupPolicy
                  - iam:GetLoginProfile
                  - iam:GetOpenIDConnectProvider
                  - iam:GetPolicy
                  - iam:GetPolicyVersion
                  - iam:GetRole
                  - iam:GetRolePolicy
                  - iam:GetServerCertificate
                  - iam:GetUser
                  - iam:GetUserPolicy
                  - iam:ListAccountAliases
                  - iam:ListAttachedGroupPolicies
                  - iam:ListAttachedRolePolicies
                  - iam:ListAttachedUserPolicies
                  - iam:ListEntitiesForPolicy
                  - iam:ListGroupPolicies
                  - iam:ListGroups
                  - iam:ListGroupsForUser
                  - iam:ListOpenIDConnectProviders
                  - iam:ListPolicies
                  - iam:ListRolePolicies
                  - iam:ListRoles
                  - iam:ListServerCertificates
                  - iam:ListUserPolicies
                  - iam:ListUsers
                  - identitystore:DescribeGroup
                  - identitystore:ListGroups
                  - kms:DescribeKey
                  - kms:GetKeyPolicy
                  - kms:GetKeyRotationStatus
                  - kms:ListAliases
                  - kms:ListKeys
                  - kms:ListResourceTags
                  - lambda:GetFunction
                  - lambda:GetFunctionCodeSigningConfig
                  - lambda:GetFunctionRecursionConfig
                  - lambda:GetFunctionScalingConfig
                  - lambda:GetLayerVersion
                  - lambda:GetRuntimeManagementConfig
                  - lambda:ListFunctions
                  - lambda:ListLayerVersions
                  - logs:DescribeIndexPolicies
                  - logs:DescribeLogGroups
                  - logs:DescribeResourcePolicies
                  - logs:GetDataProtectionPolicy
                  - logs:ListTagsForResource
                  - organizations:DescribeAccount
                  - organizations:DescribeOrganization
                  - organizations:DescribeOrganizationalUnit
                  - organizations:ListAccounts
                  - organizations:ListOrganizationalUnitsForParent
                  - organizations:ListParents
                  - organizations:ListRoots
                  - organizations:ListTagsForResource
                  - ram:GetResourceShares
                  - rds:DescribeDBClusterSnapshots
                  - rds:DescribeDBClusters
                  - rds:DescribeDBEngineVersions
                  - rds:DescribeDBInstances
                  - rds:DescribeDBSnapshots
                  - rds:DescribeDBSubnetGroups
                  - rds:ListTagsForResource
                  - resolverquerylogging:GetConfig
                  - resolverquerylogging:ListConfig
                  - route53:GetHostedZone
                  - route53:ListHostedZones
                  - route53:ListHostedZonesByName
                  - route53:ListQueryLoggingConfigs
                  - route53:ListResourceRecordSets
                  - route53:ListTagsForResource
                  - route53resolver:GetResolverQueryLogConfig
                  - route53resolver:ListResolverQueryLogConfigs
                  - route53resolver:ListTagsForResource
                  - s3:GetAccelerateConfiguration
                  - s3:GetAnalyticsConfiguration
                  - s3:GetBucketAbac
                  - s3:GetBucketCORS
                  - s3:GetBucketLogging
                  - s3:GetBucketMetadataTableConfiguration
                  - s3:GetBucketNotification
                  - s3:GetBucketObjectLockConfiguration
                  - s3:GetBucketOwnershipControls
                  - s3:GetBucketPublicAccessBlock
                  - s3:GetBucketTagging
                  - s3:GetBucketVersioning
                  - s3:GetBucketWebsite
                  - s3:GetEncryptionConfiguration
                  - s3:GetIntelligentTieringConfiguration
                  - s3:GetInventoryConfiguration
                  - s3:GetLifecycleConfiguration
                  - s3:GetMetricsConfiguration
                  - s3:GetReplicationConfiguration
                  - s3:ListAllMyBuckets
                  - s3:ListBucket
                  - s3:ListBucketVersions
                  - s3:ListTagsForResource
                  - secretsmanager:DescribeSecret
                  - secretsmanager:ListSecrets
                  - servicediscovery:GetNamespace
                  - servicediscovery:ListNamespaces
                  - servicediscovery:ListTagsForResource
                  - ses:GetEmailIdentity
                  - ses:ListEmailIdentities
                  - ses:ListTagsForResource
                  - shield:DescribeProtection
                  - shield:ListProtections
                  - shield:ListTagsForResource
                  - sns:GetDataProtectionPolicy
                  - sns:GetTopicAttributes
                  - sns:ListSubscriptionsByTopic
                  - sns:ListTagsForResource
                  - sns:ListTopics
                  - sqs:GetQueueAttributes
                  - sqs:ListQueueTags
                  - sqs:ListQueues
                  - ssm:DescribeAssociation
                  - ssm:DescribeDocument
                  - ssm:DescribeParameters
                  - ssm:GetDocument
                  - ssm:ListAssociations
                  - ssm:ListDocuments
                  - ssm:ListTagsForResource
                  - sso:DescribeInstance
                  - sso:ListInstances
                  - sso:ListTagsForResource
                  - sts:GetCallerIdentity
                  - tag:GetResources
                  - vpc-lattice:DescribeServiceNetworkVpcEndpointAssociation
                  - wafv2:GetIPSet
                  - wafv2:GetWebACL
                  - wafv2:ListIPSets
                  - wafv2:ListTagsForResource
                  - wafv2:ListWebACLs
                  Resource: "*"
                - !Ref AWS::NoValue
              - Sid: ReadPublicParameters
                Effect: Allow
                Action:
                  - ssm:GetParameters
                Resource: !Sub arn:${AWS::Partition}:ssm:*:*:parameter/aws/service/*
              - Sid: NeverSecretsOrObjects
                Effect: Deny
                Action:
                  - s3:GetObject*
                  - secretsmanager:BatchGetSecretValue
                  - secretsmanager:GetSecretValue
                Resource: "*"
              # Lambda decrypts the function's own environment as this role, and would fail to start it.
              - Sid: NeverDecrypt
                Effect: Deny
                Action:
                  - kms:Decrypt
                Resource: "*"
                Condition:
                  StringNotLike:
                    kms:EncryptionContext:aws:lambda:FunctionArn:
                      - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${MacroName}
                      - !Sub arn:${AWS::Partition}:lambda:${AWS::Region}:${AWS::AccountId}:function:${MacroName}:*
              - Sid: WriteLogs
                Effect: Allow
                Action:
                  - logs:CreateLogStream
                  - logs:PutLogEvents
                Resource: !GetAtt Logs.Arn

  ExtraActionsPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasExtraActions
    Properties:
      Description: What DataLookup may read beyond the common types.
      Roles: [!Ref Role]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # One action reads both an API and its keys, and one reads both a table's definition and its rows.
          - Sid: ReadButNotApiKeys
            Effect: Allow
            Action: !Ref ExtraActions
            NotResource:
              - !Sub arn:${AWS::Partition}:apigateway:*::/apikeys*
              - !Sub arn:${AWS::Partition}:apigateway:*::/usageplans/*/keys*
          - Sid: NeverKeyspacesRows
            Effect: Deny
            Action: cassandra:Select*
            NotResource: !Sub arn:${AWS::Partition}:cassandra:*:*:/keyspace/system*

  ScopedActionsPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasScopedActions
    Properties:
      Description: The single resources that DataLookup may read beyond the common types.
      Roles: [!Ref Role]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: !Ref ScopedActions
            Resource: !Ref ScopedResources

  ParametersPolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasParameterPaths
    Properties:
      Description: The SSM parameters that DataLookup may read.
      Roles: [!Ref Role]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: ssm:GetParameters
            # This puts the start of an ARN before each path. Join's delimiter can hold no function, and so no partition.
            Resource: !Split
              - ","
              - !Sub
                - arn:*:ssm:*:*:parameter${Paths}
                - Paths: !Join [",arn:*:ssm:*:*:parameter", !Ref ParameterPaths]

  AssumePolicy:
    Type: AWS::IAM::ManagedPolicy
    Condition: HasAssumableRoles
    Properties:
      Description: The roles that DataLookup may assume.
      Roles: [!Ref Role]
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Resource: !Ref AssumableRoleArns

  DeployerPolicy:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      Description: Lets an identity deploy templates that use DataLookup, and so read whatever the macro can.
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: lambda:InvokeFunction
            Resource: !If [HasCodeSha256, [!GetAtt Function.Arn, !Sub "${Function.Arn}:*"], !GetAtt Function.Arn]

Outputs:
  DeployerPolicyArn:
    Description: Attach this to whoever deploys templates that use the macro.
    Value: !Ref DeployerPolicy
  RoleArn:
    Description: The role that lookups run as, for reader roles in other accounts to trust.
    Value: !GetAtt Role.Arn
  FunctionArn:
    Description: The macro's function.
    Value: !GetAtt Function.Arn
  LogGroup:
    Description: Where the function logs.
    Value: !Ref Logs
