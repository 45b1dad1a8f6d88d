package resolver_test

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

func live(fake *fakeaws.Server) resolver.Source {
	return source.New(fake.Config(), fakeaws.DefaultAccount)
}

// open returns a Resolver that looks at a World written as YAML.
func open(t testing.TB, text string) (*resolver.Resolver, *fakeaws.Server) {
	t.Helper()
	fake := awstest.Serve(t, text)
	return resolver.New(live(fake), fakeaws.DefaultRegion), fake
}

func yaml(t testing.TB, text string) *tree.Node {
	t.Helper()
	document, err := template.Read("test", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return document.Root
}

func entry(key string, value *tree.Node) *tree.Node {
	return tree.NewMap(tree.Field{Key: key, Value: value})
}
