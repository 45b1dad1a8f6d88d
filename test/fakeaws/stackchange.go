package fakeaws

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// stackChangeService creates, updates and deletes stacks. Of a template's resources, only buckets come to exist.
func stackChangeService() service {
	return service{name: "cloudformation", operations: map[string]handler{
		"CreateStack":         locked((*Server).createStack),
		"UpdateStack":         onStack((*Server).updateStack),
		"DeleteStack":         onStack((*Server).deleteStack),
		"DescribeStackEvents": onStack((*Server).describeStackEvents),
		"DescribeEvents":      always((*Server).describeEvents),
	}}
}

// locked makes a handler run under the Server's lock.
func locked(serve handler) handler {
	return func(s *Server, c *call) (object, *fault) {
		s.mu.Lock()
		defer s.mu.Unlock()
		return serve(s, c)
	}
}

// onStack makes a locked handler of one that may change the stack which a call names.
func onStack(serve func(*Server, *call, *Stack) (object, *fault)) handler {
	return locked(func(s *Server, c *call) (object, *fault) {
		stack := s.findStack(c, c.arg("StackName"))
		if stack == nil {
			return nil, noSuchStack(c)
		}
		return serve(s, c, stack)
	})
}

// Changes returns the calls that changed something since it was last called, such as
// "eu-west-1 CREATE shop", "PutObject" and "detach POLICY from ROLE".
func (s *Server) Changes() (changes []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	changes, s.changes = s.changes, nil
	return changes
}

func (s *Server) createStack(c *call) (object, *fault) {
	name := c.arg("StackName")
	if s.findStack(c, name) != nil {
		return nil, refuse("AlreadyExistsException", "Stack [%s] already exists", name)
	}
	stack, failure := s.requested(c, nil)
	if failure != nil {
		return nil, failure
	}
	stack.Name, stack.Account, stack.Region, stack.serial = name, c.account, c.region, len(s.world.Stacks)+1
	s.begin(c, &stack, "CREATE", s.createResources, "ROLLBACK_IN_PROGRESS", "ROLLBACK_COMPLETE")
	s.world.Stacks = append(s.world.Stacks, stack)
	return object{"StackId": str(stack.id(c))}, nil
}

func (s *Server) createResources(stack *Stack) {
	root := stack.parsed()
	stack.Resources, stack.Outputs = map[string]string{}, map[string]string{}
	for _, f := range root.Get("Resources").Entries() {
		if f.Value.Get("Type").Scalar() == bucketType {
			name := strings.ToLower(stack.Name + "-" + f.Key + "-" + stack.Region)
			stack.Resources[f.Key], s.writable[name] = name, map[string]string{}
		}
	}
	for _, f := range root.Get("Outputs").Entries() {
		if value := cmp.Or(stack.Resources[at(f.Value, "Value.Ref").Scalar()], s.world.Outputs[f.Key]); value != "" {
			stack.Outputs[f.Key] = strings.ReplaceAll(value, "{region}", stack.Region)
		}
	}
}

func (s *Server) updateStack(c *call, stack *Stack) (object, *fault) {
	if !slices.Contains([]string{"", "CREATE_COMPLETE", "UPDATE_COMPLETE", "UPDATE_ROLLBACK_COMPLETE"}, stack.Status) {
		return nil, refuse("ValidationError", "Stack:%s is in %s state and can not be updated.", stack.id(c), stack.Status)
	}
	next, failure := s.requested(c, stack.Parameters)
	if failure != nil {
		return nil, failure
	}
	// An update without tags keeps them, and one with an empty list removes them.
	if len(next.Tags) == 0 && !c.form.Has("Tags") {
		next.Tags = stack.Tags
	}
	if maps.Equal(next.Parameters, stack.Parameters) && maps.Equal(next.Tags, stack.Tags) && strings.TrimSpace(next.Template.Text) == strings.TrimSpace(stack.Template.Scalar()) {
		return nil, refuse("ValidationError", "No updates are to be performed.")
	}
	s.begin(c, stack, "UPDATE", func(stack *Stack) {
		stack.Template, stack.Processed, stack.Description, stack.Parameters = next.Template, nil, next.Description, next.Parameters
		stack.Tags = next.Tags
	}, "UPDATE_ROLLBACK_IN_PROGRESS", "UPDATE_ROLLBACK_COMPLETE")
	return object{"StackId": str(stack.id(c))}, nil
}

func (s *Server) deleteStack(c *call, stack *Stack) (object, *fault) {
	if stack.Protected {
		return nil, refuse("ValidationError", "Stack [%s] cannot be deleted while TerminationProtection is enabled", stack.Name)
	}
	for resource, id := range stack.Resources {
		if len(s.writable[id]) > 0 {
			s.failures[c.region+" DELETE "+stack.Name] = operationFailure{resource, "The bucket you tried to delete is not empty"}
		}
	}
	s.begin(c, stack, "DELETE", func(stack *Stack) {
		for _, id := range stack.Resources {
			delete(s.writable, id)
		}
	}, "DELETE_FAILED")
	return object{}, nil
}

// requested returns the template and parameters of a call. As on AWS, a parameter
// that is not given falls back to its default, and not to its last value.
func (s *Server) requested(c *call, previous map[string]string) (Stack, *fault) {
	stack := Stack{Template: str(c.arg("TemplateBody")), Parameters: map[string]string{}, Tags: map[string]string{}}
	for i := 1; c.form.Has(fmt.Sprintf("Tags.member.%d.Key", i)); i++ {
		stack.Tags[c.arg(fmt.Sprintf("Tags.member.%d.Key", i))] = c.arg(fmt.Sprintf("Tags.member.%d.Value", i))
	}
	root := stack.parsed()
	if !root.Is(tree.Map) {
		return stack, refuse("ValidationError", "Template format error: unsupported structure.")
	}
	makesIAM := slices.ContainsFunc(root.Get("Resources").Entries(), func(f tree.Field) bool {
		return strings.HasPrefix(f.Value.Get("Type").Scalar(), "AWS::IAM::")
	})
	if makesIAM && !slices.Contains(c.args("Capabilities.member"), "CAPABILITY_IAM") {
		return stack, refuse("InsufficientCapabilitiesException", "Requires capabilities : [CAPABILITY_IAM]")
	}
	stack.Description = root.Get("Description").Scalar()
	for _, f := range root.Get("Parameters").Entries() {
		stack.Parameters[f.Key] = f.Value.Get("Default").Scalar()
	}
	for i := 1; c.form.Has(fmt.Sprintf("Parameters.member.%d.ParameterKey", i)); i++ {
		field := func(name string) string { return c.arg(fmt.Sprintf("Parameters.member.%d.%s", i, name)) }
		key, value, found := field("ParameterKey"), field("ParameterValue"), true
		if field("UsePreviousValue") == "true" {
			value, found = previous[key]
		}
		if _, declared := stack.Parameters[key]; !declared || !found {
			return stack, refuse("ValidationError", "Invalid input for parameter key %s", key)
		}
		stack.Parameters[key] = value
	}
	if s.world.Validate != nil {
		if err := s.world.Validate(stack, s.writable); err != nil {
			return stack, refuse("ValidationError", "%v", err)
		}
	}
	return stack, nil
}
