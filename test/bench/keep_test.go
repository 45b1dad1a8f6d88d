package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

// BenchmarkKept deploys 100 kept lookups a second time: alone, and beside the standard workload, which is not kept.
func BenchmarkKept(b *testing.B) {
	var kept strings.Builder
	for i := range 100 {
		fmt.Fprintf(&kept, `
  Kept%d: {Type: Lookup::EC2::SecurityGroup, Properties: {Match: {VpcId: vpc-%d, GroupName: app-%d}, Keep: IfReplacing}}
  Server%[1]d: {Type: AWS::EC2::Instance, Properties: {SecurityGroupIds: [!Ref Kept%[1]d]}}`, i, i/50, i%50+1)
	}
	for _, c := range []struct {
		name, template string
		calls          float64
	}{
		{"alone", "Resources:" + kept.String(), 2},
		{"beside-standard", strings.Replace(standardTemplate, "Resources:", "Resources:"+kept.String(), 1), 2 + 7},
	} {
		b.Run(c.name, func(b *testing.B) {
			fake, fragment, f := startFake(b, standardAccount(1, roundTrip)), asJSON(b, c.template), figures{}
			deployment := job{fragment: fragment, stack: stackName, times: 1}
			first := run(b, fake, deployment).fragment
			processed, err := tree.ParseJSON([]byte(first))
			check(b, err)
			fake.PutStack(fakeaws.Stack{Name: stackName, Processed: processed})
			for b.Loop() {
				fake.Reset()
				done := run(b, fake, deployment)
				mustHold(b, done.fragment, first)
				f.addTrips(done.calls)
			}
			f.report(b, map[string]float64{"depth": 2.5, "calls": c.calls})
		})
	}
}
