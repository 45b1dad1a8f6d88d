Listed: [/app, /app/worker, audit]
Missing: /ap
World:
  Resources:
    - {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: /app/worker}}
    - Type: AWS::Logs::LogGroup
      Properties: {LogGroupName: /app, RetentionInDays: 14, KmsKeyId: "arn:aws:kms:eu-west-1:111122223333:key/1", Tags: {Team: shop}}
    - {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: audit, LogGroupClass: INFREQUENT_ACCESS}}
