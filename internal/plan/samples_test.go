package plan_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// eachSample deploys each of AWS's sample templates, which are not part of the project, as the stack shop.
func eachSample(t *testing.T, visit func(server *fakeaws.Server, file *project.File)) {
	eachTemplate(t, harness.Samples, visit)
}

func eachTemplate(t *testing.T, dataSet string, visit func(server *fakeaws.Server, file *project.File)) {
	server := awstest.Start(t, fakeaws.World{Resources: []fakeaws.Resource{{
		Type:       "AWS::SSM::Parameter",
		Properties: tree.NewMap().With("Name", tree.NewString("/stored")).With("Type", tree.NewString("String")).With("Value", tree.NewString("stored")),
	}}})
	for _, f := range harness.Templates(t, dataSet) {
		// Two of the files are a macro's events.
		if file, err := project.Read(f.Name, strings.NewReader(f.Text)); err == nil {
			server.PutStack(deploy(file.Root))
			visit(server, file)
		}
	}
}

// deploy gives each parameter its default, an allowed value or some text.
func deploy(root *tree.Node) fakeaws.Stack {
	stack := fakeaws.Stack{Name: "shop", Template: root, Parameters: map[string]string{}, Resolved: map[string]string{}}
	for _, p := range root.Get("Parameters").Entries() {
		switch allowed := p.Value.Get("AllowedValues").Elements(); {
		case strings.HasPrefix(p.Value.Get("Type").Scalar(), "AWS::SSM::Parameter::Value"):
			stack.Parameters[p.Key], stack.Resolved[p.Key] = "/stored", "stored"
		case len(allowed) > 0 && !slices.ContainsFunc(allowed, func(n *tree.Node) bool { return n.Text == p.Value.Get("Default").Scalar() }):
			stack.Parameters[p.Key] = allowed[0].Text
		case p.Value.Get("Default") != nil:
			stack.Parameters[p.Key] = p.Value.Get("Default").Scalar()
		case strings.Contains(p.Value.Get("Type").Scalar(), "List"):
			stack.Parameters[p.Key] = "a,b,c"
		default:
			stack.Parameters[p.Key] = "value"
		}
	}
	return stack
}

func TestSamplesAgainstThemselves(t *testing.T) {
	unchanged, unknown, reasons := 0, 0, map[string]int{}
	eachSample(t, func(server *fakeaws.Server, file *project.File) {
		result := compare(t, server, file)
		if !result.Changed() {
			unchanged++
			return
		}
		unknown++
		seen := map[string]bool{}
		for _, r := range slices.Concat(result.Resources, result.Outputs) {
			for _, c := range r.Changes {
				if !r.Unknown || !c.Unknown || c.Reason == "" {
					t.Errorf("%s: %s", file.Name, describe(r))
				}
				if !strings.HasSuffix(c.Reason, "could not be compared") && !seen[c.Reason] {
					seen[c.Reason] = true
					reasons[c.Reason]++
				}
			}
		}
	})
	t.Logf("%d have no change, and %d say what is unknown", unchanged, unknown)
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		t.Logf("%3d %s", reasons[reason], reason)
	}
}

func TestOneEditOfASampleNamesThatResource(t *testing.T) {
	random, edits := rand.New(rand.NewPCG(1, 2)), 0
	eachSample(t, func(server *fakeaws.Server, file *project.File) {
		// An edit under a condition may rightly change nothing, and one inside Fn::Transform cannot be seen.
		var places [][]string
		for _, f := range file.Root.Get("Resources").Entries() {
			if f.Value.Get("Condition") == nil {
				places = append(places, literals(f.Value.Get("Properties"), []string{"Resources", f.Key, "Properties"})...)
			}
		}
		if len(places) == 0 {
			return
		}
		place, document := places[random.IntN(len(places))], *file.Document
		document.Root = edited(file.Root, place)
		changed := *file
		changed.Document = &document
		extra := compare(t, server, &changed).Beyond(compare(t, server, file))
		if !slices.ContainsFunc(extra, func(r *plan.Resource) bool { return r.Name == place[1] }) {
			t.Errorf("%s: an edit of %v gave\n%s", file.Name, place, describe(extra...))
		}
		edits++
	})
	t.Logf("%d edits", edits)
}

// The guard and preview go by what a value could do, and plan by what it does. So they must foresee every loss that plan finds.
func TestEveryLossThatPlanFindsWasForeseen(t *testing.T) {
	random, changes, losses := rand.New(rand.NewPCG(5, 6)), 0, 0
	for _, dataSet := range []string{harness.Samples, "estates.zip"} {
		eachTemplate(t, dataSet, func(server *fakeaws.Server, file *project.File) {
			parameters := slices.DeleteFunc(slices.Clone(file.Root.Get("Parameters").Entries()), func(p tree.Field) bool {
				return p.Value.Get("AllowedValues") != nil || strings.Contains(p.Value.Get("Type").Scalar(), "SSM")
			})
			random.Shuffle(len(parameters), func(i, j int) { parameters[i], parameters[j] = parameters[j], parameters[i] })
			for _, p := range parameters[:min(len(parameters), 3)] {
				result, foreseen := compare(t, server, file, p.Key+"=7"), map[string]bool{}
				for _, use := range result.Today.Analysis.Reached(p.Key, func(impact.Use) bool { return true }) {
					foreseen[use.Resource] = foreseen[use.Resource] || use.Effect.MayLose()
				}
				changes++
				for _, r := range result.Resources {
					// A resource in a loop has another name as it is written.
					if r.Unknown || !r.MayBeLost() || file.Root.Get("Resources").Get(r.Name) == nil {
						continue
					}
					if losses++; !foreseen[r.Name] {
						t.Errorf("%s: another %s was not foreseen to cause\n%s", file.Name, p.Key, describe(r))
					}
				}
			}
		})
	}
	t.Logf("%d changed parameters could cost %d resources", changes, losses)
}

// literals returns the paths of the scalars that are in maps alone, and in no function.
func literals(n *tree.Node, at []string) (places [][]string) {
	if n.IsScalar() {
		return [][]string{slices.Clone(at)}
	}
	if slices.ContainsFunc(n.Entries(), func(f tree.Field) bool { return f.Key == "Ref" || strings.HasPrefix(f.Key, "Fn::") }) {
		return nil
	}
	for _, f := range n.Entries() {
		places = append(places, literals(f.Value, append(at, f.Key))...)
	}
	return places
}

func edited(n *tree.Node, at []string) *tree.Node {
	if len(at) == 0 {
		return tree.NewString("s3://edited")
	}
	return n.With(at[0], edited(n.Get(at[0]), at[1:]))
}
