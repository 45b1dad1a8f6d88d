//go:build linux

package bench

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/datalookup/datalookup/test/fakeaws"
)

const roundTrip = 100 * time.Millisecond

// standardAccount has 20 VPCs, 400 subnets and 1,000 security groups, times scale.
func standardAccount(scale int, delay time.Duration) string {
	var world strings.Builder
	fmt.Fprintf(&world, "Delay: %v\nResources:\n", delay)
	for vpc := range 20 * scale {
		fmt.Fprintf(&world, `
- {Type: AWS::EC2::VPC, Properties: {VpcId: vpc-%[1]d, CidrBlock: 10.%[1]d.0.0/16, Tags: {Name: net-%[1]d}}}
- {Type: AWS::EC2::Subnet, Count: 3, Properties: {SubnetId: "subnet-%[1]da{n}", VpcId: vpc-%[1]d, AvailabilityZone: "zone-{n}", Tags: {Tier: private}}}
- {Type: AWS::EC2::Subnet, Count: 17, Properties: {SubnetId: "subnet-%[1]db{n}", VpcId: vpc-%[1]d, AvailabilityZone: zone-1, Tags: {Tier: public}}}
- {Type: AWS::EC2::SecurityGroup, Count: 50, Properties: {Id: "sg-%[1]da{n}", VpcId: vpc-%[1]d, GroupName: "app-{n}", GroupDescription: app}}`, vpc)
	}
	return world.String()
}

const (
	standardTemplate = `
Resources:
  Vpc: {Type: Lookup::EC2::VPC, Properties: {Tags: {Name: net-7}}}
  Private:
    Type: Lookup::EC2::Subnet
    Properties: {Match: {VpcId: !Ref Vpc}, Tags: {Tier: private}, Expect: OneOrMore, SortBy: AvailabilityZone}
  G1: {Type: Lookup::EC2::SecurityGroup, Properties: {Match: {VpcId: !Ref Vpc, GroupName: app-1}}}
  G2: {Type: Lookup::EC2::SecurityGroup, Properties: {Match: {VpcId: !Ref Vpc, GroupName: app-2}}}
  G3: {Type: Lookup::EC2::SecurityGroup, Properties: {Match: {VpcId: !Ref Vpc, GroupName: app-3}}}
  G4: {Type: Lookup::EC2::SecurityGroup, Properties: {Match: {VpcId: !Ref Vpc, GroupName: app-4}}}
  G5: {Type: Lookup::EC2::SecurityGroup, Properties: {Match: {VpcId: !Ref Vpc, GroupName: app-5}}}
  Handle: {Type: AWS::CloudFormation::WaitConditionHandle}
Outputs:
  Answer:
    Value: !Join [" ", [!GetAtt Vpc.CidrBlock, !Ref Private, !Ref G1, !Ref G2, !Ref G3, !Ref G4, !Ref G5]]`
	standardAnswer = "10.7.0.0/16 subnet-7a1 subnet-7a2 subnet-7a3 sg-7a1 sg-7a2 sg-7a3 sg-7a4 sg-7a5"
)

func span(calls fakeaws.Stats) time.Duration { return calls.LastAnswer.Sub(calls.FirstCall) }

// addTrips measures round trips twice. The time is for comparing with other tools. The targets
// are on the depth, which other work on the machine does not stretch.
func (f figures) addTrips(calls fakeaws.Stats) {
	f.add("round-trips", float64(span(calls))/float64(roundTrip))
	f.add("depth", float64(calls.Depth))
	f.add("calls", float64(calls.Total))
}

func BenchmarkStandard(b *testing.B) {
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("account=%dx", scale), func(b *testing.B) {
			fake, fragment, f := startFake(b, standardAccount(scale, roundTrip)), asJSON(b, standardTemplate), figures{}
			for b.Loop() {
				done := invoke(b, fake, fragment, 1)
				mustHold(b, done.fragment, standardAnswer)
				f.addTrips(done.calls)
			}
			f.report(b, map[string]float64{"depth": 2.5, "calls": 8})
		})
	}
}
