Listed: [orders-final, "rds:orders-2026-03-02", "awsbackup:job-0a1b"]
Missing: orders-first
World:
  Resources:
    - Type: AWS::RDS::DBSnapshot
      Properties:
        DBSnapshotIdentifier: orders-final
        DBInstanceIdentifier: orders
        DbiResourceId: db-0A1B
        SnapshotCreateTime: "2026-03-01T10:00:00Z"
        OriginalSnapshotCreateTime: "2026-02-01T10:00:00Z"
        Engine: postgres
        EngineVersion: "17.4"
        AllocatedStorage: 20
        Encrypted: true
        KmsKeyId: arn:aws:kms:eu-west-1:111122223333:key/1a
        Iops: 3000
        LicenseModel: postgresql-license
        OptionGroupName: orders
        Port: 5432
        StorageType: io2
        VpcId: vpc-1
        AvailabilityZone: eu-west-1a
        SourceDBSnapshotIdentifier: arn:aws:rds:us-east-1:111122223333:snapshot:orders
        SourceRegion: us-east-1
        Tags: {Team: shop}
    - {Type: AWS::RDS::DBSnapshot, Properties: {DBSnapshotIdentifier: "rds:orders-2026-03-02", DBInstanceIdentifier: orders, SnapshotType: automated}}
    - {Type: AWS::RDS::DBSnapshot, Properties: {DBSnapshotIdentifier: "awsbackup:job-0a1b", DBInstanceIdentifier: stock, SnapshotType: awsbackup}}
    - {Type: AWS::RDS::DBSnapshot, Properties: {DBSnapshotIdentifier: "arn:aws:rds:eu-west-1:444455556666:snapshot:orders", DBInstanceIdentifier: orders, SnapshotType: shared}}
