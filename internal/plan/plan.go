// Package plan works out what deploying a template would do to a stack. It evaluates the deployed
// template and today's as far as it can, and compares them property by property.
package plan

import (
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan/usedby"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Input is the two things to compare.
type Input struct {
	Deployed *stack.Stack
	// Today is the walk of today's template and its children, and Arguments are those that it was given.
	Today     *project.Stack
	Arguments []project.Argument
	// Source reads the parameters of an SSM type.
	Source resolver.Source
	// Fetch reads the includes of a deployed SAM template. If it is nil, they are unknown.
	Fetch include.Fetch
	// SameChildren reads a nested stack from AWS only if there are lookups in it or beneath it.
	// Any other is taken to be deployed from today's template.
	SameChildren bool
	// TodayIsDeployed is set if today's template came from CloudFormation too.
	TodayIsDeployed bool
}

// Plan is what a deployment would change. Its findings are warnings about the comparison itself.
type Plan struct {
	Stack string
	// Today is the walk that was compared.
	Today *project.Stack
	// Resources has those that change, in template order, each nested stack's after it. Outputs has the top stack's.
	Resources, Outputs []*Resource
	// Conditions has the qualified names of those that come out the other way, or may.
	Conditions []string
	// Compared has the stacks whose answers were compared with a record, the top one first.
	Compared []Compared
	// Moved has the recorded values that differ today, by their lookup's qualified name.
	Moved    map[string][]ValueChange
	Findings diag.List

	// Breaks is set by FindUsers if another stack would be left with something that is gone, or that cannot be ruled out.
	// Unchecked names the stacks that it could not search in full.
	Breaks    bool
	Unchecked []string

	top *stackPair
	// byName has the one resource or output of each section and name.
	byName map[[2]string][]*Resource
}

// Compared is a stack of today's tree, and the answers that it was deployed with.
type Compared struct {
	Today    *project.Stack
	Recorded []keep.Entry
}

// Forecast is what a deployment would do.
type Forecast struct {
	// Effect is the most that could happen, counting what is unknown.
	Effect catalog.Effect
	// Unknown is set if that could not be worked out, so that less may happen, or nothing.
	Unknown bool
}

// Will reports whether something is known to have that effect.
func (f Forecast) Will(effect catalog.Effect) bool { return !f.Unknown && f.Effect == effect }

// MayBeLost reports whether the resource could be replaced or deleted, counting what is unknown.
func (f Forecast) MayBeLost() bool { return f.Effect.MayLose() }

// Action returns the word for it in every form of output, --json too.
func (f Forecast) Action() string {
	switch {
	case f.Unknown:
		return "unknown"
	case f.Effect == catalog.Adds:
		return "add"
	case f.Effect == catalog.Deletes:
		return "delete"
	case f.Effect == catalog.Replaces:
		return "replace"
	case f.MayBeLost():
		return "may-replace"
	}
	return "update"
}

// Resource is a resource, or an output, that would change.
type Resource struct {
	// Name is the logical ID, after those of the nested stacks that lead to it: Data/Table.
	Name, Type string
	Forecast
	// IsChild is set for a nested stack.
	IsChild   bool
	HoldsData bool
	// LosesData is set if data could be lost: the resource holds some, could be replaced or deleted, and no policy retains it.
	LosesData bool
	Changes   []*Change
	// UsedBy has the places at which other stacks depend on it. Breaks is set if they would lose it. Plan.FindUsers sets both.
	UsedBy []usedby.Use
	Breaks bool

	// written is the whole of one that is added.
	written *value
	bySteps map[string]*Change
}

// Change is a property that differs, or that could not be compared.
type Change struct {
	// Steps lead from the resource to the value: Properties, VpcId. They are empty for the resource as a whole.
	Steps []string
	// Deployed and Today are nil where there is no value, and masked where it may be a secret.
	Deployed, Today *tree.Node
	// Forecast is what this change alone would do.
	Forecast
	// Lookup names the lookup behind the change, if there is one.
	Lookup string
	// Reason says why the change is unknown, or which other resource's change causes it.
	Reason string

	// cause is that other resource.
	cause *Resource
	// certain is set if the values are known to differ.
	certain bool
	// followed is set if only answers that exist to be followed are behind it.
	followed        bool
	deployed, today *value
	// asked is the change as the catalog judged it, and parts are those of the outcome.
	asked catalog.Change
	parts []string
	// renames is set if only the spelling differs. It is the type of the resource that SAM then gives another logical ID.
	renames string
}

// Path returns the steps in short: VpcId, Tags.0.Value, DeletionPolicy.
func (c *Change) Path() string {
	if len(c.Steps) > 1 && c.Steps[0] == "Properties" {
		return strings.Join(c.Steps[1:], ".")
	}
	return strings.Join(c.Steps, ".")
}

// Changed reports whether anything would change, or is unknown.
func (p *Plan) Changed() bool { return len(p.Resources)+len(p.Outputs) > 0 }

// CertainlyChanged reports whether anything is known to change.
func (p *Plan) CertainlyChanged() bool {
	return slices.ContainsFunc(slices.Concat(p.Resources, p.Outputs), func(r *Resource) bool {
		return !r.Unknown || slices.ContainsFunc(r.Changes, func(c *Change) bool { return !c.Unknown })
	})
}

// Beyond returns the resources and outputs that p changes in a way that another plan does not, each with only those changes.
func (p *Plan) Beyond(other *Plan) []*Resource {
	return slices.Concat(beyond(p.Resources, other.Resources), beyond(p.Outputs, other.Outputs))
}

func beyond(resources, others []*Resource) (extra []*Resource) {
	for _, r := range resources {
		i := slices.IndexFunc(others, func(other *Resource) bool { return other.Name == r.Name })
		if i < 0 || !r.written.equals(others[i].written) && (r.Will(catalog.Adds) || len(r.Changes) == 0) {
			extra = append(extra, r)
			continue
		}
		rest := *r
		rest.bySteps = nil
		rest.Changes = slices.DeleteFunc(slices.Clone(r.Changes), func(c *Change) bool {
			return slices.ContainsFunc(others[i].Changes, func(o *Change) bool {
				return slices.Equal(c.Steps, o.Steps) && c.Action() == o.Action() && c.today.equals(o.today)
			})
		})
		if len(rest.Changes) > 0 || r.Will(catalog.Deletes) && !others[i].Will(catalog.Deletes) {
			extra = append(extra, &rest)
		}
	}
	return extra
}

// planner is what all the stacks of one comparison share.
type planner struct {
	Input
	ctx      context.Context
	resolver *resolver.Resolver
	types    catalog.Types
	findings diag.List
	// moves has those of the answers that exist to be followed, from every stack that was read so far.
	moves []move
	// conditionVerdicts keeps conditions that share others from being compared over and over.
	conditionVerdicts map[[2]*value]verdict
}

// Compare returns what deploying would change. It fails only if the top stack's template cannot be read, or time runs out.
func Compare(ctx context.Context, in Input) (*Plan, error) {
	p := &planner{Input: in, ctx: ctx, resolver: resolver.New(in.Source, in.Deployed.Region), types: catalog.Types{}, conditionVerdicts: map[[2]*value]verdict{}}
	top := p.newPair(nil, "")
	top.setToday(in.Today)
	if err := top.setDeployed(in.Deployed); err != nil {
		return nil, err
	}
	result := &Plan{Stack: in.Deployed.Name, Today: in.Today, Resources: top.changedResources(), Outputs: top.changedOutputs(), Conditions: top.changedConditions()}
	if ctx.Err() != nil {
		return nil, diag.Diagnostic{Code: diag.Timeout, Cause: "time ran out while comparing with stack " + in.Deployed.Name, Fix: "Raise --timeout, or try again."}
	}
	p.hideSecrets(result)
	result.top = top
	result.index()
	result.Moved = map[string][]ValueChange{}
	stacks := top.compared()
	for _, s := range stacks {
		s.addMoved(result.Moved)
		result.Compared = append(result.Compared, Compared{s.local, s.answers})
	}
	if result.Changed() {
		if err := result.nameLookups(ctx, stacks); err != nil {
			return nil, err
		}
	}
	result.Findings = p.findings.Distinct()
	return result, nil
}

func (p *planner) warn(finding diag.Diagnostic) {
	finding.Warning = true
	p.findings = append(p.findings, finding)
}
