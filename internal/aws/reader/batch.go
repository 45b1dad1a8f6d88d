package reader

import (
	"context"
	"slices"
	"sync"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/resolver"
)

// batchesAhead is how many batches are started before a read asks for them. If all started at once, a rate limit
// would let them through in any order, and the search, which reads in order, would seem to be making no progress.
const batchesAhead = 20

// batches reads the details that a service gives for several resources in one call.
type batches struct {
	mu       sync.Mutex
	byMember map[batchKey]*batch
}

type batchKey struct {
	place      resolver.Place
	typeName   string
	detail     int
	identifier string
}

// batch is one call for several resources.
type batch struct {
	// result makes the call, or waits for it.
	result  func() (map[string]Fields, error)
	started bool
	next    *batch
}

// read returns one resource's fields. The first read of a search puts all the others alongside it into batches.
func (b *batches) read(ctx context.Context, c *call.Conn, r *Reader, detail int, id string, alongside []string) (Fields, error) {
	all, err := b.start(ctx, c, r, detail, id, alongside).result()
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

// start returns a resource's batch, having started it and those that follow it.
func (b *batches) start(ctx context.Context, c *call.Conn, r *Reader, detail int, id string, alongside []string) *batch {
	key := func(identifier string) batchKey { return batchKey{c.Place(), r.Name, detail, identifier} }
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.byMember == nil {
		b.byMember = map[batchKey]*batch{}
	}
	if b.byMember[key(id)] == nil {
		waiting := slices.DeleteFunc(slices.Clone(alongside), func(other string) bool { return b.byMember[key(other)] != nil })
		if !slices.Contains(waiting, id) {
			waiting = []string{id}
		}
		last := &batch{}
		for members := range slices.Chunk(waiting, r.Details[detail].BatchSize) {
			last.next = &batch{result: sync.OnceValues(func() (map[string]Fields, error) {
				return memo.Recovered(func() (map[string]Fields, error) { return r.Details[detail].ReadBatch(ctx, c, members) })
			})}
			last = last.next
			for _, member := range members {
				b.byMember[key(member)] = last
			}
		}
	}
	own := b.byMember[key(id)]
	for ahead, n := own, 0; ahead != nil && n < batchesAhead; ahead, n = ahead.next, n+1 {
		if !ahead.started {
			ahead.started = true
			go func(result func() (map[string]Fields, error)) { _, _ = result() }(ahead.result) // its members' reads take the result
		}
	}
	return own
}
