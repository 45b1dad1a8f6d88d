Listed: [logs, logs-old, site]
Missing: log
World:
  Resources:
    - {Type: AWS::S3::Bucket, Properties: {BucketName: logs, RegionalDomainName: logs.s3.eu-west-1.amazonaws.com, Tags: {Team: shop}}}
    - {Type: AWS::S3::Bucket, Properties: {BucketName: logs-old, Arn: "arn:aws:s3:::logs-old"}}
    - Type: AWS::S3::Bucket
      Properties:
        BucketName: site
        WebsiteURL: "http://site.s3-website-eu-west-1.amazonaws.com"
        WebsiteDomain: s3-website-eu-west-1.amazonaws.com
        WebsiteHostedZoneId: Z1BKCTXD74EZPE
