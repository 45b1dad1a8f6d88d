//go:build integration

package integration

import (
	"archive/zip"
	"bufio"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/test/harness"
)

func TestAcceptanceSuiteAsFarAsMotoGoes(t *testing.T) {
	t.Parallel()
	sh, _ := startMoto(t)
	program, code := filepath.Join(t.TempDir(), "acceptance"), standInZip(t)
	sh.run("env", "CGO_ENABLED=0", "go", "build", "-trimpath", "-o", program, "./test/acceptance")
	for account, want := range map[string]string{
		"":             "refusing to start: this creates stacks and IAM roles, so set DATALOOKUP_TEST_ACCOUNT",
		"111122223333": "refusing to start: the credentials belong to account " + motoAccount + ", but DATALOOKUP_TEST_ACCOUNT is 111122223333",
	} {
		if got := sh.fail(1, "env", "DATALOOKUP_TEST_ACCOUNT="+account, program, code); !strings.Contains(got, want) {
			t.Errorf("want %q, got:\n%s", want, got)
		}
	}
	if got := sh.run("aws", "cloudformation", "list-stacks", "--output", "text"); got != "" {
		t.Fatalf("a run that was refused made stacks:\n%s", got)
	}

	sh.env = append(sh.env, "DATALOOKUP_TEST_ACCOUNT="+motoAccount)
	// moto runs no macros and has no Cloud Control, so nothing that needs either may be reported as settled.
	got := sh.fail(1, program, code)
	t.Log(got)
	// These questions need neither. moto does not check a version's hash, so that row shows a verdict of FAILS.
	needsNeither := regexp.MustCompile(`macro install|physical ID|another hash|everything removed|read back what it lists`)
	for _, row := range regexp.MustCompile(`(?m)^(?:holds|observed|FAILS) +(.*?\?).*`).FindAllStringSubmatch(got, -1) {
		if !needsNeither.MatchString(row[1]) {
			t.Errorf("moto cannot have settled this: %s", row[0])
		}
	}
	for _, want := range []string{
		`holds +Does the macro install`, `holds +Does Ref give the physical ID`, `holds +Does the reader of S3::Object read back`,
		// moto does not delete a stack's route table, and so cannot delete its VPC. The suite must name that, and nothing else.
		`FAILS +Is everything removed\? +remove these yourself: stack \w+-specimens-network \([^;]*DependencyViolation[^;]*\n`,
	} {
		if !regexp.MustCompile(want).MatchString(got) {
			t.Errorf("no row matches %s", want)
		}
	}
	if left := inventory(sh, region); left != "" {
		t.Errorf("the suite left %s", left)
	}

	if got := interruptOnceInstalled(sh, program, code); !strings.Contains(got, "interrupted") || !strings.Contains(got, "Removing everything") {
		t.Errorf("an interrupted run printed:\n%s", got)
	}
	if left := inventory(sh, region); left != "" {
		t.Errorf("an interrupted run left %s", left)
	}
}

// standInZip holds only the header of a program for arm64, since moto never runs the function.
func standInZip(t *testing.T) string {
	header := elf.Header64{Type: uint16(elf.ET_EXEC), Machine: uint16(elf.EM_AARCH64), Version: 1}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	if err := errors.Join(binary.Write(must(archive.Create("bootstrap")), binary.LittleEndian, header), archive.Close()); err != nil {
		t.Fatal(err)
	}
	return writeFile(t, "code.zip", content.String())
}

func interruptOnceInstalled(sh shell, program, code string) string {
	command := sh.command(program, code)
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
