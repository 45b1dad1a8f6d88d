Listed: [orders-final, "rds:stock-2026-03-02"]
Missing: orders-first
World:
  Resources:
    - Type: AWS::RDS::DBClusterSnapshot
      Properties:
        DBClusterSnapshotIdentifier: orders-final
        DBClusterIdentifier: orders
        DbClusterResourceId: cluster-0A1B
        SnapshotCreateTime: "2026-03-01T10:00:00Z"
        Engine: aurora-postgresql
        EngineVersion: "17.4"
        StorageEncrypted: true
        KmsKeyId: arn:aws:kms:eu-west-1:111122223333:key/1a
        Port: 5432
        AllocatedStorage: 100
        AvailabilityZones: [eu-west-1a, eu-west-1b]
        LicenseModel: postgresql-license
        SourceDBClusterSnapshotArn: arn:aws:rds:us-east-1:111122223333:cluster-snapshot:orders
        VpcId: vpc-1
        Tags: {Team: shop}
    - {Type: AWS::RDS::DBClusterSnapshot, Properties: {DBClusterSnapshotIdentifier: "rds:stock-2026-03-02", DBClusterIdentifier: stock, SnapshotType: automated}}
    - Type: AWS::RDS::DBClusterSnapshot
      Properties: {DBClusterSnapshotIdentifier: "arn:aws:rds:eu-west-1:444455556666:cluster-snapshot:orders", DBClusterIdentifier: orders, SnapshotType: shared}
