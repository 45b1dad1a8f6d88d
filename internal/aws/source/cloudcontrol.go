package source

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

func cloudControl() call.Service[cloudcontrol.Client, cloudcontrol.Options] {
	return call.Service[cloudcontrol.Client, cloudcontrol.Options]{ID: cloudcontrol.ServiceID, New: cloudcontrol.NewFromConfig}
}

// listResources returns a listing that is shared. What is remembered is the resources without their secrets, not AWS's answer.
func (s *Source) listResources(ctx context.Context, c *call.Conn, request resolver.ListRequest) ([]resolver.Resource, error) {
	t, err := s.catalogType(request.Type)
	if err != nil {
		return nil, err
	}
	input := cloudcontrol.ListResourcesInput{TypeName: &request.Type}
	if request.Model != nil {
		input.ResourceModel = aws.String(string(request.Model.JSON()))
	}
	return call.Once(ctx, c, input, func() ([]resolver.Resource, error) {
		var listing call.Listing
		err := call.EachPage(input, func(next *cloudcontrol.ListResourcesInput) (bool, error) {
			out, err := call.Send(ctx, c, cloudControl(), (*cloudcontrol.Client).ListResources, *next)
			if err != nil {
				return false, call.UnlessGone(err, "AWS could not find the parent under which to list", "Check ResourceModel.")
			}
			more := call.Follow(&next.NextToken, out.NextToken)
			if count := len(out.ResourceDescriptions); count > 0 && t != nil && count == t.ListStopsAt && len(listing.Resources) == 0 && !more {
				return false, diag.Diagnostic{
					Code:  diag.IncompleteSearch,
					Cause: fmt.Sprintf("AWS listed exactly %d %s, where it is known to cut the list off, so there may be more", count, request.Type),
					Fix:   "Look the resource up by Identifier.",
				}
			}
			for _, description := range out.ResourceDescriptions {
				resource, ok := decode(t, &description, false)
				if !ok {
					return false, call.UnreadableAnswer("cloudformation:ListResources")
				}
				if err := listing.Add(resource); err != nil {
					return false, err
				}
			}
			return more, nil
		})
		if err != nil {
			return nil, err
		}
		return listing.Resources, nil
	})
}

func (s *Source) getResource(ctx context.Context, c *call.Conn, typeName, identifier string) (resolver.Resource, error) {
	input := cloudcontrol.GetResourceInput{TypeName: &typeName, Identifier: &identifier}
	return call.Once(ctx, c, input, func() (resolver.Resource, error) {
		t, err := s.catalogType(typeName)
		if err != nil {
			return resolver.Resource{}, err
		}
		out, err := call.Send(ctx, c, cloudControl(), (*cloudcontrol.Client).GetResource, input)
		if err != nil {
			return resolver.Resource{}, err
		}
		resource, ok := decode(t, out.ResourceDescription, true)
		if !ok {
			return resolver.Resource{}, call.UnreadableAnswer("cloudformation:GetResource")
		}
		if t != nil {
			resource.Identifier = primaryIdentifier(t, resource)
		}
		return resource, nil
	})
}

// decode gives no reason for failing, because a parser's message can quote a secret.
// t is nil for a type that the catalog lacks.
func decode(t *catalog.Type, description *types.ResourceDescription, complete bool) (resolver.Resource, bool) {
	if description == nil || aws.ToString(description.Identifier) == "" {
		return resolver.Resource{}, false
	}
	text := aws.ToString(description.Properties)
	if !complete {
		text = cmp.Or(text, "{}") // a listing promises only the identifier
	}
	properties, err := tree.ParseJSON([]byte(text))
	if err != nil || !properties.Is(tree.Map) {
		return resolver.Resource{}, false
	}
	resource := resolver.Resource{Identifier: *description.Identifier, Properties: properties, Complete: complete}
	if t != nil {
		resource.Properties, resource.Removed = t.Redact(properties, complete)
	}
	return resource, true
}

// primaryIdentifier allows for Cloud Control repeating the JSON by which it was asked, or an ARN that it took for a name.
func primaryIdentifier(t *catalog.Type, resource resolver.Resource) string {
	if len(t.Identifier) == 1 && strings.HasPrefix(resource.Identifier, "arn:") && strings.HasSuffix(t.Identifier[0], "Name") {
		name := scalarAt(resource.Properties, t.Identifier[0])
		if name != "" && (strings.HasSuffix(resource.Identifier, ":"+name) || strings.HasSuffix(resource.Identifier, "/"+name)) {
			return name
		}
	}
	asked := jsonIdentifier(resource.Identifier)
	if asked == nil {
		return resource.Identifier
	}
	parts := make([]string, len(t.Identifier))
	for i, path := range t.Identifier {
		if parts[i] = cmp.Or(scalarAt(resource.Properties, path), scalarAt(asked, path)); parts[i] == "" {
			return resource.Identifier
		}
	}
	return strings.Join(parts, "|")
}

// jsonIdentifier returns the object that an identifier spells, or nil.
func jsonIdentifier(identifier string) *tree.Node {
	if !strings.HasPrefix(strings.TrimSpace(identifier), "{") {
		return nil
	}
	object, _ := tree.ParseJSON([]byte(identifier))
	return object
}

func scalarAt(n *tree.Node, path string) string {
	for key := range strings.SplitSeq(path, ".") {
		n = n.Get(key)
	}
	return n.Scalar()
}
