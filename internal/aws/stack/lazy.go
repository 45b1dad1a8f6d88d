package stack

import (
	"context"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/internal/keep"
)

// Lazy is an Account that connects only once a stack is wanted.
type Lazy func() (*Account, error)

// Lazily calls settings at most once. Their error says why no stack can be read.
func Lazily(settings func() (aws.Config, error)) Lazy {
	return sync.OnceValues(func() (*Account, error) {
		cfg, err := settings()
		if err != nil {
			return nil, err
		}
		return New(cfg), nil
	})
}

// Named is as in Account.
func (connect Lazy) Named(ctx context.Context, stack string, path ...string) (*keep.Deployed, error) {
	account, err := connect()
	if err != nil {
		return nil, err
	}
	return account.Named(ctx, stack, path...)
}

// All is as in Account.
func (connect Lazy) All(ctx context.Context) ([]*keep.Deployed, error) {
	account, err := connect()
	if err != nil {
		return nil, err
	}
	return account.All(ctx)
}

// Parameter is as in Account.
func (connect Lazy) Parameter(ctx context.Context, stack, key string) (string, bool, error) {
	account, err := connect()
	if err != nil {
		return "", false, err
	}
	return account.Parameter(ctx, stack, key)
}
