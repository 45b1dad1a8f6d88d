//go:build linux

package bench

import (
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/tree"
)

const (
	lookups, groups = 100, 500
	// oneRule is how a rule that names the last lookup comes out.
	oneRule = `"SourceSecurityGroupId":"sg-100","Description":{"Fn::Sub":"from app-100 to ${AWS::StackName}"}`
)

// largeTemplate has 100 lookups and 500 security groups that share out the rules. Each rule makes two references.
func largeTemplate(rules int) []byte {
	var resources []string
	for i := 1; i <= lookups; i++ {
		resources = append(resources, fmt.Sprintf(`"G%d":{"Type":"Lookup::EC2::SecurityGroup","Properties":{"Match":{"GroupName":"app-%[1]d"}}}`, i))
	}
	for i := range groups {
		var ingress []string
		for j := i; j < rules; j += groups {
			ingress = append(ingress, fmt.Sprintf(`{"IpProtocol":"tcp","FromPort":%d,"ToPort":%[1]d,"SourceSecurityGroupId":{"Ref":"G%d"},`+
				`"Description":{"Fn::Sub":"from ${G%[2]d.GroupName} to ${AWS::StackName}"}}`, 8000+j/groups, 1+(j+j/groups)%lookups))
		}
		resources = append(resources, fmt.Sprintf(`"R%d":{"Type":"AWS::EC2::SecurityGroup","Properties":{"GroupDescription":"service %[1]d","SecurityGroupIngress":[%s]}}`,
			i, strings.Join(ingress, ",")))
	}
	return []byte(`{"Resources":{` + strings.Join(resources, ",") + `}}`)
}

// BenchmarkLargeTemplate measures a new process's first event, and each of the events that follow it.
func BenchmarkLargeTemplate(b *testing.B) {
	const warmEvents = 20
	fake := startFake(b, fmt.Sprintf("Resources: [{Type: AWS::EC2::SecurityGroup, Count: %d, Properties: {Id: 'sg-{n}', GroupName: 'app-{n}'}}]", lookups))
	fragment, f := largeTemplate(5250), figures{}
	for b.Loop() {
		unit, cold, all := jsonUnit(b), invoke(b, fake, fragment, 1), invoke(b, fake, fragment, 1+warmEvents)
		mustHold(b, cold.fragment, oneRule)
		mustHold(b, all.fragment, oneRule)
		f.add("json-ms", milliseconds(unit))
		f.add("cold-times-json", float64(cold.cpu)/float64(unit))
		f.add("warm-times-json", float64(all.cpu-cold.cpu)/warmEvents/float64(unit))
		f.add("peak-MB", max(cold.peakMB, all.peakMB))
	}
	f.report(b, map[string]float64{"cold-times-json": 6, "warm-times-json": 2, "peak-MB": 64})
}

// BenchmarkTenTimesTheReferences runs in this process and from a snapshot, so that starting up and calling AWS do not flatter the ratio.
func BenchmarkTenTimesTheReferences(b *testing.B) {
	text := "Version: 1\nListings:"
	for i := 1; i <= lookups; i++ {
		text += fmt.Sprintf(`
- Type: AWS::EC2::SecurityGroup
  Narrowings: [{Path: GroupName, Values: [app-%d]}]
  Resources: [{Identifier: sg-%[1]d, Properties: {Id: sg-%[1]d, GroupName: app-%[1]d}}]`, i)
	}
	source, err := snapshot.Read("snapshot", strings.NewReader(text))
	check(b, err)
	cost := func(fragment []byte) float64 {
		before := cpuTime(b)
		// Several runs share out the collector's work.
		for range 5 {
			template, err := tree.ParseJSON(fragment)
			check(b, err)
			out := transform.Run(b.Context(), transform.Input{Template: template, Region: fakeaws.DefaultRegion, Source: source})
			if out.Diagnostics.Failed() {
				b.Fatal(out.Diagnostics)
			}
			mustHold(b, string(out.Template.JSON()), oneRule)
		}
		return float64(cpuTime(b) - before)
	}
	few, many, f := largeTemplate(525), largeTemplate(5250), figures{}
	for b.Loop() {
		f.add("times-cpu", cost(many)/cost(few))
	}
	f.report(b, map[string]float64{"times-cpu": 12})
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
