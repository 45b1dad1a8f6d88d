//go:build linux

package bench

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

func datalookup(fake *fakeaws.Server, args ...string) *exec.Cmd {
	process := exec.Command("../../bin/datalookup", args...)
	process.Env = append(fake.Env(), "TERM=xterm")
	return process
}

func render(b *testing.B, fake *fakeaws.Server, args ...string) string {
	b.Helper()
	process, messages := datalookup(fake, append([]string{"render"}, args...)...), &strings.Builder{}
	process.Stderr = messages
	rendered, err := process.Output()
	if err != nil {
		b.Fatalf("render: %v\n%s", err, messages)
	}
	return string(rendered)
}

// deploy stores what a template renders to as a stack, after an edit that stands for the account as it then was.
func deploy(b *testing.B, fake *fakeaws.Server, name string, template []byte, then *strings.Replacer) (path string) {
	b.Helper()
	path = filepath.Join(b.TempDir(), "template.json")
	check(b, os.WriteFile(path, template, 0o600))
	rendered := render(b, fake, path, "--stack", name, "--allow-new")
	fake.PutStack(fakeaws.Stack{Name: name, Template: tree.NewString(string(template)), Processed: tree.NewString(then.Replace(rendered))})
	return path
}

// compareWithStack runs plan or diff, which must find a change. The peak is 0 if the output fits into a pipe.
func compareWithStack(b *testing.B, fake *fakeaws.Server, want string, args ...string) (done invocation) {
	b.Helper()
	process := datalookup(fake, append(args, "--json")...)
	pipe, err := process.StdoutPipe()
	check(b, err)
	check(b, process.Start())
	// The command writes last of all, and waits there until it is read.
	output := bufio.NewReader(pipe)
	_, _ = output.Peek(1) // without any output, the exit code fails below
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Process.Pid))
	if _, peak, alive := strings.Cut(string(status), "VmHWM:"); alive {
		_, err = fmt.Sscan(peak, &done.peakMB)
		check(b, err)
	}
	text, err := io.ReadAll(output)
	check(b, err)
	if _ = process.Wait(); process.ProcessState.ExitCode() != 3 {
		b.Fatalf("%v: %v\n%.2000s", args, process.ProcessState, text)
	}
	mustHold(b, string(text), want)
	done.peakMB /= 1024
	done.cpu = process.ProcessState.UserTime() + process.ProcessState.SystemTime()
	return done
}

// BenchmarkPlan plans the large template after a tenth of its lookups have moved.
func BenchmarkPlan(b *testing.B) {
	fake := startFake(b, fmt.Sprintf("Resources: [{Type: AWS::EC2::SecurityGroup, Count: %d, Properties: {Id: 'sg-{n}', GroupName: 'app-{n}'}}]", lookups))
	moved, f := strings.NewReplacer(`"sg-1`, `"sg-old-1`), figures{}
	few, many := deploy(b, fake, "few", largeTemplate(525), moved), deploy(b, fake, "many", largeTemplate(5250), moved)
	for b.Loop() {
		const want = `"Lookup": "G100"`
		small, large := compareWithStack(b, fake, want, "plan", few, "--stack", "few"), compareWithStack(b, fake, want, "plan", many, "--stack", "many")
		if large.peakMB == 0 {
			b.Fatal("the process ended before its memory was measured")
		}
		f.add("cpu-ms", milliseconds(large.cpu))
		f.add("times-json", float64(large.cpu)/float64(jsonUnit(b)))
		f.add("peak-MB", large.peakMB)
		f.add("times-cpu", float64(large.cpu)/float64(small.cpu))
	}
	f.report(b, map[string]float64{"times-json": 8, "peak-MB": 128, "times-cpu": 12})
}

// BenchmarkDiffOfOneJoin has one Fn::Join of many attributes of a lookup, all of which have changed.
func BenchmarkDiffOfOneJoin(b *testing.B) {
	const most = 2000
	fake := startFake(b, fmt.Sprintf("Resources: [{Type: AWS::EC2::Subnet, Count: %d, Properties: {SubnetId: 'subnet-{n}', CidrBlock: 'new-{n}'}}]", most))
	deployJoin := func(name string, count int) string {
		references := make([]string, count)
		for i := range references {
			references[i] = fmt.Sprintf(`{"Fn::GetAtt":"Subnets.%d.CidrBlock"}`, i)
		}
		return deploy(b, fake, name, []byte(`{"Transform":"DataLookup","Resources":{"Subnets":{"Type":"Lookup::EC2::Subnet","Properties":{"Expect":"OneOrMore"}},
			"Topic":{"Type":"AWS::SNS::Topic","Properties":{"DisplayName":{"Fn::Join":[",",[{"Ref":"AWS::StackName"},`+strings.Join(references, ",")+`]]}}}}}`),
			strings.NewReplacer("new-", "old-"))
	}
	few, many, f := deployJoin("few", most/10), deployJoin("many", most), figures{}
	for b.Loop() {
		const want = `"DisplayName"`
		small, large := compareWithStack(b, fake, want, "diff", few, "--stack", "few"), compareWithStack(b, fake, want, "diff", many, "--stack", "many")
		f.add("cpu-ms", milliseconds(large.cpu))
		f.add("times-cpu", float64(large.cpu)/float64(small.cpu))
	}
	f.report(b, map[string]float64{"times-cpu": 12})
}

// BenchmarkDiffAll has 300 stacks of the standard workload, of which a tenth were deployed in another VPC.
func BenchmarkDiffAll(b *testing.B) {
	const (
		stacks = 300
		// searches are those of the standard workload, and one more read says what became of the other VPC.
		searches = 7 + 1
	)
	fake := startFake(b, standardAccount(1, 100*time.Millisecond))
	source := asJSON(b, standardTemplate)
	rendered := render(b, fake, deploy(b, fake, "stack-0", source, strings.NewReplacer()), "--stack", "stack-0")
	for i := 1; i < stacks; i++ {
		processed := rendered
		if i%10 == 1 {
			processed = strings.NewReplacer("vpc-7", "vpc-8", "10.7.0.0", "10.8.0.0").Replace(processed)
		}
		fake.PutStack(fakeaws.Stack{Name: fmt.Sprint("stack-", i), Template: tree.NewString(string(source)), Processed: tree.NewString(processed)})
	}
	f := figures{}
	for b.Loop() {
		started := time.Now()
		shown, _ := onTerminal(b, fake, "diff", "--all")
		mustHold(b, shown, "150 of 300 stacks done")
		mustHold(b, shown, "30 changed, 270 unchanged, 0 not compared")
		calls := fake.Stats()
		f.add("wall-s", time.Since(started).Seconds())
		f.add("calls", float64(calls.Total))
		f.add("searches", float64(calls.Total-calls.Calls["cloudformation:GetTemplate"]-calls.Calls["cloudformation:DescribeStacks"]))
	}
	f.report(b, map[string]float64{"searches": searches, "calls": searches + 2*stacks + stacks/100})
}
