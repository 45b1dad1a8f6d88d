Listed: ["builds|app/code.zip", "builds|app/code.zip.sig", "builds|odd/a b+c%41|é"]
Missing: builds|app/code
ResourceModel: {Bucket: builds}
World:
  Resources:
    - {Type: AWS::S3::Object, Properties: {Bucket: builds, Key: app/code.zip, VersionId: v2, ETag: 0a1b, Size: 2048, LastModified: "2026-03-01T10:00:00Z"}}
    - {Type: AWS::S3::Object, Properties: {Bucket: builds, Key: app/code.zip, VersionId: v1}}
    - {Type: AWS::S3::Object, Properties: {Bucket: builds, Key: app/code.zip.sig}}
    - {Type: AWS::S3::Object, Properties: {Bucket: builds, Key: "odd/a b+c%41|é", VersionId: v1}}
    - {Type: AWS::S3::Object, Properties: {Bucket: builds, Key: app/code, VersionId: v2}, Deleting: true}
    - {Type: AWS::S3::Object, Properties: {Bucket: builds, Key: app/code, VersionId: v1}}
    - {Type: AWS::S3::Object, Properties: {Bucket: other, Key: app/code.zip}}
