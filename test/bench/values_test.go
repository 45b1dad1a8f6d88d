//go:build linux

package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

// computing has that many attributes, each computed from an input of its own. Ten go to each resource, in a place that replaces it.
func computing(b *testing.B, attributes int, whole, lookup string) []byte {
	var inputs, expressions, resources strings.Builder
	for i := range attributes {
		fmt.Fprintf(&inputs, "\n        In%d: %s", i, whole)
		fmt.Fprintf(&expressions, "\n        Out%d: \"regex_replace(cidr_subnet(In%[1]d, `10`, `%[1]d`), '[./]', '-')\"", i)
		if i%10 == 0 {
			fmt.Fprintf(&resources, "\n  Queue%d:\n    Type: AWS::SQS::Queue\n    Properties:\n      QueueName: !Sub q", i)
		}
		fmt.Fprintf(&resources, "_${Values.Out%d}", i)
	}
	return asJSON(b, "Resources:"+lookup+"\n  Values:\n    Type: Lookup::Values\n    Properties:\n      Inputs:"+inputs.String()+
		"\n      Attributes:"+expressions.String()+resources.String())
}

const computedName = "q_10-0-0-0-26_10-0-0-64-26_"

// BenchmarkTenTimesTheAttributes runs in this process and from a snapshot, so that starting up and calling AWS do not flatter the ratio.
func BenchmarkTenTimesTheAttributes(b *testing.B) {
	source, err := snapshot.Read("snapshot", strings.NewReader(`
Version: 1
Listings:
- Type: AWS::EC2::VPC
  Resources: [{Identifier: vpc-1, Properties: {VpcId: vpc-1, CidrBlock: 10.0.0.0/16}}]`))
	check(b, err)
	cost := func(fragment []byte, runs int) float64 {
		before := cpuTime(b)
		for range runs {
			template, err := tree.ParseJSON(fragment)
			check(b, err)
			out := transform.Run(b.Context(), transform.Input{Template: template, Region: fakeaws.DefaultRegion, Source: source})
			if out.Diagnostics.Failed() {
				b.Fatal(out.Diagnostics)
			}
			mustHold(b, string(out.Template.JSON()), computedName)
		}
		return float64(cpuTime(b)-before) / float64(runs)
	}
	const whole, lookup = "!GetAtt Vpc.CidrBlock", "\n  Vpc: {Type: Lookup::EC2::VPC}"
	few, many, f := computing(b, 100, whole, lookup), computing(b, 1000, whole, lookup), figures{}
	for b.Loop() {
		// Both sides do as much work, so that the collector runs as often for each.
		f.add("times-cpu", cost(many, 2)/cost(few, 20))
	}
	f.report(b, map[string]float64{"times-cpu": 12})
}

func BenchmarkOnlyValues(b *testing.B) {
	fake, fragment, f := startFake(b, standardAccount(1, 0)), computing(b, 1000, "10.0.0.0/16", ""), figures{}
	for b.Loop() {
		done := invoke(b, fake, fragment, 1)
		mustHold(b, done.fragment, computedName)
		if f.add("calls", float64(done.calls.Total)); done.calls.Total > 0 {
			b.Fatalf("it made calls:\n%s", done.calls)
		}
	}
	f.report(b, nil)
}
