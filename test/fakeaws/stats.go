package fakeaws

import (
	"fmt"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Stats is what a Server has been asked.
type Stats struct {
	// Calls counts by action, "ec2:DescribeVpcs", and Total over all. Both include the Throttled.
	Calls            map[string]int
	Total, Throttled int
	// FirstCall is when the first call came, and LastAnswer when the last answer left.
	FirstCall, LastAnswer time.Time
	// Depth is the longest row of calls of which each came after the one before was answered.
	// With a Delay it counts round trips, whatever the time that a busy machine adds to each.
	Depth int
	// Peak is the most calls that were in flight at once.
	Peak int
	// Connections counts those that were opened.
	Connections int
}

// String returns a line for each action, sorted: "ec2:DescribeVpcs 1".
func (s Stats) String() string {
	var out strings.Builder
	for _, action := range slices.Sorted(maps.Keys(s.Calls)) {
		fmt.Fprintf(&out, "%s %d\n", action, s.Calls[action])
	}
	return out.String()
}

// Stats returns the counts since Start or Reset.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	stats := s.stats
	stats.Calls = maps.Clone(stats.Calls)
	return stats
}

// Reset clears the counts and starts throttling and mishaps afresh.
func (s *Server) Reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.stats, s.limited = Stats{Calls: map[string]int{}}, 0
	s.exposed = make([]int, len(s.world.Mishaps))
	clear(s.buckets)
}

// count needs the lock.
func (s *Server) count(c *call) {
	if s.stats.Total == 0 {
		s.stats.FirstCall = time.Now()
	}
	s.stats.Total++
	s.stats.Calls[c.action()]++
	c.depth = s.stats.Depth + 1
	s.inFlight++
	s.stats.Peak = max(s.stats.Peak, s.inFlight)
	c.id = fmt.Sprintf("00000000-0000-4000-8000-%012d", s.stats.Total)
}

func (s *Server) connected(_ net.Conn, state http.ConnState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if state == http.StateNew {
		s.stats.Connections++
	}
}

// finish must come before the answer leaves, or the next call could overtake it.
func (s *Server) finish(c *call) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inFlight--
	s.stats.Depth = max(s.stats.Depth, c.depth)
	s.stats.LastAnswer = time.Now()
}
