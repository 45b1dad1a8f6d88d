package catalog

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

// recordedReads returns what Cloud Control gave for real resources. The file is not part of the project.
func recordedReads(t *testing.T) []*tree.Node {
	t.Helper()
	text := harness.DataSet(t, "recorded-reads.jsonl")
	var rows []*tree.Node
	for line := range strings.Lines(string(text)) {
		rows = append(rows, parse(t, line))
	}
	return rows
}

func recordedIdentifier(kind *Type, properties *tree.Node) (string, bool) {
	var parts []string
	for _, path := range kind.Identifier {
		value := properties
		for step := range strings.SplitSeq(path, ".") {
			value = value.Get(step)
		}
		if !value.IsScalar() {
			return "", false
		}
		parts = append(parts, value.Scalar())
	}
	return strings.Join(parts, "|"), true
}

func TestTypesRecordedWithSystemTagsAreKnownToShowThem(t *testing.T) {
	for _, row := range recordedReads(t) {
		kind := find(t, row.Get("TypeName").Scalar())
		if strings.Contains(string(row.Get("Properties").Get(kind.Tags).JSON()), `"aws:cloudformation:`) && !kind.ShowsSystemTags {
			t.Errorf("%s lacks ShowsSystemTags in facts.txt", kind.Name)
		}
	}
}

func TestRefIsTheRecordedPhysicalIDOrRefused(t *testing.T) {
	recorded, answered := map[string]bool{}, map[string]bool{}
	for _, row := range recordedReads(t) {
		kind, properties := find(t, row.Get("TypeName").Scalar()), row.Get("Properties")
		identifier, ok := recordedIdentifier(kind, properties)
		want := row.Get("PhysicalId").Scalar()
		// A group declared without VpcId is known by its name. A read cannot show that, so Ref is always the ID.
		if !ok || kind.Name == "AWS::EC2::SecurityGroup" && want == properties.Get("GroupName").Scalar() {
			continue
		}
		recorded[kind.Name] = true
		if got, ok := kind.Ref(identifier, properties); ok && got != want {
			t.Errorf("Ref of %s is %q, want %q", kind.Name, got, want)
		} else if ok {
			answered[kind.Name] = true
		}
	}
	t.Logf("Ref is known for %d of %d types", len(answered), len(recorded))
	if len(answered)*100 < len(recorded)*85 {
		t.Error("that is under 85%")
	}
}
