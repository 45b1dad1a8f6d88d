package schema

import (
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
)

// propertyNames returns what a lookup of this type takes under Properties.
func (l lookupType) propertyNames() []string {
	if l.name == cfn.ValuesType {
		return query.ValuesPropertyNames()
	}
	if l.name == anyType {
		return append(query.TemplatePropertyNames(), "TypeName")
	}
	return query.TemplatePropertyNames()
}

// property describes one of a lookup's properties, and offers its values if there are only a few.
//
// It refuses no value. Any may be a function, and an editor drops the tag of a short form,
// so that it sees Expect: !Ref Count as the text "Count". datalookup check tests the values.
func property(name string) node {
	var n node
	var choices []string
	switch name {
	case "TypeName":
		n.Description = "The registry type to look up, as Company::Service::Kind."
	case "Identifier":
		n.Description = "The resource's Cloud Control identifier, or a map of its parts. A list of them gives each resource, in that order."
	case "Tags":
		n.Description = "A map of tag key to test, or a list of Key and Value."
	case "Match":
		n.Description = "A map of property path to test: a value, or one of " + strings.Join(query.Operators(), ", ") + "."
	case "Where":
		n.Description = "A JMESPath expression that must hold."
	case "ResourceModel":
		n.Description = "The parent under which to list."
	case "Owners":
		n.Description = "For images and EBS snapshots: account IDs, self, amazon or aws-marketplace."
	case "Search":
		n.Description, choices = "TagIndex takes candidates from the tagging API, which is fast but can lag.", []string{query.TagIndex}
	case "Expect":
		n.Description, choices = "How many matches are right: a word, or Min and Max. The default is One.", []string{"One", "ZeroOrOne", "OneOrMore", "ZeroOrMore"}
	case "SortBy":
		n.Description = "A path to order the matches by."
	case "Pick":
		n.Description, choices = "Which end of SortBy's order to take.", []string{string(query.First), string(query.Last)}
	case "Limit":
		n.Description = "How many matches to keep, in SortBy's order."
	case "OnePer":
		n.Description = "A path. One match is kept for each of its values."
	case "Default":
		n.Description = "Properties that stand in when nothing matches. It needs Expect: ZeroOrOne."
	case "Assert":
		n.Description = "A map of property path to test, which each selected resource must pass."
	case "AssertUnique":
		n.Description = "A path whose value no two matches may share."
	case "Inputs":
		n.Description = "A map of name to value, which Attributes and Fn::GetAtt can read."
	case "Attributes":
		n.Description = "A map of new attribute name to JMESPath expression, which may also call " + strings.Join(props.AddedFunctions(), ", ") + "."
	case "Region":
		n.Description = "The region to look in. The default is the stack's."
	case "RoleArn":
		n.Description = "A role to assume for the lookup."
	case "ExternalId":
		n.Description = "The external ID for RoleArn."
	case "Keep":
		n.Description, choices = "Whether to give the stack's deployed answer again. Without it, a moved answer that would replace a resource stops the deployment.", []string{"Never", "Always", "IfReplacing"}
	case "Revision":
		n.Description = "Any text. Change it to move a kept answer."
	}
	if choices != nil {
		n.AnyOf = []node{{Enum: choices}, {}}
	}
	return n
}
