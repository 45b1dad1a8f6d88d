package fakeaws

import (
	"slices"

	"github.com/datalookup/datalookup/tree"
)

// A stack that is only looked up may be a Resource of this type in place of a Stack.
const stackType = "AWS::CloudFormation::Stack"

// stackResources describes those that pass a test, other than any that has the name of a Stack.
func (s *Server) stackResources(c *call, keep func(*Resource) bool) (described []*tree.Node) {
	stacks := s.stacks(c)
	for _, r := range s.visible(c, stackType, keep) {
		if slices.ContainsFunc(stacks, func(stack Stack) bool { return stack.Name == r.Properties.Get("StackName").Scalar() }) {
			continue
		}
		stack := pick(r.Properties, "StackName", "Description", "StackStatus", "StackStatusReason", "CreationTime", "ParentId", "RootId",
			"ChangeSetId", "RoleARN", "Capabilities", "NotificationARNs", "DisableRollback", "TimeoutInMinutes", "Tags", "Outputs")
		stack["StackId"], stack["LastUpdatedTime"] = str(r.Identifier), r.Properties.Get("LastUpdateTime")
		stack["Parameters"] = each(r.Properties.Get("Parameters").Entries(), func(f tree.Field) *tree.Node {
			return object{"ParameterKey": str(f.Key), "ParameterValue": f.Value}.node()
		})
		if c.arg("StackName") != "" {
			stack["EnableTerminationProtection"] = r.Properties.Get("EnableTerminationProtection")
		}
		described = append(described, stack.node())
	}
	return described
}

func isLiveStack(r *Resource) bool {
	return r.Properties.Get("StackStatus").Scalar() != "DELETE_COMPLETE"
}

// namedStack finds a stack by its ID, or one that has not been deleted by its name.
func namedStack(name string) func(*Resource) bool {
	return func(r *Resource) bool {
		return r.Identifier == name || isLiveStack(r) && r.Properties.Get("StackName").Scalar() == name
	}
}

// getStackPolicy answers with nothing for a stack that has no policy.
func (s *Server) getStackPolicy(c *call) (object, *fault) {
	r := s.first(c, stackType, namedStack(c.arg("StackName")))
	if r == nil {
		_, failure := s.stack(c)
		return object{}, failure
	}
	if policy := r.Properties.Get("StackPolicyBody"); policy != nil {
		return object{"StackPolicyBody": str(string(policy.JSON()))}, nil
	}
	return object{}, nil
}
