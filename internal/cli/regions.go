package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
)

// bindRegions binds --regions. Its first region stands in for --region.
func (f *targetFlags) bindRegions(command *cobra.Command) flagCheck {
	command.Flags().StringSliceVar(&f.regions, "regions", nil, "do it in each of `REGIONS`, separated by commas")
	return func(*environment) error {
		var distinct []string
		for _, name := range f.regions {
			if name = strings.TrimSpace(name); !slices.Contains(distinct, name) {
				distinct = append(distinct, name)
			}
		}
		switch f.regions = distinct; {
		case !command.Flags().Changed("regions"):
			return nil
		case command.Flags().Changed("region"):
			return usage("give --region or --regions, not both")
		case len(f.regions) == 0 || slices.Contains(f.regions, ""):
			// An unset shell variable must not stand for the default region.
			return usage("--regions takes names separated by commas, such as eu-west-1,us-east-1")
		}
		f.region = f.regions[0]
		return nil
	}
}

// regionResult is what a command made of one region.
type regionResult struct {
	model    view.Model
	findings diag.List
	// exit is that of a gate, or nil.
	exit error
}

// inRegions does a command's work in its region, or in each of --regions, and shows the result. A region that fails hides no other.
func (c *lookupCommand) inRegions(ctx context.Context, work func(context.Context, *session) (regionResult, error)) error {
	if c.target.regions == nil {
		s, err := c.connect(ctx)
		if err != nil {
			return err
		}
		r, err := work(ctx, s)
		if err != nil {
			return err
		}
		return cmp.Or(s.finish(ctx, r.model, r.findings), r.exit)
	}
	var (
		all      view.Regions
		findings diag.List
		exit     error
	)
	for _, name := range c.target.regions {
		c.target.region = name
		var r regionResult
		s, err := c.connect(ctx)
		if err == nil {
			r, err = work(ctx, s)
		}
		if err != nil {
			r = regionResult{model: view.NewUnreadRegion(name, diag.All(err)), findings: diag.All(err)}
		}
		all.Regions, exit = append(all.Regions, r.model), cmp.Or(exit, r.exit)
		for _, f := range r.findings {
			f.File = strings.TrimSuffix(name+": "+f.File, ": ")
			findings = append(findings, f)
		}
	}
	return cmp.Or(c.show(all, c.output.format, findings), exit)
}
