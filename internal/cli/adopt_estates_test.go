package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/adopt"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/test/harness/estate"
	"github.com/datalookup/datalookup/tree"
)

// Each template is adopted on a stack that leaves its optional parents out. So the stack that gives them tests what adopt had to presume.
func TestAdoptTakesTheEstatesOffTheirExports(t *testing.T) {
	e := estate.Deploy(t, "estates.zip")
	importers := slices.DeleteFunc(slices.Clone(e.Deployments), func(d estate.Deployment) bool {
		return !strings.Contains(harness.ReadFile(t, d.Source), "ImportValue")
	})
	withParents := map[string]string{}
	for _, d := range importers {
		withParents[d.Stack] = e.DeployWithParents(d)
	}
	awstest.Use(t, awstest.Start(t, e.World))
	var imports, stay, lines, longest, unknown int
	for _, d := range importers {
		before := harness.ReadFile(t, d.Source)
		adopted := run("", "adopt", d.Source, "--stack", d.Stack, "--write")
		after := harness.ReadFile(t, d.Source)
		if adopted.code != exitDone {
			t.Errorf("%s: %s", d.Name, adopted.stderr)
			continue
		}
		imports += strings.Count(before, "ImportValue")
		if left, lookedUp := strings.Count(after, "ImportValue"), readingsOfExports(after); left+lookedUp > 0 {
			stay += left + lookedUp
			_, reasons, _ := strings.Cut(adopted.stderr, "Left as it is:")
			reasons, _, _ = strings.Cut(reasons, "\n\n")
			t.Logf("%s: %d look up their export, and %d stay%s", d.Name, lookedUp, left, reasons)
		}
		lines, longest = lines+strings.Count(adopted.stderr, "\n"), max(longest, strings.Count(adopted.stderr, "\n"))
		if lost := lostLine(before, after); lost != "" {
			t.Errorf("%s lost the line %q", d.Name, lost)
		}
		plan := func(path string) outcome {
			return run("", "plan", path, "--stack", d.Stack, "--stack", withParents[d.Stack])
		}
		// A few templates have text outside ASCII, which plan cannot compare with or without lookups.
		if got := plan(d.Source); got.code != exitDone {
			unknown++
			if want := plan(harness.WriteFile(t, t.TempDir(), "t.yaml", before)); got.code != want.code || got.stdout != want.stdout || !strings.Contains(got.stdout, "ASCII") {
				t.Errorf("%s: exit code %d\n%s%s", d.Name, got.code, got.stdout, got.stderr)
			}
		}
		if again := run("", "adopt", d.Source, "--stack", d.Stack); again.code != exitDone || again.stdout != "" {
			t.Errorf("%s: a second run gives %+v", d.Name, again)
		}
	}
	t.Logf("%d of %d imports in %d templates need no export; the summaries have %d lines, the longest %d", imports-stay, imports, len(importers), lines, longest)
	t.Logf("%d plans have text that cannot be compared", unknown)
	if imports < 700 || stay*100 > imports*5 {
		t.Errorf("%d of %d imports still need their export", stay, imports)
	}
}

func readingsOfExports(text string) (count int) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.Contains(line, "Lookup::CloudFormation::Export") {
			count += strings.Count(text, strings.Trim(lines[i-1], " :")+".Value")
		}
	}
	return count
}

// lostLine returns the first line that is gone, other than an import and the key above one.
func lostLine(before, after string) string {
	old, rest := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	for i, line := range old {
		if strings.Contains(line, "ImportValue") || i+1 < len(old) && strings.HasPrefix(strings.TrimSpace(old[i+1]), "'Fn::ImportValue") {
			continue
		}
		found := slices.Index(rest, line)
		if found < 0 {
			return line
		}
		rest = rest[found+1:]
	}
	return ""
}

func TestAdoptAsksEachProducerOnce(t *testing.T) {
	const producers, each = 5, 40
	var world fakeaws.World
	shop := fakeaws.Stack{Name: "shop", Parameters: map[string]string{}}
	parameters, resources := "Parameters:\n", "Resources:\n"
	for p := range producers {
		producer := fakeaws.Stack{Name: fmt.Sprint("base", p), Outputs: map[string]string{}, Exports: map[string]string{}, ExportNames: map[string]string{}}
		parameters, shop.Parameters[fmt.Sprint("Base", p)] = parameters+fmt.Sprintf("  Base%d: {Type: String}\n", p), producer.Name
		for i := range each {
			key := fmt.Sprint("Name", i)
			producer.Outputs[key], producer.Exports[producer.Name+"-"+key] = producer.Name+key, producer.Name+key
			producer.ExportNames[key] = producer.Name + "-" + key
			shop.Imports = append(shop.Imports, producer.Name+"-"+key)
			resources += fmt.Sprintf("  T%dx%d: {Type: AWS::SNS::Topic, Properties: {TopicName: {Fn::ImportValue: !Sub '${Base%d}-%s'}}}\n", p, i, p, key)
		}
		world.Stacks = append(world.Stacks, producer)
	}
	shop.Template = tree.NewString(parameters + resources)
	world.Stacks = append(world.Stacks, shop)
	server := awstest.Use(t, awstest.Start(t, world))

	got := runOnShop("adopt", harness.WriteFile(t, t.TempDir(), "t.yaml", parameters+resources), "--json")
	var result adopt.Result
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || len(result.Adopted) != producers*each || len(result.Exports) != producers*each {
		t.Fatalf("%v: %+v", err, got)
	}
	stats := server.Stats()
	t.Log(stats)
	// CloudFormation lists the importers of one export at a time.
	importers := stats.Calls["cloudformation:ListImports"]
	if reads := stats.Total - importers - stats.Calls["cloudformation:ListExports"]; reads > producers+5 || importers > producers*each {
		t.Errorf("too many calls:\n%s", stats)
	}
}
