package adopt

import (
	"context"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/tree"
)

// ledger notes what becomes of each export that the stacks import.
type ledger struct {
	// going has the stacks in which an import of an export becomes a lookup, and staying those in which one stays.
	// An import whose name is not known could be of any export, and is under "".
	going    map[string][]Deployment
	staying  map[string][]*project.Stack
	lookedUp map[string]bool
}

func newLedger() ledger {
	return ledger{map[string][]Deployment{}, map[string][]*project.Stack{}, map[string]bool{}}
}

func (l ledger) stays(use Deployment, export string) {
	l.staying[export] = append(l.staying[export], use.Today)
}

func (l ledger) goes(export imported, lookedUp bool) {
	l.going[export.name] = append(l.going[export.name], export.use)
	l.lookedUp[export.name] = l.lookedUp[export.name] || lookedUp
}

// noteLookedUpExports adds those that the template's own lookups read, which are not free to go.
func (a *adoption) noteLookedUpExports() {
	for _, d := range a.lookups.existing {
		if d.Value.Get("Type").Scalar() != cfn.LookupPrefix+exportType {
			continue
		}
		properties := d.Value.Get("Properties")
		for _, expression := range []*tree.Node{properties.Get("Identifier"), properties.Get("Match").Get("Name")} {
			for _, use := range a.uses {
				name, _ := use.text(expression, d.Loops)
				a.ledger.lookedUp[name] = true
			}
		}
	}
}

// report fills in what a result says of exports. CloudFormation tells the importers of only one export at a time.
func (l ledger) report(ctx context.Context, account *stack.Account, result *Result) error {
	for _, name := range slices.Sorted(maps.Keys(l.going)) {
		if l.lookedUp[name] {
			result.LookedUpExports = append(result.LookedUpExports, name)
			continue
		}
		if result.Exports = append(result.Exports, Export{Name: name}); len(l.staying[name])+len(l.staying[""]) == 0 {
			result.FreedExports = append(result.FreedExports, name)
		}
	}
	const atOnce = 8
	var group errgroup.Group
	group.SetLimit(atOnce)
	for i := range result.Exports {
		export := &result.Exports[i]
		group.Go(func() (err error) {
			// The edit is right whoever else imports it, so a failure here stops nothing.
			if export.ImportedBy, err = account.Importers(ctx, export.Name); err != nil {
				export.Unknown = diag.Of(err).Cause
			}
			return l.dropLeavers(ctx, export)
		})
	}
	return group.Wait()
}

// dropLeavers takes out the importers that will be none once they are deployed.
func (l ledger) dropLeavers(ctx context.Context, export *Export) error {
	for _, use := range l.going[export.Name] {
		if slices.Contains(l.staying[export.Name], use.Today) || slices.Contains(l.staying[""], use.Today) {
			continue
		}
		switch leaver, err := use.deployedStack(ctx); {
		case err == nil:
			export.ImportedBy = slices.DeleteFunc(export.ImportedBy, func(name string) bool { return name == leaver.Name })
		case !diag.Is(err, diag.NoStack):
			return err
		}
	}
	return nil
}

// deployedStack returns the stack itself, where Deployed is the top one.
func (use Deployment) deployedStack(ctx context.Context) (s *stack.Stack, err error) {
	s = use.Deployed
	for _, child := range use.Today.Path {
		if s, err = s.Child(ctx, child); err != nil {
			return nil, err
		}
	}
	return s, nil
}
