package resolver_test

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/test/fakeaws"
	"github.com/datalookup/datalookup/test/harness"
	"github.com/datalookup/datalookup/test/harness/awstest"
	"github.com/datalookup/datalookup/tree"
)

// recording is what Cloud Control gave for one real resource, served again by the fake.
type recording struct {
	kind       *catalog.Type
	physicalID string
	properties *tree.Node
	identifier string
	// identified is false where the recording lacks a part of the identifier, which is then made up.
	identified   bool
	role, region string
	resolver     *resolver.Resolver
}

var regionInIdentifier = regexp.MustCompile(`\b[a-z]{2}-[a-z]+-\d\b`)

// recordings come from a file that is not part of the project.
func recordings(t *testing.T) (all []recording) {
	text := harness.DataSet(t, "recorded-reads.jsonl")
	var world fakeaws.World
	for line := range strings.Lines(string(text)) {
		row := yaml(t, line)
		r := recording{physicalID: row.Get("PhysicalId").Scalar(), properties: row.Get("Properties"), identified: true}
		if r.kind, _ = catalog.Find(row.Get("TypeName").Scalar()); r.kind == nil {
			t.Fatalf("the catalog lacks %s", row.Get("TypeName").Scalar())
		}
		parts := make([]string, len(r.kind.Identifier))
		for i, path := range r.kind.Identifier {
			part := props.Get(r.properties, path)
			if parts[i] = part.Scalar(); !part.IsScalar() {
				parts[i], r.identified = r.physicalID, false
			}
		}
		r.identifier = strings.Join(parts, "|")
		if strings.HasSuffix(r.identifier, "/corpus-work-queue") || r.identifier == "corpus-bucket" {
			continue // these were written by hand, with a number as a string or without a bucket's domain names
		}
		r.region = cmp.Or(regionInIdentifier.FindString(r.identifier+" "+r.properties.Get("RegionalDomainName").Scalar()), fakeaws.DefaultRegion)
		// Rows repeat identifiers, so each has an account to itself.
		account := fmt.Sprintf("%012d", len(all))
		world.Roles = append(world.Roles, fakeaws.Role{Arn: roleIn(account)})
		world.Resources = append(world.Resources, fakeaws.Resource{Type: r.kind.Name, Identifier: r.identifier, Properties: r.properties, Account: account, Region: r.region})
		r.role = roleIn(account)
		all = append(all, r)
	}
	shared := resolver.New(live(awstest.Start(t, world)), fakeaws.DefaultRegion)
	for i := range all {
		all[i].resolver = shared
	}
	return all
}

func roleIn(account string) string { return "arn:aws:iam::" + account + ":role/Reader" }

func (r recording) lookUp(t *testing.T, properties *tree.Node, attribute string) (*tree.Node, error) {
	properties = properties.With("RoleArn", tree.NewString(r.role)).With("Region", tree.NewString(r.region))
	query := resolver.Query{Type: r.kind.Name, Properties: properties, Attributes: []string{attribute}}
	result, err := r.resolver.Resolve(t.Context(), query)
	if err != nil {
		return nil, err
	}
	return result.Attribute(attribute)
}

func (r recording) direct() *tree.Node { return entry("Identifier", tree.NewString(r.identifier)) }

func TestRecordedReads(t *testing.T) {
	all := recordings(t)
	t.Run("Ref is the physical ID or refused", func(t *testing.T) { recordedRefs(t, all) })
	t.Run("every property that is no secret can be read", func(t *testing.T) { recordedProperties(t, all) })
	t.Run("every tagged resource is found by a tag", func(t *testing.T) { recordedTags(t, all) })
}

func recordedRefs(t *testing.T, all []recording) {
	right, refused := map[string]bool{}, map[string]bool{}
	for _, r := range all {
		// A group declared without VpcId is known by its name, which no read can show.
		if !r.identified || r.kind.Name == "AWS::EC2::SecurityGroup" && r.physicalID == r.properties.Get("GroupName").Scalar() {
			continue
		}
		switch ref, err := r.lookUp(t, r.direct(), ""); {
		case err != nil && strings.HasPrefix(err.Error(), "what Ref gives on "+r.kind.Name+" is not known"):
			refused[r.kind.Name] = true
		case err != nil || ref.Scalar() != r.physicalID:
			t.Errorf("Ref of %s is %s (%v), want %s", r.kind.Name, ref.JSON(), err, r.physicalID)
		default:
			right[r.kind.Name] = true
		}
	}
	t.Logf("right for %d types, refused for %d", len(right), len(refused))
	if len(right)*100 < (len(right)+len(refused))*85 {
		t.Error("that is under 85%")
	}
}

func recordedProperties(t *testing.T, all []recording) {
	var read, secret int
	for _, r := range all {
		_, secrets := r.kind.Redact(r.properties, true)
		for _, f := range r.properties.Fields {
			got, err := r.lookUp(t, r.direct(), f.Key)
			if f.Key == r.kind.TrimDot {
				f.Value = tree.NewString(strings.TrimSuffix(f.Value.Text, "."))
			}
			switch {
			case f.Value.Is(tree.Null):
			case slices.ContainsFunc(secrets, func(path string) bool { return props.Under(path, f.Key) }):
				if secret++; err == nil || !strings.Contains(err.Error(), " secret") {
					t.Errorf("%s of %s is not refused as a secret: %v", f.Key, r.kind.Name, err)
				}
			case err != nil:
				t.Errorf("%s of %s: %v", f.Key, r.kind.Name, err)
			case !slices.Equal(leaves(got), leaves(f.Value)):
				t.Errorf("%s of %s is %s, want %s", f.Key, r.kind.Name, got.JSON(), f.Value.JSON())
			default:
				read++
			}
		}
	}
	t.Logf("%d resources: %d properties read, %d refused as secrets", len(all), read, secret)
}

// leaves returns each scalar after its path, sorted, so that the order of lists and keys does not count.
func leaves(n *tree.Node) (all []string) {
	if n.IsScalar() {
		return []string{string(n.JSON())}
	}
	for _, item := range n.Items {
		all = append(all, leaves(item)...)
	}
	for _, f := range n.Fields {
		for _, leaf := range leaves(f.Value) {
			all = append(all, f.Key+"."+leaf)
		}
	}
	slices.Sort(all)
	return all
}

func recordedTags(t *testing.T, all []recording) {
	var searched, direct int
	for _, r := range all {
		key, value := aTag(r.properties)
		if key == "" {
			continue
		}
		properties := entry("Tags", entry(key, value))
		var model *tree.Node
		for _, input := range slices.Concat(r.kind.ListInputs...) {
			if parent := r.properties.Get(input); parent != nil {
				model = model.With(input, parent)
			}
		}
		if r.kind.Listable && (model != nil || len(r.kind.ListInputs) == 0) {
			properties, searched = properties.With("ResourceModel", model), searched+1
		} else {
			properties, direct = properties.With("Identifier", tree.NewString(r.identifier)), direct+1
		}
		if got, err := r.lookUp(t, properties, "Lookup.Identifier"); err != nil || got.Scalar() != r.identifier {
			t.Errorf("%s by %s: found %s (%v)", r.kind.Name, properties.JSON(), got.JSON(), err)
		}
	}
	t.Logf("%d found by a search, and %d that cannot be listed by a direct read", searched, direct)
}

// aTag finds a tag without the catalog's help, and prefers one that is not AWS's own.
func aTag(properties *tree.Node) (key string, value *tree.Node) {
	for _, f := range properties.Fields {
		if !strings.HasSuffix(f.Key, "Tags") {
			continue
		}
		tags := f.Value.Entries()
		for _, item := range f.Value.Elements() {
			tags = append(tags, tree.Field{Key: item.Get("Key").Scalar(), Value: item.Get("Value")})
		}
		for _, tag := range tags {
			if tag.Value.IsScalar() && (key == "" || strings.HasPrefix(key, "aws:")) {
				key, value = tag.Key, tag.Value
			}
		}
	}
	return key, value
}
