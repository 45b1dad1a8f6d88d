package impact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/props"
)

// Effect is what a changed value does to its resource.
type Effect uint8

// The effects, from mildest to worst.
const (
	Updates Effect = iota
	MayReplace
	Replaces
	// Deletes is for a resource that exists only with some values.
	Deletes
)

// Types remembers what the catalog says of each type, which takes a while to unpack. It is for one goroutine.
type Types map[string]*catalog.Type

// Find returns what the catalog knows of a type, or nil.
func (types Types) Find(name string) *catalog.Type {
	t, ok := types[name]
	if !ok {
		t, _ = catalog.Find(name)
		types[name] = t
	}
	return t
}

// EffectOf returns what a change at a path under Properties does to a resource of a type. An empty path is all of
// Properties. Judged is false where the catalog cannot tell: for SAM's types, custom and third-party ones,
// a property that is newer than the catalog, and a nested stack, whose template decides.
func (types Types) EffectOf(typeName string, steps []string) (effect Effect, judged bool) {
	t := types.Find(typeName)
	if t == nil {
		return Updates, false
	}
	path := props.Plain(strings.Join(steps, "."))
	within := func(replacing string) bool { return props.Under(path, replacing) }
	overlaps := func(replacing string) bool { return path == "" || within(replacing) || props.Under(replacing, path) }
	switch {
	case slices.ContainsFunc(t.Replacing, within):
		return Replaces, true
	case slices.ContainsFunc(t.Replacing, overlaps), slices.ContainsFunc(t.MayReplace, overlaps):
		return MayReplace, true
	}
	runsOtherCode := slices.Contains([]string{"AWS::CloudFormation::Stack", "AWS::CloudFormation::StackSet", "AWS::CloudFormation::CustomResource",
		"AWS::ServiceCatalog::CloudFormationProvisionedProduct"}, typeName) || strings.HasPrefix(typeName, "AWS::Serverless::")
	return Updates, !runsOtherCode && (len(steps) == 0 || t.Root.Fields[steps[0]] != nil)
}

// UpdateMayChange reports whether updating a resource in place, at a path under Properties, may change what an attribute
// gives ("" for Ref). A launch template's LatestVersionNumber does; what names or locates a resource does not.
func (types Types) UpdateMayChange(typeName string, steps []string, attribute string) bool {
	t := types.Find(catalog.CreatedType(typeName))
	changed := props.Plain(strings.Join(steps, "."))
	switch {
	case t == nil, typeName == "AWS::CloudFormation::CustomResource", attribute == props.Everything:
		return true
	case typeName == "AWS::Batch::JobDefinition":
		// Each update makes a new revision, whose number is part of the ARN that Ref gives.
		return true
	case attribute == "":
		return false
	case strings.HasPrefix(attribute, "Outputs"), changed == "", props.Under(changed, attribute), props.Under(attribute, changed):
		return true
	case strings.HasSuffix(attribute, "."+changed):
		// A database's Endpoint.Port is its Port.
		return true
	case slices.Contains(t.Replacing, attribute):
		return false
	}
	return followsUpdates.MatchString(attribute) || !NamesOneResource(attribute) && !locates.MatchString(attribute)
}

var (
	followsUpdates = regexp.MustCompile(`(?i)version|revision|latest|public`)
	identifies     = regexp.MustCompile(`(^|[a-z.])(Arn|ARN|Id|ID)$`)
	locates        = regexp.MustCompile(`(?i)(name|url|uri|address|port|endpoint)$`)
)

// NamesOneResource reports whether an attribute ("" for Ref) is an identifier, which a replacement changes.
func NamesOneResource(attribute string) bool {
	return attribute == "" || identifies.MatchString(attribute)
}

// property returns what the catalog says of a path under Properties, or nil, and the types that a value there names.
func (types Types) property(typeName string, steps []string) (at *catalog.Property, inList bool, refersTo []string) {
	t := types.Find(typeName)
	if t == nil {
		return nil, false, nil
	}
	at = t.Root
	for _, step := range steps {
		_, isIndex := props.Index(step)
		switch inList = at.Kind == catalog.List; {
		case inList && isIndex, at.Kind == catalog.FreeMap:
			at = at.Item
		case at.Fields[step] != nil:
			at, refersTo = at.Fields[step], nil
		default:
			return nil, false, nil
		}
		if len(at.RefersTo) > 0 {
			refersTo = at.RefersTo
		}
	}
	return at, inList, refersTo
}
