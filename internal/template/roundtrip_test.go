package template

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

func checkRoundTrip(t *testing.T, d *Document, root *tree.Node) {
	t.Helper()
	for _, format := range []Format{JSON, YAML} {
		text, err := d.Write(root, format)
		if err != nil {
			t.Fatalf("%s of %s: %v", format, root.JSON(), err)
		}
		again, err := Read("again", bytes.NewReader(text))
		if err != nil || !again.Root.Equal(root) {
			t.Fatalf("%s was written as this, which reads differently (%v):\n%s", root.JSON(), err, text)
		}
	}
}

// anyTree draws values that are awkward in YAML, each with any of d's layouts.
func anyTree(d *Document, depth int) *rapid.Generator[*tree.Node] {
	pieces := []string{"a", " ", "\n", "\t", "\r", "#", ": ", "- ", "'", `"`, "\\", "yes", "~", "0", "1e5", ".", "<<", "!", "{", "]", ",", "---", "é", "😀", "\u2028", "\u0085", "\ufeff", "\x00"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4), func(parts []string) string { return strings.Join(parts, "") })
	key := rapid.OneOf(text, rapid.SampledFrom([]string{"Ref", "Fn::GetAtt", "Fn::Sub", "Condition", "Fn::Ref", "Fn::"}))
	origin := rapid.Map(rapid.IntRange(0, len(d.layouts)), func(i int) tree.Origin { return tree.Origin{Layout: int32(i)} })
	return rapid.Custom(func(t *rapid.T) *tree.Node {
		kinds := []tree.Kind{tree.Map, tree.List, tree.String, tree.String, tree.Number, tree.Bool, tree.Null}
		if depth == 0 {
			kinds = kinds[2:]
		}
		n := &tree.Node{Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), Origin: origin.Draw(t, "origin"), Data: rapid.Bool().Draw(t, "data")}
		switch n.Kind {
		case tree.String:
			n.Text = text.Draw(t, "text")
		case tree.Number:
			n.Text = rapid.SampledFrom([]string{"0", "-0", "1.10", "1e5", "1E+400", "-2.5e-3"}).Draw(t, "number")
		case tree.Bool:
			n.Text = rapid.SampledFrom([]string{"true", "false"}).Draw(t, "bool")
		case tree.List:
			n.Items = rapid.SliceOfN(anyTree(d, depth-1), 0, 3).Draw(t, "items")
		case tree.Map:
			for _, k := range rapid.SliceOfNDistinct(key, 0, 3, rapid.ID).Draw(t, "keys") {
				n.Fields = append(n.Fields, tree.Field{Key: k, Value: anyTree(d, depth-1).Draw(t, "value"), Origin: origin.Draw(t, "origin")})
			}
		}
		return n
	})
}

func TestAnyTreeWithAnyLayoutRoundTrips(t *testing.T) {
	d := mustRead(t, styledYAML)
	trees := anyTree(d, 3)
	for seed := range 2000 {
		checkRoundTrip(t, d, trees.Example(seed))
	}
}

func TestSampleTemplatesRoundTrip(t *testing.T) {
	archive := harness.Archive(t, harness.Samples)
	count := map[Format]int{}
	for _, file := range archive.File {
		if file.FileInfo().IsDir() || path.Ext(file.Name) == ".txt" {
			continue
		}
		t.Run(file.Name, func(t *testing.T) {
			text, err := fs.ReadFile(archive, file.Name)
			if err != nil {
				t.Fatal(err)
			}
			d := mustRead(t, string(text))
			count[d.Format]++
			checkRoundTrip(t, d, d.Root)
			out, _ := d.Write(d.Root, d.Format)
			for _, mark := range []string{"#", "!Ref", "!Sub", "!GetAtt"} {
				if before, after := bytes.Count(text, []byte(mark)), bytes.Count(out, []byte(mark)); after < before {
					t.Errorf("%d of %d %s are left", after, before, mark)
				}
			}
		})
	}
	if count[JSON] == 0 || count[YAML] == 0 {
		t.Errorf("the archive lacks a format: %v", count)
	}
	t.Log(count)
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{styledYAML, `{"a":[1e5,"\u0000",null]}`, "a: &a {b: 1}\nc:\n  <<: *a\n", "%YAML 1.2\n---\n? a\n: [b, # c\n  d]\n...\n", "\xff\xfea\x00", "A=1\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := Read("t", strings.NewReader(text))
		if found := (diag.Diagnostic{}); err != nil {
			if !errors.As(err, &found) || found.Line < 1 || found.Fix == "" {
				t.Fatalf("no line or no fix: %v", err)
			}
			return
		}
		if d.Root.Any(func(n *tree.Node) bool { return n.Origin.Line < 1 }) {
			t.Fatal("a node has no line")
		}
		if d.Root.Size() < 10_000 { // more could pass the limit on output
			checkRoundTrip(t, d, d.Root)
		}
	})
}

func FuzzWrite(f *testing.F) {
	d := mustRead(f, styledYAML)
	for i, seed := range []string{"a\n  b\n", "\ta", " a\n", "on", "a: b", "A.B"} {
		f.Add("Fn::GetAtt", seed, uint8(i), uint8(5*i))
	}
	f.Fuzz(func(t *testing.T, key, text string, inner, outer uint8) {
		origin := func(i uint8) tree.Origin { return tree.Origin{Layout: int32(int(i) % (len(d.layouts) + 1))} }
		value := &tree.Node{Kind: tree.String, Text: strings.ToValidUTF8(text, "?"), Origin: origin(inner)}
		entry := &tree.Node{Kind: tree.Map, Origin: origin(outer), Fields: []tree.Field{{Key: strings.ToValidUTF8(key, "?"), Value: value, Origin: origin(inner)}}}
		checkRoundTrip(t, d, value)
		checkRoundTrip(t, d, d.Root.With("a", &tree.Node{Kind: tree.List, Origin: origin(outer), Items: []*tree.Node{value, entry}}))
	})
}
