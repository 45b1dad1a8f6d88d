package stack

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/template"
)

// Mask is what CloudFormation shows for the value of a NoEcho parameter.
const Mask = "****"

// Stack is a deployed stack. Its methods make their calls when they are first used.
type Stack struct {
	*Account
	Name, ID, Description string
	Status                types.StackStatus
	Partition, AccountID  string
	// Protected is set if termination protection is on. A listing does not show that.
	Protected bool
	// ParentID is "" unless the stack is nested in another.
	ParentID   string
	Parameters map[string]Parameter
	Outputs    map[string]string
	Tags       map[string]string
	// ExportedBy has the key of the output behind each export.
	ExportedBy map[string]string

	statusReason string
	bodies       memo.Map[types.TemplateStage, string]
	templates    memo.Map[types.TemplateStage, *template.Document]
	physicalIDs  memo.Map[struct{}, map[string]string]
}

// Parameter is the value that a stack was deployed with.
type Parameter struct {
	// Value is Mask for a NoEcho parameter, and the name for one of an SSM type.
	Value string
	// Resolved is what the parameter store then held for a parameter of an SSM type, or nil.
	Resolved *string
}

func newStack(a *Account, described types.Stack) *Stack {
	s := &Stack{
		Account: a, Name: aws.ToString(described.StackName), ID: aws.ToString(described.StackId), Status: described.StackStatus,
		Description: aws.ToString(described.Description), Protected: aws.ToBool(described.EnableTerminationProtection),
		statusReason: aws.ToString(described.StackStatusReason),
		ParentID:     aws.ToString(described.ParentId), Parameters: map[string]Parameter{}, Outputs: map[string]string{}, Tags: map[string]string{},
		ExportedBy: map[string]string{},
	}
	if id, err := arn.Parse(s.ID); err == nil {
		s.Partition, s.AccountID = id.Partition, id.AccountID
	}
	for _, p := range described.Parameters {
		s.Parameters[aws.ToString(p.ParameterKey)] = Parameter{aws.ToString(p.ParameterValue), p.ResolvedValue}
	}
	for _, tag := range described.Tags {
		s.Tags[aws.ToString(tag.Key)] = aws.ToString(tag.Value)
	}
	for _, output := range described.Outputs {
		s.Outputs[aws.ToString(output.OutputKey)] = aws.ToString(output.OutputValue)
		if output.ExportName != nil {
			s.ExportedBy[*output.ExportName] = aws.ToString(output.OutputKey)
		}
	}
	return s
}

// notCreated is no status of CloudFormation's.
const notCreated types.StackStatus = "NOT_CREATED"

// Future returns the stack that a first deployment would start from. It is Empty, and has no ID.
func (a *Account) Future(name, accountID string) *Stack {
	return &Stack{Account: a, Name: name, Status: notCreated, Partition: cfn.PartitionOf(a.Region).Name, AccountID: accountID}
}

// Exists is false for a Future stack.
func (s *Stack) Exists() bool { return s.Status != notCreated }

// Empty reports whether the stack holds no resources: it does not exist, it awaits its first change set, its creation was rolled back, or it was deleted.
func (s *Stack) Empty() bool {
	switch s.Status {
	case notCreated, types.StackStatusReviewInProgress, types.StackStatusRollbackComplete, types.StackStatusDeleteComplete:
		return true
	default:
		return false
	}
}

// Busy reports whether CloudFormation is at work on the stack. A stack in review waits for a person instead.
func (s *Stack) Busy() bool {
	return strings.HasSuffix(string(s.Status), "_IN_PROGRESS") && s.Status != types.StackStatusReviewInProgress
}

// Unusable reports whether the stack was never fully created, or is partly deleted. It must be deleted before it is created again.
func (s *Stack) Unusable() bool {
	switch s.Status {
	case types.StackStatusReviewInProgress, types.StackStatusCreateFailed, types.StackStatusRollbackComplete,
		types.StackStatusRollbackFailed, types.StackStatusDeleteFailed:
		return true
	}
	return false
}

// Values returns the Value of each parameter.
func (s *Stack) Values() map[string]string {
	values := map[string]string{}
	for key, p := range s.Parameters {
		values[key] = p.Value
	}
	return values
}

// Unsettled returns a warning if an operation is under way or has failed halfway, so that the resources
// may not be those of the template. A cleanup only deletes resources that the template no longer has.
func (s *Stack) Unsettled() diag.List {
	if s.Empty() || strings.Contains(string(s.Status), "_COMPLETE") {
		return nil
	}
	return diag.List{{
		Code: diag.NotCompared, Warning: true, Fix: "Compare again once it is stable.",
		Cause: "stack " + s.Name + " is in " + string(s.Status) + ", so its resources may differ from its template",
	}}
}

// Label is how findings name the stack's template, in place of a file.
func (s *Stack) Label() string { return "stack " + s.Name }

// Processed returns the template after its transforms.
// In both templates a character outside ASCII has become ?, and numbers and booleans may be strings.
func (s *Stack) Processed(ctx context.Context) (*template.Document, error) {
	return s.template(ctx, types.TemplateStageProcessed)
}

// Original returns the template as it was submitted.
func (s *Stack) Original(ctx context.Context) (*template.Document, error) {
	return s.template(ctx, types.TemplateStageOriginal)
}

func (s *Stack) template(ctx context.Context, stage types.TemplateStage) (*template.Document, error) {
	return s.templates.Do(stage, func() (*template.Document, error) {
		body, err := s.Body(ctx, stage)
		if err != nil {
			return nil, err
		}
		return Parse(s.Label(), body)
	})
}

// Body returns the text of the template at that stage.
func (s *Stack) Body(ctx context.Context, stage types.TemplateStage) (string, error) {
	return s.bodies.Do(stage, func() (string, error) {
		input := cloudformation.GetTemplateInput{StackName: &s.ID, TemplateStage: stage}
		out, err := call.Send(ctx, s.conn, service(), (*cloudformation.Client).GetTemplate, input)
		if err != nil {
			return "", explain(err, stackActions)
		}
		body := aws.ToString(out.TemplateBody)
		if strings.TrimSpace(body) == "" {
			return "", diag.Diagnostic{
				Code: diag.UnreadableStack, File: s.Label(),
				Cause: "CloudFormation gave an empty template", Fix: "Try again once the stack's current operation has ended.",
			}
		}
		return body, nil
	})
}

// Record returns the answers that the stack was deployed with, and false if it has no record.
func (s *Stack) Record(ctx context.Context) (answers []keep.Entry, found bool, _ error) {
	// Most of a region's stacks have nothing to do with DataLookup, and their templates need not even parse.
	if body, err := s.Body(ctx, types.TemplateStageProcessed); err != nil || !strings.Contains(body, "DataLookup") {
		return nil, false, err
	}
	document, err := s.Processed(ctx)
	if err != nil {
		return nil, false, err
	}
	record, err := keep.ReadRecord(document.Root)
	if finding := (diag.Diagnostic{}); errors.As(err, &finding) {
		finding.File = s.Label()
		return nil, true, finding
	}
	if record == nil {
		return nil, false, err
	}
	return record.Entries, true, nil
}

// PhysicalIDs returns the IDs of the stack's resources by logical ID.
func (s *Stack) PhysicalIDs(ctx context.Context) (map[string]string, error) {
	return s.physicalIDs.Do(struct{}{}, func() (map[string]string, error) {
		input := cloudformation.ListStackResourcesInput{StackName: &s.ID}
		resources, err := call.Pages(ctx, s.conn, service(), (*cloudformation.Client).ListStackResources, input,
			func(out *cloudformation.ListStackResourcesOutput, next *cloudformation.ListStackResourcesInput) ([]types.StackResourceSummary, bool) {
				return out.StackResourceSummaries, call.Follow(&next.NextToken, out.NextToken)
			})
		if err != nil {
			return nil, explain(err, "cloudformation:ListStackResources on the stack")
		}
		ids := map[string]string{}
		for _, resource := range resources {
			if id := aws.ToString(resource.PhysicalResourceId); id != "" {
				ids[aws.ToString(resource.LogicalResourceId)] = id
			}
		}
		return ids, nil
	})
}

// Child returns the stack that is nested under a logical ID. If there is none, the error has the code NoStack.
func (s *Stack) Child(ctx context.Context, logicalID string) (*Stack, error) {
	ids, err := s.PhysicalIDs(ctx)
	if err != nil {
		return nil, err
	}
	if ids[logicalID] == "" {
		return nil, diag.Diagnostic{Code: diag.NoStack, Cause: "stack " + s.Name + " has no nested stack " + logicalID}
	}
	return s.Stack(ctx, ids[logicalID])
}
