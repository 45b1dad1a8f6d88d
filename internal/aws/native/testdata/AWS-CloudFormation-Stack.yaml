Listed:
  - arn:aws:cloudformation:eu-west-1:111122223333:stack/data/2
  - arn:aws:cloudformation:eu-west-1:111122223333:stack/network/1
Missing: arn:aws:cloudformation:eu-west-1:111122223333:stack/old/3
World:
  Resources:
    - Type: AWS::CloudFormation::Stack
      Properties:
        StackId: arn:aws:cloudformation:eu-west-1:111122223333:stack/data/2
        StackName: data
        Description: The tables
        StackStatus: UPDATE_ROLLBACK_COMPLETE
        StackStatusReason: User Initiated
        CreationTime: "2026-01-02T03:04:05.060Z"
        LastUpdateTime: "2026-02-01T00:00:00Z"
        ParentId: arn:aws:cloudformation:eu-west-1:111122223333:stack/network/1
        RootId: arn:aws:cloudformation:eu-west-1:111122223333:stack/network/1
        ChangeSetId: arn:aws:cloudformation:eu-west-1:111122223333:changeSet/c/4
        RoleARN: arn:aws:iam::111122223333:role/deployer
        Capabilities: [CAPABILITY_IAM]
        NotificationARNs: ["arn:aws:sns:eu-west-1:111122223333:events"]
        DisableRollback: false
        TimeoutInMinutes: 30
        EnableTerminationProtection: true
        Tags: {Team: shop}
        Parameters: {Password: hidden}
        Outputs: [{OutputKey: Table, OutputValue: orders, Description: The table, ExportName: data-Table}, {OutputKey: Suffix, OutputValue: ""}]
        StackPolicyBody: {Statement: [{Effect: Deny, Action: "Update:Replace", Principal: "*", Resource: "*"}]}
    - {Type: AWS::CloudFormation::Stack, Properties: {StackId: "arn:aws:cloudformation:eu-west-1:111122223333:stack/network/1", StackName: network}}
    - Type: AWS::CloudFormation::Stack
      Properties: {StackId: "arn:aws:cloudformation:eu-west-1:111122223333:stack/old/3", StackName: old, StackStatus: DELETE_COMPLETE}
