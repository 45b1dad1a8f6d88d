package transform_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

var mutations = flag.Int("mutations", 500, "how many mutated templates to try")

// seeds returns the templates of the other tests, but not those that run into a limit.
func seeds(t testing.TB) (texts []string) {
	for _, pattern := range []string{"testdata/check/*.txtar", harness.InCheckout("macro/testdata/[ir]*/*.txtar"), harness.InCheckout("macro/testdata/loops/[^t]*.txtar")} {
		for _, c := range harness.Cases(t, pattern) {
			if text := c.Texts()["template.yaml"]; text != "" {
				// The Source has queues only.
				texts = append(texts, strings.NewReplacer("EC2::VPC", "SQS::Queue", "EC2::Subnet", "SQS::Queue", "Match: {VpcId:", "Match: {QueueUrl:").Replace(text))
			}
		}
	}
	return texts
}

func twoQueues(t testing.TB) queues {
	return queues{
		read(t, "{QueueUrl: vpc-0a, QueueName: jobs, CidrBlock: 10.0.0.0/16, AvailabilityZone: a, Tags: {Name: main, Env: prod}}"),
		read(t, "{QueueUrl: vpc-0b, VisibilityTimeout: 5, CidrBlock: 10.1.0.0/16, AvailabilityZone: b, Tags: {Name: jobs}}"),
	}
}

// checkAnyTemplate holds the transform to what is true of every input.
func checkAnyTemplate(t *testing.T, root *tree.Node, account queues) (succeeded bool) {
	var out *transform.Output
	for _, source := range []resolver.Source{nil, account} {
		in := transform.Input{Template: root, Region: "eu-west-1", Source: source}
		out = transform.Run(t.Context(), in)
		analysis := transform.Analyse(t.Context(), in, out)
		for _, use := range analysis.Uses() {
			analysis.Next(use)
		}
		analysis.Harms()
		analysis.EachChild(func(child tree.Field, loops []string) { analysis.Evaluate(child.Value, loops) })
	}
	if out.Diagnostics.Failed() {
		return false
	}
	if cfn.HasLookups(out.Template) || !out.Template.Known() {
		t.Fatalf("%s is left unfinished: %s", root.JSON(), out.Template.JSON())
	}
	for _, section := range []string{"Resources", "Outputs", "Conditions"} {
		// The empty key keeps a section whose one entry is named Ref from reading as a call.
		new(intrinsics.Interpreter).References(out.Template.Get(section).With("", tree.NewList()), nil, func(ref intrinsics.Reference, _ tree.Origin) {
			if slices.ContainsFunc(out.Lookups, func(l transform.Lookup) bool { return l.Name == ref.Name }) {
				t.Fatalf("%s keeps a reference to %s: %s", root.JSON(), ref, out.Template.JSON())
			}
		})
	}
	return true
}

func FuzzTemplate(f *testing.F) {
	for _, text := range seeds(f) {
		f.Add(text)
	}
	account := twoQueues(f)
	f.Fuzz(func(t *testing.T, text string) {
		if document, err := template.Read("t", strings.NewReader(text)); err == nil {
			checkAnyTemplate(t, document.Root, account)
		}
	})
}

// Changing bytes rarely leaves a template readable, so this grafts parts of some onto others.
func TestMutatedTemplates(t *testing.T) {
	var roots, parts []*tree.Node
	for _, text := range seeds(t) {
		roots = append(roots, read(t, text))
		roots[len(roots)-1].Any(func(n *tree.Node) bool {
			parts = append(parts, n)
			return false
		})
	}
	parts = append(parts, &tree.Node{}, tree.NewList(), tree.NewMap())
	g, account, succeeded := generator{rand.New(rand.NewPCG(5, 5))}, twoQueues(t), 0
	for range *mutations {
		root := pick(g, roots...)
		for range 1 + g.IntN(3) {
			root = g.graft(root, pick(g, parts...))
		}
		if checkAnyTemplate(t, root, account) {
			succeeded++
		}
	}
	if succeeded < *mutations/10 {
		t.Errorf("only %d succeeded, too few to show much", succeeded)
	}
}

func (g generator) graft(n, part *tree.Node) *tree.Node {
	out := *n
	switch {
	case len(n.Items)+len(n.Fields) == 0, g.IntN(12) == 0:
		return part
	case len(n.Items) > 0:
		i := g.IntN(len(n.Items))
		out.Items = slices.Clone(n.Items)
		out.Items[i] = g.graft(n.Items[i], part)
		return &out
	case len(part.Fields) > 0 && g.IntN(4) == 0:
		f := pick(g, part.Fields...)
		return n.With(f.Key, f.Value)
	}
	f := pick(g, n.Fields...)
	return n.With(f.Key, g.graft(f.Value, part))
}
