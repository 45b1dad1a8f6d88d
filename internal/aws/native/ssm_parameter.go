package native

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

func ssmService() call.Service[ssm.Client, ssm.Options] {
	return call.Service[ssm.Client, ssm.Options]{ID: ssm.ServiceID, New: ssm.NewFromConfig}
}

// publicParameters starts the name of each parameter that AWS publishes.
const publicParameters = "/aws/service/"

var (
	parameterNameForm = regexp.MustCompile(`^[\w./-]+$`)
	// partOfPublicPath can only start the name of a public parameter, but stops before the end of its service.
	partOfPublicPath = regexp.MustCompile(`^/aws/([a-z]*|service/[^/]*)$`)
	// SSM refuses a filter for the names that start like this, other than the public ones.
	reservedParameterPrefix = regexp.MustCompile(`(?i)^/?(aws|ssm)`)
	// These names are never sent. Some, under /aws/reference, would read a secret of Secrets Manager.
	reservedParameterName = regexp.MustCompile(`(?i)^(aws|ssm|/aws/|/ssm/)`)
)

// ssmParameter never asks SSM to decrypt. It searches with DescribeParameters and not GetParametersByPath,
// because that action returns even the parameters that a policy denies by name.
func ssmParameter() *reader.Reader {
	return reader.New(reader.Type[types.ParameterMetadata]{
		About: reader.About{
			Name: "AWS::SSM::Parameter",
			// An ARN is left to Cloud Control.
			Identifier:  reader.Identifier{Properties: []string{"Name"}, Form: `[\w./-]+(?::[\w.-]+)?`, Example: "/app/size"},
			ListActions: []string{"ssm:DescribeParameters"},
			ReadActions: []string{"ssm:GetParameters"},
			NotFound:    []string{"InvalidResourceId"},
			Rules: catalog.Rules{
				AlwaysPresent: []string{"Version"},
				Unlisted:      []catalog.Unlisted{{Path: "Name", Prefix: publicParameters, Fix: "Give Name one Like that starts with the service, as in /aws/service/ecs/*."}},
			},
			Details: []reader.Detail{
				{Actions: []string{"ssm:GetParameters"}, Properties: []reader.Property{{Name: "Value"}}, ReadBatch: parameterValues, BatchSize: 10},
				{Actions: []string{"ssm:ListTagsForResource"}, Properties: []reader.Property{{Name: "Tags", Filter: wildcards("tag")}}, Read: parameterTags},
			},
			Notes: "Search a path with `Name: {Like: /app/*}`. A search sees AWS's public parameters only if the name starts with " +
				"`/aws/service/` and a service. The `Value` of a `SecureString` is never given. " +
				"An `Identifier` may end in a version or a label, as in `/app/size:3`, and `Name` then does too.",
		},
		List: listParameters,
		Read: readParameter,
		Properties: func(p types.ParameterMetadata) []reader.Property {
			return []reader.Property{
				{Name: "Name", Value: text(p.Name), Filter: wildcards("Name")},
				{Name: "Type", Value: enum(p.Type)},
				{Name: "DataType", Value: text(p.DataType)},
				{Name: "Arn", Value: text(p.ARN), Unknown: p.ARN == nil},
				{Name: "Version", Value: number(&p.Version), Shape: catalog.ScalarShape},
			}
		},
	})
}

func listParameters(ctx context.Context, c *call.Conn, search reader.Search) ([]types.ParameterMetadata, error) {
	prefixes, err := parameterPrefixes(search)
	if err != nil {
		return nil, err
	}
	return listEach(prefixes, func(prefix string) ([]types.ParameterMetadata, error) {
		input := ssm.DescribeParametersInput{MaxResults: aws.Int32(50)}
		if prefix != "" {
			input.ParameterFilters = append(input.ParameterFilters, parameterFilter("Name", []string{prefix}))
		}
		if !strings.HasPrefix(prefix, publicParameters) {
			input.ParameterFilters = append(input.ParameterFilters, parameterTagFilters(search)...)
		}
		return call.Pages(ctx, c, ssmService(), (*ssm.Client).DescribeParameters, input,
			func(out *ssm.DescribeParametersOutput, next *ssm.DescribeParametersInput) ([]types.ParameterMetadata, bool) {
				return out.Parameters, call.Follow(&next.NextToken, out.NextToken)
			})
	})
}

// parameterPrefixes returns a prefix for each listing to make. The empty one lists all of the account's own parameters.
func parameterPrefixes(search reader.Search) ([]string, error) {
	prefixes := search.Prefixes("Name")
	if prefixes == nil {
		return []string{""}, nil
	}
	for i, prefix := range prefixes {
		switch {
		case partOfPublicPath.MatchString(prefix):
			return nil, diag.Diagnostic{
				Code:  diag.InvalidLookup,
				Cause: "AWS's public parameters can be searched only one service at a time",
				Fix:   "Name the service before the first wildcard, as in /aws/service/ecs/*.",
			}
		case prefix == "/", !parameterNameForm.MatchString(prefix),
			reservedParameterPrefix.MatchString(prefix) && !strings.HasPrefix(prefix, publicParameters):
			prefixes[i] = ""
		}
	}
	return prefixes, nil
}

// parameterTagFilters leaves out the tests that are beyond a filter's limits.
func parameterTagFilters(search reader.Search) (filters []types.ParameterStringFilter) {
	for _, n := range search.Narrowings {
		key, isTag := n.Tag()
		prefixes := search.Prefixes(n.Path)
		tooLong := slices.ContainsFunc(prefixes, func(prefix string) bool { return len(prefix) > 1024 })
		if !isTag || key == "" || len(key) > 128 || len(prefixes) == 0 || len(prefixes) > 50 || tooLong {
			continue
		}
		filter := parameterFilter("tag:"+key, prefixes)
		if search.Values(n.Path) != nil {
			filter.Option = aws.String("Equals")
		}
		filters = append(filters, filter)
	}
	return filters
}

func parameterFilter(key string, prefixes []string) types.ParameterStringFilter {
	return types.ParameterStringFilter{Key: &key, Option: aws.String("BeginsWith"), Values: prefixes}
}

func readParameter(ctx context.Context, c *call.Conn, target reader.Target) (types.ParameterMetadata, error) {
	if reservedParameterName.MatchString(target.ID) && !strings.HasPrefix(target.ID, publicParameters) {
		return types.ParameterMetadata{}, diag.Diagnostic{
			Code:  diag.InvalidLookup,
			Cause: fmt.Sprintf("no parameter can be called %q: SSM reserves the names that start with aws or ssm", target.ID),
			Fix:   "Correct the name. Those of AWS's public parameters start with " + publicParameters + ".",
		}
	}
	p, err := only(getParameters(ctx, c, []string{target.ID}))
	return types.ParameterMetadata{Name: selectedName(p), Type: p.Type, DataType: p.DataType, ARN: p.ARN, Version: p.Version}, err
}

// selectedName keeps the version or label that was asked for, so that the value is then read from that same version.
func selectedName(p types.Parameter) *string {
	selector := aws.ToString(p.Selector)
	if selector == "" {
		return p.Name
	}
	return aws.String(aws.ToString(p.Name) + ":" + selector[strings.LastIndex(selector, ":")+1:])
}

// getParameters leaves out those that do not exist. A read and the value that follows it share one call.
func getParameters(ctx context.Context, c *call.Conn, names []string) ([]types.Parameter, error) {
	out, err := call.Ask(ctx, c, ssmService(), (*ssm.Client).GetParameters, ssm.GetParametersInput{Names: names})
	return orZero(out).Parameters, err
}

func parameterValues(ctx context.Context, c *call.Conn, names []string) (map[string]fields, error) {
	parameters, err := getParameters(ctx, c, names)
	values := map[string]fields{}
	for _, p := range parameters {
		// The null stands in for a SecureString's ciphertext, so that the source reports a removed secret.
		value := &tree.Node{Kind: tree.Null}
		if p.Type == types.ParameterTypeString || p.Type == types.ParameterTypeStringList {
			value = text(p.Value)
		}
		// SSM takes "size" and "/size" for one name, and may answer with either.
		name := strings.TrimPrefix(aws.ToString(selectedName(p)), "/")
		values[name], values["/"+name] = fields{"Value": value}, fields{"Value": value}
	}
	return values, err
}

func parameterTags(ctx context.Context, c *call.Conn, parameter *tree.Node) (fields, error) {
	name, _, _ := strings.Cut(parameter.Get("Name").Scalar(), ":") // all versions have the same tags
	if strings.HasPrefix(name, publicParameters) {
		return nil, nil // they have no tags, and SSM refuses the question
	}
	input := ssm.ListTagsForResourceInput{ResourceType: types.ResourceTypeForTaggingParameter, ResourceId: &name}
	out, err := call.Ask(ctx, c, ssmService(), (*ssm.Client).ListTagsForResource, input)
	if err != nil || len(out.TagList) == 0 {
		return nil, err
	}
	tags := fields{}
	for _, tag := range out.TagList {
		tags[aws.ToString(tag.Key)] = tree.NewString(aws.ToString(tag.Value))
	}
	return fields{"Tags": object(tags)}, nil
}
