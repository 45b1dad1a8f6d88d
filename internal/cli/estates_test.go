package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/test/harness/estate"
)

// gate plans a template against the stack that was deployed from it.
func gate(path, stack string) outcome {
	return run("", "plan", path, "--stack", stack, "--fail-on", "replace,data-loss")
}

func TestUnchangedEstatesPassTheGate(t *testing.T) {
	e := estate.Deploy(t, "estates.zip")
	awstest.Use(t, awstest.Start(t, e.World))
	for _, d := range e.Deployments {
		for _, path := range slices.Compact([]string{d.Source, d.Packaged}) {
			got := gate(path, d.Stack)
			// Only local code and text outside ASCII, which cannot be compared, may keep a plan from being empty.
			words := strings.Join(strings.Fields(got.stdout), " ")
			onlyLostText := strings.Contains(words, fmt.Sprintf(": %d unknown RESOURCE", strings.Count(words, "no record says what this text was")))
			if got.code != exitDone || path == d.Packaged && !strings.HasSuffix(words, ": no change") && !onlyLostText {
				t.Errorf("%s: exit code %d\n%s%s", path, got.code, got.stdout, got.stderr)
			}
		}
	}
	if t.Logf("%d templates", len(e.Deployments)); len(e.Deployments) != 82 {
		t.Error("the data set has 82")
	}
}

func TestReplacingTheVPCOfAnEstateNamesItsImporters(t *testing.T) {
	const vpc = "aws-cf-templates-vpc-vpc-2azs-yaml"
	e := estate.Deploy(t, "estates.zip")
	for _, s := range e.World.Stacks {
		if _, takes := s.Parameters["ParentVPCStack"]; takes {
			s.Parameters["ParentVPCStack"] = vpc
		}
	}
	awstest.Use(t, awstest.Start(t, e.World))
	for _, d := range e.Deployments {
		if d.Stack != vpc {
			continue
		}
		text, err := os.ReadFile(d.Source)
		if err != nil {
			t.Fatal(err)
		}
		const args = "plan - --stack " + vpc + " --fail-on breaks"
		expectOf(t, string(text), exitDone, args, "no change")
		expectOf(t, string(text), exitChanged, args+" -p ClassB=99 --format markdown", "**replace** `VPC` (`AWS::EC2::VPC`): **breaks other stacks**", "aws-cf-templates-state-rds-postgres-yaml")
		return
	}
	t.Error("the data set has no " + vpc)
}

func TestUnchangedSamplesPassTheGate(t *testing.T) {
	e := estate.Deploy(t, harness.Samples)
	awstest.Use(t, awstest.Start(t, e.World))
	passed := 0
	for _, d := range e.Deployments {
		stopped := slices.ContainsFunc(slices.Compact([]string{d.Source, d.Packaged}), func(path string) bool {
			got := gate(path, d.Stack)
			if got.code != exitDone {
				t.Logf("%s: exit code %d\n%s%s", d.Name, got.code, got.stdout, got.stderr)
			}
			return got.code != exitDone
		})
		if !stopped {
			passed++
		}
	}
	if t.Logf("%d of %d pass", passed, len(e.Deployments)); passed < 246 {
		t.Error("too few samples pass")
	}
}
