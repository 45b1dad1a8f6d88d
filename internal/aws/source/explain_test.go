package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

// sourceAt returns a Source with the account's credentials that calls another loopback server, once for each call.
func sourceAt(a account, url string) *Source {
	cfg := a.fake.Config()
	cfg.BaseEndpoint, cfg.RetryMaxAttempts = aws.String(url), 1
	return New(cfg, fakeaws.DefaultAccount)
}

func TestAnswersAreExplained(t *testing.T) {
	const unreadable = "the answer to cloudformation:GetResource cannot be understood. Try again, and check AWS_ENDPOINT_URL if it is set."
	refusal := func(code, message string) string { return fmt.Sprintf(`{"__type":%q,"Message":%q}`, code, message) }
	for body, want := range map[string]string{
		refusal("ExpiredTokenException", "expired"):                                                        "the AWS credentials have expired. Sign in again, or renew them.",
		refusal("UnrecognizedClientException", "invalid"):                                                  "AWS does not accept the credentials. Check them and this machine's clock, and that the account has enabled the region.",
		refusal("GeneralServiceException", "Access Denied (Service: S3, Status Code: 403, Request ID: 7)"): "access denied: the handler behind cloudformation:GetResource was refused a call, and AWS does not say which. Allow it for the caller; datalookup policy prints all that a template needs.",
		refusal("GeneralServiceException", "role/throttled is not authorized to perform: SNS:Get"):         "access denied: sns:Get is not allowed. Allow it for the caller; datalookup policy prints all that a template needs.",
		refusal("GeneralServiceException", "It\nbroke. (Service: Sns, Status Code: 404, Request ID: 7)"):   "cloudformation:GetResource failed with GeneralServiceException: It broke.",
		refusal("HandlerFailureException", `Bad model: {"Password":"hidden"}`):                             "cloudformation:GetResource failed with HandlerFailureException: Bad model.",
		`{"ResourceDescription":{"Identifier":"t","Properties":"{\"Password\":hidden}"}}`:                  unreadable,
		`{"ResourceDescription":{"Identifier":"t"}}`:                                                       unreadable,
		`<html>`: unreadable,
		`{"TypeName":"` + strings.Repeat("x", 32<<20): "the answer to cloudformation:GetResource is over 32 MB. " + narrowIt,
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if strings.Contains(body, "__type") {
				w.WriteHeader(http.StatusBadRequest)
			}
			_, _ = io.WriteString(w, body)
		}))
		a := open(t, "")
		a.Source = sourceAt(a, server.URL)
		expect(t, a.get(stream, "t"), want)
		server.Close()
	}
}

func TestSettingsAreExplained(t *testing.T) {
	const sso = "sso_account_id = 111122223333\nsso_role_name = r\n"
	const portal = "sso_region = eu-west-1\nsso_start_url = http://127.0.0.1/start\n"
	for name, c := range map[string]struct{ unset, profile, want string }{
		"no region":      {"AWS_REGION", "", "no AWS region is set. Pass --region, or set AWS_REGION."},
		"no credentials": {"AWS_ACCESS_KEY_ID", "", "no AWS credentials were found. Pass --profile, or run aws configure."},
		"SSO session":    {"AWS_ACCESS_KEY_ID", sso + "sso_session = s\n[sso-session s]\n" + portal, "the AWS SSO session has expired. Run aws sso login."},
		"older SSO":      {"AWS_ACCESS_KEY_ID", sso + portal, "the AWS SSO session has expired. Run aws sso login."},
	} {
		t.Run(name, func(t *testing.T) {
			a, home := open(t, ""), t.TempDir()
			file := filepath.Join(home, "config")
			if err := os.WriteFile(file, []byte("[default]\n"+c.profile), 0o600); err != nil {
				t.Fatal(err)
			}
			awstest.Use(t, a.fake, "HOME="+home, "AWS_CONFIG_FILE="+file, "AWS_PROFILE=", "AWS_DEFAULT_REGION=",
				"AWS_CONTAINER_CREDENTIALS_FULL_URI=", "AWS_CONTAINER_CREDENTIALS_RELATIVE_URI=", "AWS_WEB_IDENTITY_TOKEN_FILE=", c.unset+"=")
			cfg, err := config.LoadDefaultConfig(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			a.Source = New(cfg, "")
			expect(t, a.get(stream, "t"), c.want)
			expect(t, a.calls(), "")
		})
	}
}

func TestUnreachableEndpoint(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	a := open(t, "")
	a.Source = sourceAt(a, server.URL)
	expect(t, a.get(stream, "t"), "cannot reach "+server.Listener.Addr().String()+". Check the network, the region and AWS_ENDPOINT_URL.")
}

func TestExplainLeavesOtherErrors(t *testing.T) {
	expect(t, fmt.Sprint(call.Explain(nil), call.Explain(io.EOF)), "<nil> EOF")
}

// until returns a context that is cancelled once the fake has had that many calls.
func (a account) until(calls int) context.Context {
	ctx, cancel := context.WithCancel(a.t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil && a.fake.Stats().Total < calls {
			time.Sleep(time.Millisecond)
		}
	}()
	return ctx
}

func TestTimeRunsOut(t *testing.T) {
	a := open(t, "Hang: ['*']")
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	_, err := a.List(ctx, resolver.ListRequest{Type: vpc})
	expect(t, fmt.Sprint(err, errors.Is(err, context.DeadlineExceeded)), "no answer had come from EC2. true")

	a = open(t, "Throttle: {First: 1000}")
	_, err = a.List(a.until(2), resolver.ListRequest{Type: vpc})
	expect(t, fmt.Sprint(err, errors.Is(err, context.Canceled)), "AWS was throttling calls to EC2. true")
}

func TestOneCallerGivingUpDoesNotFailAnother(t *testing.T) {
	a := open(t, threeStreams)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := a.List(ctx, resolver.ListRequest{Type: stream})
	expect(t, err, "no answer had come from CloudControl.")
	expect(t, a.list(resolver.ListRequest{Type: stream}), "t1 t2 t3")
}
