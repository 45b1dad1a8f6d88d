package macro_test

import (
	"os"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

// Commit bb3013a made the files in testdata/stored from its template.yaml: kept.json with Keep: IfReplacing,
// followed.json with Keep: Never, and the lock file. They are never regenerated, since users have files like them.

const storedAnswers = `["vpc-0a","s-2",2,"café","none"]`

func storedFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("testdata/stored/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func storedAccount(prod, name string, subnets ...int) string {
	return network(prod, subnets...) + "- {Type: AWS::SSM::Parameter, Properties: {Name: /name, Type: String, Value: " + name + "}}\n"
}

func allMoved(name string) string {
	return storedAccount("vpc-0b", name, 1, 2, 3) + "- {Type: AWS::SSM::Parameter, Properties: {Name: /missing, Type: String, Value: found}}\n"
}

func storedStack(t *testing.T, file, account string) *pipeline {
	stack := &fakeaws.Stack{Name: "shop", Processed: readTree(t, storedFile(t, file))}
	if output := stack.Processed.Get("Outputs").Get("DataLookupKept"); output != nil {
		stack.Outputs = map[string]string{"DataLookupKept": output.Get("Value").Text}
	}
	return &pipeline{t: t, account: account, stack: stack}
}

func TestAStoredRecordStillGivesItsAnswers(t *testing.T) {
	for _, expect := range []string{"{Min: 1, Max: 6}", "OneOrMore", "{Min: 2, Max: 9}"} {
		text := ifReplacing + strings.Replace(storedFile(t, "template.yaml"), "{Min: 1, Max: 6}", expect, 1)
		for file, name := range map[string]string{"kept.json": "bar-2", "followed.json": "café-1"} {
			t.Run(file+" "+expect, func(t *testing.T) {
				p, text := storedStack(t, file, allMoved(name)), text
				if file == "followed.json" {
					// That release did not store a followed value outside ASCII exactly, so nothing shows that it is as it was.
					p.fails(text, "Name: the stack was deployed with Parts (not shown), in which CloudFormation shows ? for any character outside ASCII, "+
						"so it is not known whether today's is the same. Compare the two yourself. Then give the lookup a new Revision, which takes today's and keeps it.")
					text = strings.Replace(text, "Revision: 2", "Revision: 3", 1)
				}
				p.gives(text, storedAnswers)
				// This time the record is the one that has just been written.
				p.gives(text, storedAnswers)
			})
		}
	}
}

func TestAStoredRecordIsGuarded(t *testing.T) {
	// Without StackName, a stack is found by its output, which followed.json lacks.
	for _, c := range []struct{ file, header string }{{"kept.json", plainMacro}, {"kept.json", ""}, {"followed.json", ""}} {
		text := c.header + storedFile(t, "template.yaml")
		storedStack(t, c.file, storedAccount("vpc-0b", "café-1", 2, 3)).stops(text, "Vpc: the answer has moved since stack shop was deployed, from vpc-0a to vpc-0b.")
		storedStack(t, c.file, storedAccount("vpc-0a", "café-1", 1, 2, 3)).stops(text, "from [s-2, s-3] to [s-1, s-2, s-3].")
		storedStack(t, c.file, storedAccount("vpc-0a", "café-1", 2, 3)).gives(text, storedAnswers)
	}
}

func TestAStoredLockFileStillGivesItsAnswers(t *testing.T) {
	world := awstest.World(t, allMoved("bar-2"))
	live := source.New(awstest.Start(t, world).Config(), "")
	// As it is for render, and for lock after an edit to Expect.
	for expect, fill := range map[string]bool{"{Min: 1, Max: 6}": false, "OneOrMore": true} {
		lock, err := keep.ReadLock("datalookup.lock", strings.NewReader(storedFile(t, "datalookup.lock")))
		if err != nil {
			t.Fatal(err)
		}
		out := transform.Run(t.Context(), transform.Input{
			Template: readTree(t, strings.Replace(storedFile(t, "template.yaml"), "{Min: 1, Max: 6}", expect, 1)),
			Region:   fakeaws.DefaultRegion, Source: live,
			Answers: keep.Locked{Lock: lock, Search: keep.NewSearch(live, fakeaws.DefaultRegion), Fill: fill},
		})
		if got := (deployment{template: out.Template}).property("Use", "Value"); got != storedAnswers || out.Diagnostics.Failed() {
			t.Errorf("with Expect: %s: got %s, %v", expect, got, out.Diagnostics)
		}
	}
}
