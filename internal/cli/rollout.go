package cli

import (
	"bufio"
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
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/install"
	"github.com/datalookup/datalookup/resolver"
)

// rolloutTimeout stands in for the default of --timeout, which suits lookups but is too short for stacks.
const rolloutTimeout = 30 * time.Minute

// rollout is what install and uninstall share: plan in each region, show the plans, ask, and apply them side by side.
type rollout struct {
	*app
	command *cobra.Command
	// done is the word for a region whose plan has been applied.
	done string

	regions     []string
	dryRun, yes bool
	printing    sync.Mutex
}

// planRegion is PlanInstall or PlanUninstall.
type planRegion func(context.Context, *install.Region) (*install.Plan, error)

func (a *app) newRollout(command *cobra.Command, done string) *rollout {
	r := &rollout{app: a, command: command, done: done}
	command.Flags().StringSliceVar(&r.regions, "regions", nil, "do it in each of `REGIONS`, separated by commas")
	command.Flags().BoolVar(&r.dryRun, "dry-run", false, "show what would be done, and do nothing")
	command.Flags().BoolVarP(&r.yes, "yes", "y", false, "do not ask")
	return r
}

func (r *rollout) run(ctx context.Context, plan planRegion) error {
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
	if err := r.printPlans(plans); err != nil {
		return err
	}
	if r.dryRun {
		return r.printOutcome(plans, failures)
	}
	if slices.ContainsFunc(plans, func(p *install.Plan) bool { return len(p.Steps) > 0 }) {
		if err := r.confirm(); err != nil {
			return err
		}
		failures = r.inEach(ctx, regions, func(ctx context.Context, i int) error { return plans[i].Apply(ctx) })
	}
	if err := r.printOutcome(plans, failures); err != nil {
		return err
	}
	return r.report(slices.Concat(failures...))
}

func (r *rollout) connectToRegions(ctx context.Context) (regions []*install.Region, _ error) {
	switch given := r.command.Flags().Changed("regions"); {
	case r.snapshot != "" || r.record != "":
		return nil, usage("%s looks nothing up, so it takes neither --snapshot nor --record", r.command.Name())
	case r.command.Flags().Changed("stack-name"):
		return nil, usage("%s finds the macro's stack by itself, so it takes no --stack-name", r.command.Name())
	case given && r.region != "":
		return nil, usage("give --region or --regions, not both")
	case given && (len(r.regions) == 0 || slices.Contains(r.regions, "")):
		// An unset shell variable must not stand for the default region.
		return nil, usage("--regions takes names separated by commas, such as eu-west-1,us-east-1")
	case given:
		r.region = strings.TrimSpace(r.regions[0])
	}
	s := r.connectToAWS(ctx)
	if s.unready != nil {
		return nil, s.unready
	}
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	account, err := s.live.Account(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range append([]string{s.region}, r.regions...) {
		name = strings.TrimSpace(name)
		if slices.ContainsFunc(regions, func(region *install.Region) bool { return region.Name == name }) {
			continue
		}
		cfg, err := s.live.Config(ctx, resolver.Place{Region: name})
		if err != nil {
			return nil, err
		}
		regions = append(regions, install.NewRegion(cfg, account, cfn.MacroName, func(line string) { r.progress(name, line) }))
	}
	return regions, nil
}

func (r *rollout) progress(region, line string) {
	r.printing.Lock()
	defer r.printing.Unlock()
	fmt.Fprintln(r.stderr, r.stderr.faint.Render(region+": "+diag.Printable(line)))
}

// inEach works in all regions at once, and returns what failed in each. A failure in one does not stop the others.
func (r *rollout) inEach(ctx context.Context, regions []*install.Region, work func(ctx context.Context, i int) error) []diag.List {
	timeout := rolloutTimeout
	if r.command.Flags().Changed("timeout") {
		timeout = r.timeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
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
