package macro_test

// Each testdata/*/*.txtar is one behaviour. Its comment says which, and its files are:
//
//	template.yaml  the template; template.json for one whose exact JSON matters
//	world.yaml     the account, as a fakeaws.World; without it, the nearest world.yaml on disk
//	event.yaml     optional keys of the event (templateParameterValues, params, accountId, region), and timeout: 200ms
//	output.yaml    the processed template without its record and its rule, or
//	error          the error message, a line for each failure
//	record.yaml    optional: the record
//	calls          optional: the calls made, when Cloud Control lists identifiers only
//
// A case with calls must not read a resource that another of its lookups lists: the read is saved only if the listing ends first.
// Unless the world sets List itself, each runs under both kinds of listing.
// go test ./macro -run Behaviour/FOLDER/NAME -update rewrites the last four; add record.yaml and calls as empty files first.

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/lambdacontext"
	gocmp "github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/transform/rule"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

func TestBehaviour(t *testing.T) { eachCase(t, "testdata", checkBehaviour) }

// txtarCase is one txtar file, with the world that it runs in.
type txtarCase struct {
	*harness.Case
	files map[string]string
	world fakeaws.World
}

// eachCase runs the txtar files in the folders under root, side by side.
func eachCase(t *testing.T, root string, check func(*testing.T, txtarCase)) {
	for _, c := range harness.Cases(t, root+"/*/*.txtar") {
		t.Run(filepath.Base(filepath.Dir(c.Path))+"/"+strings.TrimSuffix(c.Name(), ".txtar"), func(t *testing.T) {
			t.Parallel()
			check(t, readCase(t, root, c))
		})
	}
}

func readCase(t *testing.T, root string, c *harness.Case) txtarCase {
	files := c.Texts()
	if _, own := files["world.yaml"]; !own {
		shared, err := os.ReadFile(filepath.Join(filepath.Dir(c.Path), "world.yaml"))
		if err != nil {
			shared, _ = os.ReadFile(root + "/world.yaml")
		}
		files["world.yaml"] = string(shared)
	}
	return txtarCase{c, files, awstest.World(t, files["world.yaml"])}
}

func checkBehaviour(t *testing.T, c txtarCase) {
	world := c.world
	world.List = cmp.Or(world.List, "Identifiers")
	got, sections := behave(t, world, c.files), []string{"error", "output.yaml"}
	if _, wanted := c.files["record.yaml"]; wanted {
		sections = append(sections, "record.yaml")
	}
	for _, name := range sections {
		c.Expect(t, name, got[name])
	}
	if _, wanted := c.files["calls"]; wanted {
		c.Expect(t, "calls", got["calls"])
	}
	if c.world.List != "" {
		return
	}
	world.List = "Whole"
	whole := behave(t, world, c.files)
	for _, name := range sections {
		if diff := gocmp.Diff(got[name], whole[name]); diff != "" {
			t.Errorf("%s depends on what Cloud Control lists (-identifiers +whole resources):\n%s", name, diff)
		}
	}
}

func behave(t *testing.T, world fakeaws.World, files map[string]string) map[string]string {
	server := awstest.Start(t, world)
	handler := &macro.Handler{Config: server.Config()}
	event := eventFor(readTree(t, cmp.Or(files["template.yaml"], files["template.json"])))
	event = event.With("region", tree.NewString(server.Config().Region)).With("accountId", tree.NewString(cmp.Or(world.Account, fakeaws.DefaultAccount)))
	ctx := inAccount(t.Context(), event.Get("accountId").Text)
	for _, f := range readTree(t, cmp.Or(files["event.yaml"], "{}")).Entries() {
		if event = event.With(f.Key, f.Value); f.Key == "timeout" {
			handler.Timeout, _ = time.ParseDuration(f.Value.Text)
		}
	}
	response := invoke(ctx, t, handler, event.JSON())
	got := map[string]string{"calls": server.Stats().String()}
	fragment := readTree(t, string(response.Fragment))
	if response.Status != macro.Success {
		if !fragment.Equal(event.Get("fragment")) {
			t.Errorf("a failure changed the fragment to %s", response.Fragment)
		}
		if strings.HasSuffix(response.ErrorMessage, ".") {
			t.Errorf("CloudFormation would add a second full stop to %q", response.ErrorMessage)
		}
		// The guard reads the stacks in the background, and a failure does not wait for that.
		got["calls"] = regexp.MustCompile(`cloudformation:DescribeStacks \d+\n`).ReplaceAllString(got["calls"], "")
		got["error"] = asShown(response) + "\n"
		return got
	}
	if record := fragment.Get("Metadata").Get("DataLookup"); record != nil {
		got["record.yaml"] = asYAML(t, record)
	}
	got["output.yaml"] = asYAML(t, withoutRecord(fragment))
	return got
}

// asShown returns a failure's message with the full stop that CloudFormation puts after its last sentence.
func asShown(response macro.Response) string {
	if strings.HasSuffix(response.ErrorMessage, "?") {
		return response.ErrorMessage
	}
	return response.ErrorMessage + "."
}

// withoutRecord takes out the record and the rule.
func withoutRecord(root *tree.Node) *tree.Node {
	root = rule.Remove(root)
	if outputs := root.Get("Outputs"); outputs.Get("DataLookupKept") != nil {
		if root = root.With("Outputs", outputs.With("DataLookupKept", nil)); len(outputs.Fields) == 1 {
			root = root.With("Outputs", nil)
		}
	}
	metadata := root.Get("Metadata")
	switch {
	case metadata.Get("DataLookup") == nil:
		return root
	case len(metadata.Fields) == 1:
		return root.With("Metadata", nil)
	}
	return root.With("Metadata", metadata.With("DataLookup", nil))
}

// eventFor returns the event that CloudFormation sends for a template, in the fake's default account and region.
func eventFor(root *tree.Node) *tree.Node {
	return tree.NewMap(
		tree.Field{Key: "requestId", Value: tree.NewString("request-1")},
		tree.Field{Key: "region", Value: tree.NewString(fakeaws.DefaultRegion)},
		tree.Field{Key: "accountId", Value: tree.NewString(fakeaws.DefaultAccount)},
		tree.Field{Key: "fragment", Value: root.With("Transform", nil)},
	)
}

// inAccount returns the context of a function that is installed in that account.
func inAccount(ctx context.Context, account string) context.Context {
	return lambdacontext.NewContext(ctx, &lambdacontext.LambdaContext{InvokedFunctionArn: "arn:aws:lambda:eu-west-1:" + account + ":function:DataLookup"})
}

// fataler is what testing.T and rapid.T share.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func invoke(ctx context.Context, t fataler, handler *macro.Handler, event []byte) (response macro.Response) {
	t.Helper()
	answer, err := handler.Invoke(ctx, event)
	if err == nil {
		err = json.Unmarshal(answer, &response)
	}
	if err != nil {
		t.Fatalf("invoking: %v", err)
	}
	return response
}

func readTree(t fataler, text string) *tree.Node {
	t.Helper()
	document, err := template.Read("input", strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return document.Root
}

func asYAML(t fataler, root *tree.Node) string {
	t.Helper()
	text, err := template.Marshal(root, template.YAML)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(text)
}
