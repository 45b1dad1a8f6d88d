package fakeaws

import (
	"cmp"
	"context"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"golang.org/x/time/rate"

	"github.com/datalookup/datalookup/internal/memo"
	"github.com/datalookup/datalookup/tree"
)

// An access key is this prefix and the account that it looks in.
const (
	keyPrefix = "FAKE"
	secretKey = "made-up"
)

// Server is a running fake.
type Server struct {
	// URL is the endpoint of every service.
	URL string

	world     World
	directory directory
	resources map[string][]*Resource
	kinds     memo.Map[string, *kind]
	http      *httptest.Server
	closing   context.Context
	stop      context.CancelFunc

	mu       sync.Mutex
	random   *rand.Rand
	buckets  map[string]*rate.Limiter
	limited  int   // calls throttled by Throttle.First
	exposed  []int // for each mishap, the calls that it could have spoilt
	inFlight int
	stats    Stats
	// statements are nil unless Enforce was called.
	statements []*tree.Node

	// What calls and tests change, beside world.Stacks, is under the same lock.
	changes     []string
	writable    Buckets
	attachments []Attachment
	failures    map[string]operationFailure
	hold        func(*operation)
}

// Start serves a World on 127.0.0.1 until Close.
func Start(world World) (*Server, error) {
	world.Account, world.Region = cmp.Or(world.Account, DefaultAccount), cmp.Or(world.Region, DefaultRegion)
	world.Stacks = slices.Clone(world.Stacks)
	s := &Server{
		world:     world,
		directory: newDirectory(),
		resources: map[string][]*Resource{},
		random:    rand.New(rand.NewPCG(world.Seed, 1)),
		buckets:   map[string]*rate.Limiter{},
		writable:  Buckets{},
		failures:  map[string]operationFailure{},
	}
	if err := cmp.Or(s.load(), checkMishaps(world.Mishaps)); err != nil {
		return nil, err
	}
	s.Reset()
	s.closing, s.stop = context.WithCancel(context.Background())
	s.http = httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	s.http.Config.ConnState = s.connected
	s.http.Start()
	s.URL = s.http.URL
	// Kept connections spare benchmarks the cost of dialling.
	s.http.Client().Transport.(*http.Transport).MaxIdleConnsPerHost = 256
	return s, nil
}

// Close stops the server, and ends the calls that hang.
func (s *Server) Close() {
	s.stop()
	s.http.Close()
}

// Config returns the SDK's settings for a client in this process.
func (s *Server) Config() aws.Config {
	return aws.Config{
		Region:       s.world.Region,
		BaseEndpoint: aws.String(s.URL),
		Credentials:  credentials.NewStaticCredentialsProvider(keyPrefix+s.world.Account, secretKey, ""),
		HTTPClient:   s.http.Client(),
	}
}

// Env returns the variables, as KEY=VALUE, that point another process here and at nothing else.
func (s *Server) Env() []string {
	return []string{
		"AWS_ENDPOINT_URL=" + s.URL,
		"AWS_REGION=" + s.world.Region,
		"AWS_ACCESS_KEY_ID=" + keyPrefix + s.world.Account,
		"AWS_SECRET_ACCESS_KEY=" + secretKey,
		"AWS_SESSION_TOKEN=",
		"AWS_EC2_METADATA_DISABLED=true",
		// The fake has no TLS, and the SDK would parse a developer's bundle again for each command.
		"AWS_CA_BUNDLE=",
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
}

func (s *Server) serve(w http.ResponseWriter, request *http.Request) {
	c, err := s.readCall(request)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	delay, refusal := s.admit(c)
	due := time.After(delay)
	mishap := s.mishap(c)
	if mishap == "Stall" || matchesAny(s.world.Hang, c.action()) {
		due = nil
	}
	// The answer is made during the delay, so that its cost is not added to it.
	var answer object
	if refusal == nil {
		answer, refusal = s.answer(c)
	}
	status, body := c.encode(answer, refusal)
	status, body = c.spoil(mishap, status, body)
	lost := refusal != nil && refusal.code == lostConnection
	select {
	case <-due:
	case <-request.Context().Done():
		lost = true
	case <-s.closing.Done():
		lost = true
	}
	s.finish(c)
	if lost {
		panic(http.ErrAbortHandler) // net/http's way to drop a connection
	}
	maps.Copy(w.Header(), c.header)
	w.Header().Set("X-Amzn-Requestid", c.id)
	w.WriteHeader(status)
	_, _ = w.Write(body) // the caller may have gone
}

func (s *Server) answer(c *call) (object, *fault) {
	if serve := c.api.operations[c.operation]; serve != nil {
		return serve(s, c)
	}
	return nil, refuse("InvalidAction", "the fake does not serve %s", c.action())
}
