package macro_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// recipeTexts maps each heading of the cookbook to the text under it.
func recipeTexts(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, section := range strings.Split(harness.ReadFile(t, harness.InCheckout("docs/cookbook.md")), "\n## ")[1:] {
		title, text, _ := strings.Cut(section, "\n")
		texts[title] = text
	}
	return texts
}

// recipes maps each heading of the cookbook to the template under it.
func recipes(t *testing.T) map[string]*tree.Node {
	t.Helper()
	all := map[string]*tree.Node{}
	for title, section := range recipeTexts(t) {
		blocks := strings.Split(section, "```")
		if len(blocks) != 3 || !strings.HasPrefix(blocks[1], "yaml\n") {
			t.Fatalf("%q must have one block of YAML", title)
		}
		all[title] = readTree(t, strings.TrimPrefix(blocks[1], "yaml\n"))
	}
	return all
}

// cook returns a recipe's processed template, and the actions that it called.
func cook(t *testing.T, recipe *tree.Node, listing string) (processed *tree.Node, called []string) {
	t.Helper()
	world := awstest.World(t, harness.ReadFile(t, "testdata/cookbook/account.yaml"))
	world.List = listing
	server := awstest.Start(t, world)
	event := eventFor(recipe)
	if props.Get(recipe, "Transform.0.Parameters.StackName") != nil {
		event = event.With("params", tree.NewMap().With("StackName", tree.NewString("shop")))
	}
	response := invoke(inAccount(t.Context(), fakeaws.DefaultAccount), t, &macro.Handler{Config: server.Config()}, event.JSON())
	if response.Status != macro.Success {
		t.Fatal(response.ErrorMessage)
	}
	return readTree(t, string(response.Fragment)), slices.Sorted(maps.Keys(server.Stats().Calls))
}

func TestCookbookRecipesGiveTheirValues(t *testing.T) {
	all, values := recipes(t), readTree(t, harness.ReadFile(t, "testdata/cookbook/values.yaml"))
	if len(all) != len(values.Fields) {
		t.Errorf("there are %d recipes, and values for %d", len(all), len(values.Fields))
	}
	for title, recipe := range all {
		t.Run(title, func(t *testing.T) {
			if len(values.Get(title).Entries()) == 0 {
				t.Fatal("testdata/cookbook/values.yaml has nothing for this recipe")
			}
			for _, listing := range []string{"Identifiers", "Whole"} {
				processed, _ := cook(t, recipe, listing)
				for _, want := range values.Get(title).Fields {
					resource, path, _ := strings.Cut(want.Key, ".")
					if got := props.Get(processed.Get("Resources").Get(resource).Get("Properties"), path); !got.Equal(want.Value) {
						t.Errorf("%s, listing %s: got %s, want %s", want.Key, listing, got.JSON(), want.Value.JSON())
					}
				}
			}
		})
	}
}

func TestCookbookRecipesSayWhatBecomesOfAMovedAnswer(t *testing.T) {
	claim, texts := regexp.MustCompile(`\*\*(Guarded|Kept|Followed):\*\* ([^.]+)\.`), recipeTexts(t)
	for title, recipe := range recipes(t) {
		t.Run(title, func(t *testing.T) {
			said := map[string]string{}
			for _, match := range claim.FindAllStringSubmatch(texts[title], -1) {
				for name := range strings.SplitSeq(match[2], ", ") {
					said[strings.Trim(name, "`")] = match[1]
				}
			}
			if at := claim.FindStringIndex(texts[title]); at == nil || !strings.Contains(texts[title][at[0]:], "`Keep") {
				t.Error("the recipe must end by saying which Keep suits it")
			}
			processed, _ := cook(t, recipe, "Identifiers")
			record, err := keep.ReadRecord(processed)
			if err != nil {
				t.Fatal(err)
			}
			// The record has the exact answer of a guarded lookup and of a kept one alike.
			done := map[string]string{}
			for _, entry := range record.Entries {
				if entry.Type == cfn.ValuesType {
					continue
				}
				if done[entry.Name] = "Followed"; entry.Kept != nil {
					done[entry.Name] = "Guarded"
				}
			}
			for _, l := range transform.Run(t.Context(), transform.Input{Template: recipe}).Lookups {
				if l.Kept && done[l.Name] == "Guarded" {
					done[l.Name] = "Kept"
				}
			}
			if !maps.Equal(said, done) {
				t.Errorf("the recipe says %v, but the macro does %v", said, done)
			}
		})
	}
}

// installedActions returns what the installer allows the macro's role, once it has roles to assume.
func installedActions(t *testing.T) (allowed []string) {
	resources := readTree(t, harness.ReadFile(t, harness.InCheckout("macro-template.yaml"))).Get("Resources")
	for _, statement := range slices.Concat(
		props.Get(resources, "Role.Properties.Policies.PolicyDocument.Statement").Elements(),
		props.Get(resources, "AssumePolicy.Properties.PolicyDocument.Statement").Elements(),
	) {
		if branches := statement.Get("Fn::If").Elements(); branches != nil {
			statement = branches[1]
		}
		if statement.Get("Effect").Scalar() == "Allow" {
			for _, action := range props.Flat([]*tree.Node{statement.Get("Action")}).Items {
				allowed = append(allowed, action.Text)
			}
		}
	}
	return allowed
}

func TestCookbookRecipesPassCheckAndFitTheInstallersRole(t *testing.T) {
	allowed := installedActions(t)
	for title, recipe := range recipes(t) {
		t.Run(title, func(t *testing.T) {
			checked := transform.Run(t.Context(), transform.Input{Template: recipe})
			if len(checked.Diagnostics) > 0 {
				t.Fatal(checked.Diagnostics)
			}
			var needs []policy.Need
			for _, l := range checked.Lookups {
				if l.Computed {
					continue
				}
				need := policy.NeedOf(l.Query, l.Attributes)
				need.Kept, need.Guarded = l.Kept, l.Guarded
				needs = append(needs, need)
			}
			// The policy adds the calls that Cloud Control's handlers make in turn, which the fake does not see.
			var needed []string
			for _, p := range policy.Build(needs) {
				needed = append(needed, p.Actions...)
			}
			_, called := cook(t, recipe, "Identifiers")
			for _, action := range called {
				if !slices.Contains(needed, action) {
					t.Errorf("it calls %s, which datalookup policy does not grant", action)
				}
			}
			for _, action := range needed {
				if !slices.Contains(allowed, action) {
					t.Errorf("it needs %s, which the installer's role lacks", action)
				}
			}
		})
	}
}
