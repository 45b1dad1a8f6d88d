package install_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

func parse(t *testing.T, text string) *tree.Node {
	t.Helper()
	document, err := template.Read("template", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return document.Root
}

// installer evaluates macro-template.yaml as CloudFormation would, as far as the role's policies need.
type installer struct {
	root   *tree.Node
	values map[string]string
}

func (in installer) holds(condition *tree.Node) bool {
	return in.value(in.root.Get("Conditions").Get(condition.Scalar())).Text == "true"
}

// value gives nil for AWS::NoValue.
func (in installer) value(n *tree.Node) *tree.Node {
	if n.IsScalar() {
		return n
	}
	if n.Is(tree.List) {
		list := tree.NewList()
		for _, item := range n.Items {
			if value := in.value(item); value != nil {
				list.Items = append(list.Items, value)
			}
		}
		return list
	}
	function, argument := n.Fields[0].Key, n.Fields[0].Value
	nth := func(i int) *tree.Node { return in.value(argument.Items[i]) }
	switch function {
	case "Ref":
		if argument.Text == "AWS::NoValue" {
			return nil
		}
		if in.root.Get("Parameters").Get(argument.Text).Get("Type").Scalar() == "CommaDelimitedList" {
			return tree.NewStrings(strings.Split(in.values[argument.Text], ","))
		}
		return tree.NewString(in.values[argument.Text])
	case "Fn::If":
		if in.holds(argument.Items[0]) {
			return nth(1)
		}
		return nth(2)
	case "Fn::Equals":
		return tree.NewBool(nth(0).Text == nth(1).Text)
	case "Fn::Not":
		return tree.NewBool(nth(0).Text != "true")
	case "Fn::And":
		return tree.NewBool(nth(0).Text == "true" && nth(1).Text == "true")
	case "Fn::Split":
		return tree.NewStrings(strings.Split(nth(1).Text, nth(0).Text))
	case "Fn::Join":
		var parts []string
		for _, part := range nth(1).Items {
			parts = append(parts, part.Text)
		}
		return tree.NewString(strings.Join(parts, nth(0).Text))
	case "Fn::Sub":
		if argument.IsScalar() {
			return tree.NewString(strings.ReplaceAll(argument.Text, "${AWS::Partition}", "aws"))
		}
		variable := nth(1).Fields[0]
		return tree.NewString(strings.ReplaceAll(nth(0).Text, "${"+variable.Key+"}", variable.Value.Text))
	}
	evaluated := tree.NewMap()
	for _, f := range n.Fields {
		evaluated = evaluated.With(f.Key, in.value(f.Value))
	}
	return evaluated
}

// roleOf installs afresh with some flags, and returns the statements that the macro's role then has.
func roleOf(t *testing.T, flags string) (statements []*tree.Node) {
	t.Helper()
	in := installer{parse(t, datalookup.MacroTemplate()), installed(t, flags).settings("eu-west-1", "datalookup")}
	for _, resource := range in.root.Get("Resources").Entries() {
		properties, condition := resource.Value.Get("Properties"), resource.Value.Get("Condition")
		policies := properties.Get("Policies").Elements()
		if properties.Get("Roles") != nil && in.holds(condition) {
			policies = []*tree.Node{properties}
		}
		for _, policy := range policies {
			statements = append(statements, in.value(policy.Get("PolicyDocument").Get("Statement")).Items...)
		}
	}
	return statements
}

// transform runs the macro under a role, and returns why it failed, or "".
func transform(t *testing.T, server *fakeaws.Server, role []*tree.Node, text string) string {
	t.Helper()
	return transformWith(t, server, role, text, "{}").ErrorMessage
}

// transformWith takes the values of the template's parameters as JSON.
func transformWith(t *testing.T, server *fakeaws.Server, role []*tree.Node, text, parameters string) macro.Response {
	t.Helper()
	server.Enforce(role)
	root := parse(t, text)
	settings := "{}"
	if strings.Contains(string(root.Get("Transform").JSON()), "StackName") {
		settings = `{"StackName": "shop"}`
	}
	answer, err := (&macro.Handler{Config: server.Config()}).Invoke(t.Context(), []byte(`{"requestId": "r", "region": "eu-west-1", "accountId": "111122223333", `+
		`"templateParameterValues": `+parameters+`, "params": `+settings+`, "fragment": `+string(root.With("Transform", nil).JSON())+`}`))
	var response macro.Response
	if err != nil || json.Unmarshal(answer, &response) != nil || response.Status != macro.Success && response.ErrorMessage == "" {
		t.Fatalf("the macro gave %v and %s", err, answer)
	}
	return response
}

// using returns a template that uses an attribute of one lookup where nothing is replaced.
func using(kind, properties, attribute string) string {
	return "Transform: DataLookup\nResources:\n  It: {Type: Lookup::" + kind + ", Properties: " + properties + "}\n" +
		"  Topic: {Type: AWS::SNS::Topic, Properties: {DisplayName: !GetAtt It." + attribute + "}}\n"
}

func wantDenied(t *testing.T, message, action string) {
	t.Helper()
	if !strings.Contains(message, "access denied: "+action) {
		t.Errorf("got %q, want %s to be denied", message, action)
	}
}

func TestEachRecipeWorksUnderItsOwnRoleAndNothingElseDoes(t *testing.T) {
	cookbook := awstest.Serve(t, harness.ReadFile(t, harness.InCheckout("macro/testdata/cookbook/account.yaml")))
	others := awstest.Serve(t, twoOfEach)
	for _, section := range strings.Split(harness.ReadFile(t, harness.InCheckout("docs/cookbook.md")), "\n## ")[1:] {
		title, _, _ := strings.Cut(section, "\n")
		recipe := strings.TrimPrefix(strings.Split(section, "```")[1], "yaml\n")
		if !strings.Contains("\n"+recipe, "\nTransform:") {
			recipe = "Transform: DataLookup\n" + recipe
		}
		path := writeFile(t, recipe)
		t.Run(title, func(t *testing.T) {
			role := roleOf(t, "--only --for "+path)
			if failure := transform(t, cookbook, role, recipe); failure != "" {
				t.Error(failure)
			}
			wantDenied(t, transform(t, others, role, using("SSM::Parameter", "{Identifier: /theirs/size}", "Value")), "ssm:GetParameters")
			wantDenied(t, transform(t, others, role, using("SecretsManager::Secret", "{Identifier: theirs}", "Arn")), "secretsmanager:DescribeSecret")
			wantDenied(t, transform(t, others, role, using("EC2::NatGateway", "{}", "NatGatewayId")), "ec2:DescribeNatGateways")
		})
	}
}

func TestARoleForTheAccountsAliasReadsBothOfItsAttributes(t *testing.T) {
	server := awstest.Serve(t, `Resources: [{Type: AWS::IAM::Account, Properties: {Alias: shop, CanonicalUserId: 79a59d}}]`)
	for _, attribute := range []string{"Alias", "CanonicalUserId"} {
		text := using("IAM::Account", "{}", attribute)
		for _, flags := range []string{"", "--only --for " + writeFile(t, text)} {
			if failure := transform(t, server, roleOf(t, flags), text); failure != "" {
				t.Errorf("%s with %q: %s", attribute, flags, failure)
			}
		}
	}
}

const twoOfEach = `
Stacks: [{Name: ours}, {Name: theirs}]
Resources:
- {Type: AWS::SSM::Parameter, Properties: {Name: /ours/size, Value: "1"}}
- {Type: AWS::SSM::Parameter, Properties: {Name: /theirs/size, Value: "2"}}
- {Type: AWS::SSM::Parameter, Properties: {Name: ours, Value: "3"}}
- {Type: AWS::SSM::Parameter, Properties: {Name: /aws/service/ecs/image, Value: ami-0a}}
- {Type: AWS::SecretsManager::Secret, Properties: {Name: ours}}
- {Type: AWS::SecretsManager::Secret, Properties: {Name: theirs}}
- {Type: AWS::IAM::Role, Properties: {RoleName: ours, Arn: "arn:aws:iam::111122223333:role/team/ours"}}
- {Type: AWS::IAM::Role, Properties: {RoleName: theirs, Arn: "arn:aws:iam::111122223333:role/theirs"}}
- {Type: AWS::S3::Bucket, Properties: {BucketName: ours, Tags: {Team: a}}}
- {Type: AWS::S3::Bucket, Properties: {BucketName: theirs, Tags: {Team: b}}}
`

func TestARoleReadsTheResourceThatItsLookupNamesAndNotItsNeighbour(t *testing.T) {
	server := awstest.Serve(t, twoOfEach)
	for _, c := range []struct{ kind, properties, attribute, action string }{
		{"SSM::Parameter", "{Identifier: /ours/size}", "Value", "ssm:GetParameters"},
		{"SSM::Parameter", "{Identifier: ours}", "Value", "ssm:GetParameters"},
		{"SSM::Parameter", "{Match: {Name: {Like: /ours/*}}}", "Value", "ssm:GetParameters"},
		{"SecretsManager::Secret", "{Identifier: ours}", "Arn", "secretsmanager:DescribeSecret"},
		{"IAM::Role", "{Match: {RoleName: ours}}", "Arn", "iam:GetRole"},
		{"S3::Bucket", "{Identifier: ours}", "Tags.Team", "s3:GetBucketTagging"},
		{"CloudFormation::Stack", "{Identifier: ours}", "StackStatus", "cloudformation:DescribeStacks"},
	} {
		ours := using(c.kind, c.properties, c.attribute)
		path := writeFile(t, ours)
		printed := parse(t, run(t, "", "policy "+path, 0)).Get("Statement").Items
		for _, role := range [][]*tree.Node{printed, roleOf(t, "--only --for "+path)} {
			if failure := transform(t, server, role, ours); failure != "" {
				t.Errorf("%s %s: %s", c.kind, c.properties, failure)
			}
			wantDenied(t, transform(t, server, role, strings.ReplaceAll(ours, "ours", "theirs")), c.action)
		}
	}
}

func TestParametersAreClosedUntilTheyAreNamed(t *testing.T) {
	server := awstest.Serve(t, twoOfEach)
	names := []string{"/aws/service/ecs/image", "/ours/size", "/theirs/size"}
	stored := writeFile(t, `Parameters: {Size: {Type: "AWS::SSM::Parameter::Value<String>", Default: /ours/size}}`+"\n"+using("EC2::VPC", "{Tags: {Size: !Ref Size}}", "VpcId"))
	unnamed := writeFile(t, using("SSM::Parameter", "{Tags: {Team: a}}", "Value"))
	cases := map[string]int{"": 1, "--for " + unnamed: 1, "--for " + stored: 2, "--allow-parameter /ours/*": 2, "--set ParameterPaths=/ours/size,/theirs/*": 3}
	for _, flags := range slices.Sorted(maps.Keys(cases)) {
		role := roleOf(t, flags)
		for i, name := range names {
			failure := transform(t, server, role, using("SSM::Parameter", "{Identifier: "+name+"}", "Value"))
			if i >= cases[flags] {
				wantDenied(t, failure, "ssm:GetParameters")
			} else if failure != "" {
				t.Errorf("with %q: %s", flags, failure)
			}
		}
	}
	run(t, "", installing(t, "1")+" --dry-run --for "+unnamed, 0, "It: the names of its SSM parameters are not known, so none is allowed for it. Name them with --allow-parameter")
	run(t, "", "policy "+unnamed, 0, "so the policy reads every one")
}
