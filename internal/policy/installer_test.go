package policy

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

const installerFile = "../../macro-template.yaml"

func wordsIn(t *testing.T, path string) (words []string) {
	t.Helper()
	for line := range strings.Lines(harness.ReadFile(t, path)) {
		if !strings.HasPrefix(line, "#") {
			words = append(words, strings.Fields(line)...)
		}
	}
	return words
}

// keepGenerated holds the part of a file that the pattern's group matches to a text, or with -update rewrites it.
func keepGenerated(t *testing.T, path, pattern, want string) {
	t.Helper()
	text := harness.ReadFile(t, path)
	at := regexp.MustCompile(pattern).FindStringSubmatchIndex(text)
	if at == nil {
		t.Fatalf("%s has nothing that matches %s", path, pattern)
	}
	harness.Golden(t, path, text[:at[2]]+want+text[at[3]:])
}

// installedTypes returns the types that a fresh installation can look up.
func installedTypes(t *testing.T) (types []*catalog.Type) {
	for _, name := range wordsIn(t, "installed.txt") {
		if kind, ok := catalog.Find(name); ok && kind.Readable {
			types = append(types, kind)
		} else {
			t.Errorf("installed.txt names %s, which cannot be read", name)
		}
	}
	return types
}

func TestInstallerRoleIsWhatPolicyGivesForTheInstalledTypes(t *testing.T) {
	var needs []Need
	for _, kind := range installedTypes(t) {
		needs = append(needs, Need{Type: kind, List: true, Read: true, TagIndex: true, Properties: []string{"*"}, Described: true, Guarded: true})
	}
	needed := Build(needs)[0]
	if statements := needed.statements(); len(statements) != 1 {
		t.Fatalf("some actions are safe on certain resources only, and the installer has no statement for them: %s", needed.Document().JSON())
	}
	var lines strings.Builder
	for _, action := range needed.Actions {
		if action == ReadParameters {
			continue // the installer allows it on ParameterPaths
		}
		lines.WriteString("                  - " + action + "\n")
		if !safe(action) {
			t.Errorf("%s writes, or reads data or secrets", action)
		}
	}
	keepGenerated(t, installerFile, `Sid: Read\n.*\n +Action:\n((?: +- .*\n)+)`, lines.String())
}

// The macro makes these calls whatever the types, so no row of installed.txt would show that one is lost.
func TestInstallerRoleAllowsWhatTheMacroItselfCalls(t *testing.T) {
	var allowed []string
	for _, inline := range readInstaller(t).Get("Resources").Get("Role").Get("Properties").Get("Policies").Elements() {
		allowed = append(allowed, actionsOf("Allow", inline.Get("PolicyDocument").Get("Statement").Elements()...)...)
	}
	for _, action := range []string{
		"cloudformation:DescribeStacks", "cloudformation:GetTemplate", "cloudformation:ListStacks", // kept answers and the guard
		"cloudformation:DescribeType", "cloudformation:GetResource", "cloudformation:ListResources", "tag:GetResources",
		"ssm:GetParameters", // a template's parameters of an SSM type
	} {
		if !slices.Contains(allowed, action) {
			t.Errorf("the installer's role lacks %s", action)
		}
	}
}

func readInstaller(t *testing.T) *tree.Node {
	t.Helper()
	installer, err := template.Read(installerFile, strings.NewReader(harness.ReadFile(t, installerFile)))
	if err != nil {
		t.Fatal(err)
	}
	return installer.Root
}

func actionsOf(effect string, statements ...*tree.Node) []string {
	var actions []string
	for _, s := range statements {
		if branches := s.Get("Fn::If").Elements(); branches != nil {
			s = branches[1]
		}
		if s.Get("Effect").Scalar() == effect {
			for _, action := range s.Get("Action").Elements() {
				actions = append(actions, action.Scalar())
			}
		}
	}
	return sorted(actions)
}

func TestInstallerRoleKeepsItsDenialsAndFitsIAMsLimit(t *testing.T) {
	// IAM counts all of a role's inline policies together, without white space. The margin is for the ARNs that Sub and GetAtt make.
	const limit, margin = 10_240, 200
	var statements []*tree.Node
	size := 0
	for _, inline := range readInstaller(t).Get("Resources").Get("Role").Get("Properties").Get("Policies").Elements() {
		statements = slices.Concat(statements, inline.Get("PolicyDocument").Get("Statement").Elements())
		size += len(inline.Get("PolicyDocument").JSON())
	}
	if t.Logf("the inline policies have %d characters", size); size+margin > limit {
		t.Errorf("that is too near IAM's limit of %d", limit)
	}
	if diff := cmp.Diff(actionsOf("Deny", denial()), actionsOf("Deny", statements...)); diff != "" {
		t.Errorf("denied (-reader role +installed):\n%s", diff)
	}
}

func TestInstallerSuitsStackSets(t *testing.T) {
	installer := readInstaller(t)
	if installer.Get("Transform") != nil {
		t.Error("with a transform, a service-managed StackSet would need an execution role template")
	}
	for _, resource := range installer.Get("Resources").Entries() {
		for _, name := range []string{"RoleName", "ManagedPolicyName"} {
			if resource.Value.Get("Properties").Get(name) != nil {
				t.Errorf("%s has a %s, which would collide between regions", resource.Key, name)
			}
		}
	}
}

// Nothing here runs a macro or checks a hash, so this holds the template to the parts that do it on AWS.
func TestInstallerRunsNoUnknownCodeFromABucketPerRegion(t *testing.T) {
	installer := readInstaller(t)
	rule, resources := installer.Get("Rules").Get("KnownCodeInEveryRegion"), installer.Get("Resources")
	for want, got := range map[string]*tree.Node{
		`{"Fn::Equals":[{"Ref":"CodeBucketPerRegion"},"true"]}`:  rule.Get("RuleCondition"),
		`{"Fn::Not":[{"Fn::Equals":[{"Ref":"CodeSha256"},""]}]}`: rule.Get("Assertions").Items[0].Get("Assert"),
		`{"Ref":"CodeSha256"}`:                                 resources.Get("CheckedVersion").Get("Properties").Get("CodeSha256"),
		`{"Fn::Sub":"${CodeBucket} ${CodeKey} `:                resources.Get("CheckedVersion").Get("Properties").Get("Description"),
		`{"Fn::If":["HasCodeSha256",{"Ref":"CheckedVersion"},`: resources.Get("Macro").Get("Properties").Get("FunctionName"),
	} {
		if !strings.HasPrefix(string(got.JSON()), want) {
			t.Errorf("got %s, want %s", got.JSON(), want)
		}
	}
}

func TestInstallerGivesLookupsLessTimeThanTheFunction(t *testing.T) {
	installer := readInstaller(t)
	lookups, lookupsErr := strconv.Atoi(installer.Get("Parameters").Get("LookupTimeoutSeconds").Get("MaxValue").Scalar())
	function, functionErr := strconv.Atoi(installer.Get("Resources").Get("Function").Get("Properties").Get("Timeout").Scalar())
	if lookupsErr != nil || functionErr != nil || lookups >= function {
		t.Errorf("lookups get %d s (%v) of the function's %d s (%v)", lookups, lookupsErr, function, functionErr)
	}
}
