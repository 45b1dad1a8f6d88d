package view

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install"
)

// Rollout is the result of install or uninstall.
type Rollout struct {
	Account  string
	Macro    string
	Regions  []rolledOut
	Findings []finding

	// verb says what was done. It is "" for a dry run.
	verb string
}

// rolledOut is the work in one region.
type rolledOut struct {
	Region string
	Steps  []install.Step
	Notes  []string
	// Done is false after a dry run or a failure.
	Done bool
	// Outputs are those of the macro's stack.
	Outputs map[string]string

	installed bool
}

// NewRollout takes the plan and the failures of each region. The verb, such as "Installed", is "" if no plan was applied.
func NewRollout(plans []*install.Plan, failures []diag.List, verb string) Rollout {
	model := Rollout{Account: plans[0].Region.Account, Macro: plans[0].Region.Macro(), Findings: newFindings(slices.Concat(failures...)), verb: verb}
	for i, p := range plans {
		region := rolledOut{Region: p.Region.Name, Steps: p.Steps, Notes: p.Notes, Done: verb != "" && len(failures[i]) == 0}
		if p.Stack != nil {
			region.Outputs, region.installed = p.Stack.Outputs, true
		}
		model.Regions = append(model.Regions, region)
	}
	return model
}

func (r Rollout) text(t *table) {
	if r.verb == "" {
		t.verbatim("This was a dry run, so nothing was changed.\n")
	}
	var changed, policies []string
	for _, region := range r.Regions {
		if region.Done && len(region.Steps) > 0 {
			changed = append(changed, region.Region)
		}
		if region.Done && region.installed {
			policies = append(policies, "  "+diag.Printable(region.Outputs["DeployerPolicyArn"])+" ("+region.Region+")\n")
		}
	}
	if len(changed) > 0 {
		t.verbatim(r.verb + " " + r.Macro + " in " + strings.Join(changed, ", ") + ".\n")
	}
	if len(policies) > 0 {
		t.verbatim("Whoever deploys with the macro needs lambda:InvokeFunction on it, and can then\nread all that its role can. Attach this policy to them:\n")
		t.verbatim(strings.Join(policies, ""))
	}
}

// Proposal shows the steps of a Rollout, for the user to agree to.
type Proposal Rollout

func (p Proposal) text(t *table) {
	for _, region := range p.Regions {
		t.paragraph("Account " + p.Account + ", region " + region.Region).textStyle = strong
		for _, step := range region.Steps {
			t.indented("  ", step.Summary)
			for _, detail := range step.Details {
				t.indented("    - ", detail)
			}
		}
		switch {
		case len(region.Steps) > 0:
		case region.installed:
			t.indented("  ", "Nothing to do: the macro is up to date.")
		default:
			t.indented("  ", "Nothing to do: the macro is not installed.")
		}
		for _, note := range region.Notes {
			t.indented("  Note: ", note)
		}
		t.paragraph("")
	}
}

// indented wraps text after a lead, and lines the further lines up with the first.
func (t *table) indented(lead, text string) {
	wrapped := wrapWords(diag.Printable(text), max(t.console.width, leastWidth)-len(lead))
	t.verbatim(lead + strings.ReplaceAll(wrapped, " \n", "\n"+strings.Repeat(" ", len(lead))) + "\n")
}
