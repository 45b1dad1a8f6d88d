package fakeaws

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
)

// Mishap spoils some answers, as a server or a proxy in trouble does.
type Mishap struct {
	// Kind is one of:
	//
	//	500, 503  AWS's error with that status
	//	Stall     no answer until the caller gives up
	//	Cut       half of the body, and then a lost connection
	//	Empty     status 200 with no body
	//	Bare      status 200 with a well-formed body that holds nothing
	Kind string
	// Action limits it to the calls that match. By default it is every call.
	Action string
	// It spares the first After calls. Then it spoils the Next ones, or each with the chance Rate, or else all.
	After, Next int
	Rate        float64
}

func checkMishaps(mishaps []Mishap) error {
	for _, m := range mishaps {
		if !slices.Contains([]string{"500", "503", "Stall", "Cut", "Empty", "Bare"}, m.Kind) {
			return fmt.Errorf("the Kind of a mishap is 500, 503, Stall, Cut, Empty or Bare, not %q", m.Kind)
		}
	}
	return nil
}

// SetMishaps replaces the World's mishaps.
func (s *Server) SetMishaps(mishaps ...Mishap) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.world.Mishaps, s.exposed = mishaps, make([]int, len(mishaps))
}

// mishap returns the Kind of the mishap that befalls a call, or "".
func (s *Server) mishap(c *call) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, m := range s.world.Mishaps {
		if m.Action != "" && !matchesAny([]string{m.Action}, c.action()) {
			continue
		}
		s.exposed[i]++
		if n := s.exposed[i] - m.After; n > 0 && (m.Next == 0 || n <= m.Next) && (m.Rate == 0 || s.random.Float64() < m.Rate) {
			return m.Kind
		}
	}
	return ""
}

// spoil returns what is sent in place of an answer.
func (c *call) spoil(mishap string, status int, body []byte) (int, []byte) {
	switch mishap {
	case "500":
		return c.encode(nil, refuse("InternalFailure", "We encountered an internal error").withStatus(http.StatusInternalServerError))
	case "503":
		return c.encode(nil, refuse("ServiceUnavailable", "Service is unavailable").withStatus(http.StatusServiceUnavailable))
	case "Cut":
		// net/http drops a connection whose body is shorter than was announced.
		c.header.Set("Content-Length", strconv.Itoa(len(body)))
		return status, body[:len(body)/2]
	case "Empty":
		return http.StatusOK, nil
	case "Bare":
		return c.encode(object{}, nil)
	}
	return status, body
}
