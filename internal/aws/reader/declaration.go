// Package reader turns the declaration of a native type into a reader: something that lists and reads
// the type through its own service, in Cloud Control's names and shapes. The declarations are in package native.
package reader

import (
	"context"
	"errors"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/tree"
)

// Type declares one native type. Item is what its List and Read return, usually a type of the SDK.
type Type[Item any] struct {
	About
	// List returns every resource that the search could match, and may return more.
	List func(ctx context.Context, c *call.Conn, search Search) ([]Item, error)
	// Read returns one resource, or resolver.ErrNotFound.
	Read func(ctx context.Context, c *call.Conn, target Target) (Item, error)
	// Properties has a row for each property that List or Read settles. It must
	// give the same rows for every Item, the zero one included, apart from their Value and Unknown.
	Properties func(Item) []Property
}

// About is the part of a declaration that does not depend on the type of its items.
type About struct {
	Name         string
	CloudControl CloudControlUse
	Identifier   Identifier
	// ListActions and ReadActions are the IAM actions of List and Read.
	ListActions, ReadActions []string
	// NotFound has the error codes, other than ResourceNotFoundException, that mean that there is no such resource.
	// "ValidationError: does not exist" is that code with those words in AWS's message.
	NotFound []string
	// Details are the further calls, which are made only for a lookup that needs their properties.
	Details []Detail
	// Rules say how lookups of the type are understood.
	Rules catalog.Rules
	// Notes is what the manual says of the type, beyond what follows from the rest.
	Notes string
	// Example, if set, is the JSON of the Properties that describe offers to paste, in place of those that it would work out.
	Example string
}

// CloudControlUse says what Cloud Control does for a type.
type CloudControlUse uint8

const (
	// OtherForms asks Cloud Control for the properties that have no row, and for a lookup whose
	// ResourceModel or form of identifier the reader does not take.
	OtherForms CloudControlUse = iota
	// OtherProperties asks Cloud Control only for the properties that have no row.
	OtherProperties
	// NeverAsked is for a type whose rows have all that Cloud Control could give.
	NeverAsked
	// NotInCloudControl is for a type that Cloud Control lacks or cannot read. Its rows are all its properties.
	NotInCloudControl
)

// ErrTryCloudControl is wrapped by a failure of Read, for a resource that Cloud Control may still be able to read.
var ErrTryCloudControl = errors.New("only Cloud Control could read it")

// Identifier says how one resource is named.
type Identifier struct {
	// Properties are the parts of the primary identifier. Most types have one, and several are joined by "|".
	Properties []string
	// Others are properties that may also name a resource, as in {"Name": "prod"}.
	Others []string
	// Form is a regular expression for a whole identifier of either kind, checked here because some services
	// call a malformed one not found. If it has a group, Read is given only that.
	Form string
	// Example completes the sentence "Write one such as".
	Example string
}

// Property is one top-level property of a resource.
type Property struct {
	Name string
	// Value is nil if the resource has none.
	Value *tree.Node
	// Shape is set for a property that Cloud Control's schema lacks. In a type that is NotInCloudControl, it defaults to a scalar.
	Shape catalog.Shape
	// Filter, if set, lets List see the lookup's tests of this property.
	Filter Filter
	// NotListed is set if only Read gives the property for certain.
	NotListed bool
	// Unknown is set if this listed item leaves the property to Read, although others may settle it.
	Unknown bool
}

// Filter says how a listing is narrowed by a property. On the tags, it stands for every tag.
type Filter struct {
	// Name is the service's name for the filter. Any name will do if List applies the filter itself.
	Name string
	Kind FilterKind
	// At is the path inside the property that the filter tests, such as "Name" for State.Name.
	At string
}

// FilterKind says which values a service's filter takes.
type FilterKind uint8

// The kinds of filter.
const (
	Wildcards FilterKind = iota
	WholeValues
	TrueOrFalse
)

// Fields are values by name. A nil value is absent.
type Fields map[string]*tree.Node

// Detail is a further call, and the properties that it settles. It has either Read or ReadBatch.
type Detail struct {
	Actions []string
	// Properties are rows without a Value.
	Properties []Property
	// Read is given the resource's properties from List or Read, other than those that are NotListed.
	Read func(ctx context.Context, c *call.Conn, resource *tree.Node) (Fields, error)
	// ReadBatch is given up to BatchSize identifiers, and returns the fields of each resource that exists.
	ReadBatch func(ctx context.Context, c *call.Conn, identifiers []string) (map[string]Fields, error)
	BatchSize int
}

// Target is the resource to read.
type Target struct {
	// ID has passed the identifier's Form.
	ID string
	// Owners is set only for a type that needs them. A resource of another owner is not found.
	Owners []string
}
