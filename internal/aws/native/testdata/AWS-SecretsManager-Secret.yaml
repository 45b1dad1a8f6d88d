Listed:
  - arn:aws:secretsmanager:eu-west-1:111122223333:secret:prod/db-AbCdEf
  - arn:aws:secretsmanager:eu-west-1:111122223333:secret:test/db-AbCdEf
Missing: old
World:
  Resources:
    - Type: AWS::SecretsManager::Secret
      Properties: {Name: prod/db, CurrentVersionId: v2, Description: The database, KmsKeyId: 1a, Type: partner, Tags: {Env: prod}, ReplicaRegions: [{Region: us-east-1}]}
    - {Type: AWS::SecretsManager::Secret, Properties: {Name: test/db}}
    - {Type: AWS::SecretsManager::Secret, Properties: {Name: old}, Deleting: true}
