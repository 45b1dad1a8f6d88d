package call

import (
	"context"
	"sync"
	"time"
)

// The window starts small, because the calls in flight when a rate limit is first met are nearly all throttled.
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

	mu sync.Mutex
	// waiting counts the callers in the line.
	waiting  int
	inFlight int
	// window is how many calls may be in flight.
	window int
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

// enter waits in line until the call may be sent.
func (g *gate) enter(ctx context.Context) (ticket, error) {
	g.addWaiting(1)
	defer g.addWaiting(-1)
	deadline, _ := ctx.Deadline()
	select {
	case g.turn <- struct{}{}:
		defer func() { <-g.turn }()
	case <-ctx.Done():
	}
	for ctx.Err() == nil {
		sent, due, ok := g.admit(deadline)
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

func (g *gate) addWaiting(n int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.waiting += n
}

// admit lets one call through if it can. If the call must only wait for its time, due says when that has come.
func (g *gate) admit(deadline time.Time) (sent ticket, due <-chan time.Time, ok bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.inFlight >= g.window {
		return ticket{}, nil, false
	}
	now := time.Now()
	if wait := g.pace.wait(now, rateToFinish(g.waiting, deadline)); wait > 0 {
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

// widen doubles the window after as many calls as it holds have been accepted. It starts counting once the window is half full.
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
