package macro_test

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// pipeline deploys templates to one stack, called shop, as CloudFormation would.
type pipeline struct {
	t *testing.T
	// account is a fakeaws.World, and stack is nil until the first deployment.
	account string
	stack   *fakeaws.Stack
	// parent is set if the stack is nested, and others are the rest of the region's.
	parent  string
	others  []fakeaws.Stack
	timeout time.Duration
}

// deployment is what became of one.
type deployment struct {
	failure, calls string
	template       *tree.Node
	stored         bool
}

// deploy stores the processed template only if a resource or an output changes: CloudFormation ignores a change to Metadata alone.
func (p *pipeline) deploy(text string) deployment {
	p.t.Helper()
	world := awstest.World(p.t, p.account)
	// The first change set has made the stack already, without a template.
	world.Stacks = append(world.Stacks, *cmp.Or(p.stack, &fakeaws.Stack{Name: "shop", Status: "REVIEW_IN_PROGRESS"}))
	world.Stacks = append(world.Stacks, p.others...)
	server := awstest.Start(p.t, world)
	defer server.Close()

	root := readTree(p.t, text)
	params := tree.NewMap().With("StackName", tree.NewString("shop"))
	if transform := root.Get("Transform"); transform != nil {
		params = cmp.Or(transform.Get("Parameters"), tree.NewMap())
	}
	event := eventFor(root).With("params", params)
	if name := root.Get("Transform").Get("Name"); name != nil {
		event = event.With("transformId", tree.NewString(fakeaws.DefaultAccount+"::"+name.Text))
	}
	response := invoke(ownAccount(p.t), p.t, &macro.Handler{Config: server.Config(), Timeout: p.timeout}, event.JSON())
	d := deployment{calls: strings.Join(strings.Fields(server.Stats().String()), " ")}
	if response.Status != macro.Success {
		d.failure = asShown(response)
		return d
	}
	d.template = readTree(p.t, string(response.Fragment))
	changed := func(section string) bool { return !p.stack.Processed.Get(section).Equal(d.template.Get(section)) }
	if d.stored = p.stack == nil || changed("Resources") || changed("Outputs"); d.stored {
		p.stack = &fakeaws.Stack{Name: "shop", Parent: p.parent, Template: root, Processed: d.template, Outputs: map[string]string{}}
		for _, output := range d.template.Get("Outputs").Entries() {
			p.stack.Outputs[output.Key] = output.Value.Get("Value").Scalar()
		}
	}
	return d
}

// property returns a resource's property as JSON.
func (d deployment) property(resource, name string) string {
	return string(d.template.Get("Resources").Get(resource).Get("Properties").Get(name).JSON())
}

// gives deploys a template, and checks the Value of its resource Use.
func (p *pipeline) gives(text, want string) deployment {
	p.t.Helper()
	d := p.deploy(text)
	if got := d.property("Use", "Value"); d.failure != "" || got != want {
		p.t.Fatalf("got %s %s, want %s", got, d.failure, want)
	}
	return d
}

func (p *pipeline) fails(text, want string) {
	p.t.Helper()
	if d := p.deploy(text); d.failure != want {
		p.t.Fatalf("got  %q %s\nwant %q", d.failure, d.property("Use", "Value"), want)
	}
}
