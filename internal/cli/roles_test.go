package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

func treeOf(t *testing.T, text string) *tree.Node {
	t.Helper()
	document, err := template.Read("input", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return document.Root
}

func textsOf(list *tree.Node) (texts []string) {
	for _, item := range list.Elements() {
		texts = append(texts, item.Text)
	}
	return texts
}

// installedActions returns what the installer's role may do.
func installedActions(t *testing.T) (actions []string) {
	installer := treeOf(t, harness.ReadFile(t, harness.InCheckout("macro-template.yaml")))
	for _, statement := range props.Get(installer, "Resources.Role.Properties.Policies.PolicyDocument.Statement").Elements() {
		if branches := statement.Get("Fn::If").Elements(); branches != nil {
			statement = branches[1]
		}
		if statement.Get("Effect").Scalar() == "Allow" {
			actions = append(actions, textsOf(statement.Get("Action"))...)
		}
	}
	return actions
}

// templateUsing returns a template that uses those attributes of one lookup.
func templateUsing(lookup string, attributes ...string) string {
	text := "Transform: DataLookup\nResources:\n  It: " + lookup + "\n  Use:\n    Type: Custom::Use\n    Properties:\n"
	for i, attribute := range attributes {
		use := "!GetAtt It." + attribute
		if attribute == "Ref" {
			use = "!Ref It"
		}
		text += fmt.Sprintf("      Value%d: %s\n", i, use)
	}
	return text
}

// The table counts the lookups of public Terraform repositories, and is not part of the project. Run with -v for the share.
// It has 2,943 data blocks of 20 repositories, less the 14% that read secrets, and no repository weighs over 6.5%.
// How each is spelt in DataLookup is model-labelled. The common types were chosen for this same table.
func TestMostOfWhatPeopleLookUpWorksAsInstalled(t *testing.T) {
	const leastPercent = 97
	table := harness.DataSet(t, "demand.tsv")
	serve(t, "")
	installed := installedActions(t)
	var all, checked, allowed float64
	for _, line := range strings.Split(strings.TrimSuffix(string(table), "\n"), "\n")[1:] {
		columns := strings.Split(line, "\t")
		percent, err := strconv.ParseFloat(columns[0], 64)
		if err != nil || len(columns) != 6 {
			t.Fatalf("cannot read the row %q", line)
		}
		all += percent
		source, typeName, properties, attributes := columns[2], columns[3], columns[4], strings.Fields(columns[5])
		if typeName == "" {
			t.Logf("%.2f%% %s: there is no such lookup", percent, source)
			continue
		}
		text := templateUsing(fmt.Sprintf(`{"Type": "Lookup::%s", "Properties": %s}`, typeName, properties), attributes...)
		if got := run(text, "check", "-"); got.code != exitDone || strings.Contains(got.stdout+got.stderr, "warning:") {
			t.Logf("%.2f%% %s: %s", percent, source, strings.TrimSpace(got.stdout+got.stderr))
			continue
		}
		checked += percent
		if lacking := slices.DeleteFunc(grantedActions(t, text), func(action string) bool { return slices.Contains(installed, action) }); len(lacking) > 0 {
			t.Logf("%.2f%% %s: the role lacks %v", percent, source, lacking)
			continue
		}
		allowed += percent
	}
	t.Logf("%.1f%% passes check without a warning, and %.1f%% is also allowed by the installer's role", 100*checked/all, 100*allowed/all)
	if 100*allowed/all < leastPercent {
		t.Errorf("that is under %d%%", leastPercent)
	}
}
