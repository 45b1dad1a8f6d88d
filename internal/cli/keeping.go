package cli

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/resolver"
)

// keepFlags say where a command's kept answers come from.
type keepFlags struct {
	allowNew      bool
	refresh       []string
	refreshAll    bool
	lock, account string
	// fills is set for the lock command, which alone may refresh a locked answer.
	fills bool
}

func (f *keepFlags) addRefresh(command *cobra.Command) {
	command.Flags().StringArrayVar(&f.refresh, "refresh", nil, "take today's answer for lookup `NAME`; repeatable")
	command.Flags().BoolVar(&f.refreshAll, "refresh-all", false, "take today's answer for every lookup")
}

func (f *keepFlags) addLock(command *cobra.Command) {
	command.Flags().StringVar(&f.lock, "lock", "", "take every answer from the lock `FILE`")
}

func (f *keepFlags) addAllowNew(command *cobra.Command) {
	command.Flags().BoolVar(&f.allowNew, "allow-new", false, "accept a --stack that does not exist yet")
}

// addAll is for the commands that need no stack, and can do without AWS.
func (f *keepFlags) addAll(command *cobra.Command) {
	f.addRefresh(command)
	f.addLock(command)
	f.addAllowNew(command)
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

// nameOfStack returns what AWS::StackName stands for, given a stack's name or its ID.
func nameOfStack(stack string) string {
	if parts := strings.Split(stack, "/"); len(parts) == 3 {
		return parts[1]
	}
	return stack
}

// keeping reads the lock file, if one is named. It makes no call: a stack is read only once it is needed.
func (a *app) keeping(ctx context.Context, s *session) (k project.Keeping, err error) {
	if k = a.keepingFromStack(ctx, s); a.keep.lock != "" {
		k.Offline = a.keep.account != ""
		k.Lock, err = read(a, a.keep.lock, keep.ReadLock)
	}
	return k, err
}

func (a *app) keepingFromStack(ctx context.Context, s *session) project.Keeping {
	k := project.Keeping{Stack: a.stack, AllowNew: a.keep.allowNew, Refresh: a.keep.refresh, RefreshAll: a.keep.refreshAll}
	if a.stack == "" && (a.snapshot != "" || a.keep.lock != "") {
		// A snapshot holds no stacks, so this is a first deployment. A lock file decides by itself.
		return k
	}
	k.Account = lazyAccount(sync.OnceValues(func() (*stack.Account, error) {
		if a.keep.account != "" {
			return nil, noCalls{}.refusal()
		}
		return a.cloudFormation(ctx, s)
	}))
	return k
}

// lazyAccount connects only once a stack is wanted.
type lazyAccount func() (*stack.Account, error)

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

func (connect lazyAccount) Parameter(ctx context.Context, stack, key string) (string, bool, error) {
	account, err := connect()
	if err != nil {
		return "", false, err
	}
	return account.Parameter(ctx, stack, key)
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
