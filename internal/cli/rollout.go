package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install"
	"github.com/datalookup/datalookup/resolver"
)

// rolloutTimeout is the default of --timeout here, since that for lookups is too short for stacks.
const rolloutTimeout = 30 * time.Minute

// rollout is what install and uninstall share: plan in each region, show the plans, ask, and apply them side by side.
type rollout struct {
	baseCommand
	macro macroFlag

	dryRun, yes bool
	printing    sync.Mutex
}

// macroFlag is --name, which is "" unless it was given.
type macroFlag struct{ name string }

func (m *macroFlag) bind(command *cobra.Command) flagCheck {
	command.Flags().StringVar(&m.name, "name", "", "the macro called `NAME`, such as DataLookupShop")
	return func(*environment) error {
		// An unset shell variable must not stand for the macro that everybody shares.
		if command.Flags().Changed("name") && !install.IsName(m.name) {
			return usage("--name takes DataLookup and up to 30 more letters or digits, such as DataLookupShop, not %q", m.name)
		}
		return nil
	}
}

func (m *macroFlag) orDefault() string { return cmp.Or(m.name, cfn.MacroName) }

// planRegion is PlanInstall or PlanUninstall.
type planRegion func(context.Context, *install.Region) (*install.Plan, error)

func newRollout(env *environment) *rollout {
	return &rollout{baseCommand: baseCommand{environment: env, target: targetFlags{timeout: rolloutTimeout}}}
}

func (r *rollout) bind(command *cobra.Command) flagCheck {
	command.Flags().BoolVar(&r.dryRun, "dry-run", false, "show what would be done, and do nothing")
	command.Flags().BoolVarP(&r.yes, "yes", "y", false, "do not ask")
	return r.target.bindRegions(command)
}

// carryOut takes the verb that says of a region that its plan was applied.
func (r *rollout) carryOut(ctx context.Context, verb string, plan planRegion) error {
	regions, err := r.connectToRegions(ctx)
	if err != nil {
		return err
	}
	plans := make([]*install.Plan, len(regions))
	failures := r.inEach(ctx, regions, func(ctx context.Context, i int) (err error) {
		plans[i], err = plan(ctx, regions[i])
		return err
	})
	if err := r.report(slices.Concat(failures...)); err != nil {
		return err
	}
	// With --json, whoever is asked must still see what they agree to.
	proposed, console := view.NewRollout(plans, failures, ""), r.stdout
	if r.output.format == view.JSON {
		console = r.stderr
	}
	if err := console.Show(view.Proposal(proposed), view.Text); err != nil {
		return err
	}
	if r.dryRun {
		return r.stdout.Show(proposed, r.output.format)
	}
	if slices.ContainsFunc(plans, func(p *install.Plan) bool { return len(p.Steps) > 0 }) {
		if err := r.confirm(); err != nil {
			return err
		}
		failures = r.inEach(ctx, regions, func(ctx context.Context, i int) error { return plans[i].Apply(ctx) })
	}
	return r.show(view.NewRollout(plans, failures, verb), r.output.format, slices.Concat(failures...))
}

func (r *rollout) connectToRegions(ctx context.Context) (regions []*install.Region, _ error) {
	s := findAccount(ctx, r.target.region, r.target.profile)
	if s.unready != nil {
		return nil, s.unready
	}
	ctx, cancel := context.WithTimeout(ctx, min(r.target.timeout, lookupTimeout))
	defer cancel()
	account, err := s.Account(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range append([]string{s.region}, r.target.regions...) {
		if slices.ContainsFunc(regions, func(region *install.Region) bool { return region.Name == name }) {
			continue
		}
		cfg, err := s.Config(ctx, resolver.Place{Region: name})
		if err != nil {
			return nil, err
		}
		regions = append(regions, install.NewRegion(cfg, account, r.macro.orDefault(), func(line string) { r.progress(name, line) }))
	}
	return regions, nil
}

func (r *rollout) progress(region, line string) {
	r.printing.Lock()
	defer r.printing.Unlock()
	r.stderr.Note(region + ": " + line)
}

// inEach works in all regions at once, and returns what failed in each. A failure in one does not stop the others.
func (r *rollout) inEach(ctx context.Context, regions []*install.Region, work func(ctx context.Context, i int) error) []diag.List {
	ctx, cancel := context.WithTimeout(ctx, r.target.timeout)
	defer cancel()
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()

	failures := make([]diag.List, len(regions))
	var group sync.WaitGroup
	for i, region := range regions {
		group.Go(func() {
			if err := work(ctx, i); err != nil {
				failures[i] = region.Explain(err)
			}
		})
	}
	group.Wait()
	return failures
}

func (r *rollout) confirm() error {
	if r.yes {
		return nil
	}
	fmt.Fprint(r.stderr, "Go ahead? [y/N] ")
	answers := bufio.NewScanner(r.stdin)
	if !answers.Scan() {
		fmt.Fprintln(r.stderr)
		return diag.Diagnostic{Code: diag.Interrupted, Cause: "there was no answer, so nothing was changed", Fix: "Pass --yes to go ahead without being asked."}
	}
	if answer := strings.ToLower(strings.TrimSpace(answers.Text())); answer != "y" && answer != "yes" {
		return diag.Diagnostic{Code: diag.Interrupted, Cause: "the answer was not yes, so nothing was changed"}
	}
	return nil
}
