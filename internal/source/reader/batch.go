package reader

import (
	"context"
	"slices"
	"sync"

	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/internal/source/awscall"
	"github.com/datalookup/datalookup/resolver"
)

// batches reads the details that a service gives for several resources in one call.
type batches struct {
	mu sync.Mutex
	// started has, for each resource, a function that waits for the batch that it is in.
	started map[batchKey]func() (map[string]Fields, error)
}

type batchKey struct {
	place      resolver.Place
	typeName   string
	detail     int
	identifier string
}

// read returns one resource's fields. The first read of a search starts the batches of all the others alongside it.
func (b *batches) read(ctx context.Context, c *awscall.Conn, r *Reader, detail int, id string, alongside []string) (Fields, error) {
	all, err := b.start(ctx, c, r, detail, id, alongside)()
	if err != nil && ctx.Err() == nil {
		// One resource that is gone or denied fails its whole batch, and must not decide the answer for another.
		all, err = r.Details[detail].ReadBatch(ctx, c, []string{id})
	}
	fields, ok := all[id]
	if err == nil && !ok {
		err = resolver.ErrNotFound
	}
	return fields, err
}

func (b *batches) start(ctx context.Context, c *awscall.Conn, r *Reader, detail int, id string, alongside []string) func() (map[string]Fields, error) {
	key := func(identifier string) batchKey { return batchKey{c.Place(), r.Name, detail, identifier} }
	b.mu.Lock()
	defer b.mu.Unlock()
	if wait := b.started[key(id)]; wait != nil {
		return wait
	}
	if b.started == nil {
		b.started = map[batchKey]func() (map[string]Fields, error){}
	}
	waiting := slices.DeleteFunc(slices.Concat(alongside, []string{id}), func(other string) bool { return b.started[key(other)] != nil })
	slices.Sort(waiting)
	for batch := range slices.Chunk(slices.Compact(waiting), r.Details[detail].BatchSize) {
		wait := sync.OnceValues(func() (map[string]Fields, error) {
			return memo.Recovered(func() (map[string]Fields, error) { return r.Details[detail].ReadBatch(ctx, c, batch) })
		})
		for _, member := range batch {
			b.started[key(member)] = wait
		}
		go func() { _, _ = wait() }() // each member's read takes the result
	}
	return b.started[key(id)]
}
