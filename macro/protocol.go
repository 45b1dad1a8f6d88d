// Package macro answers CloudFormation's macro protocol: it takes a template with
// lookups and returns one with literal values, or says why it cannot.
//
// A Handler is a lambda.Handler of aws-lambda-go, so a whole function is
//
//	lambda.Start(macro.NewHandler(context.Background()))
package macro

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/datalookup/datalookup/internal/cfn"
)

// Request is the event that CloudFormation sends a macro.
type Request struct {
	RequestID   string `json:"requestId"`
	Region      string `json:"region"`
	AccountID   string `json:"accountId"`
	TransformID string `json:"transformId"`
	// Fragment is the template, without its Transform.
	Fragment jsontext.Value `json:"fragment"`
	// Params are those given to the transform: StackName, Keep, Region, RoleArn and ExternalId.
	Params map[string]jsontext.Value `json:"params"`
	// TemplateParameterValues has a string, a number or an array for each of the template's parameters.
	TemplateParameterValues map[string]jsontext.Value `json:"templateParameterValues"`
}

// Response is a macro's answer.
type Response struct {
	RequestID string `json:"requestId"`
	// Status is Success or Failure.
	Status string `json:"status"`
	// Fragment is the processed template or, on a failure, the one that was sent.
	Fragment jsontext.Value `json:"fragment"`
	// ErrorMessage has a line for each failure, in template order. It does not end in a full stop.
	ErrorMessage string `json:"errorMessage,omitempty"`
}

// The values of Response.Status.
const (
	Success = "success"
	Failure = "failure"
)

// Version is that of the function and of the command. It is the first heading of CHANGELOG.md.
const Version = "0.3.0"

// VersionRequest is the one event that the installed function answers besides CloudFormation's. doctor sends it.
const VersionRequest = `{"dataLookup":"version"}`

// VersionResponse is the answer to VersionRequest.
type VersionResponse struct {
	Version string `json:"dataLookupVersion"`
}

// macro returns the name under which the template calls the macro.
func (r Request) macro() string { return cmp.Or(cfn.MacroIn(r.TransformID), cfn.MacroName) }

// installCommand returns the command that lets this macro read what a template needs.
func (r Request) installCommand() string {
	return cfn.Command("install", r.macro()) + " --for TEMPLATE --region " + r.Region
}

func (r Request) failure(err error) Response {
	fragment := r.Fragment
	if !fragment.IsValid(lenient()) {
		fragment = jsontext.Value("{}")
	}
	// CloudFormation puts a full stop after the message.
	message := strings.TrimSuffix(err.Error(), ".")
	return Response{RequestID: r.RequestID, Status: Failure, Fragment: fragment, ErrorMessage: message}
}
