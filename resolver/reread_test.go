package resolver_test

import (
	"context"
	"testing"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// echoingKeys has a key for every identifier, whose description is the identifier that it was read by.
type echoingKeys struct{ resolver.Source }

func (echoingKeys) Get(_ context.Context, request resolver.GetRequest) (resolver.Resource, error) {
	return resolver.Resource{Identifier: "k1", Complete: true, Properties: tree.NewMap().With("Description", tree.NewString(request.Identifier))}, nil
}

func TestAKeptResourceIsReadByItsOwnARNButNeverByAnAlias(t *testing.T) {
	for identifier, want := range map[string]string{
		"arn:aws:kms:eu-west-1:444455556666:key/k1":    "arn:aws:kms:eu-west-1:444455556666:key/k1",
		"arn:aws:kms:eu-west-1:111122223333:alias/app": "k1",
	} {
		q := resolver.Query{Type: "AWS::KMS::Key", Properties: tree.NewMap().With("Identifier", tree.NewString(identifier)), Attributes: []string{"Description"}}
		result, err := resolver.New(echoingKeys{}, "eu-west-1").Reread(t.Context(), q, []string{"k1"})
		if err != nil {
			t.Fatal(err)
		}
		if got, err := result.Attribute("Description"); err != nil || got.Scalar() != want {
			t.Errorf("%s was read by %s, want %s (%v)", identifier, got.Scalar(), want, err)
		}
	}
}
