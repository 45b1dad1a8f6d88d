package native_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/native"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// sample is a reader and its file in testdata, which has these keys:
//
//	World:   a fakeaws.World, in which every row of the reader has a value for some resource
//	Listed:  the identifiers of the resources that a listing gives, at least two
//	Missing: a well-formed identifier that names nothing
//	Owners, ResourceModel: what a search needs, if anything
type sample struct {
	*reader.Reader
	facts   *catalog.Type
	world   fakeaws.World
	listed  []string
	missing string
	owners  []string
	model   *tree.Node
}

// sampled returns the readers that have a sample. The account has tests of its own, since there is only ever one.
func sampled() []*reader.Reader {
	return slices.DeleteFunc(slices.Clone(native.All()), func(r *reader.Reader) bool { return r.Name == "AWS::IAM::Account" })
}

func sampleOf(t *testing.T, r *reader.Reader) sample {
	t.Helper()
	path := filepath.Join("testdata", strings.ReplaceAll(r.Name, "::", "-")+".yaml")
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	document, err := template.Read(path, strings.NewReader(string(text)))
	if err != nil {
		t.Fatal(err)
	}
	root := document.Root
	s := sample{
		Reader: r, listed: texts(root.Get("Listed")), missing: root.Get("Missing").Scalar(),
		owners: texts(root.Get("Owners")), model: root.Get("ResourceModel"),
	}
	if s.world, err = fakeaws.Parse(string(root.Get("World").JSON())); err != nil {
		t.Fatal(err)
	}
	if s.facts, _ = catalog.Find(r.Name); s.facts == nil || len(s.listed) < 2 {
		t.Fatalf("%s needs two Listed resources, and its facts from go generate", path)
	}
	return s
}

func texts(list *tree.Node) (all []string) {
	for _, item := range list.Elements() {
		all = append(all, item.Scalar())
	}
	slices.Sort(all)
	return all
}

// account is a running fake of a sample.
type account struct {
	sample
	t    *testing.T
	fake *fakeaws.Server
}

// start serves the sample's World, as changed.
func (s sample) start(t *testing.T, changes ...func(*fakeaws.World)) account {
	t.Helper()
	world := s.world
	for _, change := range changes {
		change(&world)
	}
	fake := awstest.Start(t, world)
	return account{s, t, fake}
}

// source returns one that remembers nothing, and clears the fake's counts.
func (a account) source() *source.Source {
	a.fake.Reset()
	return source.New(a.fake.Config(), fakeaws.DefaultAccount)
}

// list returns the sorted identifiers.
func (a account) list(from *source.Source, narrowings ...resolver.Narrowing) (ids []string, _ error) {
	resources, err := from.List(a.t.Context(), resolver.ListRequest{Type: a.Name, Owners: a.owners, Model: a.model, Narrowings: narrowings})
	for _, resource := range resources {
		ids = append(ids, resource.Identifier)
	}
	slices.Sort(ids)
	return ids, err
}

func (a account) get(from *source.Source, id string, need ...string) (resolver.Resource, error) {
	return from.Get(a.t.Context(), resolver.GetRequest{Type: a.Name, Identifier: id, Owners: a.owners, Need: need})
}

// values returns all that the reader gives of each listed resource.
func (a account) values() map[string]*tree.Node {
	a.t.Helper()
	var rows []string
	for _, row := range a.Rows() {
		rows = append(rows, row.Name)
	}
	all, from := map[string]*tree.Node{}, a.source()
	for _, id := range a.listed {
		resource, err := a.get(from, id, rows...)
		if err != nil || resource.Identifier != id {
			a.t.Fatalf("reading %s gave %q, %v", id, resource.Identifier, err)
		}
		all[id] = resource.Properties
	}
	return all
}

// narrowings returns one for each value that a resource has at a path that can be narrowed by.
func (s sample) narrowings(properties *tree.Node) (all []resolver.Narrowing) {
	for _, path := range s.facts.Narrowable {
		if path == "Tags" {
			for _, tag := range props.Tags(properties.Get(s.facts.Tags)).Entries() {
				all = append(all, resolver.Narrowing{Path: "Tags." + tag.Key, Values: []string{tag.Value.Scalar()}})
			}
			continue
		}
		value := props.Get(properties, path)
		for _, item := range append(slices.Clone(value.Elements()), value) {
			if text := item.Scalar(); item.IsScalar() {
				if slices.Contains(s.facts.DNSNames, path) {
					text = strings.ToLower(strings.TrimSuffix(text, "."))
				}
				all = append(all, resolver.Narrowing{Path: path, Values: []string{text}})
			}
		}
	}
	return all
}
