//go:build linux

package bench

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"
)

// streams is that many resources of a type that only Cloud Control reads, so a search by tag reads each.
func streams(count int) string {
	return fmt.Sprintf(`
PageSize: 50
Resources: [{Type: AWS::Kinesis::Stream, Count: %d, Properties: {Name: "s{n}", Tags: {Name: "s{n}"}}}]`, count)
}

// tenByTag finds ten of 200 streams.
func tenByTag(b *testing.B) (fragment []byte, answer string) {
	resources, outputs := "Resources:\n  Handle: {Type: AWS::CloudFormation::WaitConditionHandle}\n", "Outputs:\n"
	for i := 20; i <= 200; i += 20 {
		resources += fmt.Sprintf("  S%d: {Type: Lookup::Kinesis::Stream, Properties: {Tags: {Name: s%[1]d}}}\n", i)
		outputs += fmt.Sprintf("  O%d: {Value: !Ref S%[1]d}\n", i)
	}
	return asJSON(b, resources+outputs), `"O200":{"Value":"s200"}`
}

// BenchmarkThrottled needs 4 pages and 200 reads, of which the burst comes free.
func BenchmarkThrottled(b *testing.B) {
	const needed, rate, burst = 204, 20, 20
	fake, f := startFake(b, fmt.Sprintf("Delay: %v\nThrottle: {Rate: %d, Burst: %d}%s", roundTrip, rate, burst, streams(200))), figures{}
	fragment, answer := tenByTag(b)
	for b.Loop() {
		done := invoke(b, fake, fragment, 1)
		mustHold(b, done.fragment, answer)
		f.add("times-limit", span(done.calls).Seconds()*rate/(needed-burst))
		f.add("calls", float64(done.calls.Total))
	}
	f.report(b, map[string]float64{"times-limit": 1.3, "calls": 245})
}

// BenchmarkFaults makes the same search ten times while one call in five is answered 500. A single failure fails it.
func BenchmarkFaults(b *testing.B) {
	fake, f := startFake(b, fmt.Sprintf("Delay: %v\nMishaps: [{Kind: 500, Rate: 0.2}]%s", roundTrip, streams(200))), figures{}
	fragment, answer := tenByTag(b)
	for b.Loop() {
		for range 10 {
			done := invoke(b, fake, fragment, 1)
			mustHold(b, done.fragment, answer)
			f.add("seconds", done.wall.Seconds())
			f.add("calls", float64(done.calls.Total))
		}
	}
	f.report(b, nil)
}

// BenchmarkSharedLimit starts twenty processes at once. Each needs one listing and 15 reads, and all use one rate limit.
func BenchmarkSharedLimit(b *testing.B) {
	const needed, rate, burst = 320, 20, 20
	fake, f := startFake(b, fmt.Sprintf("Delay: 300ms\nThrottle: {Rate: %d, Burst: %d}%s", rate, burst, streams(15))), figures{}
	fragment := asJSON(b, `
Resources:
  Stream: {Type: Lookup::Kinesis::Stream, Properties: {Tags: {Name: s7}}}
  Handle: {Type: AWS::CloudFormation::WaitConditionHandle}
Outputs:
  Answer: {Value: !Ref Stream}`)
	for b.Loop() {
		fake.Reset()
		took := make([]time.Duration, 20)
		var running sync.WaitGroup
		for i := range took {
			running.Go(func() {
				done := invokeAmongOthers(b, fake, fragment, 1)
				mustHold(b, done.fragment, `"Answer":{"Value":"s7"}`)
				took[i] = done.wall
			})
		}
		running.Wait()
		f.add("times-limit", slices.Max(took).Seconds()*rate/(needed-burst))
		f.add("calls", float64(fake.Stats().Total))
	}
	f.report(b, map[string]float64{"times-limit": 1.65})
}
