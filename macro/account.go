package macro

import (
	"context"
	"fmt"
	"sync"

	"github.com/aws/aws-lambda-go/lambdacontext"
	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
)

// stackSource keeps a function that another account invokes from answering about its own.
type stackSource struct {
	source  resolver.Source
	account string
	// refusal is nil if the stack is in the function's account.
	refusal func() error
}

func newStackSource(ctx context.Context, source resolver.Source, account string) *stackSource {
	return &stackSource{source: source, account: account, refusal: sync.OnceValue(func() error {
		if invocation, ok := lambdacontext.FromContext(ctx); ok {
			if function, err := arn.Parse(invocation.InvokedFunctionArn); err == nil && function.AccountID == account {
				return nil
			}
		}
		// The credentials decide where a lookup looks, and an emulator makes its ARN up.
		own, err := source.Account(ctx)
		if err != nil || own == account {
			return err
		}
		return diag.Diagnostic{
			Code:  diag.WrongAccount,
			Cause: fmt.Sprintf("the stack is in account %s, but the macro would look in its own, %s", account, own),
			Fix:   "Give the lookup a RoleArn, or install the macro in the stack's account.",
		}
	})}
}

func (s *stackSource) admit(place resolver.Place) error {
	if place.RoleArn != "" {
		return nil
	}
	return s.refusal()
}

func (s *stackSource) List(ctx context.Context, request resolver.ListRequest) ([]resolver.Resource, error) {
	if err := s.admit(request.Place); err != nil {
		return nil, err
	}
	return s.source.List(ctx, request)
}

func (s *stackSource) Get(ctx context.Context, request resolver.GetRequest) (resolver.Resource, error) {
	if err := s.admit(request.Place); err != nil {
		return resolver.Resource{}, err
	}
	return s.source.Get(ctx, request)
}

func (s *stackSource) Schema(ctx context.Context, place resolver.Place, typeName string) ([]byte, error) {
	if err := s.admit(place); err != nil {
		return nil, err
	}
	return s.source.Schema(ctx, place, typeName)
}

// Account is the stack's, which is what AWS::AccountId means.
func (s *stackSource) Account(context.Context) (string, error) { return s.account, nil }
