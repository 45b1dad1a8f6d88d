package awscall

import (
	"errors"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/ratelimit"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
)

// newRetryer gives a passing fault the SDK's usual three attempts, soon, because a macro has only seconds.
// It has no quota, which one wide search would drain.
func newRetryer() aws.Retryer {
	return retry.NewStandard(func(o *retry.StandardOptions) {
		o.RateLimiter = ratelimit.None
		o.Backoff = retry.BackoffDelayerFunc(func(attempt int, _ error) (time.Duration, error) {
			return time.Duration(attempt) * 50 * time.Millisecond, nil
		})
		o.Retryables = append([]retry.IsErrorRetryable{retry.IsErrorRetryableFunc(worthRetrying)}, o.Retryables...)
	})
}

func worthRetrying(err error) aws.Ternary {
	switch {
	case isThrottle(err): // the gate retries these, in step with other calls
		return aws.FalseTernary
	case lacksCredentials(err), errors.As(err, new(*http.MaxBytesError)):
		return aws.FalseTernary
	}
	switch ErrorCode(err) {
	case "HandlerInternalFailureException", "ServiceInternalErrorException", "NetworkFailureException":
		return aws.TrueTernary
	}
	return aws.UnknownTernary
}
