package native

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func secretsManagerService() call.Service[secretsmanager.Client, secretsmanager.Options] {
	return call.Service[secretsmanager.Client, secretsmanager.Options]{ID: secretsmanager.ServiceID, New: secretsmanager.NewFromConfig}
}

// secret has replicas only if it was read.
type secret struct {
	types.SecretListEntry
	replicas       []types.ReplicationStatusType
	currentVersion string
}

// secretsManagerSecret reads metadata alone. Cloud Control's handler asks for the value too.
func secretsManagerSecret() *reader.Reader {
	return reader.New(reader.Type[secret]{
		About: reader.About{
			Name:         "AWS::SecretsManager::Secret",
			CloudControl: reader.NeverAsked,
			Identifier: reader.Identifier{
				Properties: []string{"Id"}, Others: []string{"Arn", "Name"},
				// Secrets that another service manages have a "!" in their names.
				Form: `[\w/+=.@:!-]+`, Example: "prod/database or the secret's ARN",
			},
			ListActions: []string{"secretsmanager:ListSecrets"},
			ReadActions: []string{"secretsmanager:DescribeSecret"},
			Rules:       catalog.Rules{NameProperty: "Name", IdentifierAlias: "Arn"},
			Notes:       "Metadata only, never the value. A secret that is scheduled for deletion is not found.",
		},
		List: listSecrets,
		Read: readSecret,
		Properties: func(s secret) []reader.Property {
			return []reader.Property{
				{Name: "Id", Value: text(s.ARN)},
				{Name: "Arn", Value: text(s.ARN), Shape: catalog.ScalarShape},
				{Name: "Name", Value: text(s.Name)},
				{Name: "Description", Value: text(s.Description)},
				{Name: "KmsKeyId", Value: text(s.KmsKeyId)},
				{Name: "Type", Value: text(s.Type)},
				{Name: "Tags", Value: tagList(s.Tags, func(t types.Tag) (_, _ *string) { return t.Key, t.Value })},
				// A listing can be five minutes out of date, which would miss a rotation.
				{Name: "CurrentVersionId", NotListed: true, Value: enum(s.currentVersion), Shape: catalog.ScalarShape},
				{Name: "ReplicaRegions", NotListed: true, Value: listOf(s.replicas, func(replica types.ReplicationStatusType) *tree.Node {
					return object(fields{"Region": text(replica.Region), "KmsKeyId": text(replica.KmsKeyId)})
				})},
			}
		},
	})
}

func listSecrets(ctx context.Context, c *call.Conn, _ reader.Search) ([]secret, error) {
	return call.Pages(ctx, c, secretsManagerService(), (*secretsmanager.Client).ListSecrets, secretsmanager.ListSecretsInput{MaxResults: aws.Int32(100)},
		func(out *secretsmanager.ListSecretsOutput, next *secretsmanager.ListSecretsInput) (secrets []secret, more bool) {
			for _, entry := range out.SecretList {
				secrets = append(secrets, secret{SecretListEntry: entry})
			}
			return secrets, call.Follow(&next.NextToken, out.NextToken)
		})
}

func readSecret(ctx context.Context, c *call.Conn, target reader.Target) (secret, error) {
	input := secretsmanager.DescribeSecretInput{SecretId: &target.ID}
	out, err := call.Ask(ctx, c, secretsManagerService(), (*secretsmanager.Client).DescribeSecret, input)
	if err != nil {
		return secret{}, err
	}
	if out.DeletedDate != nil {
		// Its value can no longer be read, and listings leave it out.
		return secret{}, call.NotFound("the secret is scheduled for deletion")
	}
	entry := types.SecretListEntry{ARN: out.ARN, Name: out.Name, Description: out.Description, KmsKeyId: out.KmsKeyId, Type: out.Type, Tags: out.Tags}
	found := secret{SecretListEntry: entry, replicas: out.ReplicationStatus}
	for version, stages := range out.VersionIdsToStages {
		if slices.Contains(stages, "AWSCURRENT") {
			found.currentVersion = version
		}
	}
	return found, nil
}
