// Package policy works out the least IAM permissions that lookups need.
package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/source"
	"github.com/datalookup/datalookup/internal/catalog"
)

const assumeRole = "sts:AssumeRole"

// Need is what one lookup asks of AWS.
type Need struct {
	// Type is nil, or SpecOnly, for a Described type whose schema is not at hand.
	Type *catalog.Type
	// Account is "" for the macro's own.
	Account    string
	RoleArn    string
	List, Read bool
	// TagIndex is set if the candidates may come from the Resource Groups Tagging API.
	TagIndex bool
	// Properties are the top-level properties tested or used. "*" stands for all.
	Properties []string
	// Resources are the ARNs of all that the lookup can read, or nil if it does not fix them.
	Resources []string
	// Kept is set if the lookup may keep its answer, which the macro reads from the stack with its own role.
	Kept bool
	// Guarded is set if the macro must see whether a stack holds another answer.
	Guarded bool
	// OnlyStacks is set if nothing is to be allowed for the lookup itself, but only what Kept and Guarded need.
	OnlyStacks bool
	// Described is set when the catalog lacks the type, so that its schema is fetched.
	Described bool
}

// Policy is what the reader in one account must be allowed. Its lists are sorted.
type Policy struct {
	// Account is "" for the macro's own.
	Account string
	// RoleArns are the roles that read this account, or in the macro's own policy, all that it assumes.
	RoleArns []string
	Actions  []string
	// Resources has the ARNs that an action is limited to. An action that it lacks is allowed on all.
	Resources map[string][]string
	// ParameterPaths are the SSM parameters that lookups fix, even if another lookup needs them all.
	ParameterPaths []string
	// LeftOut has what a handler asks for but no reader should have.
	LeftOut []string
	// Incomplete is set when a type's schema was not at hand, so that its handlers' own actions are missing.
	Incomplete bool
}

// Build returns a policy for each account, the macro's own first, or none if nothing is needed.
func Build(needs []Need) []Policy {
	byAccount := map[string]*Policy{}
	of := func(account string) *Policy {
		if byAccount[account] == nil {
			byAccount[account] = &Policy{Account: account}
		}
		return byAccount[account]
	}
	for _, need := range needs {
		// What was not kept is read from the kept resources, by identifier.
		need.Read = need.Read || need.Kept
		if need.Kept || need.Guarded {
			of("").allow(nil, "cloudformation:DescribeStacks", "cloudformation:GetTemplate", "cloudformation:ListStacks")
		}
		if need.OnlyStacks {
			continue
		}
		reader := of(need.Account)
		reader.add(need)
		if need.RoleArn != "" {
			own := of("")
			own.allow(nil, assumeRole)
			own.RoleArns = append(own.RoleArns, need.RoleArn)
			reader.RoleArns = append(reader.RoleArns, need.RoleArn)
		}
	}
	var policies []Policy
	for _, account := range slices.Sorted(maps.Keys(byAccount)) {
		p := *byAccount[account]
		p.RoleArns, p.Actions, p.LeftOut = sorted(p.RoleArns), sorted(p.Actions), sorted(p.LeftOut)
		p.ParameterPaths = sorted(p.ParameterPaths)
		policies = append(policies, p)
	}
	return policies
}

// add allows what one lookup needs, on its own resources where IAM can name them.
func (p *Policy) add(need Need) {
	var alone Policy
	alone.grant(need)
	p.LeftOut, p.Incomplete = append(p.LeftOut, alone.LeftOut...), p.Incomplete || alone.Incomplete
	var scoped []string
	if need.Resources != nil {
		scoped = Scopes()[need.Type.Name].Actions
	}
	for _, action := range alone.Actions {
		if !slices.Contains(scoped, action) {
			p.allow(nil, action)
			continue
		}
		p.allow(need.Resources, action)
		if action == ReadParameters {
			for _, arn := range need.Resources {
				p.ParameterPaths = append(p.ParameterPaths, strings.TrimPrefix(arn, parameterARN))
			}
		}
	}
}

// allow takes nil for all resources, which no later call narrows.
func (p *Policy) allow(resources []string, actions ...string) {
	for _, action := range actions {
		switch everywhere := slices.Contains(p.Actions, action) && p.Resources[action] == nil; {
		case everywhere:
		case resources == nil:
			delete(p.Resources, action)
		case p.Resources == nil:
			p.Resources = map[string][]string{action: sorted(slices.Clone(resources))}
		default:
			p.Resources[action] = sorted(slices.Concat(p.Resources[action], resources))
		}
		p.Actions = append(p.Actions, action)
	}
}

// grant lists the actions of one lookup.
func (p *Policy) grant(need Need) {
	t := need.Type
	if t == nil {
		t = &catalog.Type{SpecOnly: true}
	}
	if need.Described || t.SpecOnly {
		p.Actions = append(p.Actions, "cloudformation:DescribeType")
	}
	if need.TagIndex {
		p.Actions = append(p.Actions, "tag:GetResources")
	}
	p.Incomplete = t.SpecOnly

	native, cloudControl := source.Actions(t.Name, need.List, need.Read, need.Properties)
	p.Actions = append(p.Actions, native...)
	generic := native == nil && cloudControl
	if generic && need.List {
		p.grantSafe("cloudformation:ListResources")
		p.grantSafe(t.ListActions...)
	}
	if generic && need.Read || !generic && cloudControl {
		p.grantSafe("cloudformation:GetResource")
		p.grantSafe(t.ReadActions...)
	}
	if t.NeverGranted != "" {
		p.LeftOut = append(p.LeftOut, t.NeverGranted)
	}
}

func (p *Policy) grantSafe(actions ...string) {
	for _, action := range actions {
		if action = canonical(action); safe(action) {
			p.Actions = append(p.Actions, action)
		} else {
			p.LeftOut = append(p.LeftOut, action)
		}
	}
}

func sorted(set []string) []string {
	slices.Sort(set)
	return slices.Compact(set)
}
