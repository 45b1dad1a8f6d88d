//go:build integration

package integration

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/policy"
)

func installing(t *testing.T, flags ...string) []string {
	return append([]string{"install", "--yes", "--zip", standInZip(t)}, flags...)
}

func wantAll(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(strings.Join(strings.Fields(got), " "), want) {
			t.Errorf("lacks %q:\n%s", want, got)
		}
	}
}

func TestTwoNamedMacrosSideBySide(t *testing.T) {
	t.Parallel()
	sh, _ := startMoto(t)
	for _, team := range []string{"Shop", "Wiki"} {
		template := writeFile(t, "template.yaml", strings.ReplaceAll(`Transform: DataLookupTEAM
Resources:
  Size: {Type: Lookup::SSM::Parameter, Properties: {Identifier: /TEAM/size}}
  Key: {Type: Lookup::SecretsManager::Secret, Properties: {Identifier: TEAM}}
  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !Sub "${Size.Value} ${Key.Name}"}}`, "TEAM", team))
		sh.datalookup(installing(t, "--name", "DataLookup"+team, "--set", "LookupTimeoutSeconds=30", "--only", "--for", template, "--allow-parameter", "/shared/*", "--tag", "Team="+team)...)
	}
	granted := sh.run("aws", "iam", "get-account-authorization-details", "--filter", "LocalManagedPolicy")
	wantAll(t, granted, `"arn:*:ssm:*:*:parameter/shared/*", "arn:*:ssm:*:*:parameter/Shop/size"`, "secret:Wiki-??????", ":function:DataLookupShop", ":function:DataLookupWiki")

	wantAll(t, sh.datalookup(installing(t, "--name", "DataLookupShop", "--set", "LookupTimeoutSeconds=50")...), "Update stack datalookupshop")
	// moto does not carry a changed parameter through to a function, so this reads the stacks.
	wantAll(t, sh.run("aws", "cloudformation", "describe-stacks", "--output", "text",
		"--query", "Stacks[].[StackName, Parameters[?ParameterKey=='LookupTimeoutSeconds'].ParameterValue | [0]]"), "datalookupshop 50", "datalookupwiki 30")
	wantAll(t, sh.run("aws", "cloudformation", "describe-stacks", "--stack-name", "datalookupshop", "--query", "Stacks[0].Tags", "--output", "text"), "Team Shop")

	sh.datalookup("uninstall", "--yes", "--name", "DataLookupShop")
	if left := inventory(sh, region); strings.Contains(strings.ToLower(left), "shop") {
		t.Errorf("uninstall left %s", left)
	}
	wantAll(t, sh.datalookup(installing(t, "--name", "DataLookupWiki")...), "up to date")
	sh.datalookup("uninstall", "--yes", "--name", "DataLookupWiki")
	if left := inventory(sh, region); left != "" {
		t.Errorf("uninstall left %s", left)
	}
}

func TestUpgradeOfTheReleaseThatReadEveryParameter(t *testing.T) {
	t.Parallel()
	sh, _ := startMoto(t)
	sh.run("aws", "s3", "mb", "s3://code")
	sh.run("aws", "s3", "cp", standInZip(t), "s3://code/old.zip")
	sh.run("aws", "cloudformation", "create-stack", "--stack-name", "datalookup", "--capabilities", "CAPABILITY_IAM",
		"--template-body", "file://internal/install/testdata/released-installer.yaml", "--parameters", "ParameterKey=CodeBucket,ParameterValue=code",
		"ParameterKey=CodeKey,ParameterValue=old.zip", "ParameterKey=LookupTimeoutSeconds,ParameterValue=50")
	// moto runs no macros, so this template has its record already.
	sh.run("aws", "cloudformation", "create-stack", "--stack-name", "shop", "--template-body", `{"Transform": "DataLookup", "Resources": {}, "Metadata": {"DataLookup":
		{"Version": 1, "Lookups": [{"Name": "Size", "Type": "AWS::SSM::Parameter", "Identifiers": ["/shop/size"], "Values": []}]}}}`)

	wantAll(t, sh.datalookup(installing(t)...), "the role loses the values of all SSM parameters", "ParameterPaths gains /shop/size")
	wantAll(t, macroParameter(sh, "LookupTimeoutSeconds"), "50")
	wantAll(t, sh.run("aws", "iam", "get-account-authorization-details", "--filter", "LocalManagedPolicy"), "arn:*:ssm:*:*:parameter/shop/size")
	wantAll(t, sh.datalookup(installing(t)...), "up to date")
	wantAll(t, sh.datalookup("uninstall", "--dry-run"), "still used by 1 stack: shop.")
}

func TestPolicyLimitsOnlyWhatIAMCan(t *testing.T) {
	t.Parallel()
	var services map[string]struct {
		Actions   map[string]struct{ Resources []string }
		Resources map[string]struct{ ARNFormats []string }
	}
	data := newShell(t).run("python", "-c", `import cfnlint, pathlib; print((pathlib.Path(cfnlint.__file__).parent / "data/AdditionalSpecs/Policies.json").read_text())`)
	if err := json.Unmarshal([]byte(data), &services); err != nil {
		t.Fatal(err)
	}
	variable := regexp.MustCompile(`\$\{\w+\}`)
	for name, scope := range policy.Scopes() {
		if scope.ARNs == nil {
			scope.ARNs = []string{"arn:aws:sns:eu-west-1:111122223333:NAME"} // a topic is known by its ARN alone
		}
		for _, action := range scope.Actions {
			prefix, operation, _ := strings.Cut(strings.ToLower(action), ":")
			var formats []string
			for _, resource := range services[prefix].Actions[operation].Resources {
				formats = append(formats, services[prefix].Resources[strings.ToLower(resource)].ARNFormats...)
			}
			for _, form := range scope.ARNs {
				arn := strings.Replace(form, "parameterNAME", "parameter/NAME", 1)
				if !slices.ContainsFunc(formats, func(format string) bool {
					return regexp.MustCompile("^" + variable.ReplaceAllString(format, "[^:]+") + "$").MatchString(arn)
				}) {
					t.Errorf("%s: IAM cannot limit %s to %s, only to %v", name, action, form, formats)
				}
			}
		}
	}
}
