package policy

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/transform"
)

// Purpose decides what becomes of a lookup whose type or role is not known.
type Purpose uint8

const (
	// ToPrint gives a role that is not known a placeholder, for the user to replace.
	ToPrint Purpose = iota
	// ToGrant leaves such a lookup out: no permission is granted on a guess.
	ToGrant
)

// ForTemplates returns the policies that the lookups of those trees of stacks need.
// Its findings say what they cannot cover, and are errors for what must not be allowed.
func ForTemplates(tops []*project.Stack, purpose Purpose) (_ []Policy, findings diag.List) {
	var needs []Need
	for _, top := range tops {
		for _, s := range top.Followed() {
			for _, l := range s.Output.Lookups {
				need, doubt := purpose.needOf(l)
				if need != nil {
					needs = append(needs, *need)
				}
				// A lookup that is wrong has been reported, and what is not known of it follows from that.
				if doubt != nil && !slices.ContainsFunc(s.Output.Diagnostics, func(d diag.Diagnostic) bool { return d.Subject == l.Name && !d.Warning }) {
					doubt.File, doubt.Line, doubt.Subject = s.Name, l.Line, l.Name
					findings = append(findings, s.Located(*doubt))
				}
			}
		}
	}
	return Build(needs), findings
}

func (purpose Purpose) needOf(l transform.Lookup) (*Need, *diag.Diagnostic) {
	unknown := func(cause, fix string) *diag.Diagnostic {
		return &diag.Diagnostic{Code: diag.NotKnownYet, Warning: true, Cause: cause, Fix: fix}
	}
	const giveParameters = "Give the parameters that decide it with -p."
	held := Need{Kept: l.MayKeep || l.Kept, Guarded: l.Guarded, OnlyStacks: true}
	switch {
	case l.Computed:
		return nil, nil
	case l.Query == nil && purpose == ToGrant:
		return &held, unknown("its type is not known, so nothing is allowed for it", giveParameters)
	case l.Query == nil:
		return nil, unknown("its type is not known, so the policy lacks its actions", giveParameters)
	}
	need := NeedOf(l.Query, l.Attributes)
	need.Kept, need.Guarded = held.Kept, held.Guarded
	// A listing tells the macro whether it was given a parameter's name or its value.
	need.List = need.List || l.Stored
	switch {
	case !l.Query.Has("RoleArn") || IsRole(need.RoleArn):
		return &need, purpose.doubtAboutParameters(need)
	case purpose == ToGrant:
		return &held, unknown("its RoleArn is not known, so nothing is allowed for it", "Name the role with --allow-role, or give the parameters that decide it with -p.")
	}
	// A wildcard would work, and so would stay in the policy.
	need.Account = "ACCOUNT-OF-" + l.Name
	need.RoleArn = "arn:aws:iam::" + need.Account + ":role/DataLookupReader"
	return &need, unknown("its RoleArn is not known, so the policy holds the placeholder "+need.RoleArn, "Replace that, or give --region and the parameters that decide it.")
}

// doubtAboutParameters warns of a lookup that reads the values of SSM parameters without saying which.
func (purpose Purpose) doubtAboutParameters(need Need) *diag.Diagnostic {
	var alone Policy
	if alone.add(need); !slices.Contains(alone.Actions, ReadParameters) || alone.Resources[ReadParameters] != nil {
		return nil
	}
	const unknown = "the names of its SSM parameters are not known, so "
	doubt := &diag.Diagnostic{Code: diag.NotKnownYet, Warning: true}
	switch {
	case purpose == ToPrint:
		doubt.Cause, doubt.Fix = unknown+"the policy reads every one", "Give the parameters that decide the names with -p, or match Name with a Like such as /shop/*."
	case need.RoleArn == "":
		doubt.Cause, doubt.Fix = unknown+"none is allowed for it", "Name them with --allow-parameter, as in /shop/*, or give the parameters that decide them with -p."
	default:
		return nil
	}
	return doubt
}

var rolePattern = regexp.MustCompile(`^arn:[a-z*-]+:iam::(\d{12}|\*):role/[^\s,]+$`)

// IsRole reports whether text is the ARN of a role. It may have wildcards.
func IsRole(text string) bool { return rolePattern.MatchString(text) }

// Gaps warns of what the policy lacks.
func (p Policy) Gaps() (warnings diag.List) {
	subject := ""
	if p.Account != "" {
		subject = "account " + p.Account
	}
	if len(p.LeftOut) > 0 {
		warnings = append(warnings, diag.Diagnostic{
			Code:    diag.IncompletePolicy,
			Warning: true,
			Subject: subject,
			Cause:   "left out " + strings.Join(p.LeftOut, ", "),
			Fix:     "AWS's handlers ask for that, but it writes, or reads data or secrets. A lookup that cannot do without it fails.",
		})
	}
	if p.Incomplete {
		warnings = append(warnings, diag.Diagnostic{
			Code:    diag.IncompletePolicy,
			Warning: true,
			Subject: subject,
			Cause:   "the catalog lacks the schema of a type, so the actions of its handlers are missing",
			Fix:     "Add the read and list permissions that aws cloudformation describe-type shows.",
		})
	}
	return warnings
}
