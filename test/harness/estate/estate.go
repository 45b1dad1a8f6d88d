// Package estate deploys a data set of real templates on the fake AWS, as their owners would have:
// packaged, with their nested stacks, and with parameters that name one another's stacks.
//
// Of the product it uses only the parser, so that it can judge plan and adopt. It runs no SAM
// translator: the processed template of a SAM stack is its original with the includes in place.
package estate

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

// Estate is a data set that was unpacked and deployed. Serve its World with awstest.Start.
type Estate struct {
	World       fakeaws.World
	Deployments []Deployment

	t   testing.TB
	dir string
	// templates has each by its path, and paths has those in the order of the archive.
	templates map[string]*tree.Node
	paths     []string
	// stored has the names of the SSM parameters in the World, and ids counts the physical IDs that were made up.
	stored map[string]bool
	ids    int
}

// Deployment is a template and the top-level stack that was made from it.
type Deployment struct {
	// Name is the template's in the archive.
	Name, Stack string
	// Source is the path of the template as it was written. Packaged is that of what packaging
	// made of it, and is Source if there was nothing to upload.
	Source, Packaged string
}

// deadLetters stands in for a nested template that the e-commerce services share, and that the data set lacks.
const deadLetters = `Parameters:
  AlarmAction: {Type: String, Default: ""}
Resources:
  Queue: {Type: AWS::SQS::Queue}
  Alarm: {Type: AWS::CloudWatch::Alarm, Properties: {AlarmActions: [!Ref AlarmAction]}}
Outputs:
  QueueArn: {Value: !GetAtt Queue.Arn}
`

// Deploy unpacks an archive of package harness in a temporary folder, and makes a stack of each of its templates.
// Without the data set, the test is skipped.
func Deploy(t testing.TB, dataSet string) *Estate {
	t.Helper()
	e := &Estate{t: t, dir: t.TempDir(), templates: map[string]*tree.Node{}, stored: map[string]bool{}}
	if err := os.CopyFS(e.dir, harness.Archive(t, dataSet)); err != nil {
		t.Fatal(err)
	}
	shared := filepath.Join(e.dir, "shared", "templates")
	if err := os.MkdirAll(shared, 0o700); err != nil {
		t.Fatal(err)
	}
	e.read(harness.WriteFile(t, shared, "dlq.yaml", deadLetters))
	for _, f := range harness.Templates(t, dataSet) {
		if source := filepath.Join(e.dir, filepath.FromSlash(f.Name)); e.read(source).Get("Resources").Is(tree.Map) {
			e.paths = append(e.paths, source)
			e.Deployments = append(e.Deployments, Deployment{Name: f.Name, Stack: e.stackName(source), Source: source})
		}
	}
	for i, d := range e.Deployments {
		e.create(d.Stack, "", d.Source, nil)
		e.Deployments[i].Packaged = d.Source
		if text := e.packagedText(d.Source); text != harness.ReadFile(t, d.Source) {
			e.Deployments[i].Packaged = harness.WriteFile(t, filepath.Dir(d.Source), "packaged-"+filepath.Base(d.Source), text)
		}
	}
	return e
}

// DeployWithParents adds another stack of a template, and gives it the optional parent stacks too. It returns its name.
func (e *Estate) DeployWithParents(d Deployment) string {
	passed := map[string]string{}
	for _, p := range e.read(d.Source).Get("Parameters").Entries() {
		if parent := e.stackFor(d.Source, p); parent != "" {
			passed[p.Key] = parent
		}
	}
	name := d.Stack + "-with-parents"
	e.create(name, "", d.Source, passed)
	return name
}

// read returns nil for a file that is missing or does not parse.
func (e *Estate) read(path string) *tree.Node {
	if root, done := e.templates[path]; done {
		return root
	}
	text, _ := os.ReadFile(path) // an empty text does not parse
	e.templates[path] = parse(string(text))
	return e.templates[path]
}

func parse(text string) *tree.Node {
	document, err := template.ReadTemplate("template", strings.NewReader(text))
	if err != nil {
		return nil
	}
	return document.Root
}

func (e *Estate) stackName(path string) string {
	return strings.NewReplacer(string(filepath.Separator), "-", ".", "-", "_", "-", " ", "-").Replace(path[len(e.dir)+1:])
}

// create adds a stack and those nested in it, and returns its outputs.
func (e *Estate) create(name, parent, path string, passed map[string]string) map[string]string {
	root := e.read(path)
	s := &stack{root: root, children: map[string]map[string]string{}, Stack: fakeaws.Stack{
		Name: name, Parent: parent, Template: tree.NewString(e.packagedText(path)),
		Parameters: map[string]string{}, Resolved: map[string]string{}, Resources: map[string]string{}, Outputs: map[string]string{}, Exports: map[string]string{},
	}}
	if packaged := e.packaged(path); !packaged.Equal(root) {
		s.Processed = e.withIncludes(packaged)
	}
	for _, p := range root.Get("Parameters").Entries() {
		e.setParameter(s, path, p, passed)
	}
	for _, r := range root.Get("Resources").Entries() {
		s.Resources[r.Key] = e.physicalID(r.Value.Get("Type").Scalar())
	}
	for _, r := range root.Get("Resources").Entries() {
		address := cmp.Or(r.Value.Get("Properties").Get("TemplateURL"), r.Value.Get("Properties").Get("Location"))
		if !isChild(r.Value) || address == nil {
			continue
		}
		if child := e.childAt(path, s.text(address)); child != "" {
			arguments := map[string]string{}
			for _, p := range r.Value.Get("Properties").Get("Parameters").Entries() {
				arguments[p.Key] = s.text(p.Value)
			}
			s.Resources[r.Key] = name + "-" + r.Key
			s.children[r.Key] = e.create(s.Resources[r.Key], name, child, arguments)
		}
	}
	s.finish()
	e.World.Stacks = append(e.World.Stacks, s.Stack)
	return s.Outputs
}

func isChild(resource *tree.Node) bool {
	typeName := resource.Get("Type").Scalar()
	return typeName == "AWS::CloudFormation::Stack" || typeName == "AWS::Serverless::Application"
}
