package project

import (
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/intrinsics"
)

// Keeping says which deployed stack supplies the answers that are kept or guarded, and the parameters
// that are not given. With the zero value, every stack is deployed for the first time.
type Keeping struct {
	// Account, which may be nil, has the deployed stacks.
	Account Account
	// Stack is the top stack's name or ID. It is read only once it is needed, and must then exist, unless AllowNew is set.
	// Without it, answers are guarded against all the stacks of the region, and a kept lookup
	// fails, unless WarnOnly is set: then it is asked, with a warning.
	Stack              string
	AllowNew, WarnOnly bool
	// AsDeployed is set for a template that CloudFormation holds, whose author cannot be asked to change it.
	// Its arguments are complete, and its setting StackName is obeyed as the macro obeys it.
	AsDeployed bool
	// Comparing makes what the guard finds a warning, for a command that shows what a deployment would do.
	Comparing bool
	// Refresh names the lookups to ask again, each by its name or as Child/Name.
	Refresh    []string
	RefreshAll bool

	// Lock, if set, answers every lookup. Fill and Offline are as in keep.Locked.
	Lock          *keep.Lock
	Fill, Offline bool
}

// Account is CloudFormation in one account and region, as package stack reads it.
type Account interface {
	Named(ctx context.Context, stack string, path ...string) (*keep.Deployed, error)
	All(context.Context) ([]*keep.Deployed, error)
	Parameter(ctx context.Context, stack, key string) (value string, found bool, _ error)
}

// answers returns where a stack's lookups get their answers.
func (w *walker) answers(s *Stack, input transform.Input) transform.Answers {
	k, search := w.Keeping, keep.NewSearch(input.Source, input.Region)
	refresh := func(lookup string) bool { return k.refreshes(s, lookup) }
	var deployed *keep.Stack
	if k.Account != nil {
		deployed = &keep.Stack{Search: search, Refresh: refresh, Stacks: keep.Stacks{
			Named: func(ctx context.Context) (*keep.Deployed, error) { return k.named(ctx, s, input) }, HowToName: "pass --stack",
		}}
		if k.Stack == "" || k.AsDeployed {
			deployed.All = k.Account.All
		}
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

func (k Keeping) refreshes(s *Stack, lookup string) bool {
	return k.RefreshAll || slices.Contains(k.Refresh, lookup) || slices.Contains(k.Refresh, s.nameOf(lookup))
}

// named finds the deployed stack that s would update, as keep.Stacks wants it.
func (k Keeping) named(ctx context.Context, s *Stack, input transform.Input) (*keep.Deployed, error) {
	if k.AsDeployed && s.namesAnotherStack() {
		name, _ := transform.Analyse(ctx, input, &transform.Output{Template: s.Root}).Value(cfn.Settings(s.Root).Get("StackName"))
		if name.Scalar() != "" {
			return k.Account.Named(ctx, name.Scalar())
		}
	}
	switch {
	case k.Stack != "":
		deployed, err := k.Account.Named(ctx, k.Stack, s.Path...)
		return deployed, k.unlessNew(err)
	case k.WarnOnly:
		// With this code a kept lookup is asked, and the region's stacks still stand in for the guard.
		s.unnamed.Store(true)
		return nil, diag.Diagnostic{Code: diag.NoStack, Cause: "no stack is named"}
	}
	return nil, diag.Diagnostic{
		Code:  diag.StackNotNamed,
		Cause: "it keeps its answer, but no stack is named to take that from",
		Fix:   "Pass --stack, with --allow-new if the stack does not exist yet, or --lock, or --refresh-all to take today's answers.",
	}
}

// unlessNew passes on a failure to read the named stack, unless it is only that a stack which may be new does not exist.
func (k Keeping) unlessNew(err error) error {
	switch {
	case !diag.Is(err, diag.NoStack):
		return err
	case k.AllowNew:
		return nil
	}
	failure := diag.Of(err)
	return diag.Diagnostic{Code: diag.NoStack, Cause: failure.Cause, Fix: failure.Fix + " If this is its first deployment, pass --allow-new."}
}

// missing returns one error for all the findings that come from the named stack's not existing, or nil.
func (k Keeping) missing(ctx context.Context, findings diag.List) error {
	if k.Stack == "" || k.AsDeployed || k.Account == nil || !slices.ContainsFunc(findings, func(d diag.Diagnostic) bool { return d.Code == diag.NoStack }) {
		return nil
	}
	_, err := k.Account.Named(ctx, k.Stack)
	return k.unlessNew(err)
}

// previous answers a parameter with the named stack's value, or is NotMine if there is none.
func (k Keeping) previous(ctx context.Context, parameter string) intrinsics.Answer {
	if k.Stack == "" || k.AsDeployed || k.Account == nil {
		return intrinsics.Answer{}
	}
	value, found, err := k.Account.Parameter(ctx, k.Stack, parameter)
	if err = k.unlessNew(err); err != nil {
		failure := diag.Of(err)
		return failed(failure.Code, "parameter "+parameter+" is not given, and its value in stack "+k.Stack+" is not known: "+failure.Cause,
			strings.TrimSpace("Give the value with -p "+parameter+"=VALUE. "+failure.Fix))
	}
	if !found {
		return intrinsics.Answer{}
	}
	return known(value)
}

// deployedInput returns what answers a nested stack's parameters with their deployed values. It is NotMine where it cannot, or may not.
func (w *walker) deployedInput(ctx context.Context, s *Stack) func(parameter string) intrinsics.Answer {
	return func(parameter string) intrinsics.Answer {
		k := w.Keeping
		if !w.DeployedInputs || k.Account == nil || s.declaration(parameter).Stored() {
			return intrinsics.Answer{}
		}
		deployed, err := k.Account.Named(ctx, k.Stack, s.Path...)
		if err != nil || deployed == nil {
			return intrinsics.Answer{}
		}
		k.Stack = deployed.Name
		return k.previous(ctx, parameter)
	}
}

// namesAnotherStack reports whether the template has a setting StackName that need not be its own stack's name.
func (s *Stack) namesAnotherStack() bool {
	setting := cfn.Settings(s.Root).Get("StackName")
	return setting != nil && setting.Get("Ref").Scalar() != "AWS::StackName" && setting.Get("Fn::Sub").Scalar() != "${AWS::StackName}"
}

// checkKeeping finds what would keep the macro from reading the stack, and says where the command took no answer from one.
func (w *walker) checkKeeping(ctx context.Context, s *Stack) (findings diag.List) {
	if s.hasLookups && s.namesAnotherStack() && !w.Keeping.AsDeployed {
		findings = append(findings, diag.Diagnostic{
			Code: diag.InvalidTransform, Subject: "Transform", Line: s.line("Transform"),
			Cause: "the setting StackName must be the name of whichever stack is deployed, or that stack would get another's answers", Fix: "Write StackName: !Ref AWS::StackName.",
		})
	}
	if w.Keeping.Lock != nil {
		return append(findings, w.Keeping.lockedAfresh(ctx, s)...)
	}
	kept := s.kept()
	if len(kept) > 0 && cfn.Settings(s.Root).Get("StackName") == nil {
		finding := keep.NotNamed(s.macro())
		finding.Subject, finding.Line, finding.Warning = kept[0], s.line("Transform"), !w.Strict
		findings = append(findings, finding)
	}
	if len(kept) > 0 && s.unnamed.Load() {
		findings = append(findings, diag.Diagnostic{
			Code: diag.StackNotNamed, Warning: true, Subject: diag.Some(kept, 5),
			Cause: "no stack is named, so today's answer is shown where a deployed stack would keep its own", Fix: "Pass --stack.",
		})
	}
	return findings
}

func (s *Stack) kept() (names []string) {
	for _, l := range s.Output.Lookups {
		if l.Kept {
			names = append(names, l.Name)
		}
	}
	return names
}

// stops returns what the guard found.
func (k Keeping) stops(s *Stack) (findings diag.List) {
	for _, stop := range s.Output.Guard {
		// A deployment would keep that answer, as checkKeeping says.
		if k.Comparing && stop.Code == diag.AnswerMoved && s.unnamed.Load() && slices.Contains(s.kept(), stop.Subject) {
			continue
		}
		stop.Warning = k.Comparing
		findings = append(findings, stop)
	}
	return findings
}

// lockedAfresh warns of the answers that were to be locked from a deployed stack, but came from a search.
func (k Keeping) lockedAfresh(ctx context.Context, s *Stack) diag.List {
	var searched []string
	for _, l := range s.Output.Lookups {
		if l.Result != nil && !l.Computed && !l.Result.Earlier && !k.refreshes(s, l.Name) {
			searched = append(searched, l.Name)
		}
	}
	if len(searched) == 0 || k.Account == nil {
		return nil
	}
	// Those lookups have read the stack already, and would have failed with it.
	deployed, _ := k.Account.Named(ctx, k.Stack, s.Path...)
	if deployed == nil {
		return nil
	}
	return diag.List{{
		Code: diag.NotCompared, Warning: true, Subject: diag.Some(searched, 5),
		Cause: "stack " + deployed.Name + " has no record of an answer, so today's is locked, which may not be what the stack uses",
		Fix:   "Before you deploy, run datalookup plan with the same --stack and --lock.",
	}}
}

// UnknownRefresh returns a name to refresh that no lookup in those trees has, and the names that they do have.
func (k Keeping) UnknownRefresh(tops ...*Stack) (unknown string, names []string) {
	for _, top := range tops {
		for _, s := range top.Followed() {
			for _, l := range s.Output.Lookups {
				if !l.Computed {
					names = append(names, l.Name, s.nameOf(l.Name))
				}
			}
		}
	}
	if i := slices.IndexFunc(k.Refresh, func(name string) bool { return !slices.Contains(names, name) }); i >= 0 {
		return k.Refresh[i], slices.Compact(slices.Sorted(slices.Values(names)))
	}
	return "", nil
}
