package stack_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

func account(t *testing.T, text string) *stack.Account {
	t.Helper()
	server := awstest.Serve(t, text)
	return stack.New(server.Config())
}

func TestAMaskIsNotReadAsYAML(t *testing.T) {
	for body, want := range map[string]string{
		"a: ?":               `{"a":"?"}`,
		"a:\n- ? b":          `{"a":["? b"]}`,
		"a: {Gr??e: [caf?]}": `{"a":{"Gr??e":["caf?"]}}`,
		"? a\n: b":           `{"a":"b"}`,
		`{"a": "b?"}`:        `{"a":"b?"}`,
	} {
		if document, err := stack.Parse("stack", body); err != nil || string(document.Root.JSON()) != want {
			t.Errorf("%q gave %v and %v", body, document, err)
		}
	}
}

func TestListingsAreWholeThroughAwkwardPagesAndThrottling(t *testing.T) {
	a := account(t, `
PageSize: 1
EmptyFirstPage: true
OverlapPages: true
Throttle: {First: 1}
Stacks: [{Name: b, Exports: {x: "1", z: "2"}}, {Name: a}, {Name: gone, Status: DELETE_COMPLETE}]`)
	stacks, err := a.Stacks(t.Context())
	if err != nil || len(stacks) != 2 || stacks[0].Name != "a" || stacks[1].AccountID != fakeaws.DefaultAccount {
		t.Errorf("got %v and %v", stacks, err)
	}
	if exports, err := a.Exports(t.Context()); err != nil || len(exports) != 2 || exports["z"].Value != "2" {
		t.Errorf("got %v and %v", exports, err)
	}
}

func TestADamagedRecordIsAnErrorButAStrangeTemplateIsNoRecord(t *testing.T) {
	a := account(t, `Stacks: [{Name: strange, Template: "a: [b"}, {Name: damaged, Template: "Metadata: {DataLookup: [b"}]`)
	record := func(name string) error {
		stack, err := a.Stack(t.Context(), name)
		if err != nil {
			t.Fatal(err)
		}
		_, found, err := stack.Record(t.Context())
		if found && err == nil {
			t.Errorf("%s has a record", name)
		}
		return err
	}
	if err := record("strange"); err != nil {
		t.Error(err)
	}
	var finding diag.Diagnostic
	if err := record("damaged"); !errors.As(err, &finding) || finding.Code != diag.Syntax || !strings.HasPrefix(err.Error(), "stack damaged:1: ") {
		t.Errorf("got %v", err)
	}
}
