//go:build linux

package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/macro"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

// guardedTemplate is the standard workload, with each answer in a place that replaces.
func guardedTemplate() string {
	return strings.Replace(standardTemplate, "Handle: {Type: AWS::CloudFormation::WaitConditionHandle}", `Server:
    Type: AWS::EC2::Instance
    Properties:
      NetworkInterfaces: [{DeviceIndex: 0, SubnetId: !Select [0, !Ref Private], GroupSet: [!Ref G1, !Ref G2, !Ref G3, !Ref G4, !Ref G5]}]`, 1)
}

// regionOf returns an account whose stacks, the one being deployed among them, all hold the guarded workload's answers.
func regionOf(b *testing.B, stacks int) *fakeaws.Server {
	b.Helper()
	fake := startFake(b, standardAccount(1, roundTrip))
	processed, err := tree.ParseJSON([]byte(invoke(b, fake, asJSON(b, guardedTemplate()), 1).fragment))
	check(b, err)
	digests := processed.Get("Outputs").Get("DataLookupKept").Get("Value").Scalar()
	if len(strings.Fields(digests)) != 1+7 {
		b.Fatalf("not all seven lookups are guarded: %q", digests)
	}
	// The others need no template, since only a moved answer has the function ask for one.
	for i := range stacks - 1 {
		fake.PutStack(fakeaws.Stack{Name: fmt.Sprint("other-", i), Outputs: map[string]string{"DataLookupKept": digests}})
	}
	fake.PutStack(fakeaws.Stack{Name: stackName, Processed: processed, Outputs: map[string]string{"DataLookupKept": digests}})
	return fake
}

// BenchmarkGuarded deploys the guarded workload a second time, with nothing moved.
func BenchmarkGuarded(b *testing.B) {
	for _, c := range []struct {
		stacks            int
		name              string
		roundTrips, calls float64
	}{
		{100, stackName, 2.5, 8},
		{100, "", 2.5, 8},
		{2000, stackName, 2.5, 8},
		// Each page of 100 stacks is one call, and waits for the one before.
		{2000, "", 25, 7 + 20},
	} {
		b.Run(fmt.Sprintf("stacks=%d/named=%t", c.stacks, c.name != ""), func(b *testing.B) {
			fake, f := regionOf(b, c.stacks), figures{}
			for b.Loop() {
				fake.Reset()
				done := run(b, fake, job{fragment: asJSON(b, guardedTemplate()), stack: c.name, times: 1})
				mustHold(b, done.fragment, standardAnswer)
				if f.addTrips(done.calls); float64(done.calls.Total) != c.calls {
					b.Fatalf("want %g calls, got:\n%s", c.calls, done.calls)
				}
			}
			f.report(b, map[string]float64{"depth": c.roundTrips})
		})
	}
	b.Run("out-of-time", func(b *testing.B) {
		fake := regionOf(b, 2000)
		for b.Loop() {
			done := run(b, fake, job{fragment: asJSON(b, guardedTemplate()), times: 1, env: []string{"DATALOOKUP_TIMEOUT=1500ms"}, status: macro.Failure})
			mustHold(b, done.failure, "time ran out while the region's stacks were read. To have only its own stack read, pass StackName")
		}
		b.ReportMetric(0, "ns/op")
	})
}
