package cli

import (
	"cmp"
	"context"
	"sync"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/resolver"
)

// lookupCommand is what the commands that ask AWS about lookups have in common. Each binds only the flags that it uses.
type lookupCommand struct {
	*environment
	target  targetFlags
	answers answerFlags
	output  outputFlags
}

// session is where one run of such a command gets its answers.
type session struct {
	*lookupCommand
	*project.Connection
	// aws is nil if a snapshot answers, or --account is given.
	aws      *awsAccount
	recorder *snapshot.Recorder
}

// connect makes no call, and asks for no credentials.
func (c *lookupCommand) connect(ctx context.Context) (*session, error) {
	s, region := &session{lookupCommand: c}, c.target.region
	// This reads region only when it is called, and so sees that of a snapshot.
	account := sync.OnceValue(func() *awsAccount { return findAccount(ctx, region, c.target.profile) })
	settings := func() (aws.Config, error) { return account().settings(ctx) }
	switch {
	case c.answers.account != "":
		s.Connection = project.Connect(noCalls{c.answers.account}, region, func() (aws.Config, error) { return aws.Config{}, noCalls{}.refusal() })
		if region == "" {
			s.Region, s.Unready = account().region, account().unready
		}
	case c.answers.snapshot != "":
		stored, err := read(c.environment, c.answers.snapshot, snapshot.Read)
		if err != nil {
			return nil, err
		}
		// The snapshot's region comes before the machine's, so that it replays the same everywhere.
		if region = cmp.Or(region, stored.Region()); region == "" {
			region = account().region
		}
		// A snapshot holds no stacks, so those still come from AWS.
		s.Connection = project.Connect(stored, region, settings)
	default:
		s.aws = account()
		s.Connection = project.Connect(s.aws.Source, s.aws.region, settings)
		s.Live, s.Unready = true, s.aws.unready
		if c.answers.record != "" {
			s.recorder = snapshot.NewRecorder(s.Source, s.Region)
			s.Source = s.recorder
		}
	}
	return s, nil
}

// keeping says which stack the answers are kept in, and reads the lock file if one is named.
func (c *lookupCommand) keeping() (k project.Keeping, err error) {
	f := c.answers
	k = project.Keeping{Stack: c.target.stack, AllowNew: f.allowNew, Refresh: f.refresh, RefreshAll: f.refreshAll, Offline: f.account != ""}
	if f.lock != "" {
		k.Lock, err = read(c.environment, f.lock, keep.ReadLock)
	}
	return k, err
}

// lookUp reads a template and answers its lookups. A preview only warns where a deployment would stop.
func (c *lookupCommand) lookUp(ctx context.Context, path string, options project.Options, preview bool) (*project.Stack, *session, error) {
	files, arguments, err := c.target.templates(c.environment, path)
	if err != nil {
		return nil, nil, err
	}
	s, err := c.connect(ctx)
	if err != nil {
		return nil, nil, err
	}
	if options.Keeping, err = c.keeping(); err != nil {
		return nil, nil, err
	}
	options.Arguments, options.Keeping.WarnOnly, options.Keeping.Comparing = arguments, preview, preview
	tops, err := s.open(ctx, options, files...)
	if err != nil {
		return nil, nil, err
	}
	return tops[0], s, nil
}

// open looks up in templates. Mistakes and failed lookups are among the findings of their stacks.
func (s *session) open(ctx context.Context, options project.Options, files ...*project.File) (tops []*project.Stack, _ error) {
	failed := false
	for _, file := range files {
		top, err := s.openOne(ctx, options, file)
		if err != nil {
			return nil, err
		}
		tops, failed = append(tops, top), failed || top.Findings().Failed()
	}
	if failed {
		return tops, nil
	}
	return tops, checkRefreshed(options.Keeping, tops...)
}

func (s *session) openOne(ctx context.Context, options project.Options, file *project.File) (*project.Stack, error) {
	// Under the caller's own deadline, the stack's Analysis can still make calls once the walk has ended.
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.target.timeout)
		defer cancel()
	}
	options.Watch = s.stderr.Watch()
	top, err := s.Open(ctx, file, options)
	if err != nil {
		return nil, cmp.Or(s.aws.signedOut(ctx), err)
	}
	for _, followed := range top.Followed() {
		s.inputs = append(s.inputs, followed.Paths()...)
	}
	if top.Findings().Failed() {
		return top, s.aws.signedOut(ctx)
	}
	return top, nil
}

// checkRefreshed refuses a name that no lookup has, since the answer that was meant would silently stay.
func checkRefreshed(k project.Keeping, tops ...*project.Stack) error {
	if unknown, names := k.UnknownRefresh(tops...); unknown != "" {
		if near := diag.Nearest(unknown, names); near != "" {
			return usage("--refresh names %s, which is no lookup; did you mean %s?", unknown, near)
		}
		return usage("--refresh names %s, which is no lookup; there are: %s", unknown, cmp.Or(diag.Some(names, 10), "none"))
	}
	return nil
}

// noCalls is the Source under --account, which promises to ask AWS nothing.
type noCalls struct{ account string }

func (noCalls) refusal() error {
	return diag.Diagnostic{Code: diag.NotInLockFile, Cause: "that takes a call to AWS, and with --account none is made", Fix: "Leave out --account."}
}

func (n noCalls) List(context.Context, resolver.ListRequest) ([]resolver.Resource, error) {
	return nil, n.refusal()
}

func (n noCalls) Get(context.Context, resolver.GetRequest) (resolver.Resource, error) {
	return resolver.Resource{}, n.refusal()
}

func (n noCalls) Schema(context.Context, resolver.Place, string) ([]byte, error) {
	return nil, n.refusal()
}

func (n noCalls) Account(context.Context) (string, error) { return n.account, nil }
