package catalog

import (
	"slices"
	"strings"
)

// Type is what is known of one resource type. It is shared, and never changed.
//
// Its paths are dotted and have no list indexes: "BgpPeers.AuthKey".
type Type struct {
	Name string
	// Root describes the properties, read-only ones and those that a native reader adds included.
	Root *Property

	// Identifier has the paths of the primary identifier's parts, in order.
	Identifier []string
	// Secondary has the other identifiers.
	Secondary [][]string
	// Tags is the top-level property that holds the tags, or "".
	Tags string

	Readable, Listable bool
	// ListInputs has the sets of properties of which a listing needs one. It is empty if a listing needs none.
	ListInputs [][]string
	// ReadActions and ListActions are the IAM actions of Cloud Control's handlers, dangerous ones included.
	ReadActions, ListActions []string

	// WriteOnly paths are never returned.
	WriteOnly []string
	// Replacing paths are marked as forcing a new resource when they change, and MayReplace paths as sometimes
	// doing so. Ask Types.Judge, which also knows where the marks are wrong.
	Replacing, MayReplace []string

	// SpecOnly types had no schema when the catalog was generated. Their facts describe them as
	// destinations; to read one, fetch its schema with DescribeType and call FromSchema.
	SpecOnly bool
	// RefPath is the path whose value Ref gives, where AWS's service spec says that it is
	// not the identifier. Ask Ref, which also knows where the spec is wrong.
	RefPath string

	Quirks
}

// Hides reports whether a path is one that no lookup can read, because it is write-only or a secret.
func (t *Type) Hides(path string) bool {
	return slices.Contains(t.WriteOnly, path) || slices.Contains(t.Secrets, path)
}

// Quirks is what no schema says about a type.
type Quirks struct {
	Facts

	// Secrets are the paths that always hold a secret.
	Secrets []string
	// NameProperty is a unique name by which a resource can be read, as {"<NameProperty>": name}.
	NameProperty string
	// IdentifierAlias is another property that always equals the identifier.
	IdentifierAlias string
	// DNSNames are the paths that are compared without case or a trailing dot.
	DNSNames []string
	// TrimDot is a top-level property whose trailing dot is dropped.
	TrimDot string
	// Implied are the filters that a lookup of this type has without writing them.
	Implied []Implied
	// Unlisted describes the resources that an ordinary listing leaves out.
	Unlisted []Unlisted
	// Narrowable has the top-level properties by which a listing can be narrowed. "Tags" stands for every tag.
	Narrowable []string
	// AlwaysPresent has added properties that a reader always gives, as null if the resource has none. A resource without one, as in a
	// snapshot from before it was added, has not been read that far, even if it claims to be complete.
	AlwaysPresent []string
	// NeedsOwners is set where a search must say whose resources to trust.
	NeedsOwners bool
	// HasOutputs makes Outputs.KEY read a stack's output.
	HasOutputs bool
	// TagCaveat is a sentence on why a tag that is set may not be seen, or "".
	TagCaveat string
}

// Implied is a filter that applies unless Match or Where names the top-level property that Path starts in.
// It has either Only or Except. A resource with no value at Path passes, as in a snapshot written by hand.
type Implied struct {
	Path string
	// Only has the values that match: an image must be "available". A candidate is read if its value is not known.
	Only []string
	// Except has the values that do not match: an instance must not be "terminated". No candidate is read for it,
	// because it stands for resources that only a native reader lists, and that reader says what they are.
	Except []string
	// SearchOnly exempts a resource that is read by its identifier, such as one of AWS's own policies.
	SearchOnly bool
	// AskedBy has other properties by naming which a lookup asks for what the filter leaves out.
	AskedBy []string `json:",omitempty"`
	// Word, if set, asks for it too, in any test that holds it: "limitless" in a pattern for a version.
	Word string `json:",omitempty"`
}

// Kind is the shape of a property.
type Kind uint8

// The shapes. Any covers whatever a schema leaves open or allows in several shapes.
const (
	Any Kind = iota
	Scalar
	List
	// Object has a fixed set of Fields.
	Object
	// FreeMap takes any key.
	FreeMap
)

// Property describes one value. Schemas are recursive, so properties may form cycles.
type Property struct {
	Kind Kind
	// Fields is set for an Object.
	Fields map[string]*Property
	// Item describes a List's items or a FreeMap's values, and is never nil for those.
	Item *Property
	// Unordered marks a List whose order means nothing.
	Unordered bool
	// RefersTo has the types that a scalar, or a list of scalars, names.
	RefersTo []string
}

// Unlisted describes resources that exist, but that a listing has only if it is narrowed to them, or never.
type Unlisted struct {
	// Their value at Path starts with Prefix. Without a Prefix, Path is an input of the listing, which shows one value of it at a time.
	Path, Prefix string
	// Fix says how to find them.
	Fix string
}

// Has reports whether a value at a path is that of such a resource.
func (u Unlisted) Has(path, value string) bool {
	return path == u.Path && strings.HasPrefix(value, u.Prefix)
}
