package doctor

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install"
)

// Verdict answers a question that AWS may not let the caller settle.
type Verdict string

// The verdicts.
const (
	Yes     Verdict = "yes"
	No      Verdict = "no"
	Unknown Verdict = "unknown"
)

// Installation is what the caller can see of the macro in one region.
type Installation struct {
	Account, Region string
	// Macro is its name.
	Macro                string
	Installed, MayInvoke Verdict
	// Version is "" if the function could not be asked, or is too old to say.
	Version string
	// Stack, StackStatus and RoleArn are "" if the caller cannot see the macro's stack.
	Stack, StackStatus, RoleArn string
}

// Examine asks both the function and CloudFormation, because a deployer may be allowed to see only one of them.
func (f *Function) Examine(ctx context.Context, region *install.Region) (Installation, diag.List) {
	found := Installation{Account: f.account, Region: f.region, Macro: f.name, Installed: Unknown, MayInvoke: Unknown}
	deployerPolicy := ""
	stack, stackErr := region.FindStack(ctx)
	if stack != nil {
		found.Stack, found.StackStatus, found.RoleArn = stack.Name, string(stack.Status), stack.Outputs["RoleArn"]
		found.Installed, deployerPolicy = Yes, stack.Outputs["DeployerPolicyArn"]
	}
	var err error
	if found.Version, err = f.version(ctx); err == nil || errors.Is(err, errCrashed) {
		found.Installed, found.MayInvoke = Yes, Yes
	}
	var failure diag.Diagnostic
	if err != nil {
		failure = explain(err)
	}
	var answer *awshttp.ResponseError
	missing := errors.As(err, &answer) && answer.HTTPStatusCode() == http.StatusNotFound
	switch denied := failure.Code == diag.AccessDenied; {
	case stack != nil && (stack.Unusable() || stack.Status == types.StackStatusDeleteInProgress || stack.Status == types.StackStatusRollbackInProgress):
		found.Installed = No
		return found, f.notInstalled("its stack "+stack.Name+" is "+found.StackStatus, "Run "+f.command("install")+".")
	case stack != nil && missing:
		found.Installed = No
		return found, f.notInstalled("stack "+stack.Name+" is "+found.StackStatus+" and has no function",
			"If CloudFormation is not still at work on it, run "+f.command("uninstall")+" and then "+f.command("install")+".")
	case missing, denied && stack == nil && stackErr == nil:
		// Lambda denies a call before it looks for the function, so a denial does not show that there is one.
		found.Installed = No
		return found, f.notInstalled("", "Run "+f.command("install")+".")
	case denied:
		found.MayInvoke = No
		failure.Cause = "access denied: lambda:InvokeFunction is not allowed on function " + f.name
		failure.Fix = "Attach " + cmp.Or(deployerPolicy, "the policy that "+f.command("install")+" prints") + " to your identity."
		if found.Installed == Unknown {
			failure.Fix += " If there is no macro yet, run " + f.command("install") + "."
		}
	case err == nil && stack == nil && stackErr == nil:
		return found, diag.List{{
			Code: diag.NotInstalled, Warning: true, Cause: "function " + f.name + " answers, but no stack from DataLookup's installer holds it",
			Fix: "Check that an AWS::CloudFormation::Macro of that name exists: without one, CloudFormation cannot call the function.",
		}}
	case err == nil:
		return found, nil
	}
	return found, diag.List{failure}
}

func (f *Function) notInstalled(why, fix string) diag.List {
	cause := "the macro is not installed in " + f.region + " of account " + f.account
	if why != "" {
		cause += ": " + why
	}
	return diag.List{{Code: diag.NotInstalled, Cause: cause, Fix: fix}}
}
