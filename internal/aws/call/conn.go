package call

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/resolver"
)

// A region becomes part of a host name, so it may be nothing else.
var regionName = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-[0-9]{1,2}$`)

// IsRegion reports whether text has the form of a region's name.
func IsRegion(text string) bool { return regionName.MatchString(text) }

// Session holds the answers and the rate limits of one invocation.
type Session struct {
	// Name, if set before the first call, is what CloudTrail calls the sessions of the roles that are assumed.
	Name string

	cfg     aws.Config
	account string

	gates   memo.Map[gateKey, *gate]
	answers memo.Map[answerKey, any]
}

// NewSession returns a Session that calls with cfg's credentials, which belong to account.
// If account is "", STS is asked when somebody wants to know.
func NewSession(cfg aws.Config, account string) *Session {
	cfg.HTTPClient = newTransport(cfg.HTTPClient)
	if cfg.ClientLogMode == 0 {
		// The SDK would warn on stderr of faults that are retried anyway.
		cfg.Logger = logging.Nop{}
	}
	return &Session{cfg: cfg, account: account}
}

// Conn is a Session's way to one region, as one role.
type Conn struct {
	session  *Session
	place    resolver.Place
	account  string
	cfg      aws.Config
	notFound []string
}

// Direct returns a Conn that calls with cfg as it is, in a Session of its own.
func Direct(cfg aws.Config) *Conn {
	s := NewSession(cfg, "")
	return &Conn{session: s, place: resolver.Place{Region: cfg.Region}, cfg: s.cfg}
}

// Place returns where the Conn looks. Its Region is never empty.
func (c *Conn) Place() resolver.Place { return c.place }

// Config returns the settings for a client of the caller's own.
func (c *Conn) Config() aws.Config { return c.cfg.Copy() }

// Account returns the ID of the account that the Conn looks in.
func (c *Conn) Account(ctx context.Context) (string, error) {
	if c.account != "" {
		return c.account, nil
	}
	return c.session.Account(ctx)
}

// Connect checks a place, and assumes its role.
func (s *Session) Connect(ctx context.Context, place resolver.Place) (*Conn, error) {
	place.Region = cmp.Or(place.Region, s.cfg.Region)
	if place.Region == "" {
		return nil, noRegion()
	}
	if !IsRegion(place.Region) {
		return nil, failure(diag.InvalidLookup, fmt.Sprintf("%q is not the name of a region", place.Region), "Write one such as eu-west-1.")
	}
	c := &Conn{session: s, place: place, account: s.account, cfg: s.cfg}
	c.cfg.Region = place.Region
	if place.RoleArn == "" {
		return c, nil
	}
	role, err := arn.Parse(place.RoleArn)
	if err != nil || role.Service != "iam" {
		return nil, failure(diag.InvalidLookup, fmt.Sprintf("%q is not the ARN of a role", place.RoleArn),
			"Write one such as arn:aws:iam::111122223333:role/reader.")
	}
	if c.cfg.Credentials, err = s.assume(ctx, place); err != nil {
		return nil, err
	}
	c.account = role.AccountID
	return c, nil
}

func stsService() Service[sts.Client, sts.Options] {
	return Service[sts.Client, sts.Options]{ID: sts.ServiceID, New: sts.NewFromConfig}
}

// Account returns the ID of the account that the Session's own credentials belong to.
func (s *Session) Account(ctx context.Context) (string, error) {
	if s.account != "" {
		return s.account, nil
	}
	c, err := s.Connect(ctx, resolver.Place{})
	if err != nil {
		return "", err
	}
	out, err := Ask(ctx, c, stsService(), (*sts.Client).GetCallerIdentity, sts.GetCallerIdentityInput{})
	if err != nil {
		return "", err
	}
	return aws.ToString(out.Account), nil
}

// assume returns the credentials of a place's role. They last an hour, and are good in every region.
func (s *Session) assume(ctx context.Context, place resolver.Place) (aws.CredentialsProvider, error) {
	key := answerKey{place: resolver.Place{RoleArn: place.RoleArn, ExternalID: place.ExternalID}}
	return once(ctx, s, key, func() (aws.CredentialsProvider, error) {
		c, err := s.Connect(ctx, resolver.Place{Region: cmp.Or(s.cfg.Region, place.Region)})
		if err != nil {
			return nil, err
		}
		input := sts.AssumeRoleInput{RoleArn: &place.RoleArn, RoleSessionName: aws.String(cmp.Or(s.Name, "DataLookup"))}
		if place.ExternalID != "" {
			input.ExternalId = &place.ExternalID
		}
		out, err := Send(ctx, c, stsService(), (*sts.Client).AssumeRole, input)
		if err != nil {
			return nil, cannotAssume(place.RoleArn, err)
		}
		if out.Credentials == nil {
			return nil, UnreadableAnswer("sts:AssumeRole")
		}
		given := out.Credentials
		return credentials.NewStaticCredentialsProvider(
			aws.ToString(given.AccessKeyId), aws.ToString(given.SecretAccessKey), aws.ToString(given.SessionToken)), nil
	})
}

func cannotAssume(role string, err error) error {
	failed := diag.Diagnostic{Code: diag.AccessDenied, Cause: "cannot assume " + role + ": ", Err: errors.Unwrap(err)}
	var explained diag.Diagnostic
	switch {
	case ErrorCode(err) == "AccessDenied":
		failed.Cause += "sts:AssumeRole was denied"
		failed.Fix = "Allow the caller sts:AssumeRole on the role, name the caller in the role's trust policy, and check ExternalId."
	case ErrorCode(err) == "ValidationError":
		failed.Code = diag.InvalidLookup
		// AWS's message would quote the ExternalId.
		failed.Cause += "STS does not accept the form of RoleArn or ExternalId"
		failed.Fix = "An ExternalId has 2 to 1,224 letters, digits and +=,.@:/-_ characters."
	case errors.As(err, &explained):
		failed.Cause += explained.Cause
		failed.Code, failed.Fix = explained.Code, explained.Fix
	default:
		return err
	}
	return failed
}
