package macro_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// Every behaviour that succeeds is deployed again with Keep, so each type and each part of the language is held to it.
func TestEveryBehaviourCanBeKept(t *testing.T) {
	eachCase(t, "testdata", func(t *testing.T, c txtarCase) {
		text := cmp.Or(c.files["template.yaml"], c.files["template.json"])
		if c.files["error"] != "" || c.world.FaultRate > 0 || strings.Contains(text+c.files["event.yaml"], "StackName") {
			return
		}
		first := c.deployOver(t, c.world, "Never", nil)
		if first.Get("Metadata").Get("DataLookup") == nil {
			return
		}
		same := func(when string, got *tree.Node) {
			t.Helper()
			if diff := gocmp.Diff(asYAML(t, withoutKeeping(first)), asYAML(t, withoutKeeping(got))); diff != "" {
				t.Errorf("%s (-first +now):\n%s", when, diff)
			}
		}
		same("read again by identifier", c.deployOver(t, c.world, "Always", withoutValues(first)))
		kept := c.deployOver(t, c.world, "Always", first)
		same("with Keep switched on", kept)
		// An Assert, a parameter of an SSM type and a lookup that is never kept are read at every deployment.
		if !strings.Contains(text, "Assert") && !strings.Contains(text, "AWS::SSM::Parameter::Value") && !strings.Contains(text, "Keep: Never") {
			emptied := c.world
			emptied.Resources = nil
			if again := c.deployOver(t, emptied, "Always", kept); !again.Equal(kept) {
				t.Errorf("once the resources are gone (-kept +now):\n%s", gocmp.Diff(asYAML(t, kept), asYAML(t, again)))
			}
		}
	})
}

// deployOver returns the case's processed template, for a stack that holds another, or does not exist.
func (c txtarCase) deployOver(t *testing.T, world fakeaws.World, keep string, deployed *tree.Node) *tree.Node {
	t.Helper()
	const name = "being-deployed"
	given := readTree(t, cmp.Or(c.files["event.yaml"], "{}"))
	if deployed != nil {
		world.Stacks = append(slices.Clip(world.Stacks), fakeaws.Stack{Name: name, Region: given.Get("region").Scalar(), Processed: deployed})
	}
	server := awstest.Start(t, world)
	defer server.Close()
	account := cmp.Or(world.Account, fakeaws.DefaultAccount)
	event := eventFor(readTree(t, cmp.Or(c.files["template.yaml"], c.files["template.json"])))
	event = event.With("region", tree.NewString(server.Config().Region)).With("accountId", tree.NewString(account))
	for _, f := range given.Entries() {
		event = event.With(f.Key, f.Value)
	}
	event = event.With("params", event.Get("params").With("StackName", tree.NewString(name)).With("Keep", tree.NewString(keep)))
	response := invoke(inAccount(t.Context(), event.Get("accountId").Text), t, &macro.Handler{Config: server.Config()}, event.JSON())
	if response.Status != macro.Success {
		t.Fatalf("with Keep: %s: %s", keep, response.ErrorMessage)
	}
	return readTree(t, string(response.Fragment))
}

func withoutKeeping(root *tree.Node) *tree.Node {
	outputs := root.Get("Outputs").With("DataLookupKept", nil)
	if len(outputs.Entries()) == 0 {
		outputs = nil
	}
	return withoutRecord(root).With("Outputs", outputs)
}

// withoutValues leaves only the identifiers in a record, as if the template had used no attribute.
func withoutValues(root *tree.Node) *tree.Node {
	record := root.Get("Metadata").Get("DataLookup")
	var entries []*tree.Node
	for _, entry := range record.Get("Lookups").Items {
		entries = append(entries, entry.With("Values", nil).With("Inputs", nil))
	}
	return root.With("Metadata", tree.NewMap().With("DataLookup", record.With("Lookups", tree.NewList(entries...))))
}
