package cli

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/adopt"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

// The guide's last step must pass for an adopted stack, and fail while another stack looks the export up.
func TestAdoptedExportCanBeDeleted(t *testing.T) {
	const (
		output   = "Resources:\n  Vpc: {Type: AWS::EC2::VPC}\nOutputs:\n  VpcId:\n    Value: !Ref Vpc\n"
		export   = "    Export: {Name: !Sub '${AWS::StackName}-VpcId'}\n"
		importer = "Resources:\n  Table: {Type: AWS::EC2::RouteTable, Properties: {VpcId: !ImportValue net-VpcId}}\n"
		reader   = `Transform: DataLookup
Resources:
  Vpc: {Type: Lookup::CloudFormation::Export, Properties: {Identifier: net-VpcId}}
  Table: {Type: AWS::EC2::RouteTable, Properties: {VpcId: !GetAtt Vpc.Value}}
`
	)
	server := startAdoptAWS(t, func(world *fakeaws.World) {
		world.Stacks = []fakeaws.Stack{{Name: "shop", Template: tree.NewString(importer), Imports: []string{"net-VpcId"}}, {
			Name: "net", Template: tree.NewString(output + export), Resources: map[string]string{"Vpc": "vpc-0000000a"},
			Outputs: map[string]string{"VpcId": "vpc-0000000a"}, Exports: map[string]string{"net-VpcId": "vpc-0000000a"}, ExportNames: map[string]string{"VpcId": "net-VpcId"},
		}}
	})
	deploy := func(path, stack string) {
		rendered := run("", "render", path, "--stack", stack, "--allow-new")
		if rendered.code != exitDone {
			t.Fatalf("%+v", rendered)
		}
		server.PutStack(fakeaws.Stack{Name: stack, Template: tree.NewString(rendered.stdout)})
	}
	planNetwork := func() outcome {
		return run("", "plan", harness.WriteFile(t, ".", "net.yaml", output), "--stack", "net", "--fail-on", "breaks")
	}
	if got := planNetwork(); got.code == exitDone || !strings.Contains(got.stdout, "shop") {
		t.Errorf("while it is imported: %+v", got)
	}
	if got := runOnShop("adopt", harness.WriteFile(t, ".", "t.yaml", importer), "--write"); !strings.Contains(got.stderr, "No importer is left: net-VpcId.") {
		t.Fatalf("%+v", got)
	}
	deploy("t.yaml", "shop")
	if got := planNetwork(); got.code != exitDone {
		t.Errorf("once shop reads the output: %+v", got)
	}
	deploy(harness.WriteFile(t, ".", "reader.yaml", reader), "billing")
	if got := planNetwork(); got.code == exitDone || !strings.Contains(got.stdout, "billing") {
		t.Errorf("while it is looked up: %+v", got)
	}
}

func TestAdoptFreesNoExportBesideAnImportOfUnknownName(t *testing.T) {
	const before = `Resources:
  Table: {Type: AWS::EC2::RouteTable, Properties: {VpcId: !ImportValue prod-VpcId}}
  Other: {Type: AWS::EC2::RouteTable, Properties: {VpcId: {Fn::ImportValue: !Sub "${Table}-VpcId"}}}
`
	startAdoptAWS(t, func(world *fakeaws.World) {
		world.Stacks = append(world.Stacks, fakeaws.Stack{Name: "shop", Template: tree.NewString(before), Imports: []string{"prod-VpcId"}})
	})
	got := runOnShop("adopt", harness.WriteFile(t, ".", "t.yaml", before), "--json")
	var result adopt.Result
	if err := json.Unmarshal([]byte(got.stdout), &result); err != nil || len(result.Adopted) != 1 || len(result.FreedExports) > 0 {
		t.Errorf("%v: %+v", err, got)
	}
}
