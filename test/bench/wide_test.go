//go:build linux

package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/datalookup/datalookup/test/fakeaws"
)

const wideRoundTrip = 300 * time.Millisecond

// wideAccount has that many resources of each of six types.
func wideAccount(each int) string {
	return fmt.Sprintf(`
Delay: %v
Resources:
  - Type: AWS::ElasticLoadBalancingV2::LoadBalancer
    Count: %[2]d
    Properties: {Name: "lb-{n}", DNSName: "lb-{n}.example", Tags: {Name: "app-{n}"}}
  - {Type: AWS::EC2::RouteTable, Count: %[2]d, Properties: {RouteTableId: "rtb-{n}", VpcId: vpc-1, Tags: {Name: "app-{n}"}}}
  - {Type: AWS::EC2::Instance, Count: %[2]d, Properties: {InstanceId: "i-{n}", PrivateIp: "ip-{n}", Tags: {Name: "app-{n}"}}}
  - {Type: AWS::EC2::PrefixList, Count: %[2]d, Properties: {PrefixListId: "pl-{n}", PrefixListName: "list-{n}"}}
  - {Type: AWS::IAM::Role, Count: %[3]d, Properties: {RoleName: "app-{n}"}}
  - {Type: AWS::IAM::Role, Count: 3, Properties: {RoleName: "deploy-{n}"}}
  - {Type: AWS::SSM::Parameter, Count: %[3]d, Properties: {Name: "/other/p{n}", Value: other}}
  - {Type: AWS::SSM::Parameter, Count: 3, Properties: {Name: "/app/p{n}", Value: "v{n}"}}
`, wideRoundTrip, each, each-3)
}

// wideLimit holds every service to the rate that is asked of Cloud Control.
const wideLimit = "Throttle: {Rate: 20, Burst: 20}"

const (
	wideTemplate = `
Resources:
  Balancer: {Type: Lookup::ElasticLoadBalancingV2::LoadBalancer, Properties: {Tags: {Name: app-77}}}
  Table: {Type: Lookup::EC2::RouteTable, Properties: {Tags: {Name: app-77}}}
  Server: {Type: Lookup::EC2::Instance, Properties: {Tags: {Name: app-77}}}
  List: {Type: Lookup::EC2::PrefixList, Properties: {Match: {PrefixListName: list-77}}}
  Roles: {Type: Lookup::IAM::Role, Properties: {Match: {RoleName: {Like: deploy-*}}, Expect: OneOrMore}}
  Settings: {Type: Lookup::SSM::Parameter, Properties: {Match: {Name: {Like: /app/*}}, Expect: OneOrMore}}
  Handle: {Type: AWS::CloudFormation::WaitConditionHandle}
Outputs:
  Answer:
    Value: !Join [" ", [!GetAtt Balancer.DNSName, !Ref Table, !GetAtt Server.PrivateIp, !Ref List, !Ref Roles, !GetAtt Settings.Value]]`
	wideAnswer = "lb-77.example rtb-77 ip-77 pl-77 deploy-1 deploy-2 deploy-3 v1 v2 v3"
)

func (f figures) addWideTrips(calls fakeaws.Stats) {
	f.add("round-trips", float64(span(calls))/float64(wideRoundTrip))
	f.add("calls", float64(calls.Total))
}

func BenchmarkWide(b *testing.B) {
	for _, size := range []struct {
		each    int
		targets map[string]float64
	}{
		{300, map[string]float64{"round-trips": 3, "calls": 25}},
		// The macro's 25 seconds are 83 round trips.
		{3000, map[string]float64{"round-trips": 80}},
	} {
		b.Run(fmt.Sprintf("each=%d", size.each), func(b *testing.B) {
			fake, fragment, f := startFake(b, wideLimit+wideAccount(size.each)), asJSON(b, wideTemplate), figures{}
			for b.Loop() {
				done := invoke(b, fake, fragment, 1)
				mustHold(b, done.fragment, wideAnswer)
				f.addWideTrips(done.calls)
				f.add("cpu-ms", milliseconds(done.cpu))
				f.add("peak-MB", done.peakMB)
			}
			f.report(b, size.targets)
		})
	}
}
