package call

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
)

// maxAnswerBytes bounds memory, because EC2 puts every match of a filter in one answer.
const maxAnswerBytes = 32 << 20

type counterKey struct{}

// CountCalls returns a context that counts the HTTP attempts made under it. A
// call that several lookups share counts for the one that made it.
func CountCalls(ctx context.Context) (context.Context, *atomic.Int64) {
	calls := new(atomic.Int64)
	return context.WithValue(ctx, counterKey{}, calls), calls
}

// transport counts and bounds calls. It also hides the client's type from the
// SDK, which would give each service client a copy with a new connection pool.
type transport struct{ client aws.HTTPClient }

func newTransport(client aws.HTTPClient) transport {
	if wrapped, ok := client.(transport); ok {
		return wrapped
	}
	if client == nil {
		client = processClient()
	}
	return transport{client}
}

// processClient has one pool, since one for each Session would leave idle connections behind in a warm
// Lambda. It keeps a whole window of them, because a new one costs two round trips and a TLS handshake.
var processClient = sync.OnceValue(func() *http.Client {
	pool := awshttp.NewBuildableClient().GetTransport()
	pool.MaxIdleConns, pool.MaxIdleConnsPerHost = 2*maxWindow, maxWindow
	return &http.Client{Transport: pool, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
})

func (t transport) Do(request *http.Request) (*http.Response, error) {
	if calls, ok := request.Context().Value(counterKey{}).(*atomic.Int64); ok {
		calls.Add(1)
	}
	response, err := t.client.Do(request)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, maxAnswerBytes)
	}
	return response, err
}
