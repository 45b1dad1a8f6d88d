package query

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
)

func TestImpliedFilters(t *testing.T) {
	kind := find(t, "EC2::Instance")
	kind.Implied = []catalog.Implied{
		{Path: "State.Name", Except: []string{"shutting-down", "terminated"}},
		{Path: "InstanceType", Only: []string{"small", "large"}, SearchOnly: true},
	}
	for _, c := range []struct{ properties, resource, want string }{
		{`{}`, `{State: {Name: running}, InstanceType: large}`, "true"},
		{`{}`, `{}`, "true"},
		{`{}`, `{State: {Name: terminated}}`, "false"},
		{`Identifier: i-1`, `{State: {Name: terminated}}`, "false"},
		{`Match: {State.Code: 48}`, `{State: {Name: terminated, Code: 48}}`, "true"},
		{`Match: {AnyOf: [{State: {Name: terminated}}, {ImageId: a}]}`, `{State: {Name: terminated}}`, "true"},
		{`Match: {State.Code: 48}`, `{State: {Code: 48}, InstanceType: huge}`, "false"},
		{`Where: "State.Name == 'terminated'"`, `{State: {Name: terminated}}`, "true"},
		{`Where: "ImageId == 'a'"`, `{State: {Name: terminated}, ImageId: a}`, "false"},
		{`Identifier: i-1`, `{InstanceType: huge}`, "true"},
		{`Match: {InstanceId: i-1}`, `{InstanceType: huge}`, "true"},
	} {
		q, findings := Parse(kind, yaml(t, c.properties))
		if got := verdict(t, q, NewResource(kind, "i-1", yaml(t, c.resource), Reading{Complete: true})); got != c.want || len(findings) > 0 {
			t.Errorf("%s on %s is %s (%v), want %s", c.properties, c.resource, got, findings, c.want)
		}
	}
	if q, _ := Parse(kind, nil); len(q.Tested()) != 1 || q.Tested()[0] != "InstanceType" {
		t.Errorf("it reads %v, but only InstanceType is worth a read", q.Tested())
	}
}

func TestDNSNamesAreComparedWithoutEscapes(t *testing.T) {
	for _, name := range []string{`0/26.*.Example.`, `0\05726.\052.example.`} {
		checkVerdicts(t, "Route53::HostedZone", "Name: '"+name+"'", map[string]string{
			`Name: '0/26.*.example'`:              "true",
			`Name: '0\05726.\052.EXAMPLE.'`:       "true",
			`Name: {Like: '0\05726.*'}`:           "true",
			`Name: {Like: '0\05726.\052'}`:        "false",
			`Name: {Like: '*.\052.example.'}`:     "true",
			`Name: {Regex: '^0\05726'}`:           "true",
			`Name: {Not: '0\05726.\052.example'}`: "false",
		})
	}
}

func TestRoleArnNamesOneRole(t *testing.T) {
	for name, valid := range map[string]bool{"team/Reader+1@a.b": true, "*": false, "Read?r": false, "*/Reader": false, "${aws:username}": false} {
		_, findings := Parse(find(t, "EC2::VPC"), yaml(t, "RoleArn: 'arn:aws:iam::444455556666:role/"+name+"'"))
		if valid != (len(findings) == 0) || !valid && !strings.Contains(findings.Error(), "a role's ARN") {
			t.Errorf("role/%s gives %v", name, findings)
		}
	}
}
