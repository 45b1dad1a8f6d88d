package view

import (
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/stored"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

const jsonIntroduction = "# JSON output and stored formats\n\n" +
	"With `--json`, a command writes one object, to which later releases may add keys. The exception is `render`, which\n" +
	"writes the template. A file that cannot be read, or missing credentials, can end a command before it writes any.\n" +
	"Every later release reads version 1 of the stored formats.\n\nA key marked `?` may be absent.\n"

func TestThePageOfJSONIsCurrent(t *testing.T) {
	page := shapePage{t: t, packages: map[string]harness.Declarations{}}
	text := jsonIntroduction + harness.Head("Written by", "Object")
	for _, output := range []struct {
		by    string
		model Model
	}{
		{"check", Check{}}, {"preview", Preview{}}, {"lock", Lock{}}, {"plan", Plan{}}, {"plan --stack A --stack B", Plans{}},
		{"diff", Diff{}}, {"diff --all", RegionDiff{}}, {"where-used", &WhereUsed{}}, {"--regions", Regions{}},
		{"--regions", UnreadRegion{}}, {"adopt", &Adoption{}}, {"find", Found{}},
		{"describe", Types{}}, {"describe TYPE", Description{}}, {"policy", Policies{}}, {"schema", Schemas{}},
		{"install, uninstall", Rollout{}}, {"doctor", Diagnosis{}},
	} {
		text += harness.Row("`"+output.by+"`", page.shape(reflect.TypeOf(output.model)))
	}
	outputs := page.objects()
	text += harness.Head("Stored format", "Object") +
		harness.Row("The record in a processed template", page.shape(reflect.TypeFor[stored.Record]())) +
		harness.Row("A lock file", page.shape(reflect.TypeFor[stored.LockFile]())) +
		harness.Row("A snapshot", page.shape(reflect.TypeFor[stored.Snapshot]()))
	harness.Page(t, "json.md", text+"\n## Output\n"+outputs+"\n## Stored formats\n"+page.objects())

	files, _ := filepath.Glob("*.go")
	model := regexp.MustCompile(`(?m)^func \(\w+ \*?(\w+)\) text\(\w+ \*table\)`)
	for _, file := range files {
		for _, match := range model.FindAllStringSubmatch(harness.ReadFile(t, file), -1) {
			// A Proposal is only ever shown as text.
			if name := match[1]; name != "Proposal" && !slices.ContainsFunc(page.met, func(k reflect.Type) bool { return k.Name() == name }) {
				t.Errorf("add the model %s to this test", name)
			}
		}
	}
}

// shapePage describes Go types as the JSON that they become.
type shapePage struct {
	t        *testing.T
	packages map[string]harness.Declarations
	// met has the objects that something has linked to, and written counts those that have their section.
	met     []reflect.Type
	written int
}

func (p *shapePage) declared(kind reflect.Type) harness.Declarations {
	folder := strings.TrimPrefix(kind.PkgPath(), "github.com/datalookup/datalookup/")
	if _, ok := p.packages[folder]; !ok {
		p.packages[folder] = harness.Declared(p.t, folder)
	}
	return p.packages[folder]
}

func objectTitle(kind reflect.Type) string {
	if from := path.Base(kind.PkgPath()); from != "view" {
		return from + "." + kind.Name()
	}
	return kind.Name()
}

func (p *shapePage) shape(kind reflect.Type) string {
	switch k := kind.Kind(); {
	case kind == reflect.TypeFor[tree.Node]():
		return "any value"
	case kind == reflect.TypeFor[diag.Code]():
		return "a [code](codes.md)"
	case kind == reflect.TypeFor[Model]():
		return "the command's object"
	case k == reflect.Pointer:
		return p.shape(kind.Elem())
	case k == reflect.Slice:
		return "list of " + p.shape(kind.Elem())
	case k == reflect.Map:
		return "map of " + p.shape(kind.Elem())
	case k == reflect.Bool:
		return "boolean"
	case k == reflect.Int:
		return "number"
	case k == reflect.String && kind.PkgPath() == "":
		return "text"
	case k == reflect.String:
		var words []string
		for _, c := range p.declared(kind).Constants {
			if c.Type == kind.Name() {
				words = append(words, "`"+c.Value+"`")
			}
		}
		return strings.Join(words, ", ")
	case k != reflect.Struct:
		p.t.Fatalf("the page has no words for %s", kind)
	}
	if !slices.Contains(p.met, kind) {
		p.met = append(p.met, kind)
	}
	return fmt.Sprintf("[%s](#%s)", objectTitle(kind), strings.ToLower(strings.ReplaceAll(objectTitle(kind), ".", "")))
}

// objects returns a section for each object that lacks one, and for those that they lead to.
func (p *shapePage) objects() (text string) {
	for ; p.written < len(p.met); p.written++ {
		kind := p.met[p.written]
		comment := p.declared(kind).Comments[kind.Name()]
		if comment == "" {
			p.t.Errorf("%s needs a comment", kind)
		}
		text += "\n### " + objectTitle(kind) + "\n\n" + comment + harness.Head("Key", "Holds", "Meaning") + p.keys(kind)
	}
	return text
}

func (p *shapePage) keys(kind reflect.Type) (rows string) {
	if kind.Kind() == reflect.Pointer {
		kind = kind.Elem()
	}
	comments := p.declared(kind).Comments
	// Fields that are declared together share a comment, and so a row.
	var together []string
	for field := range kind.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous:
			rows += p.keys(field.Type)
		case name == "-" || !field.IsExported():
		case name != "":
			p.t.Errorf("%s.%s has another name in JSON than in its comment", kind, field.Name)
		default:
			key := "`" + field.Name + "`"
			if strings.Contains(options, "omit") {
				key += "?"
			}
			comment, next := comments[kind.Name()+"."+field.Name], field.Index[0]+1
			if together = append(together, key); comment == "" || next == kind.NumField() || comments[kind.Name()+"."+kind.Field(next).Name] != comment {
				rows, together = rows+harness.Row(strings.Join(together, ", "), p.shape(field.Type), comment), nil
			}
		}
	}
	return rows
}
