package project

import (
	"cmp"
	"context"
	"strings"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/resolver"
)

// Connection is where templates get their answers, their deployed stacks and their includes.
// The command and package render both open a template through one.
type Connection struct {
	// Source, Unready and Region are as in Options.
	Source  resolver.Source
	Unready error
	Region  string
	// Live is set if Source asks AWS. Otherwise includes are fetched only for Options.EveryInclude.
	Live bool
	// Stacks and Fetch connect when they are first used.
	Stacks stack.Lazy
	Fetch  include.Fetch
}

// Connect makes no call. It calls settings once a stack or an include is wanted, and that error says why none can be read.
func Connect(source resolver.Source, region string, settings func() (aws.Config, error)) *Connection {
	settings = sync.OnceValues(settings)
	return &Connection{
		Source: source, Region: region,
		Fetch:  include.FromS3(func(context.Context) (aws.Config, error) { return settings() }),
		Stacks: stack.Lazily(settings),
	}
}

// Open looks up in a template and its children, for a deployment to the stack that o.Keeping names. Its results are Walk's.
func (c *Connection) Open(ctx context.Context, file *File, o Options) (*Stack, error) {
	return Walk(ctx, file, c.Complete(o))
}

// Complete fills in the options that depend on the connection.
func (c *Connection) Complete(o Options) Options {
	o.Source, o.Unready, o.Region = c.Source, c.Unready, c.Region
	o.StackName = cmp.Or(o.StackName, NameOfStack(o.Keeping.Stack))
	if c.Live || o.EveryInclude {
		o.Fetch = c.Fetch
	}
	// Unless a stack is named, a snapshot stands for a first deployment, and a lock file decides by itself.
	if _, replayed := c.Source.(*snapshot.Snapshot); o.Keeping.Stack != "" || !replayed && o.Keeping.Lock == nil {
		o.Keeping.Account = c.Stacks
	}
	return o
}

// NameOfStack returns what AWS::StackName stands for, given a stack's name or its ID.
func NameOfStack(nameOrID string) string {
	if parts := strings.Split(nameOrID, "/"); len(parts) == 3 {
		return parts[1]
	}
	return nameOrID
}
