package main

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/test/acceptance/check"
	"github.com/datalookup/datalookup/tree"
)

func (s *suite) cloudControl() *cloudcontrol.Client {
	return cloudcontrol.NewFromConfig(s.cfg, func(o *cloudcontrol.Options) {
		o.Retryer = retry.NewStandard(func(o *retry.StandardOptions) { o.RateLimiter, o.MaxAttempts = ratelimit.None, 4 })
	})
}

func (s *suite) readByCloudControl(ctx context.Context, typeName, identifier string) (*tree.Node, error) {
	out, err := s.cloudControl().GetResource(ctx, &cloudcontrol.GetResourceInput{TypeName: &typeName, Identifier: &identifier})
	if err != nil {
		return nil, err
	}
	return tree.ParseJSON([]byte(aws.ToString(out.ResourceDescription.Properties)))
}

// readSpecimen asks Cloud Control for the resource that an output names.
func (s *suite) readSpecimen(ctx context.Context, typeName, stackName, output string) (_ *tree.Node, identifier string, err error) {
	if identifier, err = s.output(stackName, output); err != nil {
		return nil, "", err
	}
	properties, err := s.readByCloudControl(ctx, "AWS::"+typeName, identifier)
	return properties, identifier, err
}

// cloudControlWrites reports how Cloud Control gives a property of a specimen. The control is another, which the specimen has.
func (s *suite) cloudControlWrites(question, typeName, stackName, output, present, property string) check.Check {
	read := check.Control[*tree.Node]{Shows: "The same read gives `" + present + "`.", Run: func(ctx context.Context) (*tree.Node, error) {
		properties, _, err := s.readSpecimen(ctx, typeName, stackName, output)
		if err == nil && canonical(properties.Get(present)) == "" {
			err = errors.New("the read has no " + present)
		}
		return properties, err
	}}
	return check.New(question, read, func(_ context.Context, properties *tree.Node) (check.Finding, error) {
		if properties.Get(property) == nil {
			return check.Observed("it left %s out", property)
		}
		return check.Observed("it gave %s", diag.Clip(string(properties.Get(property).JSON()), 300))
	})
}

func (s *suite) emptyLists() []check.Check {
	return []check.Check{
		s.cloudControlWrites("How does Cloud Control give no tags?", "EC2::RouteTable", "network", "RouteTable", "VpcId", "Tags"),
		s.cloudControlWrites("How does it give no entries?", "EC2::PrefixList", "network", "EmptyList", "PrefixListName", "Entries"),
	}
}

func (s *suite) parameterTags() check.Check {
	return s.cloudControlWrites("Which tags does Cloud Control give for a stack's parameter?", "SSM::Parameter", fixturesStack, "Stored", "Tags", "Tags")
}

func (s *suite) listsManagedPolicies() check.Check {
	const typeName, cachingOptimized = "AWS::CloudFront::CachePolicy", "658327ea-f89d-4fab-a63d-7e88639e58f6"
	listed := check.Control[[]string]{Shows: "It lists the suite's own policy.", Run: func(ctx context.Context) (identifiers []string, _ error) {
		own, err := s.output("edge", "CachePolicy")
		if err != nil {
			return nil, err
		}
		for pages := cloudcontrol.NewListResourcesPaginator(s.cloudControl(), &cloudcontrol.ListResourcesInput{TypeName: new(typeName)}); pages.HasMorePages(); {
			page, err := pages.NextPage(ctx)
			if err != nil {
				return nil, err
			}
			for _, description := range page.ResourceDescriptions {
				identifiers = append(identifiers, aws.ToString(description.Identifier))
			}
		}
		if !slices.Contains(identifiers, own) {
			return nil, errors.New("the listing lacks the suite's policy " + own)
		}
		return identifiers, nil
	}}
	return check.New("Does Cloud Control list AWS's own cache policies?", listed, func(_ context.Context, identifiers []string) (check.Finding, error) {
		return check.Observed("Managed-CachingOptimized is listed: %t", slices.Contains(identifiers, cachingOptimized))
	})
}
