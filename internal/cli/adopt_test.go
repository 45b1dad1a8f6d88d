package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// startAdoptAWS serves testdata/adopt/aws.yaml to the commands that the test runs, in a new working folder.
func startAdoptAWS(t *testing.T, change func(*fakeaws.World)) *fakeaws.Server {
	t.Helper()
	world := awstest.World(t, harness.ReadFile(t, "testdata/adopt/aws.yaml"))
	change(&world)
	server := awstest.Use(t, awstest.Start(t, world))
	t.Chdir(t.TempDir())
	return server
}

func runOnShop(command string, args ...string) outcome {
	return run("", slices.Concat([]string{command, "--stack", "shop"}, args)...)
}

// TestAdopt runs adopt --write on the first file of each case, which is deployed as the stack shop. A line of
// the case's comment that starts with -- has further flags. The file aws.yaml, if there is one, adds resources, denials
// and that stack's other fields. The last file, want, has the exit code, standard error and the files that it edits.
func TestAdopt(t *testing.T) {
	for _, c := range harness.Cases(t, "testdata/adopt/*.txtar") {
		t.Run(c.Name(), func(t *testing.T) {
			archive, source := c.Archive, c.Files[0]
			args := []string{source.Name, "--write"}
			for line := range strings.Lines(string(archive.Comment)) {
				if strings.HasPrefix(line, "--") {
					args = append(args, strings.Fields(line)...)
				}
			}
			startAdoptAWS(t, func(world *fakeaws.World) { addCase(t, world, archive) })
			for _, f := range archive.Files {
				if err := os.MkdirAll(filepath.Dir(f.Name), 0o700); err != nil {
					t.Fatal(err)
				}
				harness.WriteFile(t, ".", f.Name, string(f.Data))
			}
			planBefore := runOnShop("plan", source.Name)

			first := runOnShop("adopt", args...)
			after := harness.ReadFile(t, source.Name)
			got := fmt.Sprintf("exit %d\n%s\n%s", first.code, first.stderr, after)
			if after == string(source.Data) {
				got = fmt.Sprintf("exit %d\n%s\nThe file is unchanged.\n", first.code, first.stderr)
			}
			for _, f := range archive.Files[1:] {
				if now := harness.ReadFile(t, f.Name); now != string(f.Data) {
					got += "\n" + f.Name + ":\n" + now
				}
			}
			c.Expect(t, "want", got)
			if planAfter := runOnShop("plan", source.Name); planAfter.code != planBefore.code {
				t.Errorf("plan gave %+v before, and gives %+v now", planBefore, planAfter)
			}
			if again := runOnShop("adopt", args...); again.code != first.code || again.stdout != "" || harness.ReadFile(t, source.Name) != after {
				t.Errorf("a second run gives %+v", again)
			}
		})
	}
}

func addCase(t *testing.T, world *fakeaws.World, archive *txtar.Archive) {
	var more fakeaws.World
	if i := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == "aws.yaml" }); i >= 0 {
		more = awstest.World(t, string(archive.Files[i].Data))
	}
	if len(more.Stacks) == 0 {
		more.Stacks = []fakeaws.Stack{{Name: "shop"}}
	}
	// A stack's Template may name a file of the case, and the first stack's is by default the first file.
	if more.Stacks[0].Template == nil {
		more.Stacks[0].Template = tree.NewString(archive.Files[0].Name)
	}
	for i, stack := range more.Stacks {
		if j := slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == stack.Template.Scalar() }); j >= 0 {
			more.Stacks[i].Template = tree.NewString(string(archive.Files[j].Data))
		}
	}
	world.Resources, world.Stacks, world.Deny = append(world.Resources, more.Resources...), append(world.Stacks, more.Stacks...), more.Deny
}

// The stack keeps the VPC that was called prod when it was deployed, so that same question cannot stand for today's.
func TestAdoptWritesNothingIfPlanShowsAChange(t *testing.T) {
	const before = `Transform: [{Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName, Keep: IfReplacing}}]
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: prod}}}
  Old: {Type: AWS::EC2::RouteTable, Properties: {VpcId: !Ref Vpc}}
  New: {Type: AWS::EC2::RouteTable, Properties: {VpcId: vpc-0000000a}}
`
	serve(t, "Resources: [{Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0000000b, Tags: {Name: prod}}}]")
	rendered := run(before, "render", "-", "--stack", "shop", "--allow-new", "--json").stdout
	startAdoptAWS(t, func(*fakeaws.World) {}).PutStack(fakeaws.Stack{Name: "shop", Template: tree.NewString(rendered)})
	harness.WriteFile(t, ".", "t.yaml", before)

	want := outcome{code: exitFailed, stderr: `t.yaml: Vpc: this lookup would give vpc-0000000b in place of vpc-0000000a.
t.yaml: New: with lookups, plan shows replace (VpcId: vpc-0000000a becomes vpc-0000000b).
t.yaml: the template with lookups could not be proved to change nothing, so nothing was written. Write the lookups for the places above by hand, check them with datalookup plan, and run adopt again for the rest.
`}
	if got := runOnShop("adopt", "t.yaml", "--write"); got != want || harness.ReadFile(t, "t.yaml") != before {
		t.Errorf("got %+v, want %+v and the file as it was", got, want)
	}
}

func TestAdoptGuideShowsTheRealDiff(t *testing.T) {
	guide, archive := harness.ReadFile(t, harness.InCheckout("docs/adopt.md")), txtar.Parse([]byte(harness.ReadFile(t, "testdata/adopt/guide.txtar")))
	startAdoptAWS(t, func(world *fakeaws.World) { addCase(t, world, archive) })
	got := runOnShop("adopt", harness.WriteFile(t, ".", "template.yaml", string(archive.Files[0].Data)), "--stack", "shop-dev")
	if _, exports, _ := strings.Cut(got.stderr, "\nExports,"); !strings.Contains(guide, "\nExports,"+exports+"```\n") {
		t.Errorf("docs/adopt.md should show:\nExports,%s", exports)
	}
	// Editors strip the space that marks an unchanged empty line.
	if diff := strings.ReplaceAll(got.stdout, "\n \n", "\n\n"); !strings.Contains(guide, "```diff\n"+diff+"```\n") {
		t.Errorf("docs/adopt.md should show:\n%s", diff)
	}
}

// The first call reads the VPC by its ID. The search by name follows, and is never answered.
func TestAdoptWritesNothingInAnOutage(t *testing.T) {
	const before = "Resources:\n  Table: {Type: AWS::EC2::RouteTable, Properties: {VpcId: vpc-0000000a}}\n"
	for spared := range 2 {
		t.Run(fmt.Sprint(spared), func(t *testing.T) {
			startAdoptAWS(t, func(world *fakeaws.World) {
				world.Stacks = append(world.Stacks, fakeaws.Stack{Name: "shop", Template: tree.NewString(before)})
				world.Mishaps = []fakeaws.Mishap{{Kind: "Bare", Action: "ec2:DescribeVpcs", After: spared}}
			})
			got := runOnShop("adopt", harness.WriteFile(t, ".", "t.yaml", before), "--write")
			if got.code != exitFailed || !strings.Contains(got.stderr, "ec2:DescribeVpcs") || harness.ReadFile(t, "t.yaml") != before {
				t.Errorf("got %+v, want a failure and the file as it was", got)
			}
		})
	}
}

func TestAdoptWritesNothingIfASearchOmitsTheResource(t *testing.T) {
	const before = "Resources:\n  Table: {Type: AWS::EC2::RouteTable, Properties: {VpcId: vpc-0000000a}}\n"
	startAdoptAWS(t, func(world *fakeaws.World) {
		world.Stacks = append(world.Stacks, fakeaws.Stack{Name: "shop", Template: tree.NewString(before)})
	})
	harness.WriteFile(t, ".", "s.yaml", `{Version: 1, Account: "111122223333", Region: eu-west-1, Listings: [{Type: AWS::EC2::VPC, Resources: []}],
  Reads: [{Type: AWS::EC2::VPC, Identifier: vpc-0000000a, Resource: {Identifier: vpc-0000000a, Properties: {CidrBlock: 10.0.0.0/16, Tags: {Name: prod}}}}]}`)
	got := runOnShop("adopt", harness.WriteFile(t, ".", "t.yaml", before), "--write", "--snapshot", "s.yaml")
	if got.code != exitFailed || !strings.Contains(got.stderr, "left it out of a search") || harness.ReadFile(t, "t.yaml") != before {
		t.Errorf("got %+v, want a failure and the file as it was", got)
	}
}

func TestAdoptLeavesAnImportedPassword(t *testing.T) {
	const password = "  Db: {Type: AWS::RDS::DBInstance, Properties: {MasterUserPassword: !ImportValue prod-Cidr}}\n"
	const before = "Resources:\n  Table: {Type: AWS::EC2::RouteTable, Properties: {VpcId: vpc-0000000a}}\n" + password
	startAdoptAWS(t, func(world *fakeaws.World) {
		world.Stacks = append(world.Stacks, fakeaws.Stack{Name: "shop", Template: tree.NewString(before)})
	})
	got := runOnShop("adopt", harness.WriteFile(t, ".", "t.yaml", before), "--write")
	after := harness.ReadFile(t, "t.yaml")
	if got.code != exitDone || !strings.Contains(got.stderr, "it fills a password") || !strings.Contains(after, password) || strings.Contains(after, "vpc-0000000a") {
		t.Errorf("got %+v, want only the VPC looked up:\n%s", got, after)
	}
}
