package fakeaws

import (
	"cmp"
	"fmt"
	"math"
	"net/http"
	"path"
	"slices"
	"time"

	"golang.org/x/time/rate"
)

// lostConnection is the code of a fault that is never sent.
const lostConnection = "LostConnection"

// fault is an error as AWS words it.
type fault struct {
	status        int
	code, message string
}

func refuse(code, format string, args ...any) *fault {
	return &fault{http.StatusBadRequest, code, fmt.Sprintf(format, args...)}
}

func (f *fault) withStatus(status int) *fault {
	f.status = status
	return f
}

// Deny replaces the World's actions that are refused. No call may be under way.
func (s *Server) Deny(actions ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.world.Deny = actions
}

// admit counts a call, and decides how long it takes and whether it is refused outright.
func (s *Server) admit(c *call) (time.Duration, *fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.count(c)
	delay := s.world.Delay + time.Duration(s.random.Float64()*float64(s.world.Jitter))
	switch {
	case c.account == "":
		return delay, refuse("InvalidClientTokenId", "The security token included in the request is invalid.").withStatus(http.StatusForbidden)
	case c.service != "sts" && s.overLimit(c):
		return delay, s.throttled(c)
	case s.forbids(c, c.action()) && c.operation != "GetCallerIdentity":
		return delay, c.denied(c.action())
	case s.random.Float64() >= s.world.FaultRate:
		return delay, nil
	}
	switch s.random.IntN(4) {
	case 0:
		return delay, s.throttled(c)
	case 1:
		return delay, c.denied(c.action())
	case 2:
		return delay, refuse("InternalFailure", "We encountered an internal error").withStatus(http.StatusInternalServerError)
	}
	return delay, &fault{code: lostConnection}
}

func (s *Server) overLimit(c *call) bool {
	limit := s.world.Throttle
	if s.limited < limit.First {
		s.limited++
		return true
	}
	if limit.Rate == 0 {
		return false
	}
	key := c.account + " " + c.region + " " + c.service
	if s.buckets[key] == nil {
		s.buckets[key] = rate.NewLimiter(rate.Limit(limit.Rate), cmp.Or(limit.Burst, int(math.Ceil(limit.Rate))))
	}
	return !s.buckets[key].Allow()
}

func (s *Server) throttled(c *call) *fault {
	s.stats.Throttled++
	switch {
	case c.service == "cloudcontrolapi" && s.world.Throttle.Wrapped:
		return refuse("GeneralServiceException", "Rate exceeded%s", c.downstream(http.StatusBadRequest))
	case c.service == "ec2":
		return refuse("RequestLimitExceeded", "Request limit exceeded.").withStatus(http.StatusServiceUnavailable)
	case c.json:
		return refuse("ThrottlingException", "Rate exceeded")
	}
	return refuse("Throttling", "Rate exceeded")
}

func (c *call) denied(action string) *fault {
	reason := fmt.Sprintf("User: %s is not authorized to perform: %s because no identity-based policy allows the %[2]s action", c.caller(), action)
	switch {
	case c.service == "ec2":
		return refuse("UnauthorizedOperation", "You are not authorized to perform this operation. %s. Encoded authorization failure message: %s", reason, c.id).withStatus(http.StatusForbidden)
	case c.json:
		return refuse("AccessDeniedException", "%s", reason)
	}
	return refuse("AccessDenied", "%s", reason).withStatus(http.StatusForbidden)
}

// downstream is how a Cloud Control handler ends a message from another service.
func (c *call) downstream(status int) string {
	return fmt.Sprintf(" (Service: Downstream, Status Code: %d, Request ID: %s)", status, c.id)
}

func matchesAny(patterns []string, action string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, action)
		return matched
	})
}
