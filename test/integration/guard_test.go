//go:build integration

package integration

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// The story of docs/getting-started.md: deploy, move the tag, be stopped, and take each of the three ways on.
func TestAMovedTagStopsADeploymentUntilTheAuthorChooses(t *testing.T) {
	t.Parallel()
	type account struct {
		fake   *fakeaws.Server
		invoke func(event string) macro.Response
	}
	// The tag moves by going on in another of these, which are by the VPC that is called prod.
	accounts := map[string]account{}
	for _, prod := range []string{"vpc-0a", "vpc-0b", "vpc-0c"} {
		world := "Resources:\n"
		for _, id := range []string{"vpc-0a", "vpc-0b", "vpc-0c"} {
			world += fmt.Sprintf("- {Type: AWS::EC2::VPC, Properties: {VpcId: %s, CidrBlock: 10.0.0.0/16, Tags: {Name: %s}}}\n", id, strings.Replace(id, prod, "prod", 1))
		}
		fake := awstest.Serve(t, world)
		accounts[prod] = account{fake, startFunction(t, fake)}
	}
	// deploy updates the stack if the function succeeds, and returns the group's VPC or else the failure.
	deploy := func(stack *fakeaws.Stack, prod, settings, properties string) string {
		fragment := must(template.Read("template", strings.NewReader(`
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: prod}, `+properties+`}}
  Group:
    Type: AWS::EC2::SecurityGroup
    Properties: {VpcId: !Ref Vpc, GroupDescription: !Sub "from ${Vpc.CidrBlock}"}`))).Root
		accounts[prod].fake.PutStack(*stack)
		response := accounts[prod].invoke(fmt.Sprintf(`{"requestId": "r1", "region": %q, "accountId": %q, "params": %s, "fragment": %s}`,
			fakeaws.DefaultRegion, fakeaws.DefaultAccount, cmp.Or(settings, "{}"), fragment.JSON()))
		if response.Status != macro.Success {
			return response.ErrorMessage
		}
		processed := must(tree.ParseJSON(response.Fragment))
		*stack = fakeaws.Stack{Name: stack.Name, Processed: processed, Outputs: map[string]string{}}
		for _, output := range processed.Get("Outputs").Entries() {
			stack.Outputs[output.Key] = output.Value.Get("Value").Text
		}
		return processed.Get("Resources").Get("Group").Get("Properties").Get("VpcId").Text
	}
	stop := func(from, to string) string {
		return "Vpc: the answer has moved since stack shop was deployed, from " + from + " to " + to + ". That would replace Group. " +
			"To stay on " + from + ", write: Transform: [{Name: DataLookup, Parameters: {StackName: !Ref AWS::StackName, Keep: IfReplacing}}]. " +
			"To move this once, give Vpc a new Revision. To always follow, set Keep: Never. If this is not stack shop, pass StackName: !Ref AWS::StackName"
	}
	for name, way := range map[string]struct{ settings, properties, now, afterAnotherMove string }{
		"stay":          {`{"StackName": "shop", "Keep": "IfReplacing"}`, "", "vpc-0a", "vpc-0a"},
		"move once":     {"", "Revision: 2", "vpc-0b", stop("vpc-0b", "vpc-0c")},
		"always follow": {"", "Keep: Never", "vpc-0b", "vpc-0c"},
	} {
		stack := &fakeaws.Stack{Name: "shop", Status: "REVIEW_IN_PROGRESS"}
		for i, step := range []struct{ prod, settings, properties, want string }{
			{"vpc-0a", "", "", "vpc-0a"},
			{"vpc-0a", "", "", "vpc-0a"},
			{"vpc-0b", "", "", stop("vpc-0a", "vpc-0b")},
			{"vpc-0b", way.settings, way.properties, way.now},
			{"vpc-0c", way.settings, way.properties, way.afterAnotherMove},
		} {
			if got := deploy(stack, step.prod, step.settings, step.properties); got != step.want {
				t.Fatalf("%s, deployment %d:\ngot  %s\nwant %s", name, i+1, got, step.want)
			}
		}
	}
}
