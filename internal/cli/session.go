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
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/resolver"
)

// lookupCommand is what the commands that ask AWS about lookups have in common. Each binds only the flags that it uses.
type lookupCommand struct {
	baseCommand
	answers answerFlags
}

// session is where one run of such a command gets its answers.
type session struct {
	*lookupCommand
	*project.Connection
	// aws is nil if a snapshot answers, or --account is given.
	aws      *awsAccount
	recorder *snapshot.Recorder
	// files are the templates, and arguments the parameters that were given.
	files     []*project.File
	arguments []project.Argument
	keeping   project.Keeping
	// edits stand in for files that are not written yet.
	edits include.Edits
}

// connect reads the templates and the other files that the flags name. It makes no call, and asks for no credentials.
func (c *lookupCommand) connect(ctx context.Context, paths ...string) (_ *session, err error) {
	s, f, region := &session{lookupCommand: c}, c.answers, c.target.region
	if s.files, s.arguments, err = c.templates(paths...); err != nil {
		return nil, err
	}
	if len(s.files) == 1 && c.target.stack != "" {
		s.arguments = s.files[0].WithOmitted(s.arguments, c.target.omitted)
	}
	// This reads region only when it is called, and so sees that of a snapshot.
	account := sync.OnceValue(func() *awsAccount { return findAccount(ctx, region, c.target.profile) })
	settings := func() (aws.Config, error) { return account().settings(ctx) }
	switch {
	case f.account != "":
		s.Connection = project.Connect(noCalls{f.account}, region, func() (aws.Config, error) { return aws.Config{}, noCalls{}.refusal() })
		if region == "" {
			s.Region, s.Unready = account().region, account().unready
		}
	case f.snapshot != "":
		stored, err := read(c.environment, f.snapshot, snapshot.Read)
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
		if f.record != "" {
			s.recorder = snapshot.NewRecorder(s.Source, s.Region)
			s.Source = s.recorder
		}
	}
	s.keeping = project.Keeping{Stack: c.target.stack, AllowNew: f.allowNew, Refresh: f.refresh, RefreshAll: f.refreshAll, Offline: f.account != ""}
	if f.lock != "" {
		s.keeping.Lock, err = read(c.environment, f.lock, keep.ReadLock)
	}
	return s, err
}

// open looks up in a template. Mistakes and failed lookups are among the findings of its stacks.
func (s *session) open(ctx context.Context, file *project.File, options project.Options) (*project.Stack, error) {
	top, err := s.openAmongOthers(ctx, file, options)
	if err != nil || top.Findings().Failed() {
		return top, err
	}
	return top, checkRefreshed(s.keeping, top)
}

// openAmongOthers is open for a caller that checks --refresh against all its templates.
func (s *session) openAmongOthers(ctx context.Context, file *project.File, options project.Options) (*project.Stack, error) {
	// Under the caller's own deadline, the stack's Analysis can still make calls once the walk has ended.
	if _, limited := ctx.Deadline(); !limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, s.target.timeout)
		defer cancel()
	}
	options.Keeping, options.Edits, options.Watch = s.keeping, s.edits, s.stderr.Watch()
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
