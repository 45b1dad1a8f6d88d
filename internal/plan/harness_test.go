package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/params"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

// compare plans a template against the stack called shop. Each assignment is KEY=VALUE.
func compare(t *testing.T, server *fakeaws.Server, file *project.File, assignments ...string) *plan.Plan {
	t.Helper()
	deployed, err := stack.New(server.Config()).Stack(t.Context(), "shop")
	if err != nil {
		t.Fatal(err)
	}
	var given []project.Argument
	for _, assignment := range assignments {
		key, value, _ := strings.Cut(assignment, "=")
		given = append(given, project.Argument{Parameter: params.Parameter{Key: key, Value: value}})
	}
	in := plan.Input{Deployed: deployed, Arguments: plan.Arguments(deployed, file, given), Source: source.New(server.Config(), "")}
	in.Today, err = project.Walk(t.Context(), file, project.Options{Source: in.Source, Region: deployed.Region, StackName: deployed.Name, Arguments: in.Arguments})
	if err != nil {
		t.Fatal(err)
	}
	result, err := plan.Compare(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func read(t *testing.T, name, text string) *project.File {
	t.Helper()
	file, err := project.Read(name, strings.NewReader(text))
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
