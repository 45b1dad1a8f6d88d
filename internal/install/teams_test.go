package install_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

const boundary = "arn:aws:iam::111122223333:policy/Boundary"

// deployed puts a stack that names a macro, and whose record has a lookup of those SSM parameters.
func (f account) deployed(name, macro string, parameters ...string) {
	f.PutStack(fakeaws.Stack{
		Name: name, Template: tree.NewString("Transform: [AWS::LanguageExtensions, " + macro + "]\nResources: {}"),
		Processed: tree.NewString(fmt.Sprintf(`{"Resources": {}, "Metadata": {"DataLookup": {"Version": 1, "Lookups": [
			{"Name": "It", "Type": "AWS::SSM::Parameter", "Identifiers": %s, "Values": []}]}}}`, tree.NewStrings(parameters).JSON())),
	})
}

// released makes the installation one of the release whose role read every parameter.
func (f account) released(t *testing.T) {
	f.madeDeploy("datalookup")
	f.edit("datalookup", func(s *fakeaws.Stack) {
		s.Template = tree.NewString(harness.ReadFile(t, "testdata/released-installer.yaml"))
	})
}

func TestUpgradeKeepsTheParametersThatStacksRead(t *testing.T) {
	f := startAccount(t)
	f.released(t)
	f.deployed("shop", "DataLookup", "/shop/size:3", "colour", "/aws/service/ecs/image", "/*")
	f.deployed("far", "111122223333::DataLookup", "arn:aws:ssm:eu-west-1:444455556666:parameter/shared/key")
	f.deployed("optional", "DataLookup")
	f.deployed("team", "DataLookupTeam", "/team/size")
	f.deployed("search", "DataLookup", "/shop/size")
	f.editTemplate("search", "Resources: {}", "Resources: {It: {Type: Lookup::SSM::Parameter, Properties: {Match: {Name: {Like: /shop/*}, Value: x}}}}")
	f.PutStack(fakeaws.Stack{Name: "hidden", Denied: true})
	f.edit("shop", func(s *fakeaws.Stack) {
		s.Parameters, s.Resolved = map[string]string{"Env": "/shop/env", "Plain": "/plain"}, map[string]string{"Env": "prod"}
	})
	run(t, "no\n", installing(t, "2"), 1, "the role loses the values of all SSM parameters but", "ParameterPaths gains /shop/size",
		"found no parameter: hidden, optional, search. Give their templates with --for", "Go ahead?")
	f.wantChanges(t)
	run(t, "y\n", installing(t, "2"), 0)
	f.wantSettings(t, "datalookup", map[string]string{"ParameterPaths": "/colour,/shared/key,/shop/env,/shop/size", "CommonTypes": "true"})

	// Only the upgrade that closes SSM trusts the records.
	f.deployed("later", "DataLookup", "/later")
	run(t, "", installing(t, "2"), 0, "up to date")
}

func TestUpgradeWithMoreParametersThanFit(t *testing.T) {
	f := startAccount(t)
	f.released(t)
	var many []string
	for i := range 200 {
		many = append(many, fmt.Sprint("/shop/", i))
	}
	f.deployed("shop", "DataLookup", many...)
	run(t, "", installing(t, "2")+" --yes", 1, "ParameterPaths would have 200 items", "--set ParameterPaths=/shop/*")
	f.wantChanges(t)
	run(t, "", installing(t, "2")+" --yes --allow-parameter /shop/*", 0)
	f.wantSettings(t, "datalookup", map[string]string{"ParameterPaths": "/shop/*"})
}

func TestOnlyStartsAfreshAndLasts(t *testing.T) {
	f := installed(t, "--set ExtraActions=glue:GetTable --allow-parameter /old --allow-role "+reader)
	secret, vpc := writeFile(t, using("SecretsManager::Secret", "{Identifier: db}", "Name")), writeFile(t, using("EC2::VPC", "{}", "CidrBlock"))
	run(t, "", installing(t, "1")+" --yes --only --for "+secret, 0, "the role loses the common types", "ParameterPaths loses /old")
	run(t, "", installing(t, "2")+" --yes --for "+vpc, 0)
	f.wantSettings(t, "datalookup", map[string]string{
		"CommonTypes": "false", "ExtraActions": "ec2:DescribeVpcs", "ParameterPaths": "", "AssumableRoleArns": "",
		"ScopedActions": "secretsmanager:DescribeSecret", "ScopedResources": "arn:*:secretsmanager:*:*:secret:db-??????",
	})
	run(t, "", installing(t, "2")+" --only --for "+vpc+" --for "+secret, 0, "up to date")
	run(t, "", installing(t, "2")+" --dry-run --set CommonTypes=true", 0, "the role gains", "acm:ListCertificates")
}

func TestNamedMacrosLiveSideBySide(t *testing.T) {
	f := installed(t, "")
	run(t, "", installing(t, "1")+" --yes --name DataLookupShop", 0, "Installed DataLookupShop in eu-west-1")
	f.wantChanges(t, "eu-west-1 CREATE datalookupshop-code", "PutObject", "eu-west-1 CREATE datalookupshop")
	run(t, "", installing(t, "2")+" --yes --name DataLookupShop", 0)
	f.wantChanges(t, "PutObject", "eu-west-1 UPDATE datalookupshop")
	run(t, "", installing(t, "2")+" --yes --name DataLookupSHOP", 1, "stack datalookupshop holds the macro DataLookupShop")
	run(t, "", "uninstall --yes --name DataLookupSHOP", 1, "stack datalookupshop holds the macro DataLookupShop")

	shop := writeFile(t, strings.Replace(using("EC2::VPC", "{}", "VpcId"), "DataLookup", "DataLookupShop", 1))
	run(t, "", installing(t, "2")+" --yes --for "+shop, 2, "names the macro DataLookupShop: add --name DataLookupShop")
	f.wantChanges(t)

	f.deployed("cart", "DataLookupShop")
	f.deployed("wiki", "DataLookup")
	f.PutStack(fakeaws.Stack{Name: "hidden", Denied: true})
	run(t, "no\n", "uninstall --name DataLookupShop", 1, "still used by 1 stack: cart.", "could not be read, and may use the macro: hidden.")
	run(t, "y\n", "uninstall --name DataLookupShop", 0)
	f.wantChanges(t, "eu-west-1 DELETE datalookupshop", "DeleteObject", "DeleteObject", "eu-west-1 DELETE datalookupshop-code")
	run(t, "", installing(t, "1"), 0, "up to date")
}

func TestUninstallLeavesABucketThatAnotherMacroUses(t *testing.T) {
	f := installed(t, "--name DataLookupShop")
	f.madeDeploy("by-hand")
	f.edit("by-hand", func(s *fakeaws.Stack) { s.Parameters["CodeBucket"] = "datalookupshop-code-bucket-eu-west-1" })
	run(t, "", "uninstall --yes --name DataLookupShop", 0, "stay, because the macro DataLookup has its code there")
	f.wantChanges(t, "eu-west-1 DELETE datalookupshop")
}

func TestTagsAndTheBoundarySurviveUpgrades(t *testing.T) {
	f := installed(t, "--tag Team=shop --tag Cost=1 --set PermissionsBoundary="+boundary)
	wantTags := func(want map[string]string) {
		t.Helper()
		for _, s := range f.LiveStacks("eu-west-1") {
			if diff := cmp.Diff(want, s.Tags); diff != "" {
				t.Errorf("the tags of %s (-want +got):\n%s", s.Name, diff)
			}
		}
	}
	run(t, "", installing(t, "2")+" --yes", 0)
	wantTags(map[string]string{"Team": "shop", "Cost": "1"})
	run(t, "", installing(t, "2")+" --yes --tag Cost= --tag Env=a=b", 0, "the tag Cost is removed", "the tag Env is set to a=b")
	wantTags(map[string]string{"Team": "shop", "Env": "a=b"})
	run(t, "", installing(t, "2")+" --tag Team=shop", 0, "up to date")
	run(t, "", installing(t, "2")+" --yes --tag Team= --tag Env=", 0)
	wantTags(map[string]string{})
	f.wantSettings(t, "datalookup", map[string]string{"PermissionsBoundary": boundary})
}

func TestABoundaryThatWasAddedByHandSurvives(t *testing.T) {
	const path = "      Path: /datalookup/\n"
	for _, c := range []struct{ written, inIAM string }{{boundary, ""}, {"!Ref Theirs", boundary}, {"", boundary}, {"!Ref Theirs", ""}} {
		world := fakeaws.World{Outputs: macroOutputs("{region}")}
		if c.inIAM != "" {
			world.Resources = []fakeaws.Resource{{Type: "AWS::IAM::Role", Properties: parse(t, "{RoleName: macro-eu-west-1, PermissionsBoundary: '"+c.inIAM+"'}")}}
		}
		f := account{awstest.Use(t, awstest.Start(t, world))}
		f.released(t)
		if c.written != "" {
			f.editTemplate("datalookup", path, path+"      PermissionsBoundary: "+c.written+"\n")
		}
		if c.written != boundary && c.inIAM == "" {
			run(t, "", installing(t, "2")+" --yes", 1, "gives the role a permissions boundary, but IAM shows none")
			continue
		}
		run(t, "", installing(t, "2")+" --yes", 0, `PermissionsBoundary changes from "" to `+boundary)
		f.wantSettings(t, "datalookup", map[string]string{"PermissionsBoundary": boundary})
	}
}
