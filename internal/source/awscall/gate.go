package awscall

import (
	"context"
	"sync"
	"time"
)

// Nearly a whole window of calls is wasted when it meets a rate limit, so it starts small.
const (
	firstWindow = 24
	maxWindow   = 128
)

// gate lets calls through to one service in one account and region. Until one
// is throttled it only bounds how many are in flight; from then on it paces them.
type gate struct {
	// turn is held by the caller at the head of the line.
	turn chan struct{}
	// changed wakes that caller.
	changed chan struct{}

	mu       sync.Mutex
	inFlight int
	window   int
	// earned counts the calls that were answered while others waited, since the window last grew.
	earned int
	pace   pace
}

func newGate() *gate {
	return &gate{turn: make(chan struct{}, 1), changed: make(chan struct{}, 1), window: firstWindow}
}

// do repeats a call until it is not throttled or ctx ends.
func (g *gate) do(ctx context.Context, call func() error) error {
	for {
		if err := g.attempt(ctx, call); !isThrottle(err) {
			return err
		}
	}
}

func (g *gate) attempt(ctx context.Context, call func() error) (err error) {
	sent, err := g.enter(ctx)
	if err != nil {
		return err
	}
	defer func() { g.leave(sent, isThrottle(err)) }()
	return call()
}

func (g *gate) enter(ctx context.Context) (ticket, error) {
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
	}
	for ctx.Err() == nil {
		sent, due, ok := g.admit()
		if ok {
			return sent, nil
		}
		select {
		case <-due:
		case <-g.changed:
		case <-ctx.Done():
		}
	}
	return ticket{}, ctx.Err()
}

// admit lets one call through if it can. If only time is lacking, due says when it has passed.
func (g *gate) admit() (sent ticket, due <-chan time.Time, ok bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.inFlight >= g.window {
		return ticket{}, nil, false
	}
	now := time.Now()
	if wait := g.pace.wait(now); wait > 0 {
		return ticket{}, time.After(wait), false
	}
	g.inFlight++
	return g.pace.send(now), nil, true
}

func (g *gate) leave(sent ticket, throttled bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.inFlight--
	if throttled {
		g.pace.refused(sent, time.Now())
	} else {
		g.pace.accepted(sent)
		g.widen()
	}
	select {
	case g.changed <- struct{}{}:
	default:
	}
}

// widen doubles the window each time that a whole one, in heavy use, has been accepted.
func (g *gate) widen() {
	if g.earned == 0 && g.inFlight < g.window/2 {
		return
	}
	if g.earned++; g.earned >= g.window {
		g.window, g.earned = min(2*g.window, maxWindow), 0
	}
}

// throttling reports whether calls are being held back because some were throttled.
func (g *gate) throttling() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.pace.rate > 0
}
