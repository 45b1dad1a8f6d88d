// Package doctor examines an installed macro: whether it is there, whether the caller may
// use it, and whether it gives a template the same answers as the caller's own credentials do.
package doctor

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install/provision"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/tree"
)

// Function is the macro's Lambda function in one account and region.
type Function struct {
	name, account, region string
	client                *lambda.Client
	deployed              *stack.Account
}

// NewFunction makes no call. The function has the macro's name.
func NewFunction(cfg aws.Config, account, name string) *Function {
	return &Function{name: name, account: account, region: cfg.Region, client: lambda.NewFromConfig(cfg), deployed: stack.New(cfg)}
}

// named returns the function of another macro in the same place.
func (f *Function) named(name string) *Function {
	other := *f
	other.name = name
	return &other
}

func (f *Function) command(verb string) string { return cfn.Command(verb, f.name) }

func (f *Function) version(ctx context.Context) (string, error) {
	response, err := f.invoke(ctx, []byte(macro.VersionRequest))
	if err != nil {
		return "", err
	}
	var answer macro.VersionResponse
	if json.Unmarshal(response, &answer) != nil || answer.Version == "" {
		return "", f.malformed()
	}
	return answer.Version, nil
}

// submit sends a template as CloudFormation would.
func (f *Function) submit(ctx context.Context, submission project.Submission) (response macro.Response, _ error) {
	request := macro.Request{
		RequestID: "doctor-" + rand.Text(), Region: f.region, AccountID: f.account, TransformID: f.account + "::" + f.name,
		Fragment: submission.Fragment.JSON(), Params: rawValues(submission.Settings), TemplateParameterValues: rawValues(submission.Parameters),
	}
	event, err := json.Marshal(request)
	if err != nil {
		return response, err
	}
	payload, err := f.invoke(ctx, event)
	if err != nil {
		return response, err
	}
	if err := json.Unmarshal(payload, &response); err != nil || response.RequestID != request.RequestID {
		return response, f.malformed()
	}
	return response, nil
}

func rawValues(fields []tree.Field) map[string]jsontext.Value {
	values := map[string]jsontext.Value{}
	for _, field := range fields {
		values[field.Key] = field.Value.JSON()
	}
	return values
}

// errCrashed stands behind a failure of the function itself, which shows that it exists and may be invoked.
var errCrashed = errors.New("the function failed")

func (f *Function) invoke(ctx context.Context, event []byte) ([]byte, error) {
	out, err := f.client.Invoke(ctx, &lambda.InvokeInput{FunctionName: &f.name, Payload: event})
	if err != nil {
		return nil, err
	}
	if out.FunctionError == nil {
		return out.Payload, nil
	}
	var crash struct{ ErrorType, ErrorMessage string }
	_ = json.Unmarshal(out.Payload, &crash) // without these details the message still says what to do
	return nil, diag.Diagnostic{
		Code: diag.AWSFailure, Cause: "function " + f.name + " failed: " + diag.Clip(crash.ErrorType+": "+crash.ErrorMessage, 300),
		Fix: "Read its log group, or run " + f.command("install") + " to replace its code.", Err: errCrashed,
	}
}

func (f *Function) malformed() error {
	return diag.Diagnostic{
		Code: diag.AWSFailure, Cause: "function " + f.name + " does not answer as a macro must",
		Fix: "Check that it is DataLookup's, and run " + f.command("install") + ".",
	}
}

// explain returns a failed invocation as a finding.
func explain(err error) diag.Diagnostic {
	if errors.Is(err, context.DeadlineExceeded) {
		return diag.Diagnostic{Code: diag.Timeout, Cause: "time ran out while waiting for the macro", Fix: "Raise --timeout, or try again."}
	}
	return provision.Explain(err)
}
