// Package memo makes each call once, however many goroutines want its answer.
package memo

import (
	"errors"
	"fmt"
	"sync"
)

// ErrPanic is wrapped by the error of a call that panicked.
var ErrPanic = errors.New("internal error in DataLookup, please report it")

// Map remembers answers, failures included, for as long as it lives. Its zero value is ready.
// Callers share the first one's call, so they must share its deadline too.
type Map[K comparable, V any] struct {
	mu    sync.Mutex
	calls map[K]func() (V, error)
}

// Do returns the answer for key, making the call if nobody has. A panic in the call becomes its error.
func (m *Map[K, V]) Do(key K, call func() (V, error)) (V, error) {
	m.mu.Lock()
	once, ok := m.calls[key]
	if !ok {
		once = sync.OnceValues(func() (V, error) { return Recovered(call) })
		if m.calls == nil {
			m.calls = map[K]func() (V, error){}
		}
		m.calls[key] = once
	}
	m.mu.Unlock()
	return once()
}

// Clear forgets every answer. A call that is under way still gives its own.
func (m *Map[K, V]) Clear() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.calls = nil
}

// Recovered makes the call and turns a panic in it into an error.
func Recovered[V any](call func() (V, error)) (value V, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", ErrPanic, cause)
		}
	}()
	return call()
}
