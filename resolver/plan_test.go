package resolver_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// counted counts what is listed, and can withhold the narrowings from AWS.
type counted struct {
	resolver.Source
	unnarrowed bool
	listed     int
}

func (c *counted) List(ctx context.Context, request resolver.ListRequest) ([]resolver.Resource, error) {
	if c.unnarrowed {
		request.Narrowings = nil
	}
	resources, err := c.Source.List(ctx, request)
	c.listed += len(resources)
	return resources, err
}

// dice draws from so few characters that values and patterns often meet.
type dice struct{ *rand.Rand }

func oneOf[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) word() *tree.Node {
	text := ""
	for range oneOf(d, 0, 1, 1, 2, 2, 2, 3) {
		text += oneOf(d, "a", "a", "A", "*", "*", "?", `\`, `\`, " ", "é", ",")
	}
	return tree.NewString(text)
}

func (d dice) value(path string) *tree.Node {
	switch path {
	case "IsDefault", "DefaultForAz":
		return tree.NewBool(d.IntN(2) == 0)
	case "Status":
		return tree.NewString(oneOf(d, "ISSUED", "EXPIRED", "REVOKED"))
	}
	return d.word()
}

func (d dice) test(path string, depth int) *tree.Node {
	switch choice := d.IntN(8); {
	case choice == 0:
		return entry("Like", oneOf(d, d.word(), tree.NewString(d.value(path).Text+"*")))
	case choice == 1:
		return entry("Like", d.word())
	case choice == 2 && depth > 0:
		return entry("Not", d.test(path, depth-1))
	case choice <= 4 && depth > 0:
		return entry(oneOf(d, "AnyOf", "AnyOf", "AllOf"), tree.NewList(d.test(path, depth-1), d.test(path, depth-1)))
	case choice == 5:
		return oneOf(d, entry("Exists", tree.NewBool(d.IntN(2) == 0)), d.word())
	}
	return d.value(path)
}

func TestNarrowedAndUnnarrowedSearchesAgree(t *testing.T) {
	const resources, queries = 60, 250
	tags := []string{"Name", "a*", `b\`, "c d"}
	for _, c := range []struct {
		name, identifier string
		paths            []string
	}{
		{"EC2::VPC", "vpc-%d", []string{"CidrBlock", "IsDefault"}},
		{"EC2::Subnet", "subnet-%d", []string{"VpcId", "AvailabilityZone", "CidrBlock", "DefaultForAz"}},
		{"EC2::SecurityGroup", "sg-%d", []string{"GroupName", "VpcId"}},
		{"EC2::Image", "ami-%d", []string{"Name", "Architecture"}},
		{"CertificateManager::Certificate", "arn:aws:acm:eu-west-1:111122223333:certificate/%d", []string{"Status", "DomainName"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			d, typeName, tags := dice{rand.New(rand.NewPCG(1, 2))}, "AWS::"+c.name, tags
			if c.name == "CertificateManager::Certificate" {
				tags = nil // each would take a call, and none narrows
			}
			var world fakeaws.World
			for i := range resources {
				properties := tree.NewMap()
				for _, key := range tags {
					properties = properties.With("Tags", properties.Get("Tags").With(key, oneOf(d, nil, d.word(), d.word())))
				}
				for _, path := range c.paths {
					properties = properties.With(path, d.value(path))
				}
				world.Resources = append(world.Resources, fakeaws.Resource{Type: typeName, Identifier: fmt.Sprintf(c.identifier, i), Properties: properties})
			}
			paths := slices.Clone(c.paths)
			for _, key := range tags {
				paths = append(paths, "Tags."+key)
			}
			aws := live(awstest.Start(t, world))
			narrow, wide := &counted{Source: aws}, &counted{Source: aws, unnarrowed: true}
			found := 0
			for range queries {
				var match *tree.Node
				for range 1 + d.IntN(2) {
					path := oneOf(d, paths...)
					match = match.With(path, d.test(path, 2))
				}
				properties := entry("Match", match).With("Expect", tree.NewString("ZeroOrMore"))
				if c.name == "EC2::Image" {
					properties = properties.With("Owners", tree.NewString("self"))
				}
				search := func(source resolver.Source) []string {
					result, err := resolver.New(source, fakeaws.DefaultRegion).Resolve(t.Context(), resolver.Query{Type: typeName, Properties: properties})
					if err != nil {
						t.Fatalf("%s: %v", match.JSON(), err)
					}
					return result.Identifiers()
				}
				got, want := search(narrow), search(wide)
				if !slices.Equal(got, want) {
					t.Errorf("%s finds %v when narrowed, and otherwise %v", match.JSON(), got, want)
				}
				found += min(len(want), 1)
			}
			if found < queries/4 || narrow.listed*10 > wide.listed*9 {
				t.Errorf("this shows little: %d queries found something, and narrowing listed %d of %d", found, narrow.listed, wide.listed)
			}
		})
	}
}

// A listing may hold any part of a resource. Whichever it holds, skipping reads must not change the answer.
func TestWhatAListingHoldsChangesNoAnswer(t *testing.T) {
	const typeName, resources, queries = "AWS::IAM::Role", 30, 300
	d := dice{rand.New(rand.NewPCG(3, 4))}
	var bare, partial fakeaws.World
	for i := range resources {
		whole := entry("RoleName", tree.NewString(fmt.Sprint("role-", i))).
			With("Path", oneOf(d, nil, d.word())).With("Description", d.word()).
			With("ManagedPolicyArns", tree.NewList(d.word(), d.word())).With("Tags", entry("A", d.word()).With("B", oneOf(d, nil, d.word())))
		listed := tree.NewMap().
			With("Path", oneOf(d, nil, whole.Get("Path"))).With("Description", oneOf(d, tree.NewString(""), whole.Get("Description"))).
			With("ManagedPolicyArns", tree.NewList(whole.Get("ManagedPolicyArns").Items[:d.IntN(3)]...)).
			With("Tags", whole.Get("Tags").With(oneOf(d, "A", "B", "C"), nil))
		bare.Resources = append(bare.Resources, fakeaws.Resource{Type: typeName, Properties: whole})
		partial.Resources = append(partial.Resources, fakeaws.Resource{Type: typeName, Properties: whole, Listed: listed})
	}
	reading, skipping := resolver.New(live(awstest.Start(t, bare)), fakeaws.DefaultRegion), resolver.New(live(awstest.Start(t, partial)), fakeaws.DefaultRegion)
	paths := []string{"Path", "Description", "ManagedPolicyArns", "ManagedPolicyArns.0", "Tags.A", "Tags.B"}
	answered := 0
	for range queries {
		var match *tree.Node
		for range 1 + d.IntN(2) {
			path := oneOf(d, paths...)
			match = match.With(path, d.test(path, 2))
		}
		attribute := oneOf(d, paths...)
		properties := entry("Match", oneOf(d, match, match, entry("Not", match))).
			With("Expect", tree.NewString("ZeroOrMore")).With("SortBy", tree.NewString(oneOf(d, "RoleName", "Description", "Tags.A")))
		answer := func(r *resolver.Resolver) string {
			result, err := r.Resolve(t.Context(), resolver.Query{Type: typeName, Properties: properties, Attributes: []string{attribute}})
			if err != nil {
				t.Fatalf("%s: %v", properties.JSON(), err)
			}
			value, err := result.Attribute(attribute)
			answered += min(len(value.Elements()), 1)
			return fmt.Sprint(result.Identifiers(), string(value.JSON()), err)
		}
		if got, want := answer(skipping), answer(reading); got != want {
			t.Errorf("%s of %s is %s, but %s when all is read", attribute, properties.JSON(), got, want)
		}
	}
	if answered < queries/2 {
		t.Errorf("this shows little: only %d answers had a value", answered)
	}
}
