package provision_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

const shop = `Description: a shop
Parameters: {Size: {Type: String, Default: small}, Colour: {Type: String, Default: red}}
Resources: {Files: {Type: AWS::S3::Bucket}}
Outputs: {Files: {Value: !Ref Files}}`

// region has a client, the fake that it calls, and the lines of progress so far.
type region struct {
	*provision.Client
	t        *testing.T
	fake     *fakeaws.Server
	progress []string
}

// start lists two at a time, so that the events of one operation fill several pages.
func start(t *testing.T, world string) *region {
	t.Parallel()
	r := &region{t: t, fake: awstest.Serve(t, "PageSize: 2\n"+world)}
	r.Client = provision.New(r.fake.Config(), func(line string) { r.progress = append(r.progress, line) })
	return r
}

func deployment(parameters map[string]string, unchanged ...string) provision.Deployment {
	return provision.Deployment{Name: "shop", Template: shop, Parameters: parameters, Unchanged: unchanged}
}

func (r *region) must(deployed *stack.Stack, err error) *stack.Stack {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
	return deployed
}

func (r *region) expect(got any, want string) {
	r.t.Helper()
	if fmt.Sprint(got) != want {
		r.t.Errorf("got  %v\nwant %s", got, want)
	}
}

func TestAStackIsCreatedUpdatedAndDeleted(t *testing.T) {
	r := start(t, "")
	deployed := r.must(r.Create(t.Context(), deployment(map[string]string{"Colour": "blue"})))
	r.expect([]any{deployed.Status, deployed.Description, deployed.Values(), deployed.Outputs}, "[CREATE_COMPLETE a shop map[Colour:blue Size:small] map[Files:shop-files-eu-west-1]]")

	deployed = r.must(r.Update(t.Context(), deployed, deployment(map[string]string{"Size": "large"}, "Colour")))
	r.expect([]any{deployed.Status, deployed.Values()}, "[UPDATE_COMPLETE map[Colour:blue Size:large]]")

	r.expect(r.Delete(t.Context(), deployed), "<nil>")
	for _, name := range []string{deployed.Name, deployed.ID} {
		r.expect(r.must(r.Describe(t.Context(), name)), "<nil>")
	}
	r.expect(strings.ReplaceAll(strings.Join(r.progress, " "), "stack shop ", ""),
		"CREATE_IN_PROGRESS CREATE_COMPLETE UPDATE_IN_PROGRESS UPDATE_COMPLETE DELETE_IN_PROGRESS DELETE_COMPLETE")
}

func TestAnUpdateThatChangesNothingSucceeds(t *testing.T) {
	r := start(t, "")
	deployed := r.must(r.Create(t.Context(), deployment(nil)))
	r.expect(r.must(r.Update(t.Context(), deployed, deployment(nil))).Status, "CREATE_COMPLETE")
	r.expect(r.fake.Changes(), "[eu-west-1 CREATE shop]")
}

func TestAFailureNamesItsCause(t *testing.T) {
	r := start(t, "")
	for _, c := range []struct{ resource, reason, want string }{
		{"Files", "Too many buckets. ", "resource Files (AWS::Fake) of stack shop is CREATE_FAILED: Too many buckets."},
		{"", "A hook said no.", "stack shop is ROLLBACK_COMPLETE: A hook said no."},
		{"", "", "stack shop is ROLLBACK_COMPLETE: CloudFormation gives no reason."},
		{"", "Call DescribeEvents.", "resource Function (AWS::Fake) of stack shop is refused: A function of this name exists."},
	} {
		r.fake.FailNext("eu-west-1 CREATE shop", c.resource, c.reason)
		_, err := r.Create(t.Context(), deployment(nil))
		r.expect(err, c.want)
		deployed := r.must(r.Describe(t.Context(), "shop"))
		r.expect(deployed.Unusable(), "true")
		r.expect(r.Delete(t.Context(), deployed), "<nil>")
	}
}

func TestAnUpdateIsNotJudgedByEarlierEvents(t *testing.T) {
	r := start(t, "")
	deployed, large := r.must(r.Create(t.Context(), deployment(nil))), deployment(map[string]string{"Size": "large"})
	r.fake.FailNext("eu-west-1 UPDATE shop", "Files", "No")
	_, err := r.Update(t.Context(), deployed, large)
	r.expect(err, "resource Files (AWS::Fake) of stack shop is UPDATE_FAILED: No.")
	r.expect(r.must(r.Update(t.Context(), deployed, large)).Values()["Size"], "large")
}

func TestSettleWaitsForAnOperationThatWasInterrupted(t *testing.T) {
	r := start(t, "")
	ctx, interrupt := context.WithCancel(t.Context())
	release := r.fake.HoldNext(interrupt)
	if _, err := r.Create(ctx, deployment(nil)); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want the interruption", err)
	}
	deployed := r.must(r.Describe(t.Context(), "shop"))
	release()
	r.expect(r.must(r.Settle(t.Context(), deployed)).Status, "CREATE_COMPLETE")
	r.expect(r.progress[len(r.progress)-1], "waiting for stack shop, which is CREATE_IN_PROGRESS")
}

func TestSettleDoesNotWaitForAPerson(t *testing.T) {
	r := start(t, "Stacks: [{Name: shop, Status: REVIEW_IN_PROGRESS}]")
	r.expect(r.must(r.Settle(t.Context(), r.must(r.Describe(t.Context(), "shop")))).Status, "REVIEW_IN_PROGRESS")
}

func TestAllReadsEveryPage(t *testing.T) {
	r := start(t, "Stacks: [{Name: a}, {Name: b}, {Name: c}]")
	if all, err := r.All(t.Context()); err != nil || len(all) != 3 {
		t.Errorf("got %d stacks and %v, want 3", len(all), err)
	}
}

func TestADenialIsNotTakenForAnAbsentStack(t *testing.T) {
	r := start(t, "Deny: [cloudformation:DescribeStacks]")
	_, err := r.Describe(t.Context(), "shop")
	if err == nil || !strings.Contains(err.Error(), "access denied: cloudformation:DescribeStacks is not allowed") {
		t.Errorf("got %v, want the denial", err)
	}
}

func TestCapabilitiesAreSent(t *testing.T) {
	r := start(t, "")
	d := provision.Deployment{Name: "shop", Template: "Resources: {Role: {Type: AWS::IAM::Role}}"}
	if _, err := r.Create(t.Context(), d); err == nil || !strings.Contains(err.Error(), "Requires capabilities") {
		t.Errorf("got %v, want a refusal", err)
	}
	d.Capabilities = []types.Capability{types.CapabilityCapabilityIam}
	r.expect(r.must(r.Create(t.Context(), d)).Status, "CREATE_COMPLETE")
}
