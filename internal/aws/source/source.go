// Package source reads resources from AWS: through Cloud Control in general, and
// through a type's own service where that is faster or tells more.
package source

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	cfntypes "github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/native"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/resolver"
)

// Source is the live resolver.Source. It remembers every answer, so it serves one invocation.
type Source struct {
	session *call.Session
	native  reader.Run
	types   memo.Map[string, *catalog.Type]
	// install is the command that extends the macro's role. It is "" where the credentials are the user's own.
	install string
}

// New returns a Source that looks with cfg's credentials, which belong to account.
// If account is "", STS is asked when somebody wants to know.
func New(cfg aws.Config, account string) *Source {
	return &Source{session: call.NewSession(cfg, account)}
}

// List implements resolver.Source.
func (s *Source) List(ctx context.Context, request resolver.ListRequest) ([]resolver.Resource, error) {
	c, err := s.connect(ctx, request.Place)
	if err != nil {
		return nil, err
	}
	resources, err := s.list(ctx, c, request)
	return resources, s.advise(ctx, request.Place, err)
}

func (s *Source) list(ctx context.Context, c *call.Conn, request resolver.ListRequest) ([]resolver.Resource, error) {
	if request.TagIndex {
		return s.listTagged(ctx, c, request)
	}
	if r := native.Find(request.Type); r != nil {
		return s.listNatively(ctx, c, r, request)
	}
	resources, err := s.listResources(ctx, c, request)
	return slices.Clone(resources), err
}

// Get implements resolver.Source.
func (s *Source) Get(ctx context.Context, request resolver.GetRequest) (resolver.Resource, error) {
	c, err := s.connect(ctx, request.Place)
	if err != nil {
		return resolver.Resource{}, err
	}
	resource, err := s.get(ctx, c, request)
	return resource, s.advise(ctx, request.Place, err)
}

func (s *Source) get(ctx context.Context, c *call.Conn, request resolver.GetRequest) (resolver.Resource, error) {
	if r := native.Find(request.Type); r != nil {
		return s.getNatively(ctx, c, r, request)
	}
	return s.getResource(ctx, c, request.Type, request.Identifier)
}

// Schema implements resolver.Source.
func (s *Source) Schema(ctx context.Context, place resolver.Place, typeName string) ([]byte, error) {
	c, err := s.connect(ctx, place)
	if err != nil {
		return nil, err
	}
	service := call.Service[cloudformation.Client, cloudformation.Options]{ID: cloudformation.ServiceID, New: cloudformation.NewFromConfig}
	input := cloudformation.DescribeTypeInput{Type: cfntypes.RegistryTypeResource, TypeName: &typeName}
	out, err := call.Ask(ctx, c, service, (*cloudformation.Client).DescribeType, input)
	if call.ErrorCode(err) == "TypeNotFoundException" {
		return nil, fmt.Errorf("the type %s was %w", typeName, resolver.ErrNotFound)
	}
	if err != nil {
		return nil, s.advise(ctx, place, err)
	}
	return []byte(aws.ToString(out.Schema)), nil
}

// Account implements resolver.Source.
func (s *Source) Account(ctx context.Context) (string, error) { return s.session.Account(ctx) }

// Config returns the settings for a client of the caller's own that looks in place.
func (s *Source) Config(ctx context.Context, place resolver.Place) (aws.Config, error) {
	c, err := s.session.Connect(ctx, place)
	if err != nil {
		return aws.Config{}, err
	}
	return c.Config(), nil
}

// catalogType returns what the catalog knows of a type, or nil.
func (s *Source) catalogType(name string) (*catalog.Type, error) {
	return s.types.Do(name, func() (*catalog.Type, error) {
		t, _ := catalog.Find(name)
		return t, nil
	})
}

// Actions returns the sorted IAM actions that a type's native reader needs to list, to read directly, or both,
// when those top-level properties ("*" for all) are tested or used; and whether Cloud Control's Get is needed too.
// For a type that has no reader, it returns nil and true.
func Actions(typeName string, list, read bool, properties []string) (actions []string, cloudControl bool) {
	if r := native.Find(typeName); r != nil {
		return r.Actions(list, read, properties)
	}
	return nil, true
}
