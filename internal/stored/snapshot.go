package stored

import "github.com/datalookup/datalookup/tree"

// Snapshot is the JSON or YAML that `--record` writes. It is sorted and has no timestamps.
// An unknown key is an error, and so are two entries for one request.
type Snapshot struct {
	// Version is 1.
	Version int
	// Account has 12 digits. The rule in a rendered template holds it to this account.
	Account string `json:",omitzero"`
	// Region is that of the entries that name none. Without it, those answer for every region.
	// A snapshot that was recorded from two regions has none.
	Region    string     `json:",omitzero"`
	Listings  []Listing  `json:",omitzero"`
	Reads     []Read     `json:",omitzero"`
	NotFounds []NotFound `json:",omitzero"`
	Schemas   []Schema   `json:",omitzero"`
}

// Scope is a part of every entry in a snapshot.
type Scope struct {
	// Type is AWS's full name, such as `AWS::EC2::VPC`.
	Type   string
	Region string `json:",omitzero"`
	// RoleArn must be the same in a lookup for the entry to answer it.
	RoleArn string `json:",omitzero"`
}

// Listing answers a search that has the same `Model` and `Owners`, and each of the listing's `Narrowings`.
// For example, a listing of the VPCs tagged `Env=prod` answers a search for `Env=prod` and `Team=shop`.
// It does not answer one for `Team=shop` alone, where it could hide a second match.
//
// A search for what AWS lists only on request, such as its public parameters, needs a listing that has that
// narrowing or shows such a resource.
type Listing struct {
	Scope
	Resources []Resource
	// Model is the lookup's `ResourceModel`.
	Model      *tree.Node  `json:",omitzero"`
	Owners     []string    `json:",omitzero"`
	Narrowings []Narrowing `json:",omitzero"`
	// Search can only be `TagIndex`. Such a listing answers only lookups that have it too; any other answers those as well.
	Search string `json:",omitzero"`
}

// Narrowing is a filter that AWS may have applied itself, such as `{Path: Tags.Env, Values: [prod]}`.
type Narrowing struct {
	Path   string
	Values []string
	// Like is true if the values are patterns.
	Like bool `json:",omitzero"`
}

// Resource is what was seen of one resource. An SSM value, an export's value and a stack's output are
// recorded only where a lookup read them.
type Resource struct {
	// Identifier is the primary one. The parts of a composite one are joined by `|`.
	Identifier string
	// Properties are in Cloud Control's names. Most that a native reader adds count as unread if they are left
	// out, since the snapshot may be older than they are. Write `null` for one that the resource lacks.
	Properties *tree.Node `json:",omitzero"`
	// Complete is true by default: a property that is not here is absent. If it is false, testing one needs a read.
	Complete bool `json:",omitzero"`
	// Settled names the properties of an incomplete resource that are known all the same, as present or as absent.
	Settled []string `json:",omitzero"`
	// Removed has the paths of the secrets that were taken out.
	Removed []string `json:",omitzero"`
}

// Read answers a read by identifier. A complete resource in any listing does too, and a stack or a secret
// is also found there by its name.
type Read struct {
	Scope
	// Identifier is as it was asked. A secondary one is a map, such as `{StackName: app}`.
	Identifier *tree.Node
	Resource   Resource
	Owners     []string `json:",omitzero"`
	// Need names the top-level properties that were asked for.
	Need []string `json:",omitzero"`
}

// NotFound says that a read finds nothing. A listing that lacks the identifier does not prove that, since AWS also
// finds resources by alias and ARN, and some that it does not list. The exception is an EC2 ID, other than an
// image's, against a listing with no narrowings.
type NotFound struct {
	Scope
	// Identifier is as in a read.
	Identifier *tree.Node
	Owners     []string `json:",omitzero"`
}

// Schema is the registry's schema of a type that DataLookup's catalog lacks.
type Schema struct {
	Scope
	Schema *tree.Node `json:",omitzero"`
	// NotFound is true, in place of `Schema`, if the registry lacks the type too.
	NotFound bool `json:",omitzero"`
}
