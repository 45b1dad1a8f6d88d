package call

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/aws/smithy-go"
	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"
)

// simulate makes 4 calls in turn and then 200, 64 at a time, on synctest's clock, so its times are exact and take none.
func simulate(t *testing.T, latency func() time.Duration, allow func() bool) (time.Duration, int64) {
	g, start := newGate(), time.Now()
	var calls atomic.Int64
	call := func() error {
		return g.do(t.Context(), func() error {
			calls.Add(1)
			if !allow() {
				time.Sleep(100 * time.Millisecond)
				return &smithy.GenericAPIError{Code: "ThrottlingException"}
			}
			time.Sleep(latency())
			return nil
		})
	}
	var group errgroup.Group
	group.SetLimit(64)
	for i := range 204 {
		if group.Go(call); i < 4 || i == 203 {
			if err := group.Wait(); err != nil {
				t.Fatal(err)
			}
		}
	}
	return time.Since(start), calls.Load()
}

func TestGateFindsTheLimit(t *testing.T) {
	for _, limit := range [][2]int{{1, 1}, {1, 20}, {5, 5}, {5, 1}, {10, 10}, {20, 20}, {20, 5}, {30, 30}} {
		for _, slowest := range []time.Duration{100 * time.Millisecond, 400 * time.Millisecond} {
			synctest.Test(t, func(t *testing.T) {
				var n atomic.Uint64
				latency := func() time.Duration {
					spread := rand.New(rand.NewPCG(1, n.Add(1))).Float64()
					return 100*time.Millisecond + time.Duration(spread*float64(slowest-100*time.Millisecond))
				}
				took, calls := simulate(t, latency, rate.NewLimiter(rate.Limit(limit[0]), limit[1]).Allow)
				floor := 4*slowest.Seconds() + float64(200-limit[1])/float64(limit[0])
				if took.Seconds() > 1.4*floor || calls > 270 {
					t.Errorf("rate and burst %v, latency to %v: %.2f times the floor, %d calls", limit, slowest, took.Seconds()/floor, calls)
				}
			})
		}
	}
}

func TestGateAddsNoDelayWithoutThrottling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		took, calls := simulate(t, func() time.Duration { return 100 * time.Millisecond }, func() bool { return true })
		if took != 800*time.Millisecond || calls != 204 {
			t.Errorf("took %v and %d calls, want 800ms and 204", took, calls)
		}
	})
}

func TestGateRecoversFromStrayThrottles(t *testing.T) {
	for _, every := range []int64{5, 10, 50, 1000} {
		synctest.Test(t, func(t *testing.T) {
			var n atomic.Int64
			took, _ := simulate(t, func() time.Duration { return 100 * time.Millisecond }, func() bool { return n.Add(1)%every != 1 })
			if took > 25*time.Second {
				t.Errorf("one call in %d throttled: took %v", every, took)
			}
		})
	}
}

func TestGateFollowsALimitThatFalls(t *testing.T) {
	for _, later := range []rate.Limit{16, 10, 5, 2} {
		synctest.Test(t, func(t *testing.T) {
			bucket := rate.NewLimiter(20, 20)
			time.AfterFunc(5*time.Second, func() { bucket.SetLimit(later) })
			took, calls := simulate(t, func() time.Duration { return 100 * time.Millisecond }, bucket.Allow)
			if floor := 5 + 90/float64(later); took.Seconds() > 1.4*floor || calls > 300 {
				t.Errorf("falling to %v a second: %.2f times the floor, %d calls", later, took.Seconds()/floor, calls)
			}
		})
	}
}

// Each process has a gate of its own, and all use one limit.
func TestProcessesThatShareALimitAllFinish(t *testing.T) {
	const processes, reads = 20, 15
	for seed := range uint64(5) {
		synctest.Test(t, func(t *testing.T) {
			bucket, start := rate.NewLimiter(20, 20), time.Now()
			random := rand.New(rand.NewPCG(seed, 0))
			var calls atomic.Int64
			var group errgroup.Group
			ctx, cancel := context.WithTimeout(t.Context(), 25*time.Second)
			defer cancel()
			for range processes {
				g, late := newGate(), time.Duration(random.Int64N(int64(500*time.Millisecond)))
				for range reads {
					group.Go(func() error {
						time.Sleep(late)
						return g.do(ctx, func() error {
							calls.Add(1)
							allowed := bucket.Allow()
							if time.Sleep(300 * time.Millisecond); !allowed {
								return &smithy.GenericAPIError{Code: "ThrottlingException"}
							}
							return nil
						})
					})
				}
			}
			err := group.Wait()
			if err != nil || time.Since(start) > 23*time.Second {
				t.Errorf("seed %d: %v after %v and %d calls", seed, err, time.Since(start), calls.Load())
			}
		})
	}
}
