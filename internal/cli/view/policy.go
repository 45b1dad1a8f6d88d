package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/tree"
)

// ownAccount stands for the account that the macro runs in, whose ID is not known without AWS.
const ownAccount = "self"

// AccountOf returns what --account calls the account of a policy.
func AccountOf(p policy.Policy) string { return cmp.Or(p.Account, ownAccount) }

// Policies is the result of policy.
type Policies struct{ Policies []accountPolicy }

// accountPolicy is the policy for one account.
type accountPolicy struct {
	// Account is its ID, or `self`.
	Account string
	Policy  *tree.Node
	// LeftOut has the actions that AWS asks for, but that write or read data.
	LeftOut []string
	// Incomplete is true if a type's own actions are not known.
	Incomplete bool

	roles []string
}

// NewPolicies takes the macro's own policy first.
func NewPolicies(policies []policy.Policy) (model Policies) {
	for _, p := range policies {
		model.Policies = append(model.Policies, accountPolicy{AccountOf(p), p.Document(), p.LeftOut, p.Incomplete, p.RoleArns})
	}
	return model
}

// text writes a lone policy bare, so that it can go straight to IAM.
func (model Policies) text(t *table) {
	for i, p := range model.Policies {
		switch {
		case len(model.Policies) == 1:
		case i == 0:
			t.verbatim("# For the macro's own role (--account " + ownAccount + ")\n")
		default:
			t.verbatim(fmt.Sprintf("\n# For %s (--account %s)\n", diag.Printable(strings.Join(p.roles, ", ")), diag.Printable(p.Account)))
		}
		t.json(p.Policy)
	}
}
