package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/outline"
	"github.com/datalookup/datalookup/internal/stacks"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// This file has what SAM and the packaging tools do to a template before CloudFormation sees it.

const (
	samPrefix   = "AWS::Serverless"
	samFunction = "AWS::Serverless::Function"
	samAPI      = "AWS::Serverless::Api"
	samHTTPAPI  = "AWS::Serverless::HttpApi"
	// moduleSuffix ends the type of a module of the CloudFormation registry.
	moduleSuffix = "::MODULE"
	// localArtifact is the reason for the unknown that stands in the place of a local path.
	localArtifact = "a local artifact is not compared with the packaged one"
)

// foreignTransforms returns the names of a template's transforms that only CloudFormation can run.
func foreignTransforms(root *tree.Node) (names []string) {
	for _, entry := range outline.Transforms(root) {
		if name := outline.TransformName(entry); !outline.IsMacro(entry) && name != "AWS::LanguageExtensions" {
			names = append(names, name)
		}
	}
	return names
}

func usesSAM(root *tree.Node) bool {
	return slices.ContainsFunc(foreignTransforms(root), func(name string) bool { return strings.HasPrefix(name, samPrefix) })
}

func declaresModule(resource tree.Field) bool {
	return strings.HasSuffix(resource.Value.Get("Type").Scalar(), moduleSuffix)
}

// addImplicitAPIs adds the APIs that SAM makes for events which name none. Globals apply to them as to a declared one.
func (s *side) addImplicitAPIs(resources *section) {
	implicit := map[string]struct{ name, typeName, namedBy string }{
		"Api":     {"ServerlessRestApi", samAPI, "RestApiId"},
		"HttpApi": {"ServerlessHttpApi", samHTTPAPI, "ApiId"},
	}
	for _, name := range resources.names {
		resource := resources.entries[name]
		if !strings.HasPrefix(resource.Get("Type").Scalar(), samPrefix) {
			continue
		}
		for _, event := range resource.Get("Properties").Get("Events").Entries() {
			api, isAPI := implicit[event.Value.Get("Type").Scalar()]
			if isAPI && resources.entries[api.name] == nil && event.Value.Get("Properties").Get(api.namedBy) == nil && !s.exists(resource).isFalse() {
				resources.names = append(resources.names, api.name)
				resources.entries[api.name] = tree.NewMap().With("Type", tree.NewString(api.typeName))
			}
		}
	}
}

// globalsOf returns the part of Globals that applies to a SAM resource of a kind, such as Function.
func (s *side) globalsOf(resource *tree.Node, kind string) *tree.Node {
	globals, ignored := s.root.Get("Globals").Get(kind), resource.Get("IgnoreGlobals")
	if ignored.Scalar() == "*" || !globals.Is(tree.Map) {
		return nil
	}
	for _, property := range ignored.Elements() {
		globals = globals.With(property.Scalar(), nil)
	}
	return globals
}

// packagedProperties returns a resource's properties with SAM's Globals merged in, and an unknown for each local artifact.
// Where a nested stack's template lies does not matter if the two are compared.
func (s *side) packagedProperties(name string) *tree.Node {
	resource := s.resource(name)
	typeName, properties := resource.Get("Type").Scalar(), resource.Get("Properties")
	if kind, isSAM := strings.CutPrefix(typeName, samPrefix+"::"); isSAM {
		properties = merged(s.globalsOf(resource, kind), properties)
	}
	if function, _ := intrinsics.Call(properties); function != "" || !properties.Is(tree.Map) {
		return properties
	}
	if outline.IsChild(resource) {
		if local := s.localChild(name); local != nil && local.Output != nil {
			return properties.With("TemplateURL", nil).With("Location", nil)
		}
		return properties
	}
	if s.isDeployed || s.assumed() {
		return properties
	}
	packaged := stacks.WithoutLocalArtifacts(resource.With("Properties", properties), &tree.Node{Kind: tree.Unknown, Text: localArtifact})
	if s.before.resource(name) != nil && !packaged.Known() {
		s.warn(s.local.Located(diag.Diagnostic{
			Code: diag.NotCompared, File: s.local.Name, Line: int(resource.Origin.Line), Subject: s.qualified(name),
			Cause: "its local artifact is not compared with the one that was packaged and deployed",
			Fix:   "To compare it, package the template first and plan the result.",
		}))
	}
	return packaged.Get("Properties")
}

// merged follows SAM's rules for Globals: maps are merged, lists are joined, and otherwise the resource's own value wins.
func merged(global, own *tree.Node) *tree.Node {
	globalCall, _ := intrinsics.Call(global)
	ownCall, _ := intrinsics.Call(own)
	switch {
	case global.Is(tree.List) && own.Is(tree.List):
		return tree.NewList(slices.Concat(global.Items, own.Items)...)
	case global.Is(tree.Map) && own.Is(tree.Map) && globalCall+ownCall == "":
		for _, f := range own.Fields {
			global = global.With(f.Key, merged(global.Get(f.Key), f.Value))
		}
		return global
	}
	return cmp.Or(own, global)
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
