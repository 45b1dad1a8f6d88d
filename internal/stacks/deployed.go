package stacks

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/smithy-go"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/source"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/resolver"
)

// masked is what CloudFormation shows for a NoEcho parameter.
const masked = "****"

// Deployed is what CloudFormation holds of a stack.
type Deployed struct {
	Name, id   string
	parameters []types.Parameter
	// processed is the template after its transforms.
	processed *impact.Analysis
	answers   []transform.Answer
	recorded  bool
}

// Fetch reads a stack, by name or by ID.
func Fetch(ctx context.Context, cfg aws.Config, name string) (*Deployed, error) {
	client := cloudformation.NewFromConfig(cfg)
	described, err := client.DescribeStacks(ctx, &cloudformation.DescribeStacksInput{StackName: &name})
	var refusal smithy.APIError
	if err == nil && len(described.Stacks) == 0 || errors.As(err, &refusal) && strings.Contains(refusal.ErrorMessage(), "does not exist") {
		return nil, diag.Diagnostic{Code: diag.NoStack, Cause: "there is no stack " + name + " in " + cfg.Region, Fix: "Check --stack, --region and --profile."}
	}
	if err != nil {
		return nil, explain(err)
	}
	stack := described.Stacks[0]
	d := &Deployed{Name: aws.ToString(stack.StackName), id: aws.ToString(stack.StackId), parameters: stack.Parameters}
	if stack.StackStatus == types.StackStatusReviewInProgress {
		return nil, diag.Diagnostic{Code: diag.NoStack, Cause: "stack " + d.Name + " has not been deployed yet", Fix: "Use datalookup preview to see today's answers."}
	}
	got, err := client.GetTemplate(ctx, &cloudformation.GetTemplateInput{StackName: stack.StackId, TemplateStage: types.TemplateStageProcessed})
	if err != nil {
		return nil, explain(err)
	}
	document, err := template.ReadTemplate("stack "+d.Name, strings.NewReader(aws.ToString(got.TemplateBody)))
	if err != nil {
		return nil, err
	}
	in := transform.Input{Template: document.Root, Parameters: intrinsics.ScopeFunc(d.parameter), Region: cfg.Region}
	d.processed = transform.Analyse(ctx, in, transform.Run(ctx, in))
	d.answers, d.recorded, err = transform.ReadRecord(document.Root)
	if finding := (diag.Diagnostic{}); errors.As(err, &finding) {
		finding.File = "stack " + d.Name
		return nil, finding
	}
	return d, err
}

func (d *Deployed) parameter(ref intrinsics.Reference) intrinsics.Answer {
	for _, p := range d.parameters {
		if aws.ToString(p.ParameterKey) == ref.Name {
			return known(aws.ToString(cmp.Or(p.ResolvedValue, p.ParameterValue)))
		}
	}
	if ref.Name == "AWS::StackName" {
		return known(d.Name)
	}
	if id, err := arn.Parse(d.id); err == nil && ref.Name == "AWS::AccountId" {
		return known(id.AccountID)
	}
	return intrinsics.Answer{}
}

// explain corrects the fix for a denial, which otherwise points to the lookups' policy.
func explain(err error) error {
	var refusal smithy.APIError
	denied := errors.As(err, &refusal) && strings.HasPrefix(refusal.ErrorCode(), "AccessDenied")
	err = source.Explain(err)
	if failure := new(resolver.Error); denied && errors.As(err, &failure) {
		return diag.Diagnostic{Code: diag.AccessDenied, Cause: failure.Cause, Fix: "Allow cloudformation:DescribeStacks and cloudformation:GetTemplate on the stack."}
	}
	return err
}

// Arguments returns those given, with the stack's values for the template's other parameters. One
// of an SSM type is given by name, since the next deployment reads the parameter store again.
func (d *Deployed) Arguments(file *File, given []Argument) (arguments []Argument) {
	index := map[string]int{}
	for _, a := range given {
		index[a.Key], arguments = len(arguments), append(arguments, a)
	}
	for _, p := range d.parameters {
		key, value := aws.ToString(p.ParameterKey), aws.ToString(p.ParameterValue)
		kept := Argument{Parameter: template.Parameter{Key: key, Value: value, UsePrevious: value == masked}}
		switch i, overridden := index[key]; {
		case overridden && arguments[i].UsePrevious:
			arguments[i] = kept
		case !overridden && file.Declares(key):
			arguments = append(arguments, kept)
		}
	}
	return arguments
}
