package native

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func rdsDBEngineVersion() *reader.Reader {
	// A version such as 16.9-limitless sorts last, but needs instance classes of its own.
	ordinary := catalog.Implied{Path: "SupportsLimitlessDatabase", Except: []string{"true"}, SearchOnly: true, Word: "limitless"}
	return reader.New(reader.Type[types.DBEngineVersion]{
		About: reader.About{
			Name:         "AWS::RDS::DBEngineVersion",
			CloudControl: reader.NotInCloudControl,
			Identifier:   reader.Identifier{Properties: []string{"Engine", "EngineVersion"}, Form: `[\w-]+\|[^|]+`, Example: "postgres|17.4"},
			ListActions:  []string{"rds:DescribeDBEngineVersions"},
			ReadActions:  []string{"rds:DescribeDBEngineVersions"},
			Rules: catalog.Rules{
				Implied: append(rdsAvailable(), ordinary), ListInputs: [][]string{{"Engine"}}, RefPath: "EngineVersion",
				AlwaysPresent: []string{"SupportedEngineModes", "SupportedFeatureNames", "SupportsGlobalDatabases", "SupportsParallelQuery", "SupportsReadReplica"},
			},
			Notes: "Test `MajorEngineVersion` too, or the last version will one day be a major upgrade.",
		},
		List: func(ctx context.Context, c *call.Conn, search reader.Search) ([]types.DBEngineVersion, error) {
			availableOnly := slices.Equal(search.Values("Status"), []string{"available"})
			return describeEngineVersions(ctx, c, rds.DescribeDBEngineVersionsInput{Engine: aws.String(search.Input("Engine")), IncludeAll: aws.Bool(!availableOnly)})
		},
		Read: readEngineVersion,
		Properties: func(v types.DBEngineVersion) []reader.Property {
			return []reader.Property{
				{Name: "Engine", Value: text(v.Engine)},
				{Name: "EngineVersion", Value: text(v.EngineVersion)},
				{Name: "MajorEngineVersion", Value: text(v.MajorEngineVersion)},
				{Name: "DBParameterGroupFamily", Value: text(v.DBParameterGroupFamily)},
				{Name: "Status", Value: text(v.Status), Filter: wholeValues("IncludeAll")},
				{Name: "ExportableLogTypes", Value: tree.NewStrings(slices.Sorted(slices.Values(v.ExportableLogTypes))), Shape: catalog.ListShape},
				{Name: "SupportsLimitlessDatabase", Value: tree.NewBool(aws.ToBool(v.SupportsLimitlessDatabase) || strings.HasSuffix(aws.ToString(v.EngineVersion), "-limitless"))},
				addedList("SupportedEngineModes", v.SupportedEngineModes),
				addedList("SupportedFeatureNames", v.SupportedFeatureNames),
				addedScalar("SupportsGlobalDatabases", boolean(v.SupportsGlobalDatabases)),
				addedScalar("SupportsParallelQuery", boolean(v.SupportsParallelQuery)),
				addedScalar("SupportsReadReplica", boolean(v.SupportsReadReplica)),
			}
		},
	})
}

// readEngineVersion drops the longer versions that RDS gives for a short one, such as 17.4 for 17.
func readEngineVersion(ctx context.Context, c *call.Conn, target reader.Target) (types.DBEngineVersion, error) {
	engine, version, _ := strings.Cut(target.ID, "|")
	versions, err := describeEngineVersions(ctx, c, rds.DescribeDBEngineVersionsInput{Engine: &engine, EngineVersion: &version, IncludeAll: aws.Bool(true)})
	return only(slices.DeleteFunc(versions, func(v types.DBEngineVersion) bool { return aws.ToString(v.EngineVersion) != version }), err)
}

func describeEngineVersions(ctx context.Context, c *call.Conn, input rds.DescribeDBEngineVersionsInput) ([]types.DBEngineVersion, error) {
	input.MaxRecords = aws.Int32(rdsPageSize)
	return call.Pages(ctx, c, rdsService(), (*rds.Client).DescribeDBEngineVersions, input,
		func(out *rds.DescribeDBEngineVersionsOutput, next *rds.DescribeDBEngineVersionsInput) ([]types.DBEngineVersion, bool) {
			return out.DBEngineVersions, call.Follow(&next.Marker, out.Marker)
		})
}
