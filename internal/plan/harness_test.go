package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/deployed"
	"github.com/datalookup/datalookup/internal/fakeaws"
	"github.com/datalookup/datalookup/internal/paramfile"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/source"
	"github.com/datalookup/datalookup/internal/stacks"
	"github.com/datalookup/datalookup/tree"
)

func start(t *testing.T, world fakeaws.World) *fakeaws.Server {
	t.Helper()
	server, err := fakeaws.Start(world)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

// compare plans a template against the stack called shop. Each assignment is KEY=VALUE.
func compare(t *testing.T, server *fakeaws.Server, file *stacks.File, assignments ...string) *plan.Plan {
	t.Helper()
	stack, err := deployed.New(server.Config()).Stack(t.Context(), "shop")
	if err != nil {
		t.Fatal(err)
	}
	var given []stacks.Argument
	for _, assignment := range assignments {
		key, value, _ := strings.Cut(assignment, "=")
		given = append(given, stacks.Argument{Parameter: paramfile.Parameter{Key: key, Value: value}})
	}
	in := plan.Input{Deployed: stack, Arguments: plan.Arguments(stack, file, given), Source: source.New(server.Config(), "")}
	in.Today, err = stacks.Walk(t.Context(), file, stacks.Options{Source: in.Source, Region: stack.Region, StackName: stack.Name, Arguments: in.Arguments})
	if err != nil {
		t.Fatal(err)
	}
	result, err := plan.Compare(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func read(t *testing.T, name, text string) *stacks.File {
	t.Helper()
	file, err := stacks.Read(name, strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// describe writes a line for each resource and output, and an indented one for each change.
func describe(resources ...*plan.Resource) string {
	var out strings.Builder
	json := func(n *tree.Node) string {
		if n == nil {
			return "absent"
		}
		return string(n.JSON())
	}
	for _, r := range resources {
		fmt.Fprintf(&out, "%s %s", r.Action(), r.Name)
		if r.LosesData {
			out.WriteString(", loses data")
		}
		for _, c := range r.Changes {
			fmt.Fprintf(&out, "\n  %s: %s -> %s", c.Path(), json(c.Deployed), json(c.Today))
			if c.Lookup != "" {
				out.WriteString(", from " + c.Lookup)
			}
			if c.Reason != "" {
				out.WriteString(" (" + c.Reason + ")")
			}
		}
		out.WriteString("\n")
	}
	return out.String()
}
