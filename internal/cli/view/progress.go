package view

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
)

// Watch returns a function for project.Options, which shows the lookups under way.
func (c Console) Watch() func(context.Context, keep.Question) (context.Context, func(int, error)) {
	return (&progress{console: c}).watch
}

// progress keeps one line on a terminal with the lookups under way. It is blank when there are none.
type progress struct {
	console Console

	mu      sync.Mutex
	running []string
	done    int
}

func (p *progress) watch(ctx context.Context, q keep.Question) (context.Context, func(int, error)) {
	p.update(func() { p.running = append(p.running, q.Lookup) })
	return ctx, func(int, error) {
		p.update(func() {
			i := slices.Index(p.running, q.Lookup)
			p.running = slices.Delete(p.running, i, i+1)
			p.done++
		})
	}
}

func (p *progress) update(change func()) {
	if !p.console.live {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	line := ""
	if len(p.running) > 0 {
		line = fmt.Sprintf("%d done, looking up %s", p.done, diag.Printable(strings.Join(p.running, ", ")))
	}
	p.console.Status(line)
}

// Status writes a line on a terminal, in the place of the last one. An empty line erases it.
func (c Console) Status(line string) {
	if c.live {
		// A line that wrapped could not be erased.
		fmt.Fprint(c, "\r"+ansi.EraseEntireLine+ansi.Truncate(line, c.width-1, "..."))
	}
}

// Stacks shows how many of a region's stacks are done, and erases that after the last.
func (c Console) Stacks(done, total int) {
	if c.Status(fmt.Sprintf("%d of %d stacks done", done, total)); done == total {
		c.Status("")
	}
}

// Note writes a line about work under way, which stays.
func (c Console) Note(line string) { fmt.Fprintln(c, c.paint(faint, diag.Printable(line))) }
