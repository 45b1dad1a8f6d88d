package source

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
)

const twoRules = "\nResources: [{Type: AWS::Events::Rule, Count: 2, Identifier: 'r{n}'}]"

func listWithin(a account, limit time.Duration) string {
	ctx, cancel := context.WithTimeout(a.t.Context(), limit)
	defer cancel()
	listed, err := a.List(ctx, resolver.ListRequest{Type: "AWS::Events::Rule"})
	return fmt.Sprint(len(listed), " ", err)
}

func TestAPassingFaultIsRetried(t *testing.T) {
	for kind, times := range map[string]int{"500": 4, "503": 5, "Cut": 4, "Stall": 1, "Empty": 2, "Bare": 2} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			a := open(t, fmt.Sprintf("PageSize: 1\nMishaps: [{Kind: %s, After: 1, Next: %d}]%s", kind, times, twoRules))
			expect(t, listWithin(a, 8*time.Second), "2 <nil>")
			expect(t, a.calls(), fmt.Sprint("cloudformation:ListResources ", 2+times))
		})
	}
}

// The first attempt may take 1 second of the 5, and the second 3.
func TestASlowCallIsGivenMoreTime(t *testing.T) {
	t.Parallel()
	a := open(t, "Delay: 1200ms"+twoRules)
	expect(t, listWithin(a, 5*time.Second), "2 <nil>")
	expect(t, a.calls(), "cloudformation:ListResources 2")
}

func TestAFaultThatLastsIsNamed(t *testing.T) {
	t.Parallel()
	// Time runs out either between two attempts or during one.
	switch got := listWithin(open(t, "Mishaps: [{Kind: 503}]"), 2*time.Second); got {
	case "0 cloudformation:ListResources failed with ServiceUnavailable: Service is unavailable. Try again later.":
	case "0 CloudControl was failing with HTTP status 503":
	default:
		t.Errorf("got %s", got)
	}
	a := open(t, "PageSize: 1\nMishaps: [{Kind: Empty, After: 1}]"+twoRules)
	expect(t, listWithin(a, time.Minute), "0 the answer to cloudformation:ListResources is empty. Try again, and check AWS_ENDPOINT_URL if it is set.")
	expect(t, a.calls(), "cloudformation:ListResources 4")
}

// answering returns what makes an account in which every call gets a body, with status 200. One is in use at a time.
func answering(t *testing.T) func(body string) account {
	var current atomic.Pointer[string]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, *current.Load()) }))
	t.Cleanup(server.Close)
	cfg := awstest.Start(t, fakeaws.World{}).Config()
	cfg.BaseEndpoint, cfg.RetryMaxAttempts = aws.String(server.URL), 1
	return func(body string) account {
		current.Store(&body)
		return account{Source: New(cfg, fakeaws.DefaultAccount), t: t}
	}
}

func TestOnlyAWholePageEndsAListing(t *testing.T) {
	t.Parallel()
	answer := answering(t)
	for typeName, page := range map[string]struct{ before, list, after string }{
		"AWS::Events::Rule": {`{"TypeName":"AWS::Events::Rule"`, `,"ResourceDescriptions":[]`, `}`},
		vpc:                 {`<DescribeVpcsResponse><requestId>1</requestId>`, `<vpcSet></vpcSet>`, `</DescribeVpcsResponse>`},
		zone: {
			`<ListHostedZonesResponse><MaxItems>100</MaxItems>`, `<HostedZones></HostedZones>`,
			`<IsTruncated>false</IsTruncated></ListHostedZonesResponse>`,
		},
		"AWS::CloudFront::CachePolicy": {`<CachePolicyList><MaxItems>100</MaxItems>`, `<Quantity>0</Quantity>`, `</CachePolicyList>`},
		"AWS::CloudFormation::Export":  {`<ListExportsResponse><ListExportsResult>`, `<Exports></Exports>`, `</ListExportsResult></ListExportsResponse>`},
	} {
		whole := page.before + page.list + page.after
		expect(t, answer(whole).list(resolver.ListRequest{Type: typeName}), "")
		bodies := []string{page.before + page.after, " ", "null", "{}", "<html></html>"}
		// What follows the result of a query call says nothing about the listing.
		for end := range len(strings.TrimSuffix(whole, "</ListExportsResponse>")) {
			bodies = append(bodies, whole[:end])
		}
		for _, body := range bodies {
			if got := answer(body).list(resolver.ListRequest{Type: typeName}); !strings.HasPrefix(got, "the answer to ") {
				t.Errorf("%s: the body %q gave %q", typeName, body, got)
			}
		}
	}
}
