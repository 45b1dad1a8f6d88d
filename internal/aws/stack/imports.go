package stack

import (
	"context"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/resolver"
)

// Importers returns the sorted names of the stacks that import an export. There are none for an export that does not exist.
func (a *Account) Importers(ctx context.Context, export string) ([]string, error) {
	// AWS refuses the call where it could give an empty list.
	conn := a.conn.WithNotFound([]string{"ValidationError: is not imported by any stack", "ValidationError: does not exist"})
	names, err := call.Pages(ctx, conn, service(), (*cloudformation.Client).ListImports, cloudformation.ListImportsInput{ExportName: &export},
		func(out *cloudformation.ListImportsOutput, next *cloudformation.ListImportsInput) ([]string, bool) {
			return out.Imports, call.Follow(&next.NextToken, out.NextToken)
		})
	if err != nil && !errors.Is(err, resolver.ErrNotFound) {
		return nil, explain(err, "cloudformation:ListImports")
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}
