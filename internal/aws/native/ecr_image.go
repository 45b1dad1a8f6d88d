package native

import (
	"context"
	"fmt"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/ecr/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

func ecrService() call.Service[ecr.Client, ecr.Options] {
	return call.Service[ecr.Client, ecr.Options]{ID: ecr.ServiceID, New: ecr.NewFromConfig}
}

const imageDigestForm = `sha256:[0-9a-f]{64}`

var (
	// imageURIParts has the registry, the region, the repository and the digest.
	imageURIParts = regexp.MustCompile(`^(\d+)\.dkr\.ecr\.([\w-]+)\.[^/]+/(.+)@(.+)$`)
	imageDigest   = lazyPattern(`^` + imageDigestForm + `$`)
	imageTagForm  = lazyPattern(`^\w[\w.-]{0,127}$`)
)

type containerImage struct {
	types.ImageDetail
	region string
}

// ecrImage names an image by its digest, so that a template changes when a tag moves.
func ecrImage() *reader.Reader {
	return reader.New(reader.Type[containerImage]{
		About: reader.About{
			Name:         "AWS::ECR::Image",
			CloudControl: reader.NotInCloudControl,
			Identifier: reader.Identifier{
				Properties: []string{"ImageUri"}, Form: `\d{12}\.dkr\.ecr\.[\w-]+\.[\w.-]+/[\w./-]+@` + imageDigestForm,
				Example: "111122223333.dkr.ecr.eu-west-1.amazonaws.com/app@sha256:DIGEST",
			},
			ListActions: []string{"ecr:DescribeImages"},
			ReadActions: []string{"ecr:DescribeImages"},
			NotFound:    []string{"RepositoryNotFoundException"},
			Rules: catalog.Rules{
				ListInputs: [][]string{{"RepositoryName", "RegistryId"}, {"RepositoryName"}},
				Unlisted:   []catalog.Unlisted{{Path: "RegistryId", Fix: "Give RegistryId one plain value, or leave it out for this account's registry."}},
			},
			Notes: "`RegistryId` names another account's registry. An archived image is not found.",
		},
		List: listContainerImages,
		Read: readContainerImage,
		Properties: func(image containerImage) []reader.Property {
			suffix := cfn.PartitionOf(image.region).URLSuffix
			uri := fmt.Sprintf("%s.dkr.ecr.%s.%s/%s@%s",
				aws.ToString(image.RegistryId), image.region, suffix, aws.ToString(image.RepositoryName), aws.ToString(image.ImageDigest))
			return []reader.Property{
				{Name: "ImageUri", Value: tree.NewString(uri)},
				{Name: "RegistryId", Value: text(image.RegistryId)},
				{Name: "RepositoryName", Value: text(image.RepositoryName)},
				{Name: "ImageDigest", Value: text(image.ImageDigest), Filter: wholeValues("imageDigest")},
				{Name: "ImageTags", Value: tree.NewStrings(slices.Sorted(slices.Values(image.ImageTags))), Shape: catalog.ListShape, Filter: wholeValues("imageTag")},
				{Name: "ImagePushedAt", Value: instant(image.ImagePushedAt)},
				{Name: "ImageSizeInBytes", Value: number(image.ImageSizeInBytes)},
				{Name: "ImageManifestMediaType", Value: text(image.ImageManifestMediaType)},
				{Name: "ArtifactMediaType", Value: text(image.ArtifactMediaType)},
			}
		},
	})
}

// listContainerImages asks for each digest or tag by itself, because one that does not exist fails its whole call.
func listContainerImages(ctx context.Context, c *call.Conn, search reader.Search) ([]containerImage, error) {
	repository := ecr.DescribeImagesInput{RepositoryName: aws.String(search.Input("RepositoryName"))}
	if registry := search.Input("RegistryId"); registry != "" {
		repository.RegistryId = &registry
	}
	if digests := valuesOfForm(search.Values("ImageDigest"), imageDigest()); digests != nil {
		return listEach(digests, func(digest string) ([]containerImage, error) {
			return describeContainerImages(ctx, c, repository, types.ImageIdentifier{ImageDigest: &digest})
		})
	}
	if tags := valuesOfForm(search.Values("ImageTags"), imageTagForm()); tags != nil {
		return listEach(tags, func(tag string) ([]containerImage, error) {
			return describeContainerImages(ctx, c, repository, types.ImageIdentifier{ImageTag: &tag})
		})
	}
	repository.MaxResults = aws.Int32(1000) // ECR refuses a page size beside ImageIds
	return describeContainerImages(ctx, c, repository)
}

func readContainerImage(ctx context.Context, c *call.Conn, target reader.Target) (containerImage, error) {
	parts := imageURIParts.FindStringSubmatch(target.ID)
	registry, region, repository, digest := parts[1], parts[2], parts[3], parts[4]
	if here := c.Config().Region; region != here {
		return containerImage{}, diag.Diagnostic{
			Code: diag.InvalidLookup, Cause: "its URI is in " + region + ", but it was looked for in " + here, Fix: "Add Region: " + region + ".",
		}
	}
	return only(describeContainerImages(ctx, c, ecr.DescribeImagesInput{RegistryId: &registry, RepositoryName: &repository}, types.ImageIdentifier{ImageDigest: &digest}))
}

// describeContainerImages leaves out the images that cannot be pulled, as ECR does by itself in a whole listing.
func describeContainerImages(ctx context.Context, c *call.Conn, input ecr.DescribeImagesInput, ids ...types.ImageIdentifier) ([]containerImage, error) {
	input.ImageIds = ids
	region := c.Config().Region
	images, err := call.Pages(ctx, c, ecrService(), (*ecr.Client).DescribeImages, input,
		func(out *ecr.DescribeImagesOutput, next *ecr.DescribeImagesInput) (images []containerImage, more bool) {
			for _, detail := range out.ImageDetails {
				if detail.ImageStatus == "" || detail.ImageStatus == types.ImageStatusActive {
					images = append(images, containerImage{detail, region})
				}
			}
			return images, call.Follow(&next.NextToken, out.NextToken)
		})
	if len(ids) > 0 && call.ErrorCode(err) == "ImageNotFoundException" {
		return nil, nil
	}
	return images, err
}
