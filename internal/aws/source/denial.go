package source

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
)

// NewForMacro is New for the Lambda function, whose role is extended through the installer's parameters.
func NewForMacro(cfg aws.Config) *Source {
	s := New(cfg, "")
	s.inMacro = true
	return s
}

// connect assumes a place's role. If that is denied, the failure says who must be allowed it, and how.
func (s *Source) connect(ctx context.Context, place resolver.Place) (*call.Conn, error) {
	c, err := s.session.Connect(ctx, place)
	switch {
	case call.ErrorCode(err) != "AccessDenied":
		return c, err
	case s.inMacro:
		return nil, withFix(err, "Add it to the installer's AssumableRoleArns, name "+s.caller(ctx)+" in its trust policy, and check ExternalId.")
	}
	return nil, withFix(err, "Allow "+s.caller(ctx)+" sts:AssumeRole on it, name that caller in its trust policy, and check ExternalId.")
}

// advise makes a denial say who was denied, and how to allow it. Other errors come back as they are.
func (s *Source) advise(ctx context.Context, place resolver.Place, err error) error {
	switch {
	case call.DeniedAction(err) == "":
		return err
	case place.RoleArn != "":
		return withFix(err, "Allow it for "+place.RoleArn+"; datalookup policy --role writes a role with all that a template needs.")
	case s.inMacro:
		return withFix(err, "Allow it for "+s.caller(ctx)+": run datalookup install again, or make a managed policy from what datalookup policy prints, and add it to the installer's ExtraPolicyArns.")
	}
	return withFix(err, "Allow it for "+s.caller(ctx)+"; datalookup policy prints all that a template needs.")
}

// withFix copies the failure, which other lookups may share.
func withFix(err error, fix string) error {
	var denied diag.Diagnostic
	if !errors.As(err, &denied) {
		return err
	}
	return diag.Diagnostic{Code: diag.AccessDenied, Cause: denied.Cause, Fix: fix, Err: denied.Err}
}

// caller names the identity behind the Source's own credentials. STS answers that whatever the policies say.
func (s *Source) caller(ctx context.Context) string {
	identity, err := s.identity(ctx)
	// The session's name is left out, since a policy is attached to the role.
	if _, session, assumed := strings.Cut(identity, ":assumed-role/"); assumed {
		role, _, _ := strings.Cut(session, "/")
		identity = "the role " + role
	}
	switch {
	case err != nil && s.inMacro:
		return "the macro's role"
	case err != nil:
		return "the caller"
	}
	return identity
}

func (s *Source) identity(ctx context.Context) (string, error) {
	c, err := s.session.Connect(ctx, resolver.Place{})
	if err != nil {
		return "", err
	}
	service := call.Service[sts.Client, sts.Options]{ID: sts.ServiceID, New: sts.NewFromConfig}
	out, err := call.Ask(ctx, c, service, (*sts.Client).GetCallerIdentity, sts.GetCallerIdentityInput{})
	if err != nil {
		return "", err
	}
	return aws.ToString(out.Arn), nil
}
