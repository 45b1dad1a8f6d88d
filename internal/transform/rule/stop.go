package rule

import (
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// This file holds the values that a rule cannot test. A condition can test them, but cannot fail. So the condition
// switches on a resource that refers to another, which is never there. CloudFormation refuses such a template before
// it changes anything, and names the missing resource, so that name is the message:
//
//	Unresolved resource dependencies [DataLookupRenderedForAnotherZonesSoSubmitOrRenderTheTemplateAgain]
//
// With the right value, neither resource exists. Fn::FindInMap on a missing key fails as early, but to choose its key
// by a condition takes an Fn::If inside it, which AWS allows only under AWS::LanguageExtensions.

const (
	waitType   = "AWS::CloudFormation::WaitCondition"
	handleType = "AWS::CloudFormation::WaitConditionHandle"
	never      = Name + "Never"
	// longestName leaves room for the words around a parameter's name in a logical ID, which may have 255 characters.
	longestName = 180
)

// stops returns a condition and two resources for each value, and one more condition that they share.
func stops(values []Value) (entries []entry) {
	for _, v := range values {
		name := strings.TrimPrefix(v.Name, "AWS::")
		name = name[:min(len(name), longestName)]
		changed := Name + "ForAnother" + name
		missing := changed + "SoSubmitOrRenderTheTemplateAgain"
		entries = append(entries,
			entry{"Conditions", changed, call("Fn::Not", tree.NewList(v.anySpelling(v.equals)))},
			entry{"Resources", changed, waitFor(missing, changed)},
			entry{"Resources", missing, resource(handleType, never)},
		)
	}
	if len(entries) == 0 {
		return nil
	}
	// cfn-lint objects to a condition that it can prove false.
	return append(entries, entry{"Conditions", never, Value{Name: Account}.equals("none")})
}

func (v Value) equals(text string) *tree.Node {
	actual := call("Ref", tree.NewString(v.Name))
	if v.List {
		actual = call("Fn::Join", tree.NewList(tree.NewString(","), actual))
	}
	return call("Fn::Equals", tree.NewList(actual, tree.NewString(text)))
}

func waitFor(handle, condition string) *tree.Node {
	// W1001 is cfn-lint's warning that a resource may be missing, which is the purpose here.
	lint := call("cfn-lint", call("config", call("ignore_checks", tree.NewStrings([]string{"W1001"}))))
	properties := tree.NewMap().With("Handle", call("Ref", tree.NewString(handle))).With("Timeout", tree.NewString("1"))
	return resource(waitType, condition).With("Metadata", lint).With("Properties", properties)
}

func resource(typeName, condition string) *tree.Node {
	return tree.NewMap().With("Type", tree.NewString(typeName)).With("Condition", tree.NewString(condition))
}

// isStop tells these resources from an author's whose name starts in the same way.
func isStop(resource *tree.Node) bool {
	typeName := resource.Get("Type").Scalar()
	return (typeName == waitType || typeName == handleType) && strings.HasPrefix(resource.Get("Condition").Scalar(), Name)
}
