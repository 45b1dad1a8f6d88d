package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install"
)

func (r *rollout) printPlans(plans []*install.Plan) error {
	// With --json, whoever is asked must still see what they agree to.
	c := r.stdout
	if r.json {
		c = r.stderr
	}
	var out strings.Builder
	for _, p := range plans {
		out.WriteString(c.strong.Render(diag.Printable("Account "+p.Region.Account+", region "+p.Region.Name)) + "\n")
		for _, step := range p.Steps {
			out.WriteString(indented(c, "  ", step.Summary))
			for _, detail := range step.Details {
				out.WriteString(indented(c, "    - ", detail))
			}
		}
		switch {
		case len(p.Steps) > 0:
		case p.Stack == nil:
			out.WriteString("  Nothing to do: the macro is not installed.\n")
		default:
			out.WriteString("  Nothing to do: the macro is up to date.\n")
		}
		for _, note := range p.Notes {
			out.WriteString(indented(c, "  Note: ", note))
		}
		out.WriteString("\n")
	}
	return c.print([]byte(out.String()))
}

// indented wraps text after a lead, and lines the further lines up with the first.
func indented(c console, lead, text string) string {
	wrapped := wrapWords(diag.Printable(text), max(c.width, leastWidth)-len(lead))
	return lead + strings.ReplaceAll(wrapped, " \n", "\n"+strings.Repeat(" ", len(lead))) + "\n"
}

func (r *rollout) printOutcome(plans []*install.Plan, failures []diag.List) error {
	if r.json {
		return r.stdout.printJSON(r.outcomeJSON(plans, failures))
	}
	if r.dryRun {
		return r.stdout.print([]byte("This was a dry run, so nothing was changed.\n"))
	}
	var changed, policies []string
	for i, p := range plans {
		if len(failures[i]) == 0 && len(p.Steps) > 0 {
			changed = append(changed, p.Region.Name)
		}
		if len(failures[i]) == 0 && p.Stack != nil {
			policies = append(policies, "  "+diag.Printable(p.Stack.Outputs["DeployerPolicyArn"])+" ("+p.Region.Name+")\n")
		}
	}
	var out strings.Builder
	if len(changed) > 0 {
		fmt.Fprintf(&out, "%s DataLookup in %s.\n", r.done, strings.Join(changed, ", "))
	}
	if len(policies) > 0 {
		out.WriteString("Whoever deploys with the macro needs lambda:InvokeFunction on it, and can then\nread all that its role can. Attach this policy to them:\n")
		out.WriteString(strings.Join(policies, ""))
	}
	return r.stdout.print([]byte(out.String()))
}

type rolloutJSON struct {
	Account  string
	Regions  []regionJSON
	Findings []findingJSON
}

type regionJSON struct {
	Region string
	Steps  []install.Step
	Notes  []string
	// Done is false after a dry run or a failure.
	Done bool
	// Outputs are those of the macro's stack.
	Outputs map[string]string
}

func (r *rollout) outcomeJSON(plans []*install.Plan, failures []diag.List) rolloutJSON {
	out := rolloutJSON{Account: plans[0].Region.Account, Findings: findingsJSON(slices.Concat(failures...))}
	for i, p := range plans {
		region := regionJSON{Region: p.Region.Name, Steps: p.Steps, Notes: p.Notes, Done: !r.dryRun && len(failures[i]) == 0}
		if p.Stack != nil {
			region.Outputs = p.Stack.Outputs
		}
		out.Regions = append(out.Regions, region)
	}
	return out
}
