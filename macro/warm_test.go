package macro_test

import (
	"context"
	"fmt"
	"net/http"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// One handler serves a thousand events while the account behind its endpoint changes under it.
func TestWarmInvocationsLeaveNothingBehind(t *testing.T) {
	var accounts [2]*fakeaws.Server
	for i := range accounts {
		world := awstest.World(t, fmt.Sprintf(`
Hang: ["kms:*"]
Resources:
  - {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-0a, CidrBlock: 10.%d.0.0/16, Tags: {Name: main}}}
  - {Type: AWS::SQS::Queue, Properties: {QueueUrl: jobs, DelaySeconds: 4%[1]d}}`, i))
		accounts[i] = awstest.Start(t, world)
	}
	type behind struct{}
	handler := &macro.Handler{Config: accounts[0].Config()}
	network := handler.Config.HTTPClient
	handler.Config.HTTPClient = client(func(request *http.Request) (*http.Response, error) {
		request.URL.Host = strings.TrimPrefix(request.Context().Value(behind{}).(*fakeaws.Server).URL, "http://")
		return network.Do(request)
	})
	event := func(text string) *tree.Node { return eventFor(readTree(t, text)) }
	const thing = "\n  Thing: {Type: Custom::Thing, Properties: {V: !Sub '${L.DelaySeconds}s'}}"
	kinds := []struct {
		event   *tree.Node
		timeout time.Duration
		want    [2]string
	}{
		{event(oneLookup), 0, [2]string{`"Block":"10.0.0.0/16"`, `"Block":"10.1.0.0/16"`}},
		{event("Resources:\n  L: {Type: Lookup::SQS::Queue}" + thing), 0, [2]string{`"V":"40s"`, `"V":"41s"`}},
		{event("Resources:\n  L: {Type: Lookup::SQS::Queue, Properties: {Identifier: none}}" + thing), 0, [2]string{"it does not exist", "it does not exist"}},
		{event("Resources:\n  L: {Type: Lookup::KMS::Key}" + thing), 2 * time.Millisecond, [2]string{"time ran out", "time ran out"}},
		{event("Resources: {}\nOutputs: {}"), 0, [2]string{`"Outputs":{}`, `"Outputs":{}`}},
		{event("Snippet: 1"), 0, [2]string{"a snippet", "a snippet"}},
		{event(oneLookup).With("region", tree.NewString("us-east-2")), 0, [2]string{"0 examined", "0 examined"}},
	}
	send := func(from, to int) {
		for i := from; i < to; i++ {
			kind, id := kinds[i%len(kinds)], fmt.Sprint("request-", i)
			handler.Timeout = kind.timeout
			ctx := context.WithValue(ownAccount(t), behind{}, accounts[i%2])
			response := invoke(ctx, t, handler, kind.event.With("requestId", tree.NewString(id)).JSON())
			if got := string(response.Fragment) + response.ErrorMessage; response.RequestID != id || !strings.Contains(got, kind.want[i%2]) {
				t.Fatalf("event %d: %s answered with %s, want %s", i, response.RequestID, got, kind.want[i%2])
			}
		}
	}
	send(0, 100)
	goroutines, heap := settled()
	send(100, 1100)
	// A leak of one goroutine, or of 2 KB, for each event of a single kind would exceed these bounds.
	if after, heapAfter := settled(); after > goroutines+20 || heapAfter > heap+256<<10 {
		t.Errorf("goroutines went from %d to %d, and the heap from %d to %d KB", goroutines, after, heap>>10, heapAfter>>10)
	}
}

func settled() (goroutines int, heap uint64) {
	// The second collection empties what the first moved out of sync.Pools.
	runtime.GC()
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return runtime.NumGoroutine(), stats.HeapAlloc
}
