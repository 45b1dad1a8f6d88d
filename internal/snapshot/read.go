package snapshot

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/stored"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Read reads a snapshot in JSON or YAML. Its error is a diag.Diagnostic in the file called name.
func Read(name string, r io.Reader) (*Snapshot, error) {
	document, err := template.Read(name, r)
	if err != nil {
		return nil, err
	}
	l := loader{decoder: decoder{file: name}, snapshot: &Snapshot{file: document.Root, shelves: map[scope]*shelf{}}, lines: map[claim]int32{}}
	l.load(document.Root)
	if l.err != nil {
		return nil, l.err
	}
	return l.snapshot, nil
}

var (
	snapshotKeys  = stored.KeysOf[stored.Snapshot]()
	listingKeys   = stored.KeysOf[stored.Listing]()
	narrowingKeys = stored.KeysOf[stored.Narrowing]()
	resourceKeys  = stored.KeysOf[stored.Resource]()
	readKeys      = stored.KeysOf[stored.Read]()
	notFoundKeys  = stored.KeysOf[stored.NotFound]()
	schemaKeys    = stored.KeysOf[stored.Schema]()
)

type loader struct {
	decoder
	snapshot *Snapshot
	lines    map[claim]int32
}

// claim is the request that an entry answers. No two entries may make the same one.
type claim struct {
	what    string
	shelf   *shelf
	search  search
	readKey readKey
	need    string
}

func (l *loader) claim(n *tree.Node, c claim) {
	if first, ok := l.lines[c]; ok {
		l.fail(n.Origin, fmt.Sprintf("this %s repeats the one on line %d", c.what, first), "Make one entry of the two.")
	}
	l.lines[c] = n.Origin.Line
}

func (l *loader) load(root *tree.Node) {
	// The version comes first: a newer file would otherwise fail on some key that it adds.
	switch given, err := strconv.Atoi(root.Get("Version").Scalar()); {
	case root.Get("Version") == nil:
		l.fail(root.Origin, "this is not a snapshot: it has no Version", "Record one with --record, or start the file with Version: 1.")
	case err == nil && given > version:
		l.fail(root.Get("Version").Origin, fmt.Sprintf("the snapshot is of version %d, and this DataLookup reads version %d", given, version),
			"Upgrade DataLookup, or record the snapshot again with --record.")
	case given != version:
		l.fail(root.Get("Version").Origin, "the snapshot's Version is not valid", "Write Version: 1.")
	}
	if !l.object(root, "the snapshot", snapshotKeys) {
		return
	}
	account := l.text(root, "Account")
	if n := root.Get("Account"); n != nil && (len(account) != 12 || strings.Trim(account, "0123456789") != "") {
		l.fail(n.Origin, "Account must have 12 digits", "Write it in quotes, with any leading zeros.")
	}
	l.snapshot.account, l.snapshot.region = account, l.text(root, "Region")
	for _, n := range l.list(root, "Listings") {
		l.listing(n)
	}
	for _, n := range l.list(root, "Reads") {
		l.read(n)
	}
	for _, n := range l.list(root, "NotFounds") {
		l.notFound(n)
	}
	for _, n := range l.list(root, "Schemas") {
		l.schema(n)
	}
}

func (l *loader) shelf(n *tree.Node) *shelf {
	key := scope{l.text(n, "Type"), cmp.Or(l.text(n, "Region"), l.snapshot.region), l.text(n, "RoleArn")}
	// A NotFound schema holds whatever name a template asked for.
	if n.Get("NotFound") == nil && (strings.Count(key.typeName, "::") < 2 || strings.HasPrefix(key.typeName, "Lookup::")) {
		l.fail(n.Get("Type").Origin, fmt.Sprintf("%q is not a resource type", diag.Clip(key.typeName, 80)), "Write AWS's full name, such as AWS::EC2::VPC.")
	}
	if l.snapshot.shelves[key] == nil {
		l.snapshot.shelves[key] = &shelf{reads: map[readKey][]read{}, notFounds: map[readKey]bool{}}
	}
	return l.snapshot.shelves[key]
}

func (l *loader) listing(n *tree.Node) {
	if !l.object(n, "a listing", listingKeys) {
		return
	}
	shelf := l.shelf(n)
	request := l.listRequest(n)
	found := &listing{search: searchOf(request), filters: filtersOf(request), positions: map[string]int{}}
	l.claim(n, claim{what: "listing", shelf: shelf, search: found.search})

	items := l.list(n, "Resources")
	if len(items) > resolver.MaxCandidates {
		l.fail(n.Origin, fmt.Sprintf("this listing has more than %d resources", resolver.MaxCandidates), "Record it again with narrower lookups.")
		return
	}
	for i, item := range items {
		resource := l.resource(item)
		if first, ok := found.positions[resource.Identifier]; ok {
			l.fail(item.Origin, fmt.Sprintf("%s is listed twice, first on line %d", diag.Clip(resource.Identifier, 200), items[first].Origin.Line),
				"Give each resource its own Identifier.")
		}
		found.positions[resource.Identifier] = i
		found.resources = append(found.resources, resource)
	}
	shelf.listings = append(shelf.listings, found)
}

func (l *loader) listRequest(n *tree.Node) resolver.ListRequest {
	request := resolver.ListRequest{Model: l.mapping(n, "Model"), Owners: l.texts(n, "Owners"), TagIndex: n.Get("Search") != nil}
	if request.TagIndex && l.text(n, "Search") != query.TagIndex {
		l.fail(n.Get("Search").Origin, "a listing's Search can only be TagIndex", "Write that, or remove Search.")
	}
	for _, item := range l.list(n, "Narrowings") {
		l.object(item, "a narrowing", narrowingKeys)
		request.Narrowings = append(request.Narrowings,
			resolver.Narrowing{Path: l.text(item, "Path"), Values: l.texts(item, "Values"), Like: l.flag(item, "Like", false)})
	}
	return request
}

func (l *loader) resource(n *tree.Node) resolver.Resource {
	l.object(n, "a resource", resourceKeys)
	if identifier := n.Get("Identifier"); identifier.Is(tree.String) && identifier.Text == "" {
		l.fail(identifier.Origin, "Identifier is empty", "Give the resource's ID, name or ARN.")
	}
	return resolver.Resource{
		Identifier: l.text(n, "Identifier"),
		// Origins in the snapshot would be taken for places in the template.
		Properties: cmp.Or(l.mapping(n, "Properties"), tree.NewMap()).Plain(),
		Complete:   l.flag(n, "Complete", true),
		Settled:    l.texts(n, "Settled"),
		Removed:    l.texts(n, "Removed"),
	}
}

func (l *loader) readKey(n *tree.Node) readKey {
	request := resolver.GetRequest{Owners: l.texts(n, "Owners")}
	if identifier := n.Get("Identifier"); identifier.Is(tree.Map) {
		request.Identifier = keyOf(identifier)
	} else {
		request.Identifier = l.text(n, "Identifier")
	}
	return readKeyOf(request)
}

func (l *loader) read(n *tree.Node) {
	if !l.object(n, "a read", readKeys) {
		return
	}
	shelf, asked, need := l.shelf(n), l.readKey(n), keyOf(setNode(l.texts(n, "Need")))
	l.claim(n, claim{what: "read", shelf: shelf, readKey: asked, need: need})
	shelf.reads[asked] = append(shelf.reads[asked], read{need, l.resource(n.Get("Resource"))})
}

func (l *loader) notFound(n *tree.Node) {
	if l.object(n, "a NotFound", notFoundKeys) {
		l.shelf(n).notFounds[l.readKey(n)] = true
	}
}

func (l *loader) schema(n *tree.Node) {
	if !l.object(n, "a schema", schemaKeys) {
		return
	}
	shelf, schema := l.shelf(n), n.Get("Schema")
	l.claim(n, claim{what: "schema", shelf: shelf})
	shelf.hasSchema = true
	switch {
	case l.flag(n, "NotFound", false) == (schema != nil):
		l.fail(n.Origin, "a schema needs either Schema or NotFound: true", "Give one of the two.")
	case schema.Is(tree.String):
		shelf.schema = []byte(schema.Text)
	case schema != nil:
		shelf.schema = l.mapping(n, "Schema").JSON()
	}
}
