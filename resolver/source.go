package resolver

import (
	"context"
	"errors"

	"github.com/datalookup/datalookup/tree"
)

// MaxCandidates is the most resources that one listing may hold.
const MaxCandidates = 25_000

// ErrNotFound is what Source.Get returns, wrapped or not, when AWS says that there is no such resource.
var ErrNotFound = errors.New("not found")

// Source is where resources come from. Its methods are called from many
// goroutines. A failure that has a known fix is an Error.
type Source interface {
	// List returns every resource that the request could match, in any order, or
	// an error. It may return more, because every filter is checked again.
	List(ctx context.Context, request ListRequest) ([]Resource, error)
	// Get reads one resource.
	Get(ctx context.Context, request GetRequest) (Resource, error)
	// Schema returns the registry schema, as JSON, of a type that the built-in
	// catalog lacks, or ErrNotFound if the registry has no such type.
	Schema(ctx context.Context, place Place, typeName string) ([]byte, error)
	// Account returns the ID of the account that a Place without a role stands for.
	Account(ctx context.Context) (string, error)
}

// Place is where to look.
type Place struct {
	Region string
	// RoleArn, if set, is assumed with ExternalID.
	RoleArn    string
	ExternalID string
}

// ListRequest asks for the resources of one type.
type ListRequest struct {
	Place Place
	Type  string
	// Model is Cloud Control's ResourceModel, or nil.
	Model *tree.Node
	// Owners, sorted, is set only for a type that needs them, such as images.
	Owners []string
	// Narrowings all hold for every match, so a Source may leave out a resource
	// that fails one. They are sorted by path.
	Narrowings []Narrowing
	// TagIndex lets a Source answer from the Resource Groups Tagging API, whose index can lag. Each resource
	// is then read again, and dropped if it is gone. A Source may ignore this, and list as usual.
	TagIndex bool
}

// Narrowing says that a match has one of Values at Path.
type Narrowing struct {
	// Path is that of a property, or "Tags." and a tag's key.
	Path string
	// Values of a DNS name are in lower case, with no trailing dot and no escapes.
	Values []string
	// Like makes * and ? in Values wildcards. Nothing else is special, not even a backslash.
	Like bool
}

// GetRequest asks for one resource.
type GetRequest struct {
	Place Place
	Type  string
	// Identifier is Cloud Control's: a string, parts joined by "|", or a JSON object.
	Identifier string
	// Owners, sorted, is set only for a type that needs them. A resource of another owner is not found.
	Owners []string
	// Need, sorted, names the top-level properties that the answer must settle.
	// The name "*" stands for all of them.
	Need []string
	// Outputs, sorted, has paths such as Outputs.VpcId if only those of a stack's outputs are needed. A Source may give all.
	Outputs []string
	// Alongside has the identifiers of all the resources that this search is about to read, this one included,
	// so that a Source can ask AWS about several in one call. It may be empty, and must not be changed.
	Alongside []string
}

// Resource is what a Source knows of one resource.
//
// A top-level property is settled, as present or as absent, if the resource is
// Complete or Settled names it. Of the other properties only a scalar that is
// present and not empty is believed, and testing the rest forces a read.
// "*" in Settled says that Properties may stand for the whole resource, although
// a property that Settled does not name is still unread. Settled may also name single outputs, as in Outputs.VpcId.
type Resource struct {
	// Identifier is the primary identifier, however the resource was asked for.
	Identifier string
	Properties *tree.Node
	Complete   bool
	Settled    []string
	// Removed has the dotted paths, without list indexes, of secrets taken out of Properties.
	Removed []string
}
