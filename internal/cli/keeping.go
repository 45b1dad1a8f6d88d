package cli

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/deployed"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/stacks"
	"github.com/datalookup/datalookup/resolver"
)

// keepFlags say where a command's kept answers come from.
type keepFlags struct {
	stack         string
	refresh       []string
	refreshAll    bool
	lock, account string
	// fills is set for the lock command, which alone may refresh a locked answer.
	fills bool
}

func (f *keepFlags) addRefresh(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.refresh, "refresh", nil, "ask the kept lookup of that `NAME` again; repeatable")
	command.Flags().BoolVar(&f.refreshAll, "refresh-all", false, "ask every kept lookup again")
}

func (f *keepFlags) addLock(command *cobra.Command) {
	command.Flags().StringVar(&f.lock, "lock", "", "take every answer from the lock `FILE`")
}

// addAll is for the commands that need no stack, and can do without AWS.
func (f *keepFlags) addAll(command *cobra.Command) {
	f.addRefresh(command)
	f.addLock(command)
	command.Flags().StringVar(&f.stack, "stack", "", "keep the answers of the stack with that `NAME` or ID")
	command.Flags().StringVar(&f.account, "account", "", "with --lock, the account's `ID`; no call is made")
}

var accountForm = regexp.MustCompile(`^\d{12}$`)

func (a *app) checkKeepFlags() error {
	switch f := a.keep; {
	case f.lock != "" && !f.fills && (f.refreshAll || len(f.refresh) > 0):
		return usage("--lock takes every answer from the file: move one with datalookup lock --refresh")
	case f.account == "":
	case f.lock == "":
		return usage("--account goes with --lock")
	case !accountForm.MatchString(f.account):
		return usage("--account takes an ID of 12 digits, not %q", f.account)
	case a.snapshot != "" || a.record != "":
		return usage("--account makes no call, so it goes with neither --snapshot nor --record")
	}
	return nil
}

// namedStack is what AWS::StackName stands for. --stack may give it inside an ID.
func (a *app) namedStack() string {
	if parts := strings.Split(a.keep.stack, "/"); len(parts) == 3 {
		return cmp.Or(a.stackName, parts[1])
	}
	return cmp.Or(a.stackName, a.keep.stack)
}

// keeping reads the lock file, if one is named. It makes no call: a stack is read only once a lookup is kept.
func (a *app) keeping(ctx context.Context, s *session) (stacks.Keeping, error) {
	if a.keep.lock == "" {
		return a.keepingFromStack(ctx, s), nil
	}
	lock, err := read(a, a.keep.lock, keep.ReadLock)
	return stacks.Keeping{Lock: lock, Offline: a.keep.account != ""}, err
}

func (a *app) keepingFromStack(ctx context.Context, s *session) stacks.Keeping {
	k := stacks.Keeping{Stack: cmp.Or(a.keep.stack, a.stackName), Refresh: a.keep.refresh, RefreshAll: a.keep.refreshAll}
	if a.snapshot != "" && a.keep.stack == "" {
		// A snapshot holds no stacks, so this is a first deployment.
		return k
	}
	k.Account = lazyAccount(sync.OnceValues(func() (*deployed.Account, error) { return a.cloudFormation(ctx, s) }))
	return k
}

// lazyAccount connects only once a stack is wanted.
type lazyAccount func() (*deployed.Account, error)

func (connect lazyAccount) Named(ctx context.Context, stack string, path ...string) (*keep.Deployed, error) {
	account, err := connect()
	if err != nil {
		return nil, err
	}
	return account.Named(ctx, stack, path...)
}

func (connect lazyAccount) All(ctx context.Context) ([]*keep.Deployed, error) {
	account, err := connect()
	if err != nil {
		return nil, err
	}
	return account.All(ctx)
}

// checkRefreshed refuses a name that no lookup has, since the answer that was meant would silently stay.
func checkRefreshed(k stacks.Keeping, tops ...*stacks.Stack) error {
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
	return &resolver.Error{Code: diag.NotInLockFile, Cause: "that takes a call to AWS, and with --account none is made", Fix: "Leave out --account."}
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
