package macro_test

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// eachSample visits AWS's sample templates, which are not part of the project.
func eachSample(t *testing.T, visit func(name string, document *template.Document)) {
	for _, f := range harness.Templates(t, harness.Samples) {
		document, err := template.Read(f.Name, strings.NewReader(f.Text))
		if err != nil {
			t.Error(err)
			continue
		}
		// Two of the files are a macro's events.
		if document.Root.Get("Resources") != nil {
			visit(f.Name, document)
		}
	}
}

func TestSamplesComeBackUnchanged(t *testing.T) {
	server := awstest.Start(t, sharedWorld(t))
	handler, counts := &macro.Handler{Config: server.Config()}, map[template.Format]int{}
	samples := map[string]*tree.Node{}
	eachSample(t, func(name string, document *template.Document) {
		root := document.Root.With("Transform", nil)
		response := invoke(ownAccount(t), t, handler, eventFor(root).JSON())
		if response.Status != macro.Success || !readTree(t, string(response.Fragment)).Equal(root) {
			t.Errorf("%s changed: %s", name, response.ErrorMessage)
		}
		for _, format := range []template.Format{template.JSON, template.YAML} {
			if text, err := document.Write(root, format); err != nil || !readTree(t, string(text)).Equal(root) {
				t.Errorf("%s changed when written as %s: %v", name, format, err)
			}
		}
		counts[document.Format]++
		samples[name] = root
	})
	if calls := server.Stats().Total; calls != 0 {
		t.Errorf("%d calls were made", calls)
	}
	// With a lookup in it, the whole template goes through the rewrite.
	lookup := readTree(t, "{Type: Lookup::EC2::VPC, Properties: {Identifier: vpc-0a}}")
	for name, root := range samples {
		response := invoke(ownAccount(t), t, handler, eventFor(root.With("Resources", root.Get("Resources").With("AddedLookup", lookup))).JSON())
		if got := withoutRecord(readTree(t, string(response.Fragment))); response.Status != macro.Success || !got.Equal(root) {
			t.Errorf("%s changed beside a lookup: %s", name, response.ErrorMessage)
		}
	}
	t.Logf("unchanged: %d JSON and %d YAML templates", counts[template.JSON], counts[template.YAML])
}

// Each resource in turn becomes a lookup of itself, so every use of it is known to be right.
func TestSamplesWithResourcesSwappedForLookupsPassTheCheck(t *testing.T) {
	swaps, uses := 0, 0
	handle := readTree(t, "{Type: AWS::CloudFormation::WaitConditionHandle}")
	eachSample(t, func(name string, document *template.Document) {
		resources := document.Root.Get("Resources")
		for _, f := range resources.Entries() {
			lookup := lookupOf(f.Value)
			if lookup == nil {
				continue
			}
			out := transform.Run(t.Context(), transform.Input{Template: document.Root.With("Resources", resources.With(f.Key, lookup).With("AddedHandle", handle))})
			swaps, uses = swaps+1, uses+len(out.Uses)
			for _, d := range out.Diagnostics {
				if !strings.Contains(d.Cause, "nothing refers to") {
					t.Errorf("%s: %v", name, d)
				}
			}
		}
	})
	t.Logf("%d swaps, %d uses checked", swaps, uses)
}

// lookupOf returns a lookup that finds a resource by its identifier, or nil if its type has no such lookup with a Ref.
func lookupOf(resource *tree.Node) *tree.Node {
	typ, ok := catalog.Find(resource.Get("Type").Scalar())
	if !ok || !typ.Readable || typ.SpecOnly {
		return nil
	}
	if _, known := typ.RefNeeds(); !known {
		return nil
	}
	identifier := tree.NewString(strings.Repeat("x|", len(typ.Identifier)-1) + "x")
	return tree.NewMap(
		tree.Field{Key: "Type", Value: tree.NewString("Lookup::" + strings.TrimPrefix(typ.Name, "AWS::"))},
		tree.Field{Key: "Properties", Value: tree.NewMap(tree.Field{Key: "Identifier", Value: identifier})},
	)
}
