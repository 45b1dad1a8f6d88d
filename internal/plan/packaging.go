package plan

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// This file has what SAM and the packaging tools do to a template before CloudFormation sees it.

const (
	// moduleSuffix ends the type of a module of the CloudFormation registry.
	moduleSuffix = "::MODULE"
	// localArtifact is the reason for the unknown that stands in the place of a local path.
	localArtifact = "a local artifact is not compared with the packaged one"
)

// foreignTransforms returns the names of a template's transforms that only CloudFormation can run.
func foreignTransforms(root *tree.Node) (names []string) {
	for _, entry := range cfn.Transforms(root) {
		if name := cfn.TransformName(entry); !cfn.IsMacro(entry) && name != "AWS::LanguageExtensions" {
			names = append(names, name)
		}
	}
	return names
}

func usesSAM(root *tree.Node) bool {
	return slices.ContainsFunc(foreignTransforms(root), sam.IsTransform)
}

func declaresModule(resource tree.Field) bool {
	return strings.HasSuffix(resource.Value.Get("Type").Scalar(), moduleSuffix)
}

// addImplicitAPIs adds the APIs that SAM makes for events which name none.
func (s *side) addImplicitAPIs(resources *section) {
	for _, name := range resources.names {
		for _, api := range sam.ImplicitAPIs(resources.entries[name]) {
			if resources.entries[api.Key] == nil && !s.exists(resources.entries[name]).isFalse() {
				resources.names, resources.entries[api.Key] = append(resources.names, api.Key), api.Value
			}
		}
	}
}

// packagedProperties returns a resource's properties with SAM's Globals merged in, and an unknown for each local artifact.
// Where a nested stack's template lies does not matter if the two are compared.
func (s *side) packagedProperties(name string) *tree.Node {
	resource := s.resource(name)
	properties := sam.Properties(s.root, resource)
	if function, _ := intrinsics.Call(properties); function != "" || !properties.Is(tree.Map) {
		return properties
	}
	if cfn.IsChild(resource) {
		if local := s.localChild(name); local != nil && local.Output != nil {
			return properties.With("TemplateURL", nil).With("Location", nil)
		}
		return properties
	}
	if s.isDeployed || s.assumed() {
		return properties
	}
	packaged := project.WithoutLocalArtifacts(resource.With("Properties", properties), &tree.Node{Kind: tree.Unknown, Text: localArtifact})
	if s.before.resource(name) != nil && !packaged.Known() {
		s.warn(s.local.Located(diag.Diagnostic{
			Code: diag.NotCompared, File: s.local.Name, Line: int(resource.Origin.Line), Subject: s.qualified(name),
			Cause: "its local artifact is not compared with the one that was packaged and deployed",
			Fix:   "To compare it, package the template first and plan the result.",
		}))
	}
	return packaged.Get("Properties")
}

// withoutPackagingNotes returns a resource's Metadata without the key that sam package adds, or nil if that was all.
func withoutPackagingNotes(metadata *tree.Node) *tree.Node {
	if !metadata.Is(tree.Map) {
		return metadata
	}
	if metadata = metadata.With("SamResourceId", nil); len(metadata.Fields) == 0 {
		return nil
	}
	return metadata
}
