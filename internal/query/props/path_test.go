package props

import (
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

func parse(t testing.TB, text string) *tree.Node {
	t.Helper()
	n, err := tree.ParseJSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func root(t testing.TB, typeName string) *catalog.Property {
	t.Helper()
	kind, ok := catalog.Find("AWS::" + typeName)
	if !ok {
		t.Fatalf("the catalog lacks %s", typeName)
	}
	return kind.Root
}

const nested = `{
	"Endpoint": {"Address": "db.example", "Port": "5432"},
	"Servers": ["a", "b"],
	"None": [],
	"VPCs": [{"Id": "v1", "Zones": ["a", "b"]}, {"Region": "r"}, {"Id": "v3", "Zones": ["c"]}],
	"Free": {"0": "zero", "a": {"b": "short", "c": "inner"}, "a.b": "long"}
}`

func TestGet(t *testing.T) {
	value := parse(t, nested)
	for path, want := range map[string]string{
		"Endpoint.Address":       `"db.example"`,
		"Endpoint.Address.More":  `null`,
		"endpoint.Address":       `null`,
		"Servers.1":              `"b"`,
		"Servers.2":              `null`,
		"Servers.-1":             `null`,
		"Servers.99999999999999": `null`,
		"VPCs.Id":                `["v1","v3"]`,
		"VPCs.Zones":             `["a","b","c"]`,
		"VPCs.Zones.0":           `["a","c"]`,
		"VPCs.2.Zones.0":         `"c"`,
		"VPCs.Nothing":           `null`,
		"None.Id":                `[]`,
		"Free.0":                 `"zero"`,
		"Free.a.b":               `"long"`,
		"Free.a.c":               `"inner"`,
	} {
		if got := string(Get(value, path).JSON()); got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
}

func TestDescribe(t *testing.T) {
	for _, c := range []struct {
		typeName, path string
		kind           tree.Kind
		innermost      catalog.Kind
		stray          string
	}{
		{"RDS::DBInstance", "Endpoint", tree.Map, catalog.Object, ""},
		{"RDS::DBInstance", "Endpoint.Port", tree.String, catalog.Scalar, ""},
		{"RDS::DBInstance", "Endpoint.Prot", tree.Unknown, catalog.Any, "Prot"},
		{"RDS::DBInstance", "Endpoint.0", tree.Unknown, catalog.Any, "0"},
		{"RDS::DBInstance", "Engine.Name", tree.Unknown, catalog.Any, "Name"},
		{"Route53::HostedZone", "NameServers", tree.List, catalog.Scalar, ""},
		{"Route53::HostedZone", "NameServers.0", tree.String, catalog.Scalar, ""},
		{"Route53::HostedZone", "VPCs", tree.List, catalog.Object, ""},
		{"Route53::HostedZone", "VPCs.VPCId", tree.List, catalog.Scalar, ""},
		{"Route53::HostedZone", "VPCs.0.VPCId", tree.String, catalog.Scalar, ""},
		{"SSM::Parameter", "Tags.any.key", tree.Unknown, catalog.Any, ""},
		{"IAM::Role", "AssumeRolePolicyDocument.Statement.0.Effect", tree.Unknown, catalog.Any, ""},
	} {
		d := Describe(root(t, c.typeName), c.path)
		if d.Kind() != c.kind || d.Innermost() != c.innermost || d.Stray != c.stray {
			t.Errorf("%s: kind %d, innermost %d, stray %q; want %+v", c.path, d.Kind(), d.Innermost(), d.Stray, c)
		}
	}
}

func TestTagsOfEveryShape(t *testing.T) {
	for _, text := range []string{
		`[{"Key": "b"}, {"Key": "a", "Value": "1"}]`,
		`[{"TagKey": "b", "TagValue": ""}, {"TagKey": "a", "TagValue": "1"}]`,
		`{"b": "", "a": "1"}`,
		`{"Items": [{"Key": "b"}, {"Key": "a", "Value": "1"}]}`,
		`[{"ResourceType": "fleet", "Tags": [{"Key": "b"}, {"Key": "a", "Value": "1"}]}]`,
	} {
		if got := string(Tags(parse(t, text)).JSON()); got != `{"a":"1","b":""}` {
			t.Errorf("the tags of %s are %s", text, got)
		}
	}
}

func TestNormal(t *testing.T) {
	got := Normal(parse(t, `{"SubnetIds": ["s10", null, "s9"], "Id": null, "DnsEntries": ["z", "a"], "Other": ["z", {"b": 1.10, "a": null}]}`), root(t, "EC2::VPCEndpoint"))
	if want := `{"DnsEntries":["z","a"],"Other":["z",{"b":1.10}],"SubnetIds":["s9","s10"]}`; string(got.JSON()) != want {
		t.Errorf("got %s, want %s", got.JSON(), want)
	}
	if got.Any(func(n *tree.Node) bool { return !n.Data }) {
		t.Error("a part is not marked as looked-up data")
	}
}

// A path that the catalog describes gives a value of that kind, and only ever leaves of the resource.
func FuzzPath(f *testing.F) {
	const text = `{"HostedZoneConfig":{"Comment":"c"},"Id":"Z","NameServers":["a","b"],"VPCs":[{"VPCId":"v1"},{"VPCId":"v2","VPCRegion":"r"}]}`
	zone, shape, free := parse(f, text), root(f, "Route53::HostedZone"), parse(f, nested)
	for _, path := range []string{"Id", "VPCs.VPCId", "VPCs.1.VPCRegion", "NameServers.00", "Free.a.b", "..", "VPCs.", "None.0"} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		if outside := GetOutsideLists(free, path); outside != nil && outside != Get(free, path) {
			t.Errorf("GetOutsideLists and Get disagree on %q", path)
		}
		value, kind := Get(zone, path), Describe(shape, path).Kind()
		if value == nil || strings.Contains("."+path+".", "..") {
			return
		}
		if kind != value.Kind {
			t.Errorf("%q is described as kind %d, but gives %s", path, kind, value.JSON())
		}
		if Get(zone, Plain(path)) == nil {
			t.Errorf("%q has a value, but %q has none", path, Plain(path))
		}
	})
}
