package keep

import (
	"context"

	"github.com/datalookup/datalookup/tree"
)

// Deployed is a stack that holds resources, as DescribeStacks shows it.
type Deployed struct {
	Name   string
	Nested bool
	// Digests is the value of the output DataLookupKept, or "".
	Digests string
	// OutputsHidden is set if the stack may have that output although none is shown.
	OutputsHidden bool
	// Read returns the processed template and its record. Both are nil if the stack has no record.
	Read func(context.Context) (*tree.Node, *Record, error)
}

// Stacks finds deployed stacks. Its errors are diag.Diagnostics.
type Stacks struct {
	// Named returns the stack that is being deployed, or nil if it holds nothing yet. The error has the
	// code StackNotNamed if it is not known which stack that is, and NoStack if none has the name.
	Named func(context.Context) (*Deployed, error)
	// All returns the stacks of the region, by name. They stand in for one that Named cannot find.
	// If it is nil, such a stack is a failure.
	All func(context.Context) ([]*Deployed, error)
	// HowToName completes "If this is not stack shop, ...".
	HowToName string
}
