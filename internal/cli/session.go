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
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/resolver"
)

// session is where one command gets its answers.
type session struct {
	source resolver.Source
	region string
	// unready is why AWS cannot be asked. It matters only once something is to be looked up.
	unready error
	// live and credentials are nil when a snapshot answers.
	live        *source.Source
	credentials *credentials
	recorder    *snapshot.Recorder
	fetch       include.Fetch
}

// connect makes no call, and asks for no credentials.
func (a *app) connect(ctx context.Context) (*session, error) {
	if err := a.checkKeepFlags(); err != nil {
		return nil, err
	}
	if a.keep.account != "" {
		s := &session{source: noCalls{a.keep.account}, region: a.region}
		if s.region == "" {
			machine := a.connectToAWS(ctx)
			s.region, s.unready = machine.region, machine.unready
		}
		return s, nil
	}
	if a.snapshot == "" {
		s := a.connectToAWS(ctx)
		if a.record != "" {
			s.recorder = snapshot.NewRecorder(s.source, s.region)
			s.source = s.recorder
		}
		return s, nil
	}
	stored, err := read(a, a.snapshot, snapshot.Read)
	if err != nil {
		return nil, err
	}
	// The snapshot's region comes before the machine's, so that it replays the same everywhere.
	s := &session{source: stored, region: cmp.Or(a.region, stored.Region())}
	if s.region == "" {
		s.region = a.connectToAWS(ctx).region
	}
	return s, nil
}

func (a *app) connectToAWS(ctx context.Context) *session {
	cfg, err := config.LoadDefaultConfig(ctx, config.WithRegion(a.region), config.WithSharedConfigProfile(a.profile))
	s := &session{region: cmp.Or(cfg.Region, a.region), credentials: &credentials{provider: cfg.Credentials}}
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
	s.live = source.New(cfg, "")
	s.source = s.live
	return s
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

// signedOut returns why there were no credentials, if some were wanted.
func (s *session) signedOut(ctx context.Context) error {
	if s.credentials == nil {
		return nil
	}
	s.credentials.mu.Lock()
	failed := s.credentials.failure != nil
	s.credentials.mu.Unlock()
	if !failed {
		return nil
	}
	// Any call now fails before it is sent, and the source explains why.
	_, err := s.live.Account(ctx)
	return err
}

// lookUp reads a template and answers its lookups.
func (a *app) lookUp(ctx context.Context, path string, options project.Options) (*project.Stack, *session, error) {
	files, arguments, err := a.templates(path)
	if err != nil {
		return nil, nil, err
	}
	s, err := a.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	warnOnly := options.Keeping.WarnOnly
	if options.Keeping, err = a.keeping(ctx, s); err != nil {
		return nil, nil, err
	}
	options.Arguments, options.StackName, options.Keeping.WarnOnly, options.Keeping.Comparing = arguments, nameOfStack(a.stack), warnOnly, warnOnly
	top, err := a.walk(ctx, s, files[0], options)
	if err == nil && !top.Findings().Failed() {
		err = checkRefreshed(options.Keeping, top)
	}
	return top, s, err
}

func (a *app) walk(ctx context.Context, s *session, file *project.File, options project.Options) (*project.Stack, error) {
	// Under the caller's own deadline, the stack's Analysis can still make calls once the walk has ended.
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, a.timeout)
		defer cancel()
	}
	progress := &progress{console: a.stderr}
	options.Source, options.Unready, options.Region, options.Watch = s.source, s.unready, s.region, progress.watch
	if s.live != nil || options.EveryInclude {
		options.Fetch = a.fetcher(s)
	}
	top, err := project.Walk(ctx, file, options)
	if err != nil {
		return nil, cmp.Or(s.signedOut(ctx), err)
	}
	for _, stack := range top.Followed() {
		a.inputs = append(a.inputs, stack.Paths()...)
	}
	if top.Findings().Failed() {
		return top, s.signedOut(ctx)
	}
	return top, nil
}

// fetcher reads includes from S3, each once in a session.
func (a *app) fetcher(s *session) include.Fetch {
	if s.fetch == nil {
		s.fetch = include.FromS3(func(ctx context.Context) (aws.Config, error) {
			online := s
			if s.live == nil {
				online = a.connectToAWS(ctx)
			}
			if online.unready != nil {
				return aws.Config{}, online.unready
			}
			return online.live.Config(ctx, resolver.Place{})
		})
	}
	return s.fetch
}
