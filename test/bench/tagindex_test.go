//go:build linux

package bench

import (
	"fmt"
	"testing"
	"time"
)

// BenchmarkTagIndex finds one of 10,000 functions. The floor is two round trips: the index, and the read that confirms it.
// A third call, beside them, lists the stacks for the guard.
func BenchmarkTagIndex(b *testing.B) {
	const delay = 300 * time.Millisecond
	fake := startFake(b, fmt.Sprintf(`
Delay: %v
Throttle: {Rate: 20, Burst: 20}
Resources:
  - Type: AWS::Lambda::Function
    Count: 10000
    Properties: {FunctionName: "f{n}", Arn: "arn:aws:lambda:eu-west-1:111122223333:function:f{n}", Tags: {Name: "f{n}"}}`, delay))
	fragment, f := asJSON(b, `
Resources:
  Function: {Type: Lookup::Lambda::Function, Properties: {Search: TagIndex, Tags: {Name: f7777}}}
  Handle: {Type: AWS::CloudFormation::WaitConditionHandle}
Outputs:
  Answer: {Value: !GetAtt Function.Arn}`), figures{}
	for b.Loop() {
		done := invoke(b, fake, fragment, 1)
		mustHold(b, done.fragment, `"Value":"arn:aws:lambda:eu-west-1:111122223333:function:f7777"`)
		f.add("round-trips", float64(span(done.calls))/float64(delay))
		f.add("calls", float64(done.calls.Total))
	}
	f.report(b, map[string]float64{"round-trips": 2.5, "calls": 3})
}
