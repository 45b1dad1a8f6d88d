package provision

import (
	"context"
	"crypto/rand"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/stack"
)

// Deployment is a template to create or update a stack with.
type Deployment struct {
	Name, Template string
	Parameters     map[string]string
	// Unchanged names the parameters that keep their values in an update.
	Unchanged    []string
	Capabilities []types.Capability
	// Tags replace all of the stack's. With nil, an update leaves them as they are.
	Tags map[string]string
}

func (d Deployment) tagList() []types.Tag {
	if d.Tags == nil {
		return nil
	}
	list := []types.Tag{}
	for _, key := range slices.Sorted(maps.Keys(d.Tags)) {
		list = append(list, types.Tag{Key: &key, Value: new(d.Tags[key])})
	}
	return list
}

// ParameterList returns the parameters as CloudFormation's calls take them.
func (d Deployment) ParameterList() (list []types.Parameter) {
	for _, key := range slices.Sorted(maps.Keys(d.Parameters)) {
		list = append(list, types.Parameter{ParameterKey: &key, ParameterValue: new(d.Parameters[key])})
	}
	for _, key := range d.Unchanged {
		list = append(list, types.Parameter{ParameterKey: &key, UsePreviousValue: new(true)})
	}
	return list
}

// newToken tells CloudFormation that a retried request is the same one, and not a second operation.
func newToken() *string { return new("datalookup-" + rand.Text()) }

// Create creates a stack and returns it once it is complete.
func (c *Client) Create(ctx context.Context, d Deployment) (*stack.Stack, error) {
	out, err := c.API.CreateStack(ctx, &cloudformation.CreateStackInput{
		StackName: &d.Name, TemplateBody: &d.Template, Parameters: d.ParameterList(), Capabilities: d.Capabilities,
		Tags: d.tagList(), ClientRequestToken: newToken(),
	})
	if err != nil {
		return nil, err
	}
	op := &operation{client: c, stackName: d.Name, stackID: aws.ToString(out.StackId)}
	if err := op.follow(ctx, types.ResourceStatusCreateComplete); err != nil {
		return nil, err
	}
	return c.describeExisting(ctx, op.stackID)
}

// Update updates a stack and returns it once it is complete. It is no failure if there is nothing to change.
func (c *Client) Update(ctx context.Context, stack *stack.Stack, d Deployment) (*stack.Stack, error) {
	err := c.Run(ctx, stack, types.ResourceStatusUpdateComplete, func() error {
		_, err := c.API.UpdateStack(ctx, &cloudformation.UpdateStackInput{
			StackName: &stack.ID, TemplateBody: &d.Template, Parameters: d.ParameterList(), Capabilities: d.Capabilities,
			Tags: d.tagList(), ClientRequestToken: newToken(),
		})
		return err
	})
	if err != nil && !refusedWith(err, "No updates are to be performed") {
		return nil, err
	}
	return c.describeExisting(ctx, stack.ID)
}

// Delete deletes a stack and waits until it is gone.
func (c *Client) Delete(ctx context.Context, stack *stack.Stack) error {
	return c.Run(ctx, stack, types.ResourceStatusDeleteComplete, func() error {
		_, err := c.API.DeleteStack(ctx, &cloudformation.DeleteStackInput{StackName: &stack.ID, ClientRequestToken: newToken()})
		return err
	})
}

// Run calls start, which begins an operation on an existing stack, and waits for its end.
// It fails unless the stack ends with the wanted status.
func (c *Client) Run(ctx context.Context, stack *stack.Stack, want types.ResourceStatus, start func() error) error {
	op := &operation{client: c, stackName: stack.Name, stackID: stack.ID}
	if err := op.skipEarlierEvents(ctx); err != nil {
		return err
	}
	if err := start(); err != nil {
		return err
	}
	return op.follow(ctx, want)
}

// Settle waits for whatever CloudFormation is doing to a stack, and returns the stack as it is then.
// That is nil if the stack was nil or has been deleted.
func (c *Client) Settle(ctx context.Context, stack *stack.Stack) (_ *stack.Stack, err error) {
	if stack != nil && stack.Busy() {
		c.progress("waiting for stack " + stack.Name + ", which is " + string(stack.Status))
	}
	for polls := 0; stack != nil && stack.Busy(); polls++ {
		if err := Pause(ctx, polls); err != nil {
			return nil, err
		}
		if stack, err = c.Describe(ctx, stack.ID); err != nil {
			return nil, err
		}
	}
	return stack, nil
}

func (c *Client) describeExisting(ctx context.Context, id string) (*stack.Stack, error) {
	stack, err := c.Describe(ctx, id)
	if stack == nil && err == nil {
		return nil, emptyAnswer("DescribeStacks")
	}
	return stack, err
}
