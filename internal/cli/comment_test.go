package cli

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

func TestALongCommentKeepsTheWorstChanges(t *testing.T) {
	withText := func(text string) string {
		var b strings.Builder
		b.WriteString("Resources:\n")
		for i := range 450 {
			fmt.Fprintf(&b, "  Topic%d%s: {Type: AWS::SNS::Topic, Properties: {DisplayName: %s}}\n", i, strings.Repeat("x", 60), text)
		}
		return b.String() + "  Table: {Type: AWS::DynamoDB::Table, Properties: {TableName: " + text + "}}\n"
	}
	server := serve(t, "")
	for _, name := range []string{"test", "prod"} {
		server.PutStack(fakeaws.Stack{Name: name, Template: tree.NewString(withText("old"))})
	}
	got := run(withText("new"), "plan", "-", "--stack", "test", "--stack", "prod", "--format", "markdown")
	if got.code != exitChanged || len(got.stdout) > 65_536 || len(got.stdout) < 60_000 {
		t.Fatalf("exit code %d, %d bytes: %s", got.code, len(got.stdout), got.stderr)
	}
	const worst = ": 450 to update, 1 to replace\n\n- **replace** `Table` (`AWS::DynamoDB::Table`): **data could be lost**\n  ```diff\n  # TableName: replace\n  - old\n  + new\n  ```\n"
	for _, want := range []string{"### Stack `test`" + worst, "### Stack `prod`" + worst, "\n**Too long for a comment.** Left out, mildest first: "} {
		if !strings.Contains(got.stdout, want) {
			t.Errorf("the comment lacks %q", want)
		}
	}
	if strings.Count(got.stdout, "```diff\n") != strings.Count(got.stdout, "  ```\n") {
		t.Error("a code block is left open")
	}
}
