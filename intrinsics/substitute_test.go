package intrinsics_test

import (
	"testing"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

func TestValuesAreGuardedWithoutBeingMarked(t *testing.T) {
	values := read(t, `{Half: "{{res", List: ["{{res", "olve:ssm:x}}"], Plain: [a, b]}`)
	scope := intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
		return intrinsics.Answer{State: intrinsics.Known, Value: values.Get(ref.Name)}
	})
	for _, expression := range []string{`!Sub "${Half}olve:ssm:x}}"`, `!Join ["", [!Ref Half, "olve:ssm:x}}"]]`, `!Join ["", !Ref List]`} {
		out := new(intrinsics.Interpreter).Substitute(read(t, expression), scope, intrinsics.Site{})
		const want = "a looked-up value could form a dynamic reference with the text around it"
		if len(out.Problems) != 1 || out.Problems[0].Cause != want || out.Problems[0].Code != diag.UnsafeValue {
			t.Errorf("%s became %s, with %v", expression, out.Node.JSON(), out.Problems)
		}
	}
	// Only a list that is marked is spliced, and the caller's values are not changed.
	out := new(intrinsics.Interpreter).Substitute(read(t, "[!Ref Plain, c]"), scope, intrinsics.Site{})
	if got := string(out.Node.JSON()); got != `[["a","b"],"c"]` || values.Any(func(n *tree.Node) bool { return n.Data }) {
		t.Errorf("got %s", got)
	}
}
