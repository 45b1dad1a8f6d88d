Listed: [snap-1, snap-2]
Missing: snap-3
Owners: [amazon, self]
World:
  Resources:
    - Type: AWS::EC2::Snapshot
      Properties:
        SnapshotId: snap-1
        VolumeId: vol-1
        Description: Nightly
        StartTime: "2026-01-01T00:00:00Z"
        CompletionTime: "2026-01-01T00:05:00Z"
        VolumeSize: 8
        Encrypted: true
        KmsKeyId: 1a
        StorageTier: standard
        Tags: {Name: data}
    - Type: AWS::EC2::Snapshot
      Properties:
        SnapshotId: snap-2
        State: pending
        OwnerId: "137112412989"
        OwnerAlias: amazon
    - Type: AWS::EC2::Snapshot
      Properties:
        SnapshotId: snap-3
        OwnerId: "444455556666"
