package sam

import "github.com/datalookup/datalookup/tree"

// TemplatePaths returns the places outside Resources in which SAM takes a local path, with dots between their keys.
func TemplatePaths() []string {
	return []string{
		"Globals.Function.CodeUri", "Globals.Api.DefinitionUri",
		"Metadata.AWS::ServerlessRepo::Application.ReadmeUrl", "Metadata.AWS::ServerlessRepo::Application.LicenseUrl",
	}
}

// BuildPaths returns the places in a resource of a type from which sam build reads local paths.
func BuildPaths(typeName string) []string {
	switch typeName {
	case Type("Function"), Type("LayerVersion"), "AWS::Lambda::Function", "AWS::Lambda::LayerVersion":
		return []string{"Metadata.DockerContext", "Metadata.ContextPath", "Metadata.ProjectRootDirectory", "Metadata.WorkingDirectory"}
	}
	return nil
}

// BuildsImage reports whether a resource is a function whose image sam build can make.
func BuildsImage(typeName string, properties *tree.Node) bool {
	return Kind(typeName) == "Function" && properties.Get("PackageType").Scalar() == "Image"
}

// LacksCode reports whether a resource is a function that names no code. Unless Globals do, it gets its template's folder.
func LacksCode(typeName string, properties *tree.Node) bool {
	return Kind(typeName) == "Function" && !BuildsImage(typeName, properties) && properties.Get("CodeUri") == nil && properties.Get("InlineCode") == nil
}
