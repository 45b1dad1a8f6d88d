package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"github.com/datalookup/datalookup/internal/diag"
)

// progress keeps one line on a terminal with the lookups under way. It is blank when there are none.
type progress struct {
	console console

	mu      sync.Mutex
	running []string
	done    int
}

func (p *progress) watch(ctx context.Context, name, _ string) (context.Context, func(int, error)) {
	p.update(func() { p.running = append(p.running, name) })
	return ctx, func(int, error) {
		p.update(func() {
			i := slices.Index(p.running, name)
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
	p.console.status(line)
}

// status writes a line on a terminal, in the place of the last one. An empty line erases it.
func (c console) status(line string) {
	if c.live {
		// A line that wrapped could not be erased.
		fmt.Fprint(c, "\r"+ansi.EraseEntireLine+ansi.Truncate(line, c.width-1, "..."))
	}
}
