Listed:
  - 111122223333.dkr.ecr.eu-west-1.amazonaws.com/shop/app@sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
  - 111122223333.dkr.ecr.eu-west-1.amazonaws.com/shop/app@sha256:bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb
Missing: 111122223333.dkr.ecr.eu-west-1.amazonaws.com/shop/app@sha256:cccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc
ResourceModel: {RepositoryName: shop/app}
World:
  Resources:
    - Type: AWS::ECR::Image
      Properties:
        RepositoryName: shop/app
        ImageDigest: sha256:aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa
        ImageTags: [latest, v1.2]
        ImagePushedAt: "2026-03-01T10:00:00Z"
        ImageSizeInBytes: 2048
        ImageManifestMediaType: application/vnd.oci.image.manifest.v1+json
        ArtifactMediaType: application/vnd.oci.image.config.v1+json
    - {Type: AWS::ECR::Image, Properties: {RepositoryName: shop/app, ImageDigest: "sha256:bbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb"}}
    - {Type: AWS::ECR::Image, Properties: {RepositoryName: shop/app, ImageDigest: "sha256:cccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc", ImageStatus: ARCHIVED}}
    - {Type: AWS::ECR::Image, Properties: {RepositoryName: other, ImageDigest: "sha256:cccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccccc"}}
