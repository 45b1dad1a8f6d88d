package keep

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

func openLock(t *testing.T, text string) *Lock {
	t.Helper()
	lock, err := ReadLock("lock", strings.NewReader(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return lock
}

func marshal(t *testing.T, l *Lock) string {
	t.Helper()
	text, err := l.Marshal()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// withEntries gives each numbered question an answer.
func withEntries(l *Lock, value *tree.Node, numbers ...int) *Lock {
	for _, n := range numbers {
		tags := tree.NewMap().With("Name", tree.NewInt(n)).With("Env", tree.NewString("prod"))
		q := Question{Revision: "1", Query: resolver.Query{Type: "AWS::EC2::VPC", Properties: tree.NewMap().With("Tags", tags)}}.Spelling("111122223333", "eu-west-1")
		l.entries[digestOf(q)] = locked{question: q, identifiers: []string{fmt.Sprint("vpc-", n)}, values: []Value{{Attribute: "A", Value: asData(value)}}}
	}
	return l
}

func TestAFormatterChangesNoAnswer(t *testing.T) {
	value := read(t, `{"z": {"b": 1e5, "a": "é\u0085\u007f\n: #"}, "": [{"y": null, "x": "yes"}], "`+strings.Repeat("k", 1100)+`": 1.10}`)
	want := marshal(t, withEntries(openLock(t, lockFixture(t)), value, 1))
	for _, direction := range []int{1, -1} {
		sorted := read(t, want).Plain().Copy(func(n *tree.Node) {
			slices.SortFunc(n.Fields, func(a, b tree.Field) int { return direction * byKey(a, b) })
		})
		for _, format := range []template.Format{template.YAML, template.JSON} {
			text, err := template.Marshal(sorted, format)
			if got := marshal(t, openLock(t, string(text))); err != nil || got != want {
				t.Errorf("got %s (%v), want %s", got, err, want)
			}
		}
	}
}

func TestKeepingBothSidesOfAMergeKeepsEveryEntry(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir, markers := t.TempDir(), regexp.MustCompile(`(?m)^[<=>]{7}.*\n`)
	text := func(numbers ...int) string {
		return marshal(t, withEntries(NewLock("lock"), tree.NewInt(1), numbers...))
	}
	conflicts := 0
	for n := 0; n < 120; n += 4 {
		// Git's exit status is the number of conflicts.
		merged, err := exec.CommandContext(t.Context(), "git", "merge-file", "-p", harness.WriteFile(t, dir, "ours", text(n, n+1, n+3)),
			harness.WriteFile(t, dir, "base", text(n)), harness.WriteFile(t, dir, "theirs", text(n, n+2, n+3))).Output()
		if err != nil {
			conflicts++
		}
		if got := marshal(t, openLock(t, markers.ReplaceAllString(string(merged), ""))); got != text(n, n+1, n+2, n+3) {
			t.Errorf("%s became %s", merged, got)
		}
	}
	if conflicts == 0 {
		t.Error("no merge had a conflict")
	}
}

func TestTwoRunsWithDifferentAnswersAreNotMixed(t *testing.T) {
	err := withEntries(NewLock("lock"), tree.NewInt(1), 1).Apply(withEntries(NewLock("lock"), tree.NewInt(2), 1))
	if err == nil || !strings.Contains(err.Error(), "another run has just locked a different answer") {
		t.Errorf("got %v", err)
	}
}

func TestTooLargeALockFileIsNotWritten(t *testing.T) {
	_, err := withEntries(NewLock("lock"), tree.NewString(strings.Repeat(",", 250_000)), 1).Marshal()
	if err == nil || !strings.Contains(err.Error(), "would be too large") || strings.Contains(err.Error(), "JSON") {
		t.Errorf("got %v", err)
	}
}
