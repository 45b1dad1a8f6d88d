package fakeaws

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"golang.org/x/time/rate"

	"github.com/datalookup/datalookup/internal/memo"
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
	resources map[string][]*Resource
	kinds     memo.Map[string, *kind]
	http      *httptest.Server
	closing   context.Context
	stop      context.CancelFunc

	mu       sync.Mutex
	random   *rand.Rand
	buckets  map[string]*rate.Limiter
	limited  int // calls throttled by Throttle.First
	inFlight int
	stats    Stats
}

// Start serves a World on 127.0.0.1 until Close.
func Start(world World) (*Server, error) {
	world.Account, world.Region = cmp.Or(world.Account, DefaultAccount), cmp.Or(world.Region, DefaultRegion)
	s := &Server{
		world:     world,
		resources: map[string][]*Resource{},
		random:    rand.New(rand.NewPCG(world.Seed, 1)),
		buckets:   map[string]*rate.Limiter{},
	}
	if err := s.load(); err != nil {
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
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}
}

func (s *Server) serve(w http.ResponseWriter, request *http.Request) {
	c, err := readCall(request)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	delay, refusal := s.admit(c)
	due := time.After(delay)
	if matchesAny(s.world.Hang, c.action()) {
		due = nil
	}
	// The answer is made during the delay, so that its cost is not added to it.
	var answer object
	if refusal == nil {
		answer, refusal = s.answer(c)
	}
	status, body := c.encode(answer, refusal)
	lost := refusal != nil && refusal.code == lostConnection
	select {
	case <-due:
	case <-request.Context().Done():
		lost = true
	case <-s.closing.Done():
		lost = true
	}
	s.finish()
	if lost {
		panic(http.ErrAbortHandler) // net/http's way to drop a connection
	}
	w.Header().Set("X-Amzn-Requestid", c.id)
	w.WriteHeader(status)
	_, _ = w.Write(body) // the caller may have gone
}

func (s *Server) answer(c *call) (object, *fault) {
	switch c.action() {
	case "cloudformation:ListResources":
		return s.listResources(c)
	case "cloudformation:GetResource":
		return s.getResource(c)
	case "cloudformation:DescribeType":
		return s.describeType(c)
	case "cloudformation:DescribeStacks":
		return s.describeStacks(c)
	case "cloudformation:ListStacks":
		return s.listStacks(c), nil
	case "cloudformation:ListStackResources":
		return s.listStackResources(c)
	case "cloudformation:ListExports":
		return s.listExports(c), nil
	case "cloudformation:ListImports":
		return s.listImports(c)
	case "cloudformation:GetTemplate":
		return s.getTemplate(c)
	case "sts:GetCallerIdentity":
		return object{"Account": str(c.account), "Arn": str(c.caller()), "UserId": str("AIDAFAKE")}, nil
	case "sts:AssumeRole":
		return s.assumeRole(c)
	case "ec2:DescribeVpcs", "ec2:DescribeSubnets", "ec2:DescribeSecurityGroups", "ec2:DescribeImages":
		return s.describeEC2(c)
	case "ec2:DescribeVpcAttribute", "ec2:DescribeRouteTables":
		return describeVPCExtra(c), nil
	case "acm:ListCertificates":
		return s.listCertificates(c)
	case "acm:DescribeCertificate", "acm:ListTagsForCertificate":
		return s.readCertificate(c)
	case "route53:ListHostedZones":
		return s.listZones(c)
	case "route53:GetHostedZone", "route53:ListTagsForResource":
		return s.readZone(c)
	case "secretsmanager:ListSecrets":
		return s.listSecrets(c)
	case "secretsmanager:DescribeSecret":
		return s.describeSecret(c)
	case "kms:ListKeys":
		return s.listKeys(c)
	case "kms:DescribeKey", "kms:ListResourceTags":
		return s.readKey(c)
	}
	return nil, refuse("InvalidAction", "the fake does not serve %s", c.action())
}
