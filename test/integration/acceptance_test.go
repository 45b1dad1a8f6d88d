//go:build integration

package integration

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/test/harness"
)

// This test is not parallel, because it builds the zip that another test builds too.
func TestAcceptanceSuiteAsFarAsMotoGoes(t *testing.T) {
	sh, _ := startMoto(t)
	for account, want := range map[string]string{
		"":             "refusing to start: this creates stacks and IAM roles, so set DATALOOKUP_TEST_ACCOUNT",
		"111122223333": "refusing to start: the credentials belong to account " + motoAccount + ", but DATALOOKUP_TEST_ACCOUNT is 111122223333",
	} {
		if got := sh.fail(2, "make", "test-aws", "DATALOOKUP_TEST_ACCOUNT="+account); !strings.Contains(got, want) {
			t.Errorf("want %q, got:\n%s", want, got)
		}
	}
	if got := sh.run("aws", "cloudformation", "list-stacks", "--output", "text"); got != "" {
		t.Fatalf("a run that was refused made stacks:\n%s", got)
	}

	sh.env = append(sh.env, "DATALOOKUP_TEST_ACCOUNT="+motoAccount)
	// moto runs no macros and has no Cloud Control, so nothing that needs either may be reported as settled.
	got := sh.fail(2, "make", "test-aws")
	var settled []string
	for _, row := range regexp.MustCompile(`(?m)^(holds|observed|FAILS) +(.*?\?)`).FindAllStringSubmatch(got, -1) {
		settled = append(settled, row[1]+": "+row[2])
	}
	if want := []string{"holds: Does the macro install?", "holds: Does Ref give the physical ID?", "holds: Is everything removed?"}; !slices.Equal(settled, want) {
		t.Errorf("want only %q, got:\n%s", want, got)
	}
	if left := inventory(sh, region); left != "" {
		t.Errorf("the suite left %s", left)
	}

	if got := interruptOnceInstalled(sh); !strings.Contains(got, "interrupted") || !strings.Contains(got, "nothing is left") {
		t.Errorf("an interrupted run printed:\n%s", got)
	}
	if left := inventory(sh, region); left != "" {
		t.Errorf("an interrupted run left %s", left)
	}
}

func interruptOnceInstalled(sh shell) string {
	command := sh.command(harness.InCheckout("bin/acceptance"), "bin/datalookup-lambda.zip")
	output := must(command.StdoutPipe())
	command.Stderr = command.Stdout
	if err := command.Start(); err != nil {
		sh.t.Fatal(err)
	}
	lines := bufio.NewReader(output)
	for line := ""; !strings.Contains(line, "-fixtures CREATE_COMPLETE"); {
		line = must(lines.ReadString('\n'))
	}
	if err := command.Process.Signal(os.Interrupt); err != nil {
		sh.t.Fatal(err)
	}
	rest := must(io.ReadAll(lines))
	_ = command.Wait() // it fails, as its checks were interrupted
	return string(rest)
}

// moto never calls the suite's second macro, so this test calls its code.
func TestAcceptanceWitness(t *testing.T) {
	t.Parallel()
	sh, _ := startMoto(t)
	sh.run("aws", "cloudformation", "create-stack", "--stack-name", "app", "--template-body", `{"Resources": {}, "Outputs": {"Stamp": {"Value": "earlier"}}}`)
	fixtures := must(template.Read("fixtures", bytes.NewReader(must(os.ReadFile(harness.InCheckout("test/acceptance/templates/fixtures.yaml"))))))
	code := fixtures.Root.Get("Resources").Get("Function").Get("Properties").Get("Code").Get("ZipFile").Scalar()
	got := sh.run("python", "-c", code+`
for refuse in "0", "3":
    print(json.dumps(handler({
        "requestId": "r", "params": {"StackName": "app"}, "fragment": {"Metadata": {"Included": ["a"]}, "Outputs": {"Stamp": {}, "Deployed": {}, "Named": {}, "Listed": {}, "Control": {}}},
        "templateParameterValues": {"Sleep": "0", "Refuse": refuse, "Pad": "2", "Rule": "failed", "Describe": "yes", "Numbers": [1, 2]}}, None)))`)
	for _, want := range []string{
		`"status": "success"`, `"Settings": {"StackName": "\"app\""}`, `"Numbers": "[1, 2]"`, `"Metadata": {"Included": "[\"a\"]"}`,
		`"Padding": ".."`, `"AssertDescription": "failed"`, `"Deployed": {"Value": "earlier"}`, `"errorMessage": "~~~"`,
		`"Named": {"Value": "CREATE_COMPLETE earlier"}`, `"Listed": {"Value": "CREATE_COMPLETE earlier"}`, `"Control": {"Value": "absent"}`,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("the witness's answers lack %s:\n%s", want, got)
		}
	}
}
