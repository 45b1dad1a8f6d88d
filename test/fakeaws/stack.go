package fakeaws

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// Stack is what CloudFormation's own API shows. It can also be looked up.
type Stack struct {
	Name            string
	Account, Region string
	Description     string
	// Protected turns termination protection on.
	Protected bool
	// Status defaults to CREATE_COMPLETE. A stack in REVIEW_IN_PROGRESS has an empty
	// template, and one in DELETE_COMPLETE is found only by its ID and by ListStacks.
	Status string
	// StatusReason goes with Status. Skipped has the logical IDs that a forced rollback left alone.
	StatusReason string
	Skipped      []string
	// Parent names the stack that this one is nested in.
	Parent string
	// Parameters that the template declares NoEcho are shown as ****.
	Parameters map[string]string
	// Resolved has the stored values of the parameters of an SSM type, as they were at deployment.
	Resolved map[string]string
	Outputs  map[string]string
	Tags     map[string]string
	// Exports has values by export name. Imports has the names that this stack imports.
	Exports map[string]string
	Imports []string
	// ExportNames has, by its key, the name under which an output is exported.
	ExportNames map[string]string
	// Resources has physical IDs by logical ID. That of a nested stack is written as its Name.
	Resources map[string]string
	// Template is the original and Processed what the transforms made of it, by default the same.
	// A string is served as text, and anything else as JSON in which numbers and booleans
	// are strings, unless KeepTypes is set. Either way, a character outside ASCII becomes ?.
	Template, Processed *tree.Node
	KeepTypes           bool
	// Denied makes GetTemplate refuse this stack alone.
	Denied bool

	// serial tells a stack that a call created from an earlier one of its name.
	serial int
	// events are oldest first.
	events    []stackEvent
	operation *operation
}

// PutStack adds a stack, or replaces the one of that name, account and region.
func (s *Server) PutStack(stack Stack) {
	s.mu.Lock()
	defer s.mu.Unlock()
	others := slices.DeleteFunc(slices.Clone(s.world.Stacks), func(old Stack) bool {
		return old.Name == stack.Name && old.Account == stack.Account && old.Region == stack.Region
	})
	s.world.Stacks = append(others, stack)
}

// stacks returns those of the caller's account and region, deleted ones included.
func (s *Server) stacks(c *call) (visible []Stack) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, stack := range s.world.Stacks {
		if c.sees(cmp.Or(stack.Account, s.world.Account), cmp.Or(stack.Region, s.world.Region)) {
			visible = append(visible, stack)
		}
	}
	return visible
}

// EditStack shows a test a stack of the World's account, to read or to change. There must be one.
func (s *Server) EditStack(region, name string, edit func(*Stack)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stack := s.findStack(&call{account: s.world.Account, region: region}, name)
	if stack == nil {
		panic("the fake has no stack " + name + " in " + region)
	}
	edit(stack)
}

// LiveStacks returns the stacks of the World's account in a region that are not deleted.
func (s *Server) LiveStacks(region string) []Stack {
	return slices.DeleteFunc(s.stacks(&call{account: s.world.Account, region: region}), Stack.deleted)
}

// stack returns the one that a call names. Reading it brings its operation closer to the end.
func (s *Server) stack(c *call) (Stack, *fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stack := s.findStack(c, c.arg("StackName"))
	if stack == nil {
		return Stack{}, noSuchStack(c)
	}
	s.poll(stack)
	return *stack, nil
}

// findStack finds a deleted stack by its ID only. It needs the lock.
func (s *Server) findStack(c *call, name string) *Stack {
	for i := range s.world.Stacks {
		stack := &s.world.Stacks[i]
		named := name == stack.Name && !stack.deleted() || strings.HasPrefix(name, "arn:") && name == stack.id(c)
		if named && c.sees(cmp.Or(stack.Account, s.world.Account), cmp.Or(stack.Region, s.world.Region)) {
			return stack
		}
	}
	return nil
}

func noSuchStack(c *call) *fault {
	return refuse("ValidationError", "Stack with id %s does not exist", c.arg("StackName"))
}

func (stack Stack) id(c *call) string {
	return fmt.Sprintf("arn:aws:cloudformation:%s:%s:stack/%s/00000000-0000-4000-8000-%012d", c.region, c.account, stack.Name, stack.serial)
}

// stackID is that of a stack which a World or PutStack gave.
func stackID(c *call, name string) string { return Stack{Name: name}.id(c) }

func (stack Stack) deleted() bool { return stack.Status == "DELETE_COMPLETE" }

// parsed returns the processed template as a tree, or nil if it is none.
func (stack Stack) parsed() *tree.Node {
	body := cmp.Or(stack.Processed, stack.Template)
	if !body.Is(tree.String) {
		return body
	}
	document, err := template.Read(stack.Name, strings.NewReader(body.Text))
	if err != nil {
		return nil
	}
	return document.Root
}

// body returns a template as GetTemplate does.
func (stack Stack) body(original bool) string {
	body := cmp.Or(stack.Processed, stack.Template)
	if original {
		body = cmp.Or(stack.Template, stack.Processed)
	}
	var text string
	switch {
	case body == nil, stack.Status == "REVIEW_IN_PROGRESS":
	case body.Is(tree.String):
		text = body.Text
	case stack.KeepTypes:
		text = string(body.JSON())
	default:
		text = string(scalarsAsStrings(body).JSON())
	}
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return '?'
		}
		return r
	}, text)
}

func scalarsAsStrings(n *tree.Node) *tree.Node {
	if n.IsScalar() {
		return str(n.Text)
	}
	out := &tree.Node{Kind: n.Kind}
	for _, item := range n.Items {
		out.Items = append(out.Items, scalarsAsStrings(item))
	}
	for _, f := range n.Fields {
		out.Fields = append(out.Fields, tree.Field{Key: f.Key, Value: scalarsAsStrings(f.Value)})
	}
	return out
}
