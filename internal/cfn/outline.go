package cfn

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// LookupPrefix starts the Type of a lookup.
const LookupPrefix = "Lookup::"

// HasLookups reports whether a template declares a lookup.
func HasLookups(template *tree.Node) bool { return AnyEntry(template.Get("Resources"), IsLookup) }

// IsLookup reports whether an entry of Resources is a lookup.
func IsLookup(resource *tree.Node) bool {
	return strings.HasPrefix(resource.Get("Type").Scalar(), LookupPrefix)
}

// ValuesType is that of the lookup which asks AWS nothing, and computes from its inputs.
const ValuesType = LookupPrefix + "Values"

// IsValues reports whether an entry of Resources is a Lookup::Values.
func IsValues(resource *tree.Node) bool { return resource.Get("Type").Scalar() == ValuesType }

// IsChild reports whether a resource is a nested stack or a SAM application.
func IsChild(resource *tree.Node) bool {
	typeName := resource.Get("Type").Scalar()
	return typeName == "AWS::CloudFormation::Stack" || typeName == sam.Application
}

// AnyEntry reports whether any entry of a section, or of the loops in it, passes a test.
func AnyEntry(section *tree.Node, test func(*tree.Node) bool) (found bool) {
	EachEntry(section, nil, func(f tree.Field, _ []string) { found = found || test(f.Value) })
	return found
}

// EachEntry visits the entries of a section, and those of the loops in it with the identifiers of the loops around them.
func EachEntry(section *tree.Node, loops []string, visit func(f tree.Field, loops []string)) {
	intrinsics.Walk(section, loops, func(p intrinsics.Part) {
		switch p.Role {
		case intrinsics.LoopBody:
			EachEntry(p.Value, p.Loops, visit)
		case intrinsics.MapEntry:
			visit(p.Field, p.Loops)
		}
	})
}

var loopVariable = regexp.MustCompile(`[$&]\{[^}]*\}`)

// NamePattern matches every name that a key in a loop, such as Queue${Team}, could come to.
func NamePattern(key string) *regexp.Regexp {
	parts := loopVariable.Split(key, -1)
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(strings.ToValidUTF8(part, ""))
	}
	return regexp.MustCompile("^" + strings.Join(parts, "[A-Za-z0-9]*") + "$")
}

// TakesReferences reports whether references in a top-level section are evaluated.
func TakesReferences(section string) bool {
	return !slices.Contains([]string{"AWSTemplateFormatVersion", "Description", "Transform", "Parameters", "Rules", "Mappings"}, section)
}

// IsChildParameter reports whether a path leads to one of the Parameters of a resource.
func IsChildParameter(path []string) bool {
	return len(path) == 5 && path[2] == "Properties" && path[3] == "Parameters"
}
