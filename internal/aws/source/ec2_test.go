package source

import (
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

func narrowed(typeName, path string, values ...string) resolver.ListRequest {
	request := listing(typeName)
	request.Narrowings = []resolver.Narrowing{{Path: path, Values: values}}
	return request
}

func TestANarrowedListingIsOneCall(t *testing.T) {
	a := open(t, "Resources: [{Type: AWS::EC2::SecurityGroup, Count: 2500, Properties: {Id: 'sg-{n}', GroupName: 'g{n}'}}]")
	expect(t, a.list(narrowed(group, "GroupName", "g2500", "g*")), "sg-2500")
	expect(t, a.calls(), "ec2:DescribeSecurityGroups 1")
}

func TestUnsafeNarrowingsAreDropped(t *testing.T) {
	a := open(t, natives)
	for _, request := range []resolver.ListRequest{
		narrowed(vpc, "Tags.b", "x", ""),
		narrowed(vpc, "Tags.b", strings.Repeat("*", 128)),
		narrowed(vpc, "Tags.b", slices.Repeat([]string{"x"}, 201)...),
		narrowed(vpc, "Tags.b*", "x"),
		narrowed(vpc, "IsDefault", "yes"),
		narrowed(vpc, "CidrBlock", "10.*"),
		narrowed(vpc, "InstanceTenancy", "x"),
	} {
		expect(t, a.list(request), "vpc-1 vpc-2")
	}
	expect(t, a.calls(), "ec2:DescribeVpcs 1")
}

func TestNarrowingGivesASuperset(t *testing.T) {
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		_ = seed.Value.Set("1")
	}
	word := rapid.StringOfN(rapid.RuneFrom([]rune(`aé*?\ `)), 0, 3, -1)
	rapid.Check(t, func(r *rapid.T) {
		names := rapid.SliceOfN(word, 1, 20).Draw(r, "names")
		tag := rapid.SampledFrom([]string{"k", "k*", `k\`}).Draw(r, "tag")
		n := resolver.Narrowing{
			Path:   rapid.SampledFrom([]string{"GroupName", "Tags." + tag}).Draw(r, "path"),
			Values: rapid.SliceOfN(rapid.OneOf(word, rapid.SampledFrom(names)), 1, 2).Draw(r, "values"),
			Like:   rapid.Bool().Draw(r, "like"),
		}
		var world fakeaws.World
		for i, name := range names {
			properties := object(fields{"GroupName": tree.NewString(name), "Tags": object(fields{tag: tree.NewString(name)})})
			world.Resources = append(world.Resources, fakeaws.Resource{Type: group, Identifier: fmt.Sprint("sg-", i), Properties: properties})
		}
		fake, err := fakeaws.Start(world)
		if err != nil {
			r.Fatal(err)
		}
		defer fake.Close()
		listed := account{New(fake.Config(), ""), t, fake}.list(resolver.ListRequest{Type: group, Narrowings: []resolver.Narrowing{n}})
		for i, name := range names {
			matches := slices.ContainsFunc(n.Values, func(value string) bool {
				pattern := strings.NewReplacer("*", ".*", "?", ".", `\`, `\\`).Replace(value)
				return value == name || n.Like && regexp.MustCompile("^"+pattern+"$").MatchString(name)
			})
			if matches && !slices.Contains(strings.Fields(listed), fmt.Sprint("sg-", i)) {
				r.Fatalf("%q is missing from %s", name, listed)
			}
		}
	})
}
