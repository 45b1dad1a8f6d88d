package native

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
)

func cloudFormationService() call.Service[cloudformation.Client, cloudformation.Options] {
	return call.Service[cloudformation.Client, cloudformation.Options]{
		ID: cloudformation.ServiceID, New: cloudformation.NewFromConfig, MayBeEmpty: []string{"GetStackPolicy"},
	}
}

func cloudFormationExport() *reader.Reader {
	return reader.New(reader.Type[types.Export]{
		About: reader.About{
			Name:         "AWS::CloudFormation::Export",
			CloudControl: reader.NotInCloudControl,
			Identifier:   reader.Identifier{Properties: []string{"Name"}, Form: `.+`, Example: "network-VpcId"},
			ListActions:  []string{"cloudformation:ListExports"},
			ReadActions:  []string{"cloudformation:ListExports"},
			Notes:        "Unlike `Fn::ImportValue`, a lookup does not stop the exporting stack from changing or deleting the export.",
		},
		List: func(ctx context.Context, c *call.Conn, _ reader.Search) ([]types.Export, error) {
			return listExports(ctx, c)
		},
		Read: func(ctx context.Context, c *call.Conn, target reader.Target) (types.Export, error) {
			exports, err := listExports(ctx, c)
			return only(slices.DeleteFunc(exports, func(export types.Export) bool { return aws.ToString(export.Name) != target.ID }), err)
		},
		Properties: func(export types.Export) []reader.Property {
			return []reader.Property{
				{Name: "Name", Value: text(export.Name)},
				{Name: "Value", Value: text(export.Value)},
				{Name: "ExportingStackId", Value: text(export.ExportingStackId)},
			}
		},
	})
}

// listExports also serves reads, because CloudFormation has no call for one export.
func listExports(ctx context.Context, c *call.Conn) ([]types.Export, error) {
	return call.Pages(ctx, c, cloudFormationService(), (*cloudformation.Client).ListExports, cloudformation.ListExportsInput{},
		func(out *cloudformation.ListExportsOutput, next *cloudformation.ListExportsInput) ([]types.Export, bool) {
			return out.Exports, call.Follow(&next.NextToken, out.NextToken)
		})
}
