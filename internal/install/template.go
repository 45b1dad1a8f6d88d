package install

import (
	"path"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// The parameters of macro-template.yaml that install sets or adds to.
const (
	codeBucket          = "CodeBucket"
	codeBucketPerRegion = "CodeBucketPerRegion"
	codeKey             = "CodeKey"
	assumableRoles      = "AssumableRoleArns"
	extraActions        = "ExtraActions"
)

// Template is macro-template.yaml.
type Template struct {
	text string
	root *tree.Node
}

// ReadTemplate parses the text of macro-template.yaml.
func ReadTemplate(text string) (*Template, error) {
	document, err := template.Read("macro-template.yaml", strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return &Template{text: text, root: document.Root}, nil
}

// SettingNames returns the parameters that are the user's to choose.
func (t *Template) SettingNames() (names []string) {
	for _, parameter := range t.root.Get("Parameters").Entries() {
		if !slices.Contains([]string{codeBucket, codeBucketPerRegion, codeKey}, parameter.Key) {
			names = append(names, parameter.Key)
		}
	}
	return names
}

func (t *Template) declaration(parameter string) *tree.Node {
	return t.root.Get("Parameters").Get(parameter)
}

func (t *Template) defaultOf(parameter string) string {
	return t.declaration(parameter).Get("Default").Scalar()
}

// allows reports whether the macro's role may call an action on any resource, whatever the settings are.
func (t *Template) allows(action string) bool {
	names := func(pattern *tree.Node) bool {
		matched, _ := path.Match(pattern.Scalar(), action) // a pattern that is malformed matches nothing
		return matched
	}
	return t.root.Get("Resources").Get("Role").Any(func(statement *tree.Node) bool {
		return statement.Get("Effect").Scalar() == "Allow" && statement.Get("Resource").Scalar() == "*" && statement.Get("Action").Any(names)
	})
}
