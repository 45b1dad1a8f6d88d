package install_test

import (
	"archive/zip"
	"bytes"
	"debug/elf"
	"encoding/binary"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup"
	"github.com/datalookup/datalookup/internal/cli"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

const (
	ownBucket = "datalookup-code-bucket-eu-west-1"
	reader    = "arn:aws:iam::444455556666:role/Reader"
)

// run runs the command, checks its exit code and that it printed the wanted texts, and returns its standard output.
func run(t *testing.T, stdin, line string, code int, wanted ...string) string {
	t.Helper()
	var stdout, stderr strings.Builder
	got := cli.Run("test", strings.Fields(line), strings.NewReader(stdin), &stdout, &stderr)
	printed := stdout.String() + stderr.String()
	if got != code {
		t.Fatalf("%s: exit code %d, want %d\n%s", line, got, code, printed)
	}
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(printed), " "), want) {
			t.Errorf("%s: lacks %q:\n%s", line, want, printed)
		}
	}
	return stdout.String()
}

// writeZip writes a zip with one small program. The seed makes it differ from another.
func writeZip(t *testing.T, name string, machine elf.Machine, seed string) string {
	t.Helper()
	header := elf.Header64{Machine: uint16(machine), Version: 1}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	program, _ := binary.Append(nil, binary.LittleEndian, header)
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	w, _ := archive.Create(name)
	if _, err := w.Write(append(program, seed...)); err != nil || archive.Close() != nil {
		t.Fatal("cannot make the zip")
	}
	return writeFile(t, content.String())
}

func writeFile(t *testing.T, text string) string {
	t.Helper()
	// A subtest's folder has no space in its name.
	return harness.WriteFile(t, t.TempDir(), "file", text)
}

// installing returns the command line that installs a version.
func installing(t *testing.T, version string) string {
	return "install --zip " + writeZip(t, "bootstrap", elf.EM_AARCH64, version)
}

// installed starts a fake that has version 1.
func installed(t *testing.T, flags string) account {
	f := startAccount(t)
	run(t, "", installing(t, "1")+" --yes "+flags, 0)
	f.Changes()
	return f
}

func TestInstallShowsAsksAndEndsWithThePolicy(t *testing.T) {
	f := startAccount(t)
	got := run(t, "y\r\n", installing(t, "1")+" --allow-role "+reader, 0, "Go ahead? [y/N]", "eu-west-1: stack datalookup CREATE_COMPLETE")
	want := `Account 111122223333, region eu-west-1
  Create stack datalookup-code
    - a private, encrypted S3 bucket for the function's zip
  Upload the function's zip (0.0 MB)
  Create stack datalookup
    - the macro DataLookup, its Lambda function and its log group
    - an IAM role that reads the common types, and never a secret
    - an IAM policy for deployers, attached to nobody
    - AssumableRoleArns gains arn:aws:iam::444455556666:role/Reader

Installed DataLookup in eu-west-1.
Whoever deploys with the macro needs lambda:InvokeFunction on it, and can then
read all that its role can. Attach this policy to them:
  arn:aws:iam::111122223333:policy/deployer-eu-west-1 (eu-west-1)
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("output (-want +got):\n%s", diff)
	}
	f.wantChanges(t, "eu-west-1 CREATE datalookup-code", "PutObject", "eu-west-1 CREATE datalookup")

	run(t, "", installing(t, "1")+" --allow-role "+reader, 0, "Nothing to do: the macro is up to date.", "policy/deployer-eu-west-1")
	f.wantChanges(t)
}

func TestNothingChangesWithoutConsent(t *testing.T) {
	f := installed(t, "")
	for _, line := range []string{installing(t, "2"), "uninstall"} {
		run(t, "", line, 1, "there was no answer, so nothing was changed. Pass --yes")
		run(t, "\n", line, 1, "the answer was not yes")
		run(t, "no\n", line, 1, "the answer was not yes")
		run(t, "y\n", line+" --dry-run --yes", 0, "stack datalookup", "This was a dry run")
	}
	f.wantChanges(t)
}

func TestUpgradeKeepsTheSettings(t *testing.T) {
	f := installed(t, "--set LookupTimeoutSeconds=50 --allow-role "+reader)
	run(t, "", installing(t, "2")+" --yes --allow-role "+reader+"2", 0, "new code for the function", "AssumableRoleArns gains "+reader+"2")
	f.wantChanges(t, "PutObject", "eu-west-1 UPDATE datalookup")
	f.wantSettings(t, "datalookup", map[string]string{"LookupTimeoutSeconds": "50", "AssumableRoleArns": reader + "," + reader + "2"})

	run(t, "", installing(t, "1")+" --yes --set AssumableRoleArns= --set LogRetentionDays=7", 0, "AssumableRoleArns loses "+reader, "LogRetentionDays changes from 30 to 7")
	f.wantChanges(t, "eu-west-1 UPDATE datalookup")
	f.wantSettings(t, "datalookup", map[string]string{"LookupTimeoutSeconds": "50", "AssumableRoleArns": "", "LogRetentionDays": "7"})
}

func TestUpgradeThatCloudFormationFindsEmpty(t *testing.T) {
	f := installed(t, "")
	f.edit("datalookup", func(s *fakeaws.Stack) { s.Template = tree.NewString(s.Template.Text + "\n") })
	run(t, "", installing(t, "1")+" --yes", 0, "this version's macro-template.yaml", "Installed DataLookup")
	f.wantChanges(t)
}

func TestUpgradeOfWhatMakeDeployMade(t *testing.T) {
	for _, name := range []string{"datalookup", "our-macro"} {
		f := startAccount(t)
		f.madeDeploy(name)
		run(t, "", installing(t, "2")+" --yes", 0, "Update stack "+name, "bucket mine is left alone")
		f.wantChanges(t, "eu-west-1 CREATE datalookup-code", "PutObject", "eu-west-1 UPDATE "+name)
		f.wantSettings(t, name, map[string]string{
			"CodeBucket": ownBucket, "CodeBucketPerRegion": "false", "ExtraPolicyArns": "arn:aws:iam::aws:policy/Extra",
			"AssumableRoleArns": reader, "LookupTimeoutSeconds": "50", "LogRetentionDays": "90",
		})
		run(t, "", "uninstall --yes", 0, "Uninstalled DataLookup in eu-west-1")
		if diff := cmp.Diff(fakeaws.Buckets{"mine": {"datalookup/0a1b.zip": "old"}}, f.buckets()); diff != "" || len(f.LiveStacks("eu-west-1")) > 0 {
			t.Errorf("%d stacks are left, and the buckets differ (-want +got):\n%s", len(f.LiveStacks("eu-west-1")), diff)
		}
	}
}

func TestForAddsWhatTheRoleLacks(t *testing.T) {
	f := installed(t, "--set ExtraActions=glue:GetTable")
	path := writeFile(t, `Transform: DataLookup
Parameters: {Role: {Type: String}}
Resources:
  Vpc: {Type: Lookup::EC2::VPC}
  Stream: {Type: Lookup::Kinesis::Stream, Properties: {Identifier: events}}
  Far: {Type: Lookup::Athena::WorkGroup, Properties: {Identifier: a, RoleArn: !Ref Role}}
  Topic: {Type: AWS::SNS::Topic, Metadata: {Uses: [!Ref Vpc, !GetAtt Stream.Arn, !Ref Far]}}`)

	run(t, "", installing(t, "1")+" --yes --for "+path, 0, "ExtraActions gains kinesis:DescribeStreamSummary", "Far: its RoleArn is not known, so nothing is allowed for it")
	f.wantSettings(t, "datalookup", map[string]string{"AssumableRoleArns": ""})
	run(t, "", installing(t, "2")+" --yes --for "+path+" -p Role="+reader, 0, "install does not create "+reader)
	f.wantSettings(t, "datalookup", map[string]string{"AssumableRoleArns": reader})

	actions := strings.Split(f.settings("eu-west-1", "datalookup")["ExtraActions"], ",")
	if actions[0] != "glue:GetTable" || !slices.Contains(actions, "kinesis:DescribeStreamSummary") ||
		slices.ContainsFunc(actions[1:], func(action string) bool { return !strings.HasPrefix(action, "kinesis:") }) {
		t.Errorf("got %q, want the earlier action and those of Kinesis alone", actions)
	}
	f.Changes()
	run(t, "", installing(t, "3")+" --yes --for "+writeFile(t, "Transform: DataLookup\nResources: {Vpc: {Type: Lookup::EC2::VPX}}"), 1, "Vpc:", "EC2::VPX")
	run(t, "", installing(t, "3")+" --yes --set ExtraActions="+strings.Repeat("x", 4090)+" --for "+path, 1, "CloudFormation allows 4,096", "ExtraPolicyArns")
	f.wantChanges(t)
}

func TestFailureNamesTheResourceAndCanBeRunAgain(t *testing.T) {
	f := startAccount(t)
	f.FailNext("eu-west-1 CREATE datalookup-code", "Bucket", "Too many buckets.")
	f.FailNext("eu-west-1 CREATE datalookup", "Role", "Not allowed to create roles")
	f.FailNext("eu-west-1 UPDATE datalookup", "Function", "Code storage is full")
	line := installing(t, "1") + " --yes"
	run(t, "", line, 1, "datalookup: eu-west-1: resource Bucket (AWS::Fake) of stack datalookup-code is CREATE_FAILED: Too many buckets. Put that right")
	run(t, "", line, 1, "resource Role (AWS::Fake) of stack datalookup is CREATE_FAILED: Not allowed to create roles. Put that right")
	f.Changes()
	run(t, "", line, 0, "Delete stack datalookup, which is ROLLBACK_COMPLETE")
	f.wantChanges(t, "eu-west-1 DELETE datalookup", "eu-west-1 CREATE datalookup")

	run(t, "", installing(t, "2")+" --yes", 1, "resource Function (AWS::Fake) of stack datalookup is UPDATE_FAILED: Code storage is full")
	// The earlier failure is still among the stack's events.
	run(t, "", installing(t, "2")+" --yes", 0, "Installed DataLookup")
}

func TestFailureThatNoResourceReports(t *testing.T) {
	f := startAccount(t)
	f.FailNext("eu-west-1 CREATE datalookup", "", "A hook said no")
	run(t, "", installing(t, "1")+" --yes", 1, "stack datalookup is ROLLBACK_COMPLETE: A hook said no.")
	f.FailNext("eu-west-1 CREATE datalookup", "", "Validation failed. Call DescribeEvents.")
	run(t, "", installing(t, "1")+" --yes", 1, "resource Function (AWS::Fake) of stack datalookup is refused: A function of this name exists.")
}

func TestRunAgainAfterAnInterrupt(t *testing.T) {
	f := installed(t, "")
	release := f.HoldNext(func() {
		if self, err := os.FindProcess(os.Getpid()); err != nil || self.Signal(os.Interrupt) != nil {
			t.Error("cannot interrupt the command")
		}
	})
	run(t, "", installing(t, "2")+" --yes", 1, "eu-west-1: interrupted. CloudFormation finishes what it has begun. Run the command again")
	f.wantChanges(t, "PutObject", "eu-west-1 UPDATE datalookup")
	release()
	run(t, "", installing(t, "2"), 0, "waiting for stack datalookup, which is UPDATE_IN_PROGRESS", "up to date")
	f.wantChanges(t)
}

func TestBucketThatWasDeletedByHandIsMadeAgain(t *testing.T) {
	f := installed(t, "")
	f.EditBuckets(func(b fakeaws.Buckets) { delete(b, ownBucket) })
	run(t, "", installing(t, "2")+" --yes", 0, "Delete stack datalookup-code, which has no bucket")
	f.wantChanges(t, "eu-west-1 DELETE datalookup-code", "eu-west-1 CREATE datalookup-code", "PutObject", "eu-west-1 UPDATE datalookup")
}

func TestOneRegionFailsAndTheOthersGoOn(t *testing.T) {
	f := startAccount(t)
	f.FailNext("us-east-1 CREATE datalookup", "Role", "No")
	var result struct {
		Regions []struct {
			Region  string
			Done    bool
			Outputs map[string]string
		}
		Findings []struct{ Subject, Code string }
	}
	if err := json.Unmarshal([]byte(run(t, "", installing(t, "1")+" --yes --json --regions us-east-1,eu-north-1,us-east-1", 1)), &result); err != nil {
		t.Fatal(err)
	}
	if r := result.Regions; len(r) != 2 || r[0].Done || !r[1].Done || !maps.Equal(r[1].Outputs, macroOutputs("eu-north-1")) {
		t.Errorf("got the regions %+v", r)
	}
	if len(result.Findings) != 1 || result.Findings[0].Subject != "us-east-1" || result.Findings[0].Code != "stack-failed" {
		t.Errorf("got the findings %+v, want the one resource that was not merely cancelled", result.Findings)
	}
	run(t, "", "uninstall --yes --regions us-east-1,eu-north-1,eu-west-1", 0, "Uninstalled DataLookup in us-east-1, eu-north-1.", "the macro is not installed")
	if left := len(f.LiveStacks("us-east-1")) + len(f.LiveStacks("eu-north-1")) + len(f.buckets()); left > 0 {
		t.Errorf("%d stacks and buckets are left", left)
	}
}

func TestWhatIsNotOursIsLeftAlone(t *testing.T) {
	for _, name := range []string{"datalookup", "datalookup-code"} {
		f := startAccount(t)
		f.PutStack(fakeaws.Stack{Name: name, Status: "ROLLBACK_COMPLETE", Description: "a shop", Template: tree.NewString("Description: a shop")})
		run(t, "", installing(t, "1")+" --yes", 1, "there is a stack named "+name+" that is no part of DataLookup")
		run(t, "", "uninstall --yes", 0, "the macro is not installed")
		f.wantChanges(t)
	}
	f := startAccount(t)
	f.PutStack(fakeaws.Stack{Name: "datalookup", Status: "REVIEW_IN_PROGRESS"})
	run(t, "", "uninstall --yes", 0, "the macro is not installed")
	f.madeDeploy("StackSet-datalookup-0a1b")
	for _, line := range []string{installing(t, "1"), "uninstall"} {
		run(t, "", line+" --yes", 1, "belongs to a StackSet")
	}
	f.wantChanges(t)
}

func TestUninstallLeavesOtherPeoplesFiles(t *testing.T) {
	f := installed(t, "")
	f.EditBuckets(func(b fakeaws.Buckets) { b[ownBucket]["datalookup/notes.zip"] = "mine" })
	run(t, "", "uninstall --yes", 0, "install did not put these there: datalookup/notes.zip")
	f.wantChanges(t, "eu-west-1 DELETE datalookup", "DeleteObject")
	f.EditBuckets(func(b fakeaws.Buckets) { delete(b[ownBucket], "datalookup/notes.zip") })
	run(t, "", "uninstall --yes", 0)
	f.wantChanges(t, "eu-west-1 DELETE datalookup-code")
}

func TestUninstallAfterAFailure(t *testing.T) {
	f := installed(t, "")
	f.FailNext("eu-west-1 DELETE datalookup", "Function", "Rate exceeded")
	run(t, "", "uninstall --yes", 1, "resource Function (AWS::Fake) of stack datalookup is DELETE_FAILED: Rate exceeded")
	run(t, "", "uninstall --yes", 0)
	f.wantChanges(t, "eu-west-1 DELETE datalookup", "eu-west-1 DELETE datalookup", "DeleteObject", "eu-west-1 DELETE datalookup-code")
}

func TestProtectionIsSeenOnAStackOfAnotherName(t *testing.T) {
	f := startAccount(t)
	f.madeDeploy("our-macro")
	f.edit("our-macro", func(s *fakeaws.Stack) { s.Protected = true })
	run(t, "", "uninstall --yes", 1, "stack our-macro has termination protection")
	f.wantChanges(t)
}

func TestUninstallDoesNotStopHalfway(t *testing.T) {
	f := installed(t, "")
	f.edit("datalookup", func(s *fakeaws.Stack) { s.Protected = true })
	byHand := fakeaws.Attachment{Role: "macro-eu-west-1", Policy: "arn:by-hand"}
	f.SetAttachments(pipeline(), byHand)
	run(t, "", "uninstall --yes", 1, "stack datalookup has termination protection. Run aws cloudformation update-termination-protection")
	f.edit("datalookup", func(s *fakeaws.Stack) { s.Protected = false })
	run(t, "", "uninstall --yes", 1, "policy/deployer-eu-west-1 is attached to role Pipeline. Detach it first")
	f.wantChanges(t)
	f.SetAttachments(byHand)
	run(t, "", "uninstall --yes", 0)
	f.wantChanges(t, "detach arn:by-hand from macro-eu-west-1", "eu-west-1 DELETE datalookup", "DeleteObject", "eu-west-1 DELETE datalookup-code")
}

func TestRefusalsByAWS(t *testing.T) {
	f := installed(t, "")
	f.Deny("cloudformation:UpdateStack")
	run(t, "", installing(t, "2")+" --yes", 1, "eu-west-1: access denied: cloudformation:UpdateStack is not allowed. Use credentials that may manage stacks")
	f.edit("datalookup", func(s *fakeaws.Stack) { s.Status = "UPDATE_ROLLBACK_FAILED" })
	run(t, "", installing(t, "2")+" --yes", 1, "Run aws cloudformation continue-update-rollback --stack-name datalookup")
}

func TestMistakesChangeNothing(t *testing.T) {
	f, line := startAccount(t), installing(t, "1")+" --yes "
	for flags, want := range map[string]string{
		"--allow-role Reader":                  "--allow-role takes the ARN of one role",
		"--set LookupTimeoutSecond=5":          "Did you mean LookupTimeoutSeconds?",
		"--set LookupTimeoutSeconds=500":       "a whole number from 1 to 110",
		"--set LogRetentionDays=2":             "one of 1, 3, 5",
		"--set AssumableRoleArns=Reader":       "the ARNs of roles",
		"--set ParameterPaths=/a,b":            "paths that start with a slash",
		"--set PermissionsBoundary=Boundary":   "the ARN of a managed policy",
		"--set MacroName=DataLookupShop":       "there is no such setting",
		"--allow-parameter /a,/b":              "takes one name or path",
		"--name Shop":                          "--name takes DataLookup and",
		"--name DataLookup-code":               "--name takes DataLookup and",
		"--name=":                              "--name takes DataLookup and",
		"--only":                               "give each with --for",
		"--tag Team":                           "--tag takes KEY=VALUE",
		"--set CodeKey=x":                      "there is no such setting",
		"-p LookupTimeoutSeconds=5":            "with --set KEY=VALUE",
		"--region eu-west-1 --regions eu-west": "not both",
		"--regions=":                           "--regions takes names",
		"--stack-name macro":                   "install does not use --stack-name",
		"template.yaml":                        "give it with --for",
	} {
		run(t, "", line+flags, 2, want)
	}
	run(t, "", line+"--regions eu-west-1,Ireland", 1, `"Ireland" is not the name of a region`)
	run(t, "", "install --yes", 2, "built without the function's zip", "--zip")
	for path, want := range map[string]string{
		writeFile(t, datalookup.MacroTemplate()):         "this is not a zip",
		writeZip(t, "bin/bootstrap", elf.EM_AARCH64, ""): "no file named bootstrap",
		writeZip(t, "bootstrap", elf.EM_X86_64, ""):      "not a program for Linux on arm64",
	} {
		run(t, "", "install --yes --zip "+path, 1, want)
	}
	f.wantChanges(t)
}

func TestTheFunctionLinksNoneOfThis(t *testing.T) {
	linked, err := exec.CommandContext(t.Context(), "go", "list", "-deps", harness.InCheckout("cmd/bootstrap")).Output()
	if err != nil || !bytes.Contains(linked, []byte("/datalookup/macro\n")) {
		t.Fatalf("go list gave %v and:\n%s", err, linked)
	}
	for _, name := range []string{"datalookup/datalookup", "internal/install", "internal/install/provision", "internal/install/bundle", "internal/install/doctor", "service/lambda"} {
		if bytes.Contains(linked, []byte("/"+name+"\n")) {
			t.Errorf("the function links %s", name)
		}
	}
}

func TestAStackThatSomebodyHasAddedToIsLeftAlone(t *testing.T) {
	f := installed(t, "")
	const macro, bucket = "datalookup", "datalookup-code"
	adding := func(stack, after, lines string, check func()) {
		undo := f.editTemplate(stack, after, after+lines)
		check()
		undo()
	}
	const table = "  Orders: {Type: AWS::DynamoDB::Table}\n"
	upgrade := installing(t, "2") + " --yes"
	for _, status := range []string{"DELETE_FAILED", "UPDATE_COMPLETE"} {
		f.edit(macro, func(s *fakeaws.Stack) { s.Status = status })
		adding(macro, "\nResources:\n", table, func() {
			run(t, "", upgrade, 1, "stack datalookup has Orders, which this version's template lacks")
			run(t, "", "uninstall --yes", 1, "stack datalookup has Orders, which this version's template lacks")
		})
	}
	adding(bucket, "\nResources:\n", table, func() { run(t, "", "uninstall --yes", 1, "stack datalookup-code has Orders") })
	adding(macro, "      Path: /datalookup/\n", "      MaxSessionDuration: 7200\n", func() {
		run(t, "", upgrade, 1, "stack datalookup has Role.MaxSessionDuration")
		run(t, "", "uninstall --dry-run", 0, "Delete stack datalookup")
	})
	f.edit(bucket, func(s *fakeaws.Stack) { s.Protected = true })
	run(t, "", "uninstall --yes", 1, "stack datalookup-code has termination protection")
	f.wantChanges(t)
}

func TestANestedStackIsLeftToItsParent(t *testing.T) {
	f := startAccount(t)
	f.madeDeploy("platform-Macro-1A2B")
	f.edit("platform-Macro-1A2B", func(s *fakeaws.Stack) { s.Parent = "platform" })
	for _, line := range []string{installing(t, "1"), "uninstall"} {
		run(t, "", line+" --yes", 1, "the macro here belongs to nested stack platform-Macro-1A2B", "stack/platform/0")
	}
	f.wantChanges(t)
}

func TestSomebodysChangeSetIsLeftAlone(t *testing.T) {
	f := startAccount(t)
	f.PutStack(fakeaws.Stack{Name: "datalookup", Status: "REVIEW_IN_PROGRESS"})
	run(t, "", installing(t, "1")+" --yes", 1, "stack datalookup is waiting for a change set", "delete-stack --stack-name datalookup")
	f.wantChanges(t)
}

func TestInstallAfterAFailedUninstallKeepsTheSettings(t *testing.T) {
	f := installed(t, "--set LookupTimeoutSeconds=50 --allow-role "+reader)
	f.FailNext("eu-west-1 DELETE datalookup", "Function", "Rate exceeded")
	run(t, "", "uninstall --yes", 1)
	f.SetAttachments(pipeline())
	run(t, "", installing(t, "1")+" --yes", 1, "is attached to role Pipeline")
	f.SetAttachments()
	run(t, "", installing(t, "1")+" --yes --set LogRetentionDays=7", 0, "AssumableRoleArns gains "+reader)
	f.wantSettings(t, "datalookup", map[string]string{"LookupTimeoutSeconds": "50", "AssumableRoleArns": reader, "LogRetentionDays": "7"})
}

func TestForGivesEachRegionWhatItsOwnLookupsNeed(t *testing.T) {
	f := startAccount(t)
	path := writeFile(t, `Transform: DataLookup
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {RoleArn: !Sub "`+reader+`-${AWS::Region}"}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Vpc}}`)
	run(t, "", installing(t, "1")+" --yes --regions eu-west-1,us-east-1 --for "+path, 0)
	for _, region := range []string{"eu-west-1", "us-east-1"} {
		if got := f.settings(region, "datalookup")["AssumableRoleArns"]; got != reader+"-"+region {
			t.Errorf("in %s the macro may assume %q", region, got)
		}
	}
}

func TestForGrantsNoPatternOfRoles(t *testing.T) {
	f := startAccount(t)
	path := writeFile(t, `Transform: DataLookup
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {RoleArn: "arn:aws:iam::444455556666:role/*"}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Vpc}}`)
	run(t, "", installing(t, "1")+" --yes --for "+path, 1, "Vpc:", "RoleArn")
	f.wantChanges(t)
}

func TestATimeoutThatTheFunctionCouldNotReadIsRefused(t *testing.T) {
	startAccount(t)
	for _, seconds := range []string{"1e2", "0x1p4"} {
		run(t, "", installing(t, "1")+" --yes --set LookupTimeoutSeconds="+seconds, 2, "it must be a whole number from 1 to 110")
	}
}

func TestForTakesAParameterFileThatNamesItsStack(t *testing.T) {
	f := startAccount(t)
	path := writeFile(t, `Transform: DataLookup
Parameters: {Role: {Type: String}}
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {RoleArn: !Ref Role}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Ref Vpc}}`)
	samconfig := writeFile(t, "version: 0.1\ndefault: {deploy: {parameters: {stack_name: shop, parameter_overrides: 'Role="+reader+"'}}}")
	run(t, "", installing(t, "1")+" --yes --for "+path+" --parameters "+samconfig, 0)
	f.wantSettings(t, "datalookup", map[string]string{"AssumableRoleArns": reader})
}

func TestAnUpgradeShowsWhatTheRoleGains(t *testing.T) {
	f := installed(t, "")
	f.editTemplate("datalookup", "- glue:GetJob", "- glue:GetJobs")
	run(t, "", installing(t, "1")+" --dry-run", 0, "the role gains 1 action, for whoever may use the macro: glue:GetJob - all other")
}
