//go:build linux

package bench

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/tree"
)

// onTerminal returns what a command shows there, and its peak memory. The kernel starts
// that figure from the benchmark's own peak, so it is an upper bound.
func onTerminal(b *testing.B, fake *fakeaws.Server, args ...string) (shown string, peakMB float64) {
	b.Helper()
	screen, terminal, err := harness.OpenTerminal()
	check(b, err)
	defer screen.Close()
	// This lowers the benchmark's peak to what it holds now.
	check(b, os.WriteFile("/proc/self/clear_refs", []byte("5"), 0))
	fake.Reset()
	process := datalookup(fake, args...)
	process.Stdout, process.Stderr = terminal, terminal
	check(b, process.Start())
	terminal.Close()
	text, _ := io.ReadAll(screen) // it always ends in an error
	_ = process.Wait()            // what it showed tells more than the exit code
	return string(text), float64(process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

// BenchmarkOtherStacks has one stack with a VPC, and 300 of 500 resources each, of which a tenth looked that VPC up.
func BenchmarkOtherStacks(b *testing.B) {
	const (
		stacks  = 300
		network = `{"Parameters":{"Cidr":{"Type":"String"},"Name":{"Type":"String","Default":"net"}},"Resources":{"Vpc":{"Type":"AWS::EC2::VPC",
			"Properties":{"CidrBlock":{"Ref":"Cidr"},"Tags":[{"Key":"Name","Value":{"Ref":"Name"}}]}}}}`
	)
	fake := startFake(b, "Delay: 100ms")
	fake.PutStack(fakeaws.Stack{Name: "net", Template: tree.NewString(network), Parameters: map[string]string{"Cidr": "10.0.0.0/16"}, Resources: map[string]string{"Vpc": "vpc-0"}})
	path := filepath.Join(b.TempDir(), "network.json")
	check(b, os.WriteFile(path, []byte(network), 0o600))
	var queues strings.Builder
	for i := range 499 {
		fmt.Fprintf(&queues, `"Queue%d":{"Type":"AWS::SQS::Queue","Properties":{"QueueName":{"Fn::Sub":"${AWS::StackName}-%[1]d"},"Tags":[{"Key":"Team","Value":"shop"}]}},`, i)
	}
	for vpc := range 10 {
		template := tree.NewString(fmt.Sprintf(`{"Resources":{%s"Group":{"Type":"AWS::EC2::SecurityGroup","Properties":{"VpcId":"vpc-%[2]d"}}},"Metadata":{"DataLookup":{"Version":1,
			"Lookups":[{"Name":"Vpc","Type":"AWS::EC2::VPC","Identifiers":["vpc-%[2]d"],"Values":[{"Attribute":"Ref","Value":"vpc-%[2]d"}]}]}}}`, &queues, vpc))
		for i := range stacks / 10 {
			fake.PutStack(fakeaws.Stack{Name: fmt.Sprintf("app-%d-%d", vpc, i), Template: template})
		}
	}
	for _, c := range []struct {
		name   string
		args   []string
		want   []string
		target float64
	}{
		// The two calls are for the plan's own stack.
		{"update", []string{"plan", path, "--stack", "net", "-p", "Name=other"}, []string{"1 to update"}, 2},
		// The listings are four pages of stacks, the exports and, for plan, its own resources.
		{"replace", []string{"plan", path, "--stack", "net", "-p", "Cidr=10.1.0.0/16"}, []string{"150 of 300 stacks done", "app-0-29: Group.VpcId (lookup)"}, 2 + 6 + stacks},
		{"where-used", []string{"where-used", "vpc-0"}, []string{"150 of 301 stacks done", "30 of 301 stacks"}, 5 + 1 + stacks + stacks/10},
	} {
		b.Run(c.name, func(b *testing.B) {
			f := figures{}
			for b.Loop() {
				shown, peakMB := onTerminal(b, fake, c.args...)
				for _, want := range c.want {
					mustHold(b, shown, want)
				}
				calls := fake.Stats()
				if calls.Total > stacks && calls.Peak < 8 {
					b.Errorf("at most %d calls were made side by side", calls.Peak)
				}
				f.add("calls", float64(calls.Total))
				f.add("at-once", float64(calls.Peak))
				f.add("round-trips", float64(span(calls))/float64(100*time.Millisecond))
				f.add("peak-MB", peakMB)
			}
			f.report(b, map[string]float64{"calls": c.target, "peak-MB": 256})
		})
	}
}
