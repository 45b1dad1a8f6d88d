package awscall

import "time"

// Rates are in calls a second.
const (
	// firstRate is a guess from the middle of the limits that users report.
	firstRate = 16
	minRate   = 0.5
	// maxRate is where pacing stops, the throttling being over.
	maxRate = 1000
	// margin keeps the rate just under a measured limit.
	margin = 0.9
	// sample is how many accepted calls make a measurement worth trusting.
	sample = 8
	// growth, times the length of the current run of accepted calls, is what each adds to the rate:
	// little near a limit just measured, much once that seems to have lifted.
	growth = 0.0003
	// rebound undoes the cuts made for throttles that turn out not to depend on the rate.
	rebound = 2
	// headStart is the run credited to firstRate, which no measurement supports.
	headStart = 100
)

// pace finds a service's rate limit. A limit is a token bucket, and a throttled
// call shows that the bucket was empty; so the calls accepted between two
// throttled ones, over the time between them, measure how fast it fills.
type pace struct {
	// rate is 0 while calls are not paced.
	rate float64
	// last is the latest call sent.
	last ticket
	// empty is the throttled call from which the measurement runs, and lost counts those throttled after it.
	empty ticket
	lost  int
	// stale is the number of the last call sent before the rate was last cut.
	stale int
	run   int
	// proven is the highest rate that a measurement has shown the bucket to sustain.
	proven float64
}

// ticket says when a call was sent, and its place in the order of sending.
type ticket struct {
	number int
	at     time.Time
}

// wait returns how long the next call must wait.
func (p *pace) wait(now time.Time) time.Duration {
	if p.rate == 0 {
		return 0
	}
	return p.last.at.Add(time.Duration(float64(time.Second) / p.rate)).Sub(now)
}

func (p *pace) send(now time.Time) ticket {
	p.last = ticket{p.last.number + 1, now}
	return p.last
}

func (p *pace) accepted(sent ticket) {
	if p.rate == 0 || sent.number <= p.stale {
		return
	}
	p.run++
	if p.rate *= 1 + growth*float64(p.run); p.rate > maxRate {
		p.rate = 0
	}
}

func (p *pace) refused(sent ticket, now time.Time) {
	if p.rate == 0 {
		*p = pace{rate: firstRate, last: ticket{p.last.number, now}, empty: p.last, stale: p.last.number, run: headStart}
		return
	}
	if sent.number <= p.empty.number {
		return
	}
	p.lost++
	if sent.number <= p.stale {
		return // the cut has already answered for it
	}
	accepted := max(sent.number-p.empty.number-p.lost, 0)
	seconds := sent.at.Sub(p.empty.at).Seconds()
	// Either end of a measurement can be out by most of a token.
	least, most := float64(accepted-1)/seconds, float64(accepted+1)/seconds
	trusted := accepted >= sample
	if 3*p.lost > accepted+1 {
		p.proven = min(p.proven, most) // so many are lost that the limit itself has fallen
	}
	switch {
	case most >= p.proven:
		// An idle spell makes the measurement too low, so one cut at most halves the rate.
		p.rate = max(margin*min(most, p.rate), p.rate/2, minRate)
		p.stale = p.last.number
	case trusted:
		// No bucket explains a few throttles below its proven rate, and cutting for each would end in a crawl.
		p.rate *= rebound
	}
	if trusted {
		p.empty, p.lost, p.run, p.proven = sent, 0, 0, max(p.proven, least)
	}
}
