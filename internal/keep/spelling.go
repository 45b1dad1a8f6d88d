package keep

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// All in this file is a stored format. A change to it would move every answer that users have kept, so it
// rests on nothing that an upgrade can change, not even the catalog. testdata/digests.yaml holds it still.

// Spelling returns what selects the answer, written in one way however the author wrote it.
// The account is "" for the stack's own, and the region is the one that is searched.
func (q Question) Spelling(account, region string) *tree.Node {
	spelling := tree.NewMap()
	add := func(key string, value *tree.Node) { spelling = spelling.With(key, value) }
	addText := func(key, text string) {
		if text != "" {
			add(key, tree.NewString(text))
		}
	}
	p := q.Properties
	addText("Type", q.Type)
	addText("Account", account)
	addText("Region", region)
	add("Identifier", identifier(p.Get("Identifier")))
	add("Match", q.filters())
	addText("Where", spacedAlike(p.Get("Where").Scalar()))
	if apart := withDataApart(p.Get("Where"), "'\"`\\"); apart != nil {
		add("Where", apart)
	}
	add("ResourceModel", plain(p.Get("ResourceModel")))
	if owners := p.Get("Owners"); owners.IsScalar() {
		add("Owners", set(owners))
	} else if owners != nil {
		add("Owners", set(owners.Items...))
	}
	addText("Expect", q.expect())
	for _, key := range afterExpect() {
		addText(key, p.Get(key).Scalar())
	}
	addText("Revision", q.Revision)
	return spelling
}

func afterExpect() []string { return []string{"SortBy", "Pick", "Limit", "OnePer", "Search"} }

// jmespathParts finds the literals of a JMESPath, the space between its tokens, and the tokens that spacedAlike sets apart.
var jmespathParts = regexp.MustCompile(`(?s)'(?:\\.|[^\\'])*'|"(?:\\.|[^\\"])*"|\x60(?:\\.|[^\\\x60])*\x60|\s+|[=!<>]=|&&|\|\||[<>|,]`)

// spacedAlike returns a JMESPath with the same spaces however it was laid out. Its literals stay as they are.
func spacedAlike(expression string) string {
	return jmespathParts.ReplaceAllStringFunc(expression, func(part string) string {
		switch {
		case strings.ContainsAny(part[:1], "'\"`"):
			return part
		case strings.TrimSpace(part) == "":
			return ""
		case part == ",":
			return ", "
		}
		return " " + part + " "
	})
}

// digestLength is 128 bits of SHA-256, in hexadecimal.
const digestLength = 32

func digest(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])[:digestLength]
}

// digestOf gives each part with its length, so that it does not depend on how JSON happens to be escaped.
func digestOf(n *tree.Node) string { return digest(appendParts(nil, n)) }

func appendParts(out []byte, n *tree.Node) []byte {
	text := func(s string) []byte { return append(out, tree.NewInt(len(s)).Text+":"+s...) }
	switch {
	case n.Is(tree.List):
		out = append(out, '[')
		for _, item := range n.Items {
			out = appendParts(out, item)
		}
		return append(out, ']')
	case n.Is(tree.Map):
		out = append(out, '{')
		for _, f := range n.Fields {
			out = appendParts(text(f.Key), f.Value)
		}
		return append(out, '}')
	}
	return text(n.Scalar())
}

// plain returns a value with its keys sorted and every scalar as a string.
func plain(n *tree.Node) *tree.Node { return respelt(n, tree.NewList) }

// test is plain for a filter, in whose lists order and repeats mean nothing.
func test(n *tree.Node) *tree.Node { return respelt(n, set) }

func respelt(n *tree.Node, list func(...*tree.Node) *tree.Node) *tree.Node {
	switch {
	case n == nil:
		return nil
	case n.Is(tree.List):
		items := make([]*tree.Node, len(n.Items))
		for i, item := range n.Items {
			items[i] = respelt(item, list)
		}
		return list(items...)
	case n.Is(tree.Map):
		fields := make([]tree.Field, len(n.Fields))
		for i, f := range n.Fields {
			fields[i] = tree.Field{Key: f.Key, Value: respelt(f.Value, list)}
			// Looked-up data is never an operator or a wildcard, so it is another question than the one it looks like.
			switch special := map[string]string{"Like": `*?\`, "Regex": `*?\.+|^$()[]{}`}[f.Key]; {
			case n.Data && hasOperatorKey(n):
				fields[i].Key = "=" + f.Key
			case special != "":
				fields[i].Value = cmp.Or(withDataApart(f.Value, special), fields[i].Value)
			}
		}
		slices.SortFunc(fields, func(a, b tree.Field) int { return cmp.Compare(a.Key, b.Key) })
		return tree.NewMap(fields...)
	}
	return tree.NewString(n.Text)
}

// withDataApart returns a text as a list of its runs if a looked-up one has a special character, and otherwise nil.
func withDataApart(text *tree.Node, special string) *tree.Node {
	if !slices.ContainsFunc(text.Pieces(), func(p tree.Piece) bool { return p.Data && strings.ContainsAny(p.Text, special) }) {
		return nil
	}
	runs := tree.NewList()
	for _, piece := range text.Pieces() {
		if run := tree.NewString(piece.Text); piece.Data {
			runs.Items = append(runs.Items, tree.NewMap().With("LookedUp", run))
		} else if piece.Text != "" {
			runs.Items = append(runs.Items, run)
		}
	}
	return runs
}

func set(items ...*tree.Node) *tree.Node {
	order := func(a, b *tree.Node) int { return slices.Compare(appendParts(nil, a), appendParts(nil, b)) }
	items = slices.CompactFunc(slices.SortedFunc(slices.Values(items), order), func(a, b *tree.Node) bool { return order(a, b) == 0 })
	for i, item := range items {
		if item.IsScalar() {
			items[i] = tree.NewString(item.Text)
		}
	}
	return tree.NewList(items...)
}

func hasOperatorKey(n *tree.Node) bool {
	return len(n.Entries()) == 1 && slices.Contains([]string{"Like", "Regex", "AnyOf", "AllOf", "Not", "Exists", "Covers"}, n.Fields[0].Key)
}

// identifier takes a map of an identifier's parts and the same map as JSON for one.
func identifier(n *tree.Node) *tree.Node {
	if parts, err := tree.ParseJSON([]byte(n.Scalar())); err == nil && parts.Is(tree.Map) {
		n = parts
	}
	return plain(n)
}

// filters returns Tags and Match as one map from a path to its test. A tag's path is Tags.KEY.
func (q Question) filters() *tree.Node {
	tests := map[string][]*tree.Node{}
	add := func(path string, wanted *tree.Node) { tests[path] = append(tests[path], test(wanted)) }
	tags, match := q.Properties.Get("Tags"), q.Properties.Get("Match")
	for _, f := range tags.Entries() {
		add("Tags."+f.Key, f.Value)
	}
	addPairs := func(list *tree.Node) {
		for _, item := range list.Elements() {
			add("Tags."+item.Get("Key").Scalar(), item.Get("Value"))
		}
	}
	addPairs(tags)
	for _, f := range match.Entries() {
		switch {
		case hasOperatorKey(match) && !match.Data:
			add("", match)
		case f.Key == "Tags" && f.Value.Is(tree.Map) && (!hasOperatorKey(f.Value) || f.Value.Data):
			for _, tag := range f.Value.Fields {
				add("Tags."+tag.Key, tag.Value)
			}
		case f.Key == "Tags" && isListOfTags(f.Value):
			addPairs(f.Value)
		case !q.isWrittenDefault(f):
			add(f.Key, f.Value)
		}
	}
	var filters *tree.Node
	for _, path := range slices.Sorted(maps.Keys(tests)) {
		all := set(tests[path]...)
		if filters = filters.With(path, tree.NewMap().With("AllOf", all)); len(all.Items) == 1 {
			filters = filters.With(path, all.Items[0])
		}
	}
	return filters
}

// isListOfTags reports whether a test is a list of keys and values, with no operator in it.
func isListOfTags(test *tree.Node) bool {
	return len(test.Elements()) > 0 && !slices.ContainsFunc(test.Items, func(item *tree.Node) bool {
		return len(item.Entries()) != 2 || !item.Get("Key").IsScalar() || !item.Get("Value").IsScalar()
	})
}

// isWrittenDefault reports whether a filter only says what the type implies anyway.
func (q Question) isWrittenDefault(f tree.Field) bool {
	match := q.Properties.Get("Match")
	implied, exempting := impliedFilter(q.Type, f.Key)
	if implied == nil || !slices.Equal(appendParts(nil, test(f.Value)), appendParts(nil, test(implied))) {
		return false
	}
	// Another test of the same property switches the implied filter off, so this one is then the author's own.
	property, _, _ := strings.Cut(f.Key, ".")
	if slices.ContainsFunc(match.Entries(), func(other tree.Field) bool {
		return other.Key != f.Key && strings.HasPrefix(other.Key+".", property+".")
	}) {
		return false
	}
	return exempting == "" || q.Properties.Get("Identifier") == nil && !match.Get(exempting).IsScalar()
}

// impliedFilter returns the test that a type implies at a path, or nil. If that is implied only for a search, it also
// returns the identifier's property. The list is part of the format: it may gain a type that could not be looked up before, and nothing else.
// So it lacks the filters that a type gained later, and has a zone's State as it first was.
func impliedFilter(typeName, path string) (implied *tree.Node, exempting string) {
	except := func(values ...string) *tree.Node {
		if len(values) == 1 {
			return tree.NewMap().With("Not", tree.NewString(values[0]))
		}
		return tree.NewMap().With("Not", tree.NewMap().With("AnyOf", tree.NewStrings(values)))
	}
	switch strings.TrimPrefix(typeName, "AWS::") + " " + path {
	case "CertificateManager::Certificate Status":
		implied = tree.NewString("ISSUED")
	case "EC2::AvailabilityZone State", "EC2::Image State", "RDS::DBClusterSnapshot Status", "RDS::DBEngineVersion Status", "RDS::DBSnapshot Status":
		implied = tree.NewString("available")
	case "EC2::AvailabilityZone ZoneType":
		implied, exempting = tree.NewString("availability-zone"), "ZoneName"
	case "EC2::AvailabilityZone OptInStatus", "EC2::Region OptInStatus":
		implied = except("not-opted-in")
	case "EC2::Instance State.Name":
		implied = except("shutting-down", "terminated")
	case "EC2::InstanceTypeOffering LocationType":
		implied, exempting = tree.NewString("availability-zone"), "Location"
	case "EC2::NatGateway State":
		implied = except("failed", "deleting", "deleted")
	case "EC2::PrefixList State":
		implied = except("delete-in-progress", "delete-complete")
	case "EC2::Snapshot State":
		implied = tree.NewString("completed")
	case "EC2::TransitGateway State", "EC2::VPCEndpoint State", "EC2::VPNGateway State":
		implied = except("deleting", "deleted")
	case "EC2::VPCPeeringConnection State":
		implied = except("failed", "rejected", "expired", "deleting", "deleted")
	case "IAM::ManagedPolicy AwsManaged":
		implied, exempting = tree.NewString("false"), "PolicyArn"
	}
	return implied, exempting
}

// expect spells the question's Expect, which a list in Identifier implies.
func (q Question) expect() string {
	if q.Properties.Get("Identifier").Is(tree.List) {
		return "OneOrMore"
	}
	return expect(q.Properties.Get("Expect"))
}

// expect returns "" for the default, and otherwise a name or a range.
func expect(n *tree.Node) string {
	if n.Scalar() == "One" {
		return ""
	}
	if !n.Is(tree.Map) {
		return n.Scalar()
	}
	least, most := cmp.Or(n.Get("Min").Scalar(), "0"), n.Get("Max").Scalar()
	switch {
	case most == "" && least == "0":
		return "ZeroOrMore"
	case most == "" && least == "1":
		return "OneOrMore"
	}
	return least + " to " + cmp.Or(most, "any")
}
