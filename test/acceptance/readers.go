package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	cctypes "github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/native"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// sampleSize is how many resources of a type are read both ways.
const sampleSize = 10

// readerChecks has a check for each reader in the registry. They only read.
func (s *suite) readerChecks() (checks []check) {
	cloudControl := cloudcontrol.NewFromConfig(s.cfg, func(o *cloudcontrol.Options) {
		o.Retryer = retry.NewStandard(func(o *retry.StandardOptions) { o.RateLimiter, o.MaxAttempts = ratelimit.None, 4 })
	})
	session := call.NewSession(s.cfg, s.account)
	for _, r := range native.All() {
		c := &comparison{reader: r, session: session, cloudControl: cloudControl}
		checks = append(checks, check{"Does the reader of " + strings.TrimPrefix(r.Name, "AWS::") + " agree with Cloud Control?", c.run})
	}
	return checks
}

// comparison calls a reader itself, since a Source would mix Cloud Control's properties into its answer.
type comparison struct {
	reader       *reader.Reader
	session      *call.Session
	cloudControl *cloudcontrol.Client
	native       reader.Run
}

func (c *comparison) run(ctx context.Context) (finding, error) {
	t, _ := catalog.Find(c.reader.Name)
	switch {
	case c.reader.CloudControl == reader.NotInCloudControl:
		return found(skipped, "Cloud Control cannot read this type")
	case len(t.ListInputs) > 0:
		return found(skipped, "this type is listed only under a parent")
	}
	conn, err := c.session.Connect(ctx, resolver.Place{})
	if err != nil {
		return finding{}, err
	}
	listed, err := c.native.List(ctx, conn, c.reader, resolver.ListRequest{Type: c.reader.Name})
	if err != nil {
		return finding{}, err
	}
	var identifiers []string
	for _, resource := range listed {
		identifiers = append(identifiers, resource.Identifier)
	}
	shared, differences, err := c.compareListings(ctx, identifiers)
	if err != nil {
		return found(broken, "the reader listed %d, but %s", len(listed), explain(err))
	}
	compared := 0
	for _, identifier := range shared[:min(len(shared), sampleSize)] {
		theirs, err := c.get(ctx, identifier)
		if unreadable(err) {
			continue
		} else if err != nil {
			return finding{}, err
		}
		ours, _, err := c.native.Get(ctx, conn, c.reader, resolver.GetRequest{Type: c.reader.Name, Identifier: identifier, Need: c.commonProperties()})
		if err != nil {
			return finding{}, err
		}
		compared++
		differences = append(differences, differingProperties(t, c.commonProperties(), ours, theirs)...)
	}
	switch {
	case len(differences) > 0:
		return found(fails, "%s", diag.Some(differences, 5))
	case compared == 0:
		return found(skipped, "the account holds none that both can read")
	}
	return found(holds, "the reader listed %d, with all %d of Cloud Control's; %d were compared", len(listed), len(shared), compared)
}

// compareListings returns the identifiers that both list, and a difference for each that the reader misses.
// The reader may list more, such as AWS's own policies, which a lookup then leaves out.
func (c *comparison) compareListings(ctx context.Context, ours []string) (shared, differences []string, _ error) {
	pages := cloudcontrol.NewListResourcesPaginator(c.cloudControl, &cloudcontrol.ListResourcesInput{TypeName: &c.reader.Name})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if errors.As(err, new(*cctypes.UnsupportedActionException)) {
			return ours, nil, nil // it can still read them
		} else if err != nil {
			return nil, nil, err
		}
		for _, description := range page.ResourceDescriptions {
			identifier := aws.ToString(description.Identifier)
			if slices.Contains(ours, identifier) {
				shared = append(shared, identifier)
			} else if _, err := c.get(ctx, identifier); err == nil {
				differences = append(differences, "the reader does not list "+identifier)
			} else if !unreadable(err) {
				return nil, nil, err
			}
		}
	}
	return shared, differences, nil
}

func (c *comparison) get(ctx context.Context, identifier string) (*tree.Node, error) {
	out, err := c.cloudControl.GetResource(ctx, &cloudcontrol.GetResourceInput{TypeName: &c.reader.Name, Identifier: &identifier})
	if err != nil {
		return nil, err
	}
	return tree.ParseJSON([]byte(aws.ToString(out.ResourceDescription.Properties)))
}

// unreadable is for what Cloud Control lists but cannot read, such as a bucket of another region.
func unreadable(err error) bool {
	return errors.As(err, new(*cctypes.ResourceNotFoundException)) || errors.As(err, new(*cctypes.HandlerInternalFailureException))
}

// commonProperties are those that both the reader and Cloud Control give.
func (c *comparison) commonProperties() (names []string) {
	for _, row := range c.reader.Rows() {
		if !slices.Contains(c.reader.Added(), row.Name) {
			names = append(names, row.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func differingProperties(t *catalog.Type, names []string, ours resolver.Resource, theirs *tree.Node) (differences []string) {
	// The table may end up in a build log.
	left, _ := t.Redact(ours.Properties, true)
	right, _ := t.Redact(theirs, true)
	for _, name := range names {
		if a, b := canonical(left.Get(name)), canonical(right.Get(name)); a != b {
			differences = append(differences, fmt.Sprintf("%s of %s is [%s], but [%s] in Cloud Control", name, ours.Identifier, diag.Clip(a, 100), diag.Clip(b, 100)))
		}
	}
	return differences
}

// canonical spells a value without what Cloud Control does not keep to: order, empty parts,
// the type of a scalar, and the tags that start with "aws:".
func canonical(n *tree.Node) string {
	if n.IsScalar() {
		return n.Text
	}
	if strings.HasPrefix(n.Get("Key").Scalar(), "aws:") {
		return ""
	}
	var parts []string
	for _, item := range n.Elements() {
		if text := canonical(item); text != "" {
			parts = append(parts, "("+text+")")
		}
	}
	for _, field := range n.Entries() {
		if text := canonical(field.Value); text != "" && !strings.HasPrefix(field.Key, "aws:") {
			parts = append(parts, field.Key+"=("+text+")")
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}
