//go:build integration

package integration

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMakeDeployAndThenInstall(t *testing.T) {
	t.Parallel()
	sh, _ := startMoto(t)
	sh.run("aws", "s3", "mb", "s3://code")
	sh.run("make", "deploy", "BUCKET=code", "PARAMETERS=LookupTimeoutSeconds=50")

	got := sh.run("aws", "lambda", "get-function-configuration", "--function-name", "DataLookup",
		"--query", "[Runtime, Environment.Variables.DATALOOKUP_TIMEOUT]", "--output", "text")
	if want := "provided.al2023\t50s\n"; got != want {
		t.Errorf("the function has %q, want %q", got, want)
	}

	key := macroParameter(sh, "CodeKey")
	code := sh.run("aws", "s3", "cp", "s3://code/"+key, "-")
	archive := must(zip.NewReader(strings.NewReader(code), int64(len(code))))
	machine := must(elf.NewFile(bytes.NewReader(must(fs.ReadFile(archive, "bootstrap"))))).Machine
	if mode := archive.File[0].Mode(); machine != elf.EM_AARCH64 || mode&0o005 != 0o005 {
		t.Errorf("the uploaded bootstrap is for %v with mode %v, want arm64 and one that Lambda's user can run", machine, mode)
	}

	install := []string{"install", "--yes", "--zip", "bin/datalookup-lambda.zip", "--set", "LogRetentionDays=7"}
	if got := sh.datalookup(install...); !strings.Contains(got, "Update stack datalookup") || !strings.Contains(got, "bucket code is left alone") {
		t.Errorf("install did not upgrade the stack:\n%s", got)
	}
	for key, want := range map[string]string{"LookupTimeoutSeconds": "50", "LogRetentionDays": "7", "CodeBucket": "datalookup-code-"} {
		if got := macroParameter(sh, key); !strings.HasPrefix(got, want) {
			t.Errorf("after the upgrade, %s is %q, want %q", key, got, want)
		}
	}
	sh.datalookup("uninstall", "--yes")
	if got := inventory(sh, region); got != "code" || sh.run("aws", "s3", "cp", "s3://code/"+key, "-") != code {
		t.Errorf("uninstall left %q, want the user's own bucket with its zip", got)
	}
}

func macroParameter(sh shell, key string) string {
	return strings.TrimSpace(sh.run("aws", "cloudformation", "describe-stacks", "--stack-name", "datalookup",
		"--query", "Stacks[0].Parameters[?ParameterKey=='"+key+"'].ParameterValue", "--output", "text"))
}

// inventory names the stacks and functions of a region, and the account's buckets and roles.
func inventory(sh shell, region string) string {
	var names []string
	for _, list := range [][3]string{
		{"cloudformation", "describe-stacks", "Stacks[].StackName"}, {"lambda", "list-functions", "Functions[].FunctionName"},
		{"s3api", "list-buckets", "Buckets[].Name"}, {"iam", "list-roles", "Roles[].RoleName"},
	} {
		names = append(names, strings.Fields(sh.run("aws", list[0], list[1], "--query", list[2], "--region", region, "--output", "text"))...)
	}
	return strings.Join(names, " ")
}

// checkInstalls runs a command that carries the function's zip.
func checkInstalls(sh shell, command string) {
	t, regions := sh.t, "--regions="+region+",us-east-1"
	if got := sh.fail(1, command, "doctor"); !strings.Contains(got, "Run datalookup install.") {
		t.Errorf("with no macro, doctor says:\n%s", got)
	}
	template := writeFile(t, "template.yaml", `Transform: DataLookup
Resources:
  Stream: {Type: Lookup::Kinesis::Stream, Properties: {Identifier: events}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Stream}}`)
	const reader = "arn:aws:iam::444455556666:role/Reader"
	if got := sh.run(command, "install", regions, "--yes", "--for", template, "--allow-role", reader); strings.Count(got, ":policy/") != 2 {
		t.Errorf("install did not end with a policy for each region:\n%s", got)
	}
	if got := sh.run("aws", "iam", "get-account-authorization-details", "--filter", "LocalManagedPolicy"); strings.Count(got, reader) != 2 || strings.Count(got, `"kinesis:DescribeStreamSummary"`) != 2 {
		t.Errorf("the policies lack the role or the template's action:\n%s", got)
	}
	if got := sh.run("aws", "s3api", "get-bucket-encryption", "--bucket", macroParameter(sh, "CodeBucket")); !strings.Contains(got, "AES256") {
		t.Errorf("the bucket is not encrypted:\n%s", got)
	}
	sh.run(command, "install", "--yes", "--allow-role", reader+"2")
	if got := macroParameter(sh, "AssumableRoleArns"); got != "['"+reader+"', '"+reader+"2']" {
		t.Errorf("after a second role was allowed, AssumableRoleArns is %s", got)
	}
	if got := sh.run(command, "install", regions); strings.Count(got, "up to date") != 2 {
		t.Errorf("a second install has work to do:\n%s", got)
	}
	sh.run(command, "uninstall", regions, "--yes")
	if got := inventory(sh, region) + inventory(sh, "us-east-1"); got != "" {
		t.Errorf("uninstall left %s", got)
	}
}

// The clone has what is committed, and nothing else of this checkout.
func TestMakeInstallFromAClone(t *testing.T) {
	t.Parallel()
	sh, clone, prefix, elsewhere := newShell(t), t.TempDir(), t.TempDir(), t.TempDir()
	sh.run("git", "clone", "--quiet", "file://"+sh.dir, clone)
	sh.in(clone).run("make", "install", "PREFIX="+prefix)
	changelog := string(must(os.ReadFile(filepath.Join(clone, "CHANGELOG.md"))))
	if err := os.CopyFS(elsewhere, os.DirFS(filepath.Join(clone, "examples"))); err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(clone); err != nil {
		t.Fatal(err)
	}

	sh, installed := sh.in(elsewhere), filepath.Join(prefix, "bin/datalookup")
	if got := sh.run(installed, "--version"); !strings.Contains(changelog, "\n## "+strings.TrimPrefix(got, "datalookup version ")+"\n") {
		t.Errorf("got %q, want a version that the changelog has", got)
	}
	rendered := sh.run(installed, "render", "vpc/template.yaml", "--snapshot", "snapshot.yaml")
	if !strings.Contains(rendered, "VpcId: vpc-") || strings.Contains(rendered, "Type: Lookup::") {
		t.Errorf("the example was not rendered:\n%s", rendered)
	}
	moto, _ := startMoto(t)
	checkInstalls(moto.in(elsewhere), installed)
}
