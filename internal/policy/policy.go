// Package policy works out the least IAM permissions that lookups need.
package policy

import (
	"maps"
	"slices"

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
	// Kept is set if the lookup may keep its answer, which the macro reads from the stack with its own role.
	Kept bool
	// Guarded is set if the macro must see whether a stack holds another answer.
	Guarded bool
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
			own := of("")
			own.Actions = append(own.Actions, "cloudformation:DescribeStacks", "cloudformation:GetTemplate", "cloudformation:ListStacks")
		}
		reader := of(need.Account)
		reader.grant(need)
		if need.RoleArn != "" {
			own := of("")
			own.Actions = append(own.Actions, assumeRole)
			own.RoleArns = append(own.RoleArns, need.RoleArn)
			reader.RoleArns = append(reader.RoleArns, need.RoleArn)
		}
	}
	var policies []Policy
	for _, account := range slices.Sorted(maps.Keys(byAccount)) {
		p := *byAccount[account]
		p.RoleArns, p.Actions, p.LeftOut = sorted(p.RoleArns), sorted(p.Actions), sorted(p.LeftOut)
		policies = append(policies, p)
	}
	return policies
}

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
	p.Incomplete = p.Incomplete || t.SpecOnly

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
