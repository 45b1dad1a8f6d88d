package call

import "time"

// Rates are in calls a second.
const (
	// firstRate is a guess from the middle of the limits that users report.
	firstRate = 16
	minRate   = 0.5
	// maxRate is where pacing stops, because the throttling is over.
	maxRate = 1000
	// margin keeps the rate just under a measured limit.
	margin = 0.9
	// sample is how many accepted calls make a measurement worth trusting.
	sample = 8
	// Each accepted call raises the rate by this fraction, times the number accepted in a row. So the
	// rate rises slowly near a limit that was just measured, and fast once that limit seems to be gone.
	growth = 0.0003
	// rebound multiplies the rate when throttling turns out not to depend on it.
	rebound = 2
	// headStart counts as calls accepted in a row at first, so that the rate soon leaves a guess that was too low.
	headStart = 100

	// Before a deadline, each waiting call is given time for this many tries, but never at more than maxHurriedRate.
	triesEach      = 4
	maxHurriedRate = 4
)

// pace finds a service's rate limit, which AWS does not publish, and spaces calls to stay just under it.
//
// A limit is a bucket of tokens that fills at a steady rate. Each call takes a token, and a call that finds
// none is throttled. So the bucket was empty at each throttled call, and the calls that were accepted
// between two throttled ones show how fast it fills.
//
// For example, take a limit of 10 calls a second.
//
//  1. 24 calls go at once, and some are throttled. Pacing starts at the guess of 16 a second.
//  2. That is too fast, so calls are still throttled. Say that one is, half a second later, and that 5 were
//     accepted in between. Counting whole calls can be out by one, so the limit is at most 6 in half a second,
//     or 12 a second. The rate is cut to 90% of that, which is 10.8.
//  3. The next throttled call comes 2 seconds after the start, with 20 accepted in all. The limit is between
//     9.5 and 10.5, and the rate is cut to 9.45. That many calls are a sample to trust, so 9.5 is
//     remembered as proven, and a new measurement starts.
//  4. Each accepted call now raises the rate a little, until one is throttled and the limit is measured again.
//
// When other processes use the same bucket, what is measured is the share that they leave.
type pace struct {
	// rate is 0 while calls are not paced.
	rate float64
	// last is the latest call sent.
	last ticket
	// start is the throttled call at which the current measurement starts, and throttled counts those throttled after it.
	start     ticket
	throttled int
	// lastBeforeCut is the number of the last call that was sent before the rate was last cut.
	lastBeforeCut int
	// inARow counts the calls accepted since the last trusted measurement.
	inARow int
	// proven is the highest rate that a measurement has shown the limit to allow.
	proven float64
}

// ticket says when a call was sent, and its place in the order of sending.
type ticket struct {
	number int
	at     time.Time
}

// rateToFinish returns the lowest rate at which the waiting calls can hope to be answered by a deadline, or 0 if it is zero.
// Without it, a process that shares a limit with many others can be unlucky a few
// times, cut its rate to a crawl, and still be crawling when the others have finished.
func rateToFinish(waiting int, deadline time.Time) float64 {
	if deadline.IsZero() {
		return 0
	}
	return min(triesEach*float64(waiting)/time.Until(deadline).Seconds(), maxHurriedRate)
}

// wait returns how long the next call must wait, if calls go at no less than the lowest rate.
func (p *pace) wait(now time.Time, lowest float64) time.Duration {
	if p.rate == 0 {
		return 0
	}
	return p.last.at.Add(time.Duration(float64(time.Second) / max(p.rate, lowest))).Sub(now)
}

func (p *pace) send(now time.Time) ticket {
	p.last = ticket{p.last.number + 1, now}
	return p.last
}

func (p *pace) accepted(sent ticket) {
	if p.rate == 0 || sent.number <= p.lastBeforeCut {
		return
	}
	p.inARow++
	if p.rate *= 1 + growth*float64(p.inARow); p.rate > maxRate {
		p.rate = 0
	}
}

func (p *pace) refused(sent ticket, now time.Time) {
	if p.rate == 0 {
		*p = pace{rate: firstRate, last: ticket{p.last.number, now}, start: p.last, lastBeforeCut: p.last.number, inARow: headStart}
		return
	}
	if sent.number <= p.start.number {
		return
	}
	p.throttled++
	if sent.number <= p.lastBeforeCut {
		return // it was sent at a rate that has been cut since
	}
	accepted := max(sent.number-p.start.number-p.throttled, 0)
	seconds := sent.at.Sub(p.start.at).Seconds()
	least, most := float64(accepted-1)/seconds, float64(accepted+1)/seconds
	trusted := accepted >= sample
	if 3*p.throttled > accepted+1 {
		p.proven = min(p.proven, most) // so many are throttled that the limit itself must have fallen
	}
	switch {
	case most >= p.proven:
		// A time without calls makes the measurement too low, so one cut at most halves the rate.
		p.rate = max(margin*min(most, p.rate), p.rate/2, minRate)
		p.lastBeforeCut = p.last.number
	case trusted:
		// A few calls are throttled well below the proven rate, so the rate is not the cause, and slowing down would not help.
		p.rate *= rebound
	}
	if trusted {
		p.start, p.throttled, p.inARow, p.proven = sent, 0, 0, max(p.proven, least)
	}
}
