package call

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"syscall"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

const (
	// manyAttempts are for a fault that passes, such as a 503. Their pauses add up to about the macro's 25 seconds.
	manyAttempts = 20
	// fewAttempts are for a fault that is often permanent, such as a refused connection, so that its message comes soon.
	fewAttempts = 3

	// The pause between attempts doubles from firstPause to longestPause. Up to half of it is left out at random.
	firstPause   = 50 * time.Millisecond
	longestPause = 2 * time.Second

	// A first attempt may take a fifth of the time that is left, within these bounds.
	shortestAttempt, longestAttempt = time.Second, 5 * time.Second
	// Each attempt that times out multiplies the next one's time, because the call may be slow rather than stalled.
	attemptGrowth = 3
)

// errStalled is the failure of an attempt that ran out of its own time.
var errStalled = errors.New("the attempt timed out")

// attempts sets up the SDK's retryer for one call, and remembers how its attempts have gone.
type attempts struct {
	// deadline is zero if the call has none.
	deadline time.Time
	// timeout is what the next attempt may take, or 0 before the first.
	timeout time.Duration
	// fault is the error of the last attempt, if that was one that passes.
	fault error
}

// newRetryer returns the SDK's standard retryer without its quota, which one wide search would use up.
func (a *attempts) newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.RateLimiter, o.MaxAttempts, o.Backoff = ratelimit.None, manyAttempts, retry.BackoffDelayerFunc(a.pause)
		o.Retryables = append([]retry.IsErrorRetryable{retry.IsErrorRetryableFunc(worthRetrying)}, o.Retryables...)
	})
}

// pause returns how long to wait after a failed attempt, or the attempt's error to give up.
func (a *attempts) pause(attempt int, err error) (time.Duration, error) {
	pause := min(firstPause<<min(attempt-1, 10), longestPause)
	pause -= rand.N(pause / 2)
	switch {
	case errors.Is(err, errStalled):
		return 0, nil
	case !passes(err) && attempt >= fewAttempts, !a.deadline.IsZero() && time.Until(a.deadline) < pause:
		return 0, err
	}
	return pause, nil
}

// limitEach is an API option that gives each attempt a timeout, which also covers reading the answer.
func (a *attempts) limitEach(stack *middleware.Stack) error {
	limit := func(ctx context.Context, in middleware.DeserializeInput, next middleware.DeserializeHandler) (middleware.DeserializeOutput, middleware.Metadata, error) {
		if a.timeout == 0 {
			a.timeout = longestAttempt
			if !a.deadline.IsZero() {
				a.timeout = min(max(time.Until(a.deadline)/5, shortestAttempt), longestAttempt)
			}
		}
		limited, cancel := context.WithTimeout(ctx, a.timeout)
		defer cancel()
		out, metadata, err := next.HandleDeserialize(limited, in)
		switch {
		case ctx.Err() != nil:
		case err != nil && limited.Err() != nil:
			a.timeout, a.fault, err = a.timeout*attemptGrowth, nil, errStalled
		case passes(err) && !isThrottle(err):
			a.fault = err
		default:
			a.fault = nil
		}
		return out, metadata, err
	}
	return stack.Deserialize.Add(middleware.DeserializeMiddlewareFunc("AttemptTimeout", limit), middleware.Before)
}

func worthRetrying(err error) aws.Ternary {
	switch {
	case isThrottle(err): // the gate retries these, in step with other calls
		return aws.FalseTernary
	case lacksCredentials(err), errors.As(err, new(*http.MaxBytesError)):
		return aws.FalseTernary
	case errors.Is(err, errStalled), passes(err), isUnreadable(err), ErrorCode(err) == "HandlerInternalFailureException":
		return aws.TrueTernary
	}
	return aws.UnknownTernary
}

// passes reports whether a fault usually ends by itself: a server's error, or a connection that was lost.
func passes(err error) bool {
	switch ErrorCode(err) {
	case "HandlerInternalFailureException": // some resources always give it
		return false
	case "ServiceInternalErrorException", "NetworkFailureException":
		return true
	}
	_, serverError := retry.DefaultRetryableHTTPStatusCodes[statusOf(err)]
	var network *net.OpError
	return serverError || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET) ||
		errors.As(err, new(*smithyhttp.RequestSendError)) && errors.Is(err, io.EOF) ||
		errors.As(err, &network) && network.Timeout()
}

// isUnreadable reports whether an answer came that is neither a result nor one of AWS's errors.
func isUnreadable(err error) bool {
	return errors.Is(err, errEmptyAnswer) || statusOf(err) != 0 && answerIn(err) == nil
}

// statusOf returns the HTTP status of a failed call, or 0 if no answer came.
func statusOf(err error) int {
	var response *smithyhttp.ResponseError
	if !errors.As(err, &response) || response.Response == nil || response.Response.Response == nil {
		return 0
	}
	return response.HTTPStatusCode()
}
