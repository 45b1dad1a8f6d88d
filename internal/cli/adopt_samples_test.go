package cli

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template/edit"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

// TestAdoptInSamples pastes an ID, and then an import, into one property of each of AWS's sample templates.
// Adopt must keep every other line, and leave the plan as it was: empty, unless something cannot be compared.
func TestAdoptInSamples(t *testing.T) {
	archive := harness.Archive(t, harness.Samples)
	server := startAdoptAWS(t, func(*fakeaws.World) {})
	if err := os.CopyFS(".", archive); err != nil {
		t.Fatal(err)
	}
	random, counts := rand.New(rand.NewPCG(3, 4)), map[string]int{}
	for _, f := range harness.Templates(t, harness.Samples) {
		for _, value := range []*tree.Node{tree.NewString("vpc-0000000a"), tree.NewMap().With("Fn::ImportValue", tree.NewString("prod-VpcId"))} {
			before, root := withSeededProperty(t, []byte(f.Text), value, random)
			if root == nil {
				counts["no resource to paste into"]++
				continue
			}
			name := harness.WriteFile(t, path.Dir(f.Name), "adopting"+path.Ext(f.Name), before)
			server.PutStack(deployedSample(before, root))
			counts[checkAdoptedSample(t, f.Name, name, before)]++
		}
	}
	t.Log(counts)
	if counts["empty plan"] < 400 {
		t.Errorf("too few samples were proved: %v", counts)
	}
}

var onlyUnknown = regexp.MustCompile(`^Stack shop: \d+ unknown(, \d+ in Outputs)?\n`)

func checkAdoptedSample(t *testing.T, sample, name, before string) (result string) {
	adopted := runOnShop("adopt", name, "--write")
	after := harness.ReadFile(t, name)
	if said := strings.Join(strings.Fields(adopted.stderr), " "); adopted.code == exitDone && after == before {
		for _, reason := range []string{"it fills a password", "it fills a nested stack's NoEcho parameter", "SAM hashes this text"} {
			if strings.Contains(said, reason) {
				return reason
			}
		}
	}
	if adopted.code != exitDone || !strings.Contains(after, "Lookup::EC2::VPC") || strings.Contains(after, "vpc-0000000a") || strings.Contains(after, "prod-VpcId") {
		t.Errorf("%s: %+v", sample, adopted)
		return "failed"
	}
	// The old lines must all be there still, in order, but for those of the value and of a Transform that gains an entry.
	old, rest := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	for i, line := range old {
		switch found := slices.Index(rest, line); {
		case strings.Contains(line, "vpc-0000000a"), strings.Contains(line, "prod-VpcId"), strings.Contains(line, "Transform"):
		case i+1 < len(old) && strings.Contains(old[i+1], "prod-VpcId"): // the key above an import, which now fits on its line
		case found < 0:
			t.Errorf("%s lost line %d, %q:\n%s", sample, i+1, line, adopted.stdout)
			return "failed"
		default:
			rest = rest[found+1:]
		}
	}
	// The lookup and the Transform take at most 23 lines, in JSON with a line for each bracket.
	if added := strings.Count(after, "\n") - strings.Count(before, "\n"); added > 23 {
		t.Errorf("%s gained %d lines:\n%s", sample, added, adopted.stdout)
	}
	switch plan := runOnShop("plan", name); {
	case plan.code == exitDone:
		return "empty plan"
	case !onlyUnknown.MatchString(plan.stdout) || !strings.Contains(adopted.stderr, "Either way, plan cannot compare"):
		t.Errorf("%s: plan gives %+v after %+v", sample, plan, adopted)
	}
	return "unknown before and after"
}

// withSeededProperty gives an unconditional resource a value: as its VpcId, or in place of a one-line string.
func withSeededProperty(t *testing.T, text []byte, value *tree.Node, random *rand.Rand) (string, *tree.Node) {
	editor, err := edit.New("sample", bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	var choices []*tree.Node
	resources := editor.Root.Get("Resources")
	for _, resource := range resources.Entries() {
		properties := resource.Value.Get("Properties")
		if resource.Value.Get("Type") == nil || resource.Value.Get("Condition") != nil {
			continue
		}
		keys := []string{"VpcId"}
		for _, f := range properties.Entries() {
			// Whatever text a CodeUri holds is taken for a local path.
			if f.Key != "CodeUri" && f.Value.Is(tree.String) && !strings.Contains(f.Value.Text, "\n") {
				keys = append(keys, f.Key)
			}
		}
		for _, key := range keys {
			choices = append(choices, editor.Root.With("Resources", resources.With(resource.Key, resource.Value.With("Properties", properties.With(key, value)))))
		}
	}
	if len(choices) == 0 {
		return "", nil
	}
	root := choices[random.IntN(len(choices))]
	edited, err := editor.Rewrite(root)
	if err != nil {
		t.Fatal(err)
	}
	return string(edited), root
}

func deployedSample(text string, root *tree.Node) fakeaws.Stack {
	stack := fakeaws.Stack{Name: "shop", Template: tree.NewString(text), Parameters: map[string]string{}, Resolved: map[string]string{}}
	for _, p := range root.Get("Parameters").Entries() {
		value := cmp.Or(p.Value.Get("Default"), tree.NewString("1"))
		if allowed := p.Value.Get("AllowedValues").Elements(); len(allowed) > 0 && p.Value.Get("Default") == nil {
			value = allowed[0]
		}
		if stack.Parameters[p.Key] = value.Scalar(); strings.HasPrefix(p.Value.Get("Type").Scalar(), "AWS::SSM::Parameter::Value") {
			stack.Parameters[p.Key], stack.Resolved[p.Key] = "/shop/image", "ami-0000000a"
		}
	}
	return stack
}
