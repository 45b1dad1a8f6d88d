Listed: [1a, 2b]
Missing: 3c
World:
  Resources:
    - Type: AWS::KMS::Key
      Properties: {KeyId: 1a, Description: logs, KeySpec: SYMMETRIC_DEFAULT, KeyUsage: ENCRYPT_DECRYPT, MultiRegion: false, Origin: AWS_KMS, KeyManager: CUSTOMER, Tags: {Name: logs}}
    - {Type: AWS::KMS::Key, Properties: {KeyId: 2b, Description: data}}
    - {Type: AWS::KMS::Key, Properties: {KeyId: 3c}, Deleting: true}
