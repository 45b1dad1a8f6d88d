package native

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

// ec2PrefixList also reads AWS's own lists, on which Cloud Control's handler fails.
func ec2PrefixList() *reader.Reader {
	about := reader.About{
		Name:       "AWS::EC2::PrefixList",
		Identifier: ec2ID("PrefixListId", "pl"),
		NotFound:   []string{"InvalidPrefixListID.NotFound", "InvalidPrefixListId.NotFound"},
		Details: []reader.Detail{
			{Actions: []string{"ec2:GetManagedPrefixListEntries"}, Properties: []reader.Property{{Name: "Entries"}}, Read: prefixListEntries},
		},
		Rules: ec2Without("State", "delete-in-progress", "delete-complete"),
		Notes: "AWS's own lists are included, with their `Entries`.",
	}
	about.Rules.AlwaysPresent = []string{"State"}
	return ec2Reader("ec2:DescribeManagedPrefixLists", about, describeManagedPrefixLists, func(list types.ManagedPrefixList) []reader.Property {
		return []reader.Property{
			{Name: "PrefixListId", Value: text(list.PrefixListId), Filter: wildcards("prefix-list-id")},
			{Name: "PrefixListName", Value: text(list.PrefixListName), Filter: wildcards("prefix-list-name")},
			{Name: "OwnerId", Value: text(list.OwnerId), Filter: wildcards("owner-id")},
			{Name: "Arn", Value: text(list.PrefixListArn)},
			{Name: "AddressFamily", Value: text(list.AddressFamily)},
			{Name: "MaxEntries", Value: number(list.MaxEntries)},
			{Name: "Version", Value: number(list.Version)},
			{Name: "State", Value: enum(list.State), Shape: catalog.ScalarShape},
			ec2TagsWithoutFilter(list.Tags),
		}
	})
}

func describeManagedPrefixLists(ctx context.Context, c *call.Conn, q ec2Query) ([]types.ManagedPrefixList, error) {
	input := ec2.DescribeManagedPrefixListsInput{PrefixListIds: q.ids, Filters: q.filters, MaxResults: q.pageSizeUpTo(100)}
	return call.Pages(ctx, c, ec2Service(), (*ec2.Client).DescribeManagedPrefixLists, input,
		func(out *ec2.DescribeManagedPrefixListsOutput, next *ec2.DescribeManagedPrefixListsInput) ([]types.ManagedPrefixList, bool) {
			return out.PrefixLists, call.Follow(&next.NextToken, out.NextToken)
		})
}

func prefixListEntries(ctx context.Context, c *call.Conn, list *tree.Node) (fields, error) {
	input := ec2.GetManagedPrefixListEntriesInput{PrefixListId: aws.String(list.Get("PrefixListId").Scalar()), MaxResults: aws.Int32(100)}
	entries, err := call.Pages(ctx, c, ec2Service(), (*ec2.Client).GetManagedPrefixListEntries, input,
		func(out *ec2.GetManagedPrefixListEntriesOutput, next *ec2.GetManagedPrefixListEntriesInput) ([]types.PrefixListEntry, bool) {
			return out.Entries, call.Follow(&next.NextToken, out.NextToken)
		})
	return fields{"Entries": ec2List(entries, func(entry types.PrefixListEntry) *tree.Node {
		return object(fields{"Cidr": text(entry.Cidr), "Description": text(entry.Description)})
	})}, err
}
