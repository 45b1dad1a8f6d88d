package stack

import (
	"cmp"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/diag"
)

// atOnce is how many stacks are worked on side by side. CloudFormation throttles more.
const atOnce = 12

// Each visits stacks side by side, and frees their templates as it goes. It tells progress of one stack at a time.
func Each(stacks []*Stack, progress func(done, total int), visit func(i int)) {
	var (
		group errgroup.Group
		mu    sync.Mutex
		done  int
	)
	group.SetLimit(atOnce)
	for i, s := range stacks {
		group.Go(func() error {
			visit(i)
			s.bodies.Clear()
			s.templates.Clear()
			mu.Lock()
			defer mu.Unlock()
			done++
			progress(done, len(stacks))
			return nil
		})
	}
	_ = group.Wait() // no visit fails
}

// Findings returns an error, which may be nil, as findings that name the stack.
func (s *Stack) Findings(err error) diag.List {
	if err == nil {
		return nil
	}
	findings := slices.Clone(diag.All(err))
	for i := range findings {
		findings[i].File = cmp.Or(findings[i].File, s.Label())
	}
	return findings
}
