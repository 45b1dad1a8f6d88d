package params

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

const fixForms = `Write KEY=VALUE lines, a list of {"ParameterKey": ..., "ParameterValue": ...}, or {"Parameters": {"KEY": "VALUE"}}.`

// document is a parameter file in JSON, YAML or TOML.
type document struct{ *template.Document }

// file tells the forms apart. A map that is no other form holds the parameters themselves.
func (d document) file(dir, environment string) (File, error) {
	root := d.Root
	switch {
	case len(samEnvironments(root)) > 0:
		return d.samConfig(environment)
	case root.Get(includeKey) != nil:
		parameters, err := d.overridesFrom(dir, root)
		return File{Parameters: parameters}, err
	case root.Get("template-file-path") != nil, root.Get("parameters").Is(tree.Map), root.Get("tags").Is(tree.Map):
		file, err := d.section("parameters", "A Git sync deployment file takes template-file-path, parameters and tags.", "template-file-path", "parameters", "tags")
		file.Omitted = DependsOnTool
		return file, err
	case isRequest(root):
		file, err := d.section("Parameters", fixForms, requestKeys()...)
		file.Omitted = GetsDefault
		if name := root.Get("StackName"); name.IsScalar() {
			file.StackName = stackName(d.Spelling(name))
		}
		return file, err
	}
	parameters, err := d.parameters(root)
	if root.Is(tree.List) && !slices.ContainsFunc(root.Items, (*tree.Node).IsScalar) {
		// Both deploy and update-stack take a list of ParameterKey and ParameterValue.
		return File{Parameters: parameters, Omitted: DependsOnTool}, err
	}
	return File{Parameters: parameters}, err
}

// section reads the parameters under one key of a file that may have only certain keys.
func (d document) section(key, fix string, keys ...string) (File, error) {
	entries := d.Root.Get(key)
	if err := onlyKeys(d.Root, fix, keys...); err != nil || entries == nil || entries.Is(tree.Null) {
		return File{}, err
	}
	parameters, err := d.parameters(entries)
	return File{Parameters: parameters}, err
}

// requestKeys are those of CodePipeline's file, and of the AWS CLI's --cli-input-json
// for creating or updating a stack, a change set or a stack set.
func requestKeys() []string {
	return strings.Fields(`Parameters Tags StackPolicy
		StackName TemplateBody TemplateURL UsePreviousTemplate Capabilities ResourceTypes RoleARN NotificationARNs
		DisableRollback RollbackConfiguration TimeoutInMinutes OnFailure ClientRequestToken EnableTerminationProtection
		RetainExceptOnCreate StackPolicyBody StackPolicyURL StackPolicyDuringUpdateBody StackPolicyDuringUpdateURL
		ChangeSetName ChangeSetType ClientToken Description ResourcesToImport IncludeNestedStacks OnStackFailure
		ImportExistingResources DeploymentMode DeploymentConfig DisableValidation
		StackSetName StackId AdministrationRoleARN ExecutionRoleName PermissionModel AutoDeployment CallAs
		ManagedExecution OperationPreferences OperationId DeploymentTargets Accounts Regions
		ExecutionRoleTemplateBody ExecutionRoleTemplateUrl StackSetOutputBucket UseAdminExecutionRole`)
}

// isRequest reports whether a map holds settings for a deployment. Keys alone cannot tell, since a
// template may have parameters called StackName and Description. So one must hold what no parameter could.
func isRequest(root *tree.Node) bool {
	if entries := root.Get("Parameters"); entries != nil && !entries.IsScalar() {
		return true
	}
	keys, found := requestKeys(), false
	for _, f := range root.Entries() {
		if !slices.Contains(keys, f.Key) {
			return false
		}
		found = found || f.Key == "Tags" && !f.Value.IsScalar() && len(f.Value.Items) == 0 || f.Value.Any(func(n *tree.Node) bool {
			return n.Is(tree.Map) || f.Key == "Capabilities" && strings.HasPrefix(n.Scalar(), "CAPABILITY_")
		})
	}
	return found
}

// stackName takes the name out of a stack's ID, which a request may give in its place.
func stackName(nameOrID string) string {
	if parts := strings.Split(nameOrID, "/"); len(parts) == 3 {
		return parts[1]
	}
	return nameOrID
}

// onlyKeys does not name the key that it refuses, which may be a part of a value that lacks quotes.
func onlyKeys(n *tree.Node, fix string, keys ...string) error {
	for _, f := range n.Fields {
		if !slices.Contains(keys, f.Key) {
			return invalid(f.Origin.Line, "this line has an unknown key", diag.Suggest(f.Key, keys, fix))
		}
	}
	return nil
}
