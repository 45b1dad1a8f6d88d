//go:build integration

package integration

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// samEdit is one line of sam_edits.py.
type samEdit struct {
	Edit struct {
		catalog.Change
		Respelled bool
	}
	// Changes are those between the two translations.
	Changes []catalog.Change
	// Before and After each have a SAM template, and then its translation.
	Before, After [2]*tree.Node
}

func (e samEdit) String() string {
	return fmt.Sprintf("%s %v (added %t, removed %t, respelled %t)", e.Edit.Type, e.Edit.Path, e.Edit.Added, e.Edit.Removed, e.Edit.Respelled)
}

// Package sam describes AWS's translator. Here the translator itself says what each edit changes.
func TestSAMEffectsAgreeWithTheTranslator(t *testing.T) {
	lines := newShell(t, "AWS_DEFAULT_REGION=eu-west-1").run("python", "test/integration/testdata/sam_edits.py", "test/integration/testdata/sam_edits.yaml")
	var edits []samEdit
	for line := range strings.Lines(lines) {
		var e samEdit
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		edits = append(edits, e)
	}
	if len(edits) < 500 {
		t.Fatalf("only %d edits", len(edits))
	}
	t.Run("Catalog", func(t *testing.T) { checkSAMJudgements(t, edits) })
	t.Run("Plan", func(t *testing.T) { checkSAMPlans(t, edits) })
}

// checkSAMJudgements tests the table that the guard, IfReplacing and preview read. They see other values, never other spellings.
func checkSAMJudgements(t *testing.T, edits []samEdit) {
	types, judged, losses, cautious := catalog.Types{}, 0, 0, 0
	for _, e := range edits {
		if e.Edit.Respelled {
			continue
		}
		var lost []string
		for _, c := range e.Changes {
			// A resource that is gone is no loss if it is a revision, as a change of all its properties shows.
			gone, follows := len(c.Path) == 0, slices.Contains(c.Path, "QueueName")
			if effect := types.Judge(c).Effect; gone && effect != catalog.Revises || !gone && !follows && effect.MayLose() {
				lost = append(lost, c.Type+" "+strings.Join(c.Path, "."))
			}
		}
		got := types.Judge(e.Edit.Change).Effect
		switch judged++; {
		case lost != nil && !got.MayLose(), lost == nil && got == catalog.Replaces:
			t.Errorf("%s: the effect is %d, but the translator loses %q", e, got, lost)
		case lost != nil:
			losses++
		case got.MayLose():
			cautious++
		}
	}
	t.Logf("of %d edits, %d could lose a resource, and %d others are said to", judged, losses, cautious)
	if cautious > judged/20 {
		t.Errorf("%d edits, with %d false alarms", judged, cautious)
	}
}

// checkSAMPlans plans each edit twice: between the SAM templates, and between their translations.
func checkSAMPlans(t *testing.T, edits []samEdit) {
	var world fakeaws.World
	stackOf := map[string]string{}
	for _, e := range edits {
		for _, template := range e.Before {
			if text := string(template.JSON()); stackOf[text] == "" {
				stackOf[text] = fmt.Sprint("s", len(stackOf))
				world.Stacks = append(world.Stacks, fakeaws.Stack{Name: stackOf[text], Template: tree.NewString(text)})
			}
		}
	}
	config := awstest.Start(t, world).Config()
	stacks := stack.New(config)
	compare := func(before, after *tree.Node) *plan.Plan {
		deployed, err := stacks.Stack(t.Context(), stackOf[string(before.JSON())])
		if err != nil {
			t.Fatal(err)
		}
		file, err := project.Read("t.json", bytes.NewReader(after.JSON()))
		if err != nil {
			t.Fatal(err)
		}
		in := plan.Input{Deployed: deployed, Source: source.New(config, "")}
		if in.Today, err = project.Walk(t.Context(), file, project.Options{Source: in.Source, Region: deployed.Region, StackName: deployed.Name}); err != nil {
			t.Fatal(err)
		}
		result, err := plan.Compare(t.Context(), in)
		if err != nil {
			t.Fatal(err)
		}
		return result
	}

	gates, needed, needless := []string{"any", "replace", "data-loss"}, map[string]int{}, map[string]int{}
	for _, e := range edits {
		got, want := compare(e.Before[0], e.After[0]), compare(e.Before[1], e.After[1])
		for _, gate := range gates {
			switch must, does := tripsGate(want, gate), tripsGate(got, gate); {
			case must && !does:
				t.Errorf("%s passes --fail-on %s, and its translation does not", e, gate)
			case must:
				needed[gate]++
			case does:
				needless[gate]++
				t.Logf("without need: %s: %s", gate, e)
			}
		}
		for _, r := range got.Resources {
			if e.After[0].Get("Resources").Get(r.Name) != nil || strings.HasPrefix(r.Type, "AWS::Serverless") {
				continue
			}
			was, is := e.Before[1].Get("Resources").Get(r.Name).Get("Type").Scalar(), e.After[1].Get("Resources").Get(r.Name).Get("Type").Scalar()
			if !r.Unknown && !e.Edit.Respelled && ((was == r.Type) == r.Will(catalog.Adds) || (is == r.Type) == r.Will(catalog.Deletes)) {
				t.Errorf("%s: %s %s %s, but the translator makes %q and then %q", e, r.Action(), r.Type, r.Name, was, is)
			}
		}
	}
	for _, gate := range gates {
		t.Logf("--fail-on %s: of %d edits, %d must trip it, and %d others do", gate, len(edits), needed[gate], needless[gate])
		if needless[gate] > len(edits)/10 {
			t.Errorf("--fail-on %s trips %d times without need", gate, needless[gate])
		}
	}
}

// tripsGate takes a version or a deployment that gives way to another for a new revision, which it is in a plain template too.
func tripsGate(p *plan.Plan, gate string) bool {
	types := catalog.Types{}
	return gate == "any" && p.Changed() || slices.ContainsFunc(p.Resources, func(r *plan.Resource) bool {
		revised := r.Will(catalog.Deletes) && types.Judge(catalog.Change{Type: r.Type}).Effect == catalog.Revises &&
			slices.ContainsFunc(p.Resources, func(next *plan.Resource) bool { return next.Type == r.Type && next.Will(catalog.Adds) })
		return gate == "replace" && r.MayBeLost() && !revised || gate == "data-loss" && r.LosesData
	})
}
