package stacks

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/outline"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/tree"
)

// Keeping says where kept answers come from. With the zero value, every stack is deployed for the first time.
type Keeping struct {
	// Account, which may be nil, has the deployed stacks.
	Account Account
	// Stack is the top stack's name or ID. If neither it nor the template names one, a kept
	// lookup fails, unless WarnOnly is set: then it is asked, with a warning.
	Stack    string
	WarnOnly bool
	// Comparing makes what the guard finds a warning, for a command that shows what a deployment would do.
	Comparing bool
	// Refresh names the lookups to ask again, each by its name or as Child/Name.
	Refresh    []string
	RefreshAll bool

	// Lock, if set, answers every lookup. Fill and Offline are as in keep.Locked.
	Lock          *keep.Lock
	Fill, Offline bool
}

// Account is CloudFormation in one account and region, as package deployed reads it.
type Account interface {
	Named(ctx context.Context, stack string, path ...string) (*keep.Deployed, error)
	All(context.Context) ([]*keep.Deployed, error)
}

// answers returns where a stack's lookups get their answers.
func (w *walker) answers(s *Stack, input transform.Input) transform.Answers {
	k, search := w.Keeping, keep.NewSearch(input.Source, input.Region)
	refresh := func(lookup string) bool {
		return k.RefreshAll || slices.Contains(k.Refresh, lookup) || slices.Contains(k.Refresh, s.nameOf(lookup))
	}
	var deployed *keep.Stack
	if k.Account != nil {
		deployed = &keep.Stack{Search: search, Refresh: refresh, Stacks: keep.Stacks{
			Named: func(ctx context.Context) (*keep.Deployed, error) { return k.named(ctx, s, input) }, All: k.Account.All, HowToName: "pass --stack",
		}}
	}
	switch {
	case k.Lock != nil:
		return keep.Locked{Lock: k.Lock, Search: search, Deployed: deployed, Fill: k.Fill, Refresh: refresh, Offline: k.Offline}
	case deployed != nil:
		return deployed
	}
	return search
}

func (s *Stack) nameOf(lookup string) string {
	return strings.Join(append(slices.Clone(s.Path), lookup), "/")
}

// writtenStackName returns what the setting StackName comes to, or "" if it is the stack's own name or is not known.
func (s *Stack) writtenStackName(analysis *impact.Analysis) string {
	setting := outline.Settings(s.Root).Get("StackName")
	if setting == nil || setting.Get("Ref").Scalar() == "AWS::StackName" {
		return ""
	}
	name, _ := analysis.Value(setting)
	return name.Scalar()
}

// named finds the stack that the macro would: the one that the template's own StackName gives, if that is another.
func (k Keeping) named(ctx context.Context, s *Stack, input transform.Input) (*keep.Deployed, error) {
	switch name := s.writtenStackName(transform.Analyse(ctx, input, &transform.Output{Template: s.Root})); {
	case name != "":
		return k.Account.Named(ctx, name)
	case k.Stack != "":
		return k.Account.Named(ctx, k.Stack, s.Path...)
	case k.WarnOnly:
		s.unnamed.Store(true)
		return nil, nil
	}
	return nil, diag.Diagnostic{
		Code:  diag.StackNotNamed,
		Cause: "it keeps its answer, but no stack is named to take that from",
		Fix:   "Pass --stack-name, even if the stack does not exist yet, or --lock, or --refresh-all to take today's answers.",
	}
}

// checkKeeping finds what would keep the macro from reading the stack, and says if the command did not.
func (w *walker) checkKeeping(s *Stack) (findings diag.List) {
	var kept []string
	for _, l := range s.Output.Lookups {
		if l.Kept {
			kept = append(kept, l.Name)
		}
	}
	if len(kept) == 0 || w.Keeping.Lock != nil {
		return nil
	}
	if outline.Settings(s.Root).Get("StackName") == nil {
		finding := keep.NotNamed()
		finding.Subject, finding.Line, finding.Warning = kept[0], s.line("Transform"), !w.Strict
		findings = append(findings, finding)
	}
	if name := s.writtenStackName(s.Analysis); name != "" && (name != w.StackName || s.Parent != nil) {
		findings = append(findings, diag.Diagnostic{
			Code: diag.StackNotNamed, Warning: true, Subject: "Transform", Line: s.line("Transform"),
			Cause: "answers are kept from the stack " + diag.Clip(name, 128) + ", so a stack of any other name would not keep its own", Fix: "Write StackName: !Ref AWS::StackName.",
		})
	}
	if s.unnamed.Load() {
		findings = append(findings, diag.Diagnostic{
			Code: diag.StackNotNamed, Warning: true, Subject: diag.Some(kept, 5),
			Cause: "no stack is named, so today's answer is shown where a deployed stack would keep its own", Fix: "Pass --stack-name.",
		})
	}
	return findings
}

// UnknownRefresh returns a name to refresh that no lookup in those trees has, and the names that they do have.
func (k Keeping) UnknownRefresh(tops ...*Stack) (unknown string, names []string) {
	for _, top := range tops {
		for _, s := range top.Followed() {
			for _, l := range s.Output.Lookups {
				names = append(names, l.Name, s.nameOf(l.Name))
			}
		}
	}
	if i := slices.IndexFunc(k.Refresh, func(name string) bool { return !slices.Contains(names, name) }); i >= 0 {
		return k.Refresh[i], slices.Compact(slices.Sorted(slices.Values(names)))
	}
	return "", nil
}

// Today is what a search gives now for a lookup that gave an earlier answer.
type Today struct {
	// Answer is nil if the search failed, and Err says why.
	Answer *keep.Answer
	Err    error
	// Differing has the attributes whose values are not the kept ones.
	Differing []string
}

// Value returns today's value of an attribute, or nil.
func (t Today) Value(attribute string) *tree.Node {
	value, _ := t.Answer.Attribute(attribute) // one that has none is shown as such
	return value
}

// AskAgain searches for each lookup that gave an earlier answer, here and beneath, and fills in Today.
// A search that fails changes nothing else, and gets one of the warnings.
func (s *Stack) AskAgain(ctx context.Context) (warnings diag.List) {
	const atOnce = 128
	var group errgroup.Group
	group.SetLimit(atOnce)
	for _, stack := range s.Followed() {
		stack.Today = map[string]*Today{}
		for _, l := range stack.Output.Lookups {
			if l.Result == nil || !l.Result.Earlier {
				continue
			}
			today := &Today{}
			stack.Today[l.Name] = today
			group.Go(func() error {
				if today.Answer, today.Err = l.Result.Today(ctx); today.Err == nil {
					today.Differing = l.Result.Differences(today.Answer, l.Attributes)
				}
				return nil
			})
		}
	}
	_ = group.Wait() // each failure is in its Today
	for _, stack := range s.Followed() {
		for _, l := range stack.Output.Lookups {
			if today := stack.Today[l.Name]; today != nil && today.Err != nil {
				failure := keep.AsFailure(today.Err)
				warnings = append(warnings, stack.Located(diag.Diagnostic{
					Code: diag.NotCompared, Warning: true, File: stack.Name, Line: l.Line, Subject: stack.nameOf(l.Name),
					Cause: "could not compare the kept answer with today's: " + failure.Cause, Fix: cmp.Or(failure.Fix, "The kept answer still deploys."),
				}))
			}
		}
	}
	return warnings
}
