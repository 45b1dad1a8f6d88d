package source

import (
	"context"
	"errors"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
)

// NewForMacro is New for the Lambda function. It assumes roles under that session name,
// and ends each denial of its own role with install, the command that extends the role.
func NewForMacro(cfg aws.Config, sessionName, install string) *Source {
	s := New(cfg, "")
	s.session.Name, s.install = sessionName, install
	return s
}

func (s *Source) inMacro() bool { return s.install != "" }

// connect assumes a place's role. If that is denied, the failure says who must be allowed it, and how.
func (s *Source) connect(ctx context.Context, place resolver.Place) (*call.Conn, error) {
	c, err := s.session.Connect(ctx, place)
	switch {
	case call.ErrorCode(err) != "AccessDenied":
		return c, err
	case s.inMacro():
		return nil, withFix(err, "Its trust policy must name "+s.caller(ctx)+", any ExternalId must match, and it must be among the macro's AssumableRoleArns. Run "+s.install+".")
	}
	return nil, withFix(err, "Allow "+s.caller(ctx)+" sts:AssumeRole on it, name that caller in its trust policy, and check ExternalId.")
}

// advise makes a denial say who was denied, and how to allow it. Other errors come back as they are.
func (s *Source) advise(ctx context.Context, place resolver.Place, err error) error {
	switch {
	case call.DeniedAction(err) == "":
		return err
	case place.RoleArn != "":
		role, _ := arn.Parse(place.RoleArn) // it has been assumed
		return withFix(err, "Allow it for "+place.RoleArn+", or deploy that role anew with all that the template needs. "+
			"Run datalookup policy TEMPLATE --role --account "+role.AccountID+".")
	case !s.inMacro():
		return withFix(err, "Allow it for "+s.caller(ctx)+"; datalookup policy prints all that a template needs.")
	// The cause names the action also where Cloud Control made the call.
	case strings.Contains(diag.Of(err).Cause, "ssm:GetParameters "):
		return withFix(err, "The macro reads only AWS's public parameters and those in its ParameterPaths. Run "+s.install+".")
	}
	return withFix(err, "Allow it for "+s.caller(ctx)+". Run "+s.install+".")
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
	case err != nil && s.inMacro():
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
