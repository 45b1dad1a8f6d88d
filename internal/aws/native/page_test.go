package native_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/aws/native"
	"github.com/datalookup/datalookup/internal/aws/reader"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/test/harness"
)

const (
	installedIntroduction = "# Types\n\n`datalookup describe` lists every type, and `datalookup describe TYPE` shows one in full.\n\n" +
		"## The types that the installed role reads\n\nThese are the common types. For another, run `datalookup install --for TEMPLATE`.\n"
	nativeIntroduction = `
## Types with a native reader

These types are read from their own service, which is faster than Cloud Control or tells more. A property that
the reader does not give still comes from Cloud Control. A lookup fails if its reader is denied a call.

- **Adds** has the properties that CloudFormation's schema of the type lacks.
- **Narrowed by** has the properties that shorten a search when they are tested with a plain value or, where the
  service allows it, with a pattern or several values. Other tests work too, on a longer listing.
- An **implied filter** applies although the lookup does not write it.
`
)

func TestThePageOfTypesIsCurrent(t *testing.T) {
	kinds := map[string][]string{}
	for _, name := range policy.InstalledTypes() {
		parts := strings.Split(name, "::")
		kinds[parts[1]] = append(kinds[parts[1]], parts[2])
	}
	text := installedIntroduction + harness.Head("Service", "Types")
	for _, service := range slices.Sorted(maps.Keys(kinds)) {
		text += harness.Row("`"+service+"`", catalog.Quoted(kinds[service], ", "))
	}
	text += nativeIntroduction
	for _, r := range slices.SortedFunc(slices.Values(native.All()), func(a, b *reader.Reader) int { return strings.Compare(a.Name, b.Name) }) {
		text += typeSection(r)
	}
	harness.Page(t, "types.md", text)
}

func typeSection(r *reader.Reader) string {
	text := "\n### " + strings.TrimPrefix(r.Name, "AWS::") + "\n\n"
	item := func(label, content string) {
		if content != "" {
			text += "- **" + label + ":** " + content + "\n"
		}
	}
	added, notes := catalog.Quoted(r.Added(), ", "), []string{r.Notes}
	switch r.CloudControl {
	case reader.NotInCloudControl:
		ref := r.Identifier.Properties
		if r.Rules.RefPath != "" {
			ref = []string{r.Rules.RefPath}
		}
		if added = "the whole type, with " + added; len(ref) == 1 {
			notes = append(notes, "`Ref` is "+catalog.Quoted(ref, "")+".")
		}
	case reader.NeverAsked:
		notes = append(notes, "Cloud Control is never asked.")
	case reader.OtherProperties, reader.OtherForms:
	}
	if r.Rules.NeedsOwners {
		notes = append(notes, "A search needs `Owners`, since anyone can publish one.")
	}
	var inputs []string
	for _, set := range r.Rules.ListInputs {
		inputs = append(inputs, catalog.Quoted(set, " and "))
	}
	if inputs != nil {
		notes = append(notes, "A search needs "+strings.Join(inputs, ", or ")+".")
	}
	item("Adds", added)
	item("Narrowed by", catalog.Quoted(r.Facts().Narrowable, ", "))
	for _, implied := range r.Rules.Implied {
		item("Implied filter", implied.Sentence())
	}
	item("Notes", strings.TrimSpace(strings.Join(notes, " ")))
	return text
}
