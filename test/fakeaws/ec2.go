package fakeaws

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

const subnetType = "AWS::EC2::Subnet"

// ec2Type is a resource type and the Describe call that serves it.
type ec2Type struct {
	nativeType
	name, operation string
	// set is the element of the answer that holds the resources.
	set string
	// ids is the input that names resources, prefix starts an ID, and notFound is the error for one that names nothing.
	ids, prefix, notFound string
	// id is the property that ids names, if that is not the whole identifier.
	id string
	// filters maps a filter's name to the dotted path that it tests. "tag:" stands for every tag.
	filters map[string]string
	// maxResults is the largest page that may be asked for, or 0 if the call has no pages.
	maxResults int
	// shown, if set, says whether the call's other inputs let a resource through.
	shown func(c *call, r *Resource) bool
	// items writes a resource as EC2 does. Most take one item. A key's first letter is put in lower case later.
	items func(properties *tree.Node) []object
}

func ec2Service() service {
	ec2 := service{
		name:       "ec2",
		operations: map[string]handler{"GetManagedPrefixListEntries": (*Server).prefixListEntries},
		types:      map[string]nativeType{},
		encode: func(c *call, answer object, failure *fault) []byte {
			if failure != nil {
				return dialect{}.document("Response", object{"Errors": failure.element().node(), "RequestID": str(c.id)})
			}
			answer["RequestId"] = str(c.id)
			return dialect{field: ec2Element, item: func(string) string { return "item" }}.document(c.operation+"Response", answer)
		},
	}
	for _, e := range slices.Concat(ec2Places(), ec2Networks(), ec2Gateways(), ec2Machines()) {
		ec2.operations[e.operation], ec2.types[e.name] = e.describe, e.nativeType
	}
	return ec2
}

func (e ec2Type) describe(s *Server, c *call) (object, *fault) {
	passes, failure := ec2Filters(c, e.filters)
	if failure != nil {
		return nil, failure
	}
	ids, asked := c.args(e.ids), atoi(c.arg("MaxResults"))
	if asked > e.maxResults || asked > 0 && ids != nil {
		return nil, refuse("InvalidParameterValue", "MaxResults of %d is too large, or cannot be used with IDs", asked)
	}
	if e.operation == "DescribeNetworkInterfaces" && asked == 0 && ids == nil && !hasCheapInterfaceFilter(c) {
		return nil, refuse("OperationNotPermitted", "This account has too many network interfaces to list without pagination")
	}
	idOf := func(r *Resource) string { return cmp.Or(r.Properties.Get(e.id).Scalar(), r.Identifier) }
	for _, id := range ids {
		if !strings.HasPrefix(id, e.prefix) {
			return nil, refuse(strings.TrimSuffix(e.notFound, ".NotFound")+".Malformed", "Invalid id: %q (expecting %q)", id, e.prefix+"...")
		}
		if s.first(c, e.name, func(r *Resource) bool { return idOf(r) == id }) == nil {
			return nil, refuse(e.notFound, "The ID '%s' does not exist", id)
		}
	}
	all := s.visible(c, e.name, func(r *Resource) bool {
		// The fake's accounts hide what a service manages, which a World marks with Managed.
		if ids == nil && r.Properties.Get("Managed") != nil && c.arg("IncludeManagedResources") != "true" {
			return false
		}
		return (ids == nil || slices.Contains(ids, idOf(r))) && (e.shown == nil || e.shown(c, r))
	})
	b := s.behaviour(e.name)
	if ids != nil || e.maxResults == 0 {
		b = Behaviour{IgnoreNarrowing: b.IgnoreNarrowing}
	}
	fails := func(r *Resource) bool { return !b.IgnoreNarrowing && !passes(r) }
	if asked == 0 {
		all = slices.DeleteFunc(all, fails)
	}
	// With MaxResults a page is cut first and filtered afterwards, so it may come back empty.
	page, next := b.page(all, c.arg("NextToken"), asked)
	var items []object
	for _, r := range slices.DeleteFunc(page, fails) {
		items = append(items, e.items(r.Properties)...)
	}
	return object{e.set: each(items, object.node), "NextToken": nonEmpty(next)}, nil
}

// hasCheapInterfaceFilter reports whether even a large account would answer without pages.
func hasCheapInterfaceFilter(c *call) bool {
	for i := 1; ; i++ {
		switch c.arg("Filter." + strconv.Itoa(i) + ".Name") {
		case "":
			return false
		case "group-id", "mac-address", "private-dns-name", "private-ip-address", "subnet-id", "vpc-id":
			return true
		}
	}
}

// ec2Item returns the properties named by words such as "VpcId" or, to give one another name, "State=Status".
func ec2Item(properties *tree.Node, words string) object {
	item := object{}
	for word := range strings.FieldsSeq(words) {
		property, element, _ := strings.Cut(word, "=")
		item[cmp.Or(element, property)] = properties.Get(property)
	}
	return item
}

// ec2Flat writes each resource as one item with no parts of its own.
func ec2Flat(words string) func(*tree.Node) []object {
	return func(properties *tree.Node) []object { return []object{ec2Item(properties, words)} }
}

// eachAs turns a list of scalars into one of objects with that key.
func eachAs(list *tree.Node, key string) *tree.Node {
	return each(list.Elements(), func(item *tree.Node) *tree.Node { return object{key: item}.node() })
}

func ec2Element(key string) string {
	switch key {
	case "Tags":
		return "tagSet"
	case "Public":
		return "isPublic"
	case "BlockDeviceMappings":
		return "blockDeviceMapping"
	case "ProductCodeId":
		return "productCode"
	case "ProductCodeType":
		return "type"
	}
	return strings.ToLower(key[:1]) + key[1:]
}
