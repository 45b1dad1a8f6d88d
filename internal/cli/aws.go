package cli

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/resolver"
)

// awsAccount is the account and the region that the flags and the machine's settings lead to.
type awsAccount struct {
	*source.Source
	region string
	// unready is why AWS cannot be asked. It matters only once something is to be asked.
	unready     error
	credentials *credentials
}

// findAccount makes no call, and asks for no credentials.
func findAccount(ctx context.Context, region, profile string) *awsAccount {
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRegion(region), config.WithSharedConfigProfile(profile))
	s := &awsAccount{region: cmp.Or(cfg.Region, region), credentials: &credentials{provider: cfg.Credentials}}
	var missing config.SharedConfigProfileNotExistError
	switch {
	case errors.As(err, &missing):
		s.unready = diag.Diagnostic{Code: diag.AWSSettings, Cause: "there is no AWS profile " + missing.Profile, Fix: "Run aws configure list-profiles to see those that exist."}
	case errors.As(err, new(config.AssumeRoleTokenProviderNotSetError)):
		s.unready = diag.Diagnostic{Code: diag.AWSSettings, Cause: "this AWS profile asks for an MFA code", Fix: "Get its credentials with aws configure export-credentials --format env."}
	case err != nil:
		s.unready = diag.Diagnostic{Code: diag.AWSSettings, Cause: "cannot read the AWS settings: " + err.Error()}
	case cfg.Region == "":
		s.unready = diag.Diagnostic{Code: diag.AWSSettings, Cause: "no AWS region is set", Fix: "Pass --region, or set AWS_REGION."}
	default:
		cfg.Credentials = s.credentials
	}
	s.Source = source.New(cfg, "")
	return s
}

func (s *awsAccount) settings(ctx context.Context) (aws.Config, error) {
	if s.unready != nil {
		return aws.Config{}, s.unready
	}
	return s.Config(ctx, resolver.Place{})
}

// signedOut returns why there were no credentials, if some were wanted. The account may be nil.
func (s *awsAccount) signedOut(ctx context.Context) error {
	if s == nil {
		return nil
	}
	s.credentials.mu.Lock()
	failed := s.credentials.failure != nil
	s.credentials.mu.Unlock()
	if !failed {
		return nil
	}
	// Any call now fails before it is sent, and the source explains why.
	_, err := s.Account(ctx)
	return err
}

// credentials remembers a failure, so that many lookups make one attempt and get one message.
type credentials struct {
	provider aws.CredentialsProvider

	mu      sync.Mutex
	failure error
}

func (c *credentials) Retrieve(ctx context.Context) (aws.Credentials, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failure != nil {
		return aws.Credentials{}, c.failure
	}
	value, err := c.provider.Retrieve(ctx)
	if ctx.Err() == nil {
		c.failure = err
	}
	return value, err
}
