// Package sam knows what the AWS::Serverless transform makes of a template: which Globals a resource takes, which APIs
// appear without being declared, and where each property ends up. Its reference is version 1.108 of AWS's translator.
package sam

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// prefix starts the name of the transform, and of each of its types.
const prefix = "AWS::Serverless"

// implicitRestAPI is the logical ID of the API that SAM adds for events which name none.
const implicitRestAPI = "ServerlessRestApi"

// Application is the type of a nested stack, and GlobalsSection is the key of SAM's own section of a template.
const (
	Application    = prefix + "::Application"
	GlobalsSection = "Globals"
)

// IsTransform reports whether an entry of Transform with that name is SAM.
func IsTransform(name string) bool { return strings.HasPrefix(name, prefix) }

// Type is the inverse of Kind.
func Type(kind string) string { return prefix + "::" + kind }

// Globals returns what a template's Globals give the resources of a type, or nil.
func Globals(template *tree.Node, typeName string) *tree.Node {
	if kind := Kind(typeName); kind != "" {
		return template.Get(GlobalsSection).Get(kind)
	}
	return nil
}

// namedByDomain matches the logical IDs that SAM makes from a hash of an API's Domain, without the API's name.
var namedByDomain = regexp.MustCompile(`^(ApiGatewayDomainName(V2)?|RecordSetGroup|DomainNameAccessAssociation)[0-9a-f]{10}$`)

// MayMake reports whether SAM could make a resource with that logical ID for a declared one, such as a function's role.
func MayMake(name string, resource *tree.Node, logicalID string) bool {
	kind := Kind(resource.Get("Type").Scalar())
	if (kind == "Api" || kind == "HttpApi") && namedByDomain.MatchString(logicalID) {
		return true
	}
	return strings.HasPrefix(logicalID, name) && kind != ""
}

// Kind returns the last part of a SAM type's name, such as Function, by which Globals names it. It is "" for any other type.
func Kind(typeName string) string {
	if kind, isSAM := strings.CutPrefix(typeName, prefix+"::"); isSAM {
		return kind
	}
	return ""
}

// Known reports whether a type is one of SAM's that this package describes.
func Known(typeName string) bool { return kinds()[Kind(typeName)].rows != nil }

// Becomes returns the type of the resource that keeps a SAM resource's logical ID, or "" if there is none.
func Becomes(typeName string) string {
	if Kind(typeName) == "" {
		return ""
	}
	return kinds()[Kind(typeName)].own
}

// Properties returns those of a resource, with the template's Globals merged in if it is one of SAM's.
func Properties(template, resource *tree.Node) *tree.Node {
	own, ignored := resource.Get("Properties"), resource.Get("IgnoreGlobals")
	globals := Globals(template, resource.Get("Type").Scalar())
	if ignored.Scalar() == "*" || !globals.Is(tree.Map) {
		return own
	}
	for _, property := range ignored.Elements() {
		globals = globals.With(property.Scalar(), nil)
	}
	return merged(globals, own)
}

// merged follows SAM's rules for Globals: maps are merged, lists are joined, and otherwise the resource's own value wins.
func merged(global, own *tree.Node) *tree.Node {
	switch {
	case global.Is(tree.List) && own.Is(tree.List):
		return tree.NewList(slices.Concat(global.Items, own.Items)...)
	case isPlainMap(global) && isPlainMap(own):
		for _, f := range own.Fields {
			global = global.With(f.Key, merged(global.Get(f.Key), f.Value))
		}
		return global
	}
	return cmp.Or(own, global)
}

func isPlainMap(n *tree.Node) bool {
	function, _ := intrinsics.Call(n)
	return n.Is(tree.Map) && function == ""
}

// TakesGlobal reports whether a resource may get the value at a path under its kind's Globals. It does not if it ignores
// that property, or has a single value of its own there. What a function gives may yet be a list or a map, and be merged.
func TakesGlobal(resource *tree.Node, path []string) bool {
	ignored := resource.Get("IgnoreGlobals")
	names := func(n *tree.Node) bool { return len(path) > 0 && n.Scalar() == path[0] }
	if ignored.Scalar() == "*" || slices.ContainsFunc(ignored.Elements(), names) {
		return false
	}
	own := resource.Get("Properties")
	for _, step := range path {
		if own = own.Get(step); own.IsScalar() {
			return false
		}
	}
	return true
}

// ImplicitAPIs returns the APIs that SAM adds for those of a resource's events that name none. Globals apply to them as to a declared one.
func ImplicitAPIs(resource *tree.Node) (apis []tree.Field) {
	if Kind(resource.Get("Type").Scalar()) == "" {
		return nil
	}
	for _, api := range []struct{ kind, name, namedBy string }{{"Api", implicitRestAPI, "RestApiId"}, {"HttpApi", "ServerlessHttpApi", "ApiId"}} {
		if slices.ContainsFunc(resource.Get("Properties").Get("Events").Entries(), func(event tree.Field) bool {
			return event.Value.Get("Type").Scalar() == api.kind && event.Value.Get("Properties").Get(api.namedBy) == nil
		}) {
			apis = append(apis, tree.Field{Key: api.name, Value: tree.NewMap().With("Type", tree.NewString(Type(api.kind)))})
		}
	}
	return apis
}

// EventsOf returns those of a resource's events that belong to a REST API.
func EventsOf(api string, resource *tree.Node) []tree.Field {
	if Kind(resource.Get("Type").Scalar()) == "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(resource.Get("Properties").Get("Events").Entries()), func(event tree.Field) bool {
		named := event.Value.Get("Properties").Get("RestApiId")
		return event.Value.Get("Type").Scalar() != "Api" || cmp.Or(named.Get("Ref").Scalar(), named.Scalar(), implicitRestAPI) != api
	})
}

// Referable returns the type of the part that a reference such as !Ref Worker.Alias names, or "" for an ordinary attribute.
func Referable(typeName, attribute string) string {
	switch Kind(typeName) + "." + attribute {
	case "Function.Alias":
		return alias
	case "Function.Version":
		return version
	case "Function.DestinationQueue":
		return queue
	case "Function.DestinationTopic":
		return topic
	case "Api.Deployment":
		return deployment
	case "Api.Stage":
		return stage
	case "Api.DomainName", "Api.DomainNameV2":
		return domain
	case "Api.UsagePlan", "Api.UsagePlanKey", "Api.ApiKey":
		// The three come and go together.
		return apiKey
	case "HttpApi.Stage":
		return httpStage
	case "HttpApi.DomainName":
		return httpDomain
	}
	return ""
}
