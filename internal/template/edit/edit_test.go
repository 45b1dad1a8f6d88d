package edit

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

func edited(t *testing.T, before string, change func(root *tree.Node) *tree.Node) string {
	t.Helper()
	editor, err := New("t", strings.NewReader(before))
	if err != nil {
		t.Fatal(err)
	}
	after, err := editor.Rewrite(change(editor.Root))
	if err != nil {
		t.Fatal(err)
	}
	return string(after)
}

// TestEditsKeepEveryOtherByte gives the editor the tree of each NAME.after, which has no layout, and expects that very file.
func TestEditsKeepEveryOtherByte(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/edits.txtar")
	if err != nil {
		t.Fatal(err)
	}
	savings := map[string]func(string) string{
		"as it is":         func(text string) string { return text },
		"CRLF":             func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":               func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"BOM":              func(text string) string { return "\ufeff" + text },
		"no final newline": func(text string) string { return strings.TrimSuffix(text, "\n") },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return encoded
		},
	}
	for pair := range slices.Chunk(archive.Files, 2) {
		for saving, save := range savings {
			t.Run(pair[0].Name+"/"+saving, func(t *testing.T) {
				want := save(string(pair[1].Data))
				wanted, err := template.ReadTemplate("after", strings.NewReader(want))
				if err != nil {
					t.Fatal(err)
				}
				got := edited(t, save(string(pair[0].Data)), func(*tree.Node) *tree.Node { return wanted.Root })
				if diff := cmp.Diff(want, got); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestMixedLineEndsStay(t *testing.T) {
	got := edited(t, "A: 1\r\nB:\n  C: x\r\n  E: z\n", func(root *tree.Node) *tree.Node {
		return root.With("B", tree.NewMap().With("C", tree.NewString("w")).With("D", tree.NewInt(2)).With("E", tree.NewString("z")))
	})
	if want := "A: 1\r\nB:\n  C: w\r\n  D: 2\r\n  E: z\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNewTextStaysText(t *testing.T) {
	for _, text := range []string{
		"yes", "0123", "1e3", "2027-01-01", "", " x", "a: b", "a #b", "!Ref X", "*a", "&a", "{a}", "a, b]", "- a", "it's", `"\`,
		"two\nlines", "é\u2028😀", "\x1b[2J", "${X}", "null", "a:", "<<", strings.Repeat("long ", 60) + "end",
	} {
		for _, file := range []string{"A: x\n", "A: 'x'\n", "{A: x}\n", `{"A": "x"}`} {
			after := edited(t, file, func(root *tree.Node) *tree.Node { return root.With("B", tree.NewString(text)) })
			again, err := template.Read("after", strings.NewReader(after))
			if err != nil || !again.Root.Get("B").Equal(tree.NewString(text)) || strings.Count(after, "\n") > 2 || strings.Contains(after, "\x1b") {
				t.Errorf("%q was added to %q as %q (%v)", text, file, after, err)
			}
		}
	}
}

func TestAnEditThatWouldChangeAnotherValueIsRefused(t *testing.T) {
	editor, err := New("t.yaml", strings.NewReader("A: &a {X: 1}\nB: {<<: *a}\n"))
	if err != nil {
		t.Fatal(err)
	}
	_, err = editor.Rewrite(editor.Root.With("A", tree.NewMap().With("X", tree.NewInt(2))))
	if want := "t.yaml: the file cannot be edited in place without changing another value."; err == nil || !strings.HasPrefix(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

// TestSeededEditsOfSamples replaces, adds and removes values all over AWS's sample templates. Rewrite checks each result.
func TestSeededEditsOfSamples(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, f := range harness.Templates(t, harness.Samples) {
		editor, err := New(f.Name, strings.NewReader(f.Text))
		if err != nil {
			t.Fatal(err)
		}
		if same, err := editor.Rewrite(editor.Root); err != nil || string(same) != f.Text {
			t.Errorf("%s changed without an edit (%v)", f.Name, err)
		}
		for range 2 {
			if _, err := editor.Rewrite(mutated(editor.Root, random)); err != nil {
				t.Error(err)
			}
		}
	}
}

func mutated(n *tree.Node, random *rand.Rand) *tree.Node {
	call := tree.NewMap().With("Fn::GetAtt", tree.NewStrings([]string{"Lookup", "Value"}))
	change := func(value *tree.Node) *tree.Node {
		switch words := strings.Fields(value.Text); random.IntN(40) {
		case 0:
			return call
		case 1:
			return tree.NewList(tree.NewMap().With("Name", call), tree.NewString("x"))
		case 2, 3, 4:
			if value.Is(tree.String) && len(words) > 0 {
				return tree.NewMap().With("Fn::Sub", tree.NewString(strings.Replace(value.Text, words[len(words)-1], "${Lookup}", 1)))
			}
		}
		return mutated(value, random)
	}
	if tag, _ := callOf(n); tag == "!GetAtt" || len(n.Fields)+len(n.Items) == 0 {
		return n
	}
	out := &tree.Node{Kind: n.Kind}
	_, entries := entriesOf(n)
	for _, f := range entries {
		next := []tree.Field{{Key: f.Key, Value: change(f.Value)}}
		switch random.IntN(40) {
		case 0:
			next = nil
		case 1:
			next = slices.Insert(next, random.IntN(2), tree.Field{Key: f.Key + "New", Value: tree.NewMap().With("Name", call)})
		}
		for _, f := range next {
			if n.Is(tree.Map) {
				out.Fields = append(out.Fields, f)
			} else {
				out.Items = append(out.Items, f.Value)
			}
		}
	}
	return out
}
