package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	cctypes "github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/native"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/acceptance/check"
	"github.com/datalookup/datalookup/tree"
)

// sampleSize is how many resources of a type are read both ways.
const sampleSize = 10

// readerChecks has a check for each reader in the registry, or for those of some types. They only read.
func (s *suite) readerChecks(only ...string) (checks []check.Check) {
	for _, r := range native.All() {
		name := strings.TrimPrefix(r.Name, "AWS::")
		if len(only) == 0 || slices.Contains(only, name) {
			checks = append(checks, s.readerCheck(r, s.specimenOf(name)))
		}
	}
	return checks
}

func (s *suite) readerCheck(r *reader.Reader, sp specimen) check.Check {
	c, subject := &comparison{suite: s, reader: r, specimen: sp}, "Does the reader of "+strings.TrimPrefix(r.Name, "AWS::")
	listed := check.Control[[]resolver.Resource]{Shows: readerControl, Run: c.list}
	if r.CloudControl == reader.NotInCloudControl {
		return check.New(subject+" read back what it lists?", listed, c.readBack)
	}
	return check.New(subject+" agree with Cloud Control?", listed, c.compare)
}

const readerControl = "There is a resource to read, and the reader does not give it for another identifier."

// comparison calls a reader itself, since a Source would mix Cloud Control's properties into its answer.
type comparison struct {
	*suite
	reader   *reader.Reader
	specimen specimen
	conn     *call.Conn
	// known is part of the identifier of a resource that is certain to exist, or is empty.
	known string
}

// list returns what the reader lists, with the known resource first.
func (c *comparison) list(ctx context.Context) (listed []resolver.Resource, err error) {
	request, err := c.prepare(ctx)
	if err != nil {
		return nil, err
	}
	if c.conn, err = call.NewSession(c.cfg, c.account).Connect(ctx, resolver.Place{}); err != nil {
		return nil, err
	}
	if listed, err = new(reader.Run).List(ctx, c.conn, c.reader, request); err != nil {
		return nil, err
	}
	if len(listed) == 0 {
		if c.known == "" && c.specimen.notMade != "" {
			return nil, c.noneHeld(ctx)
		}
		return nil, nil // there should be one, so the trial fails
	}
	if i := slices.IndexFunc(listed, c.isKnown); i > 0 {
		listed[0], listed[i] = listed[i], listed[0]
	}
	id := listed[0].Identifier
	if other, err := c.read(ctx, nearMiss(id), nil); err == nil && other.Identifier == id {
		return nil, errors.New("the reader gave " + id + " when it was asked for " + nearMiss(id))
	}
	return listed, nil
}

// noneHeld skips the row, unless Cloud Control lists what the reader does not. Then the trial reports that.
func (c *comparison) noneHeld(ctx context.Context) error {
	if c.reader.CloudControl != reader.NotInCloudControl {
		if _, missed, err := c.compareListings(ctx, nil); err != nil || len(missed) > 0 {
			return err
		}
	}
	return check.Skip("the account holds none, and " + c.specimen.notMade)
}

func nearMiss(identifier string) string {
	if strings.HasSuffix(identifier, "0") {
		return identifier[:len(identifier)-1] + "1"
	}
	return identifier[:len(identifier)-1] + "0"
}

func (c *comparison) isKnown(r resolver.Resource) bool {
	return strings.Contains(r.Identifier, c.known)
}

// read uses a new Run, since one that has listed a resource would answer from its listing.
func (c *comparison) read(ctx context.Context, identifier string, need []string) (resolver.Resource, error) {
	request := resolver.GetRequest{Type: c.reader.Name, Identifier: identifier, Owners: c.specimen.owners, Need: need}
	resource, _, err := new(reader.Run).Get(ctx, c.conn, c.reader, request)
	return resource, err
}

// readBack is for a type that Cloud Control cannot read. It compares a read with the listing, and with what the suite knows.
func (c *comparison) readBack(ctx context.Context, listed []resolver.Resource) (check.Finding, error) {
	if len(listed) == 0 || !c.isKnown(listed[0]) {
		return check.Fails("the reader does not list %s", cmp.Or(c.known, "any"))
	}
	var differences []string
	t, _ := catalog.Find(c.reader.Name)
	sample := listed[:min(len(listed), sampleSize)]
	for i, resource := range sample {
		read, err := c.read(ctx, resource.Identifier, []string{"*"})
		if errors.Is(err, resolver.ErrNotFound) {
			return check.Fails("the reader lists %s, but does not find it", resource.Identifier)
		} else if err != nil {
			return check.Finding{}, err
		}
		differences = append(differences, differingProperties(t, resource.Settled, read, resource.Properties, "the listing")...)
		if got := read.Properties.Get(c.specimen.property).Scalar(); i == 0 && got != c.specimen.value {
			differences = append(differences, fmt.Sprintf("%s of %s is %q, not %q", c.specimen.property, read.Identifier, got, c.specimen.value))
		}
	}
	if len(differences) > 0 {
		return check.Fails("%s", diag.Some(differences, 5))
	}
	return check.Holds("the reader listed %d; %d were read back", len(listed), len(sample))
}

func (c *comparison) compare(ctx context.Context, listed []resolver.Resource) (check.Finding, error) {
	if c.known != "" && !slices.ContainsFunc(listed, c.isKnown) {
		return check.Fails("the reader does not list %s", c.known)
	}
	var identifiers []string
	for _, resource := range listed {
		identifiers = append(identifiers, resource.Identifier)
	}
	both, differences, err := c.compareListings(ctx, identifiers)
	if err != nil {
		return check.Finding{}, fmt.Errorf("the reader listed %d, but %s", len(listed), check.Explain(err))
	}
	t, _ := catalog.Find(c.reader.Name)
	compared, inBoth := 0, len(both)
	if c.known != "" {
		both = append(identifiers[:1:1], slices.DeleteFunc(slices.Clone(both), func(id string) bool { return id == identifiers[0] })...)
	}
	for _, identifier := range both[:min(len(both), sampleSize)] {
		theirs, err := c.readByCloudControl(ctx, c.reader.Name, identifier)
		if unreadable(err) {
			continue
		} else if err != nil {
			return check.Finding{}, err
		}
		ours, err := c.read(ctx, identifier, c.commonProperties())
		if err != nil {
			return check.Finding{}, err
		}
		compared++
		differences = append(differences, differingProperties(t, c.commonProperties(), ours, theirs, "Cloud Control")...)
	}
	switch {
	case len(differences) > 0:
		return check.Fails("%s", diag.Some(differences, 5))
	case compared == 0 && c.known == "":
		return check.Finding{}, check.Skip("the account holds none that both can read")
	case compared == 0:
		return check.Finding{}, errors.New("none could be read through Cloud Control")
	}
	return check.Holds("the reader listed %d, with all %d of Cloud Control's; %d were compared", len(listed), inBoth, compared)
}

// compareListings returns the identifiers that both list, and a difference for each that the reader misses.
// The reader may list more, such as AWS's own policies, which a lookup then leaves out.
func (c *comparison) compareListings(ctx context.Context, ours []string) (shared, differences []string, _ error) {
	pages := cloudcontrol.NewListResourcesPaginator(c.cloudControl(), &cloudcontrol.ListResourcesInput{TypeName: &c.reader.Name})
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
			} else if _, err := c.readByCloudControl(ctx, c.reader.Name, identifier); err == nil {
				differences = append(differences, "the reader does not list "+identifier)
			} else if !unreadable(err) {
				return nil, nil, err
			}
		}
	}
	return shared, differences, nil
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

func differingProperties(t *catalog.Type, names []string, ours resolver.Resource, theirs *tree.Node, where string) (differences []string) {
	// The table may end up in a build log.
	left, _ := t.Redact(ours.Properties, true)
	right, _ := t.Redact(theirs, true)
	for _, name := range names {
		if a, b := canonical(left.Get(name)), canonical(right.Get(name)); a != b {
			differences = append(differences, fmt.Sprintf("%s of %s is [%s], but [%s] in %s", name, ours.Identifier, diag.Clip(a, 100), diag.Clip(b, 100), where))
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
