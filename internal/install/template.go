package install

import (
	"path"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// The parameters of macro-template.yaml that install sets or adds to.
const (
	macroName           = "MacroName"
	codeSha256          = "CodeSha256"
	commonTypes         = "CommonTypes"
	parameterPaths      = "ParameterPaths"
	scopedActions       = "ScopedActions"
	scopedResources     = "ScopedResources"
	permissionsBoundary = "PermissionsBoundary"
	codeBucket          = "CodeBucket"
	codeBucketPerRegion = "CodeBucketPerRegion"
	codeKey             = "CodeKey"
	assumableRoles      = "AssumableRoleArns"
	extraActions        = "ExtraActions"
)

// Template is macro-template.yaml, or the template of a stack to compare with it.
type Template struct {
	text string
	root *tree.Node
}

// ReadTemplate parses the text of macro-template.yaml.
func ReadTemplate(text string) (*Template, error) { return parseTemplate("macro-template.yaml", text) }

func parseTemplate(name, text string) (*Template, error) {
	document, err := template.Read(name, strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	return &Template{text: text, root: document.Root}, nil
}

// SettingNames returns the parameters that are the user's to choose.
func (t *Template) SettingNames() (names []string) {
	for _, parameter := range t.root.Get("Parameters").Entries() {
		if !slices.Contains([]string{macroName, codeBucket, codeBucketPerRegion, codeKey, codeSha256}, parameter.Key) {
			names = append(names, parameter.Key)
		}
	}
	return names
}

func (t *Template) defaultOf(parameter string) string {
	return cfn.ParameterOf(t.root, parameter).Default().Scalar()
}

func (t *Template) role() *tree.Node { return t.root.Get("Resources").Get("Role").Get("Properties") }

// actions returns what the macro's role may call on any resource for the common types. An action may be a pattern.
func (t *Template) actions() (actions []string) {
	for _, policy := range t.role().Get("Policies").Elements() {
		for _, statement := range policy.Get("PolicyDocument").Get("Statement").Elements() {
			if branches := statement.Get("Fn::If").Elements(); len(branches) == 3 {
				statement = branches[1]
			}
			if statement.Get("Effect").Scalar() != "Allow" || statement.Get("Resource").Scalar() != "*" {
				continue
			}
			for _, action := range statement.Get("Action").Elements() {
				actions = append(actions, action.Scalar())
			}
		}
	}
	return actions
}

func (t *Template) allows(action string) bool {
	return slices.ContainsFunc(t.actions(), func(pattern string) bool {
		matched, _ := path.Match(pattern, action) // a pattern that is malformed matches nothing
		return matched
	})
}
