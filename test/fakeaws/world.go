// Package fakeaws is a loopback HTTP server that answers the real SDK as AWS
// would, awkward habits included, from a World given as a struct or as YAML:
//
//	PageSize: 2
//	Throttle: {First: 1, Wrapped: true}
//	Resources:
//	  - Type: AWS::EC2::VPC
//	    Properties: {VpcId: vpc-0a, CidrBlock: 10.0.0.0/16, Tags: {Name: prod}}
//	  - Type: AWS::SQS::Queue
//	    Count: 1000
//	    Properties: {QueueUrl: "https://sqs.example/{n}"}
package fakeaws

import (
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// The caller's account and region, unless the World names others.
const (
	DefaultAccount = "111122223333"
	DefaultRegion  = "eu-west-1"
)

// World is everything that a Server knows and does. The zero World is an empty, well-behaved account.
//
// An action is written as in IAM, "cloudformation:GetResource", and in a list of actions * is a wildcard.
type World struct {
	Account, Region string
	Resources       []Resource
	Roles           []Role
	Stacks          []Stack
	Objects         []Object

	// Outputs has, by key, the values of a created stack's outputs, with {region} replaced. A Ref to a bucket needs none.
	Outputs map[string]string
	// Validate, if set, may refuse the template and parameters of a creation or an update.
	Validate func(Stack, Buckets) error `json:"-"`

	// Behaviour holds for every type. In YAML its keys are written at the top level.
	Behaviour
	// Types adds to that for single types, by name.
	Types map[string]Type

	// Delay is added to every call, a throttled one too, and so is a seeded time up to Jitter. In YAML: 100ms.
	Delay, Jitter time.Duration
	// Hang has the actions that get no answer until the caller gives up.
	Hang     []string
	Throttle Throttle
	// Deny has the actions that are refused. One that a Cloud Control handler
	// needs fails that handler, except that a key or a topic whose tags are denied just looks untagged.
	Deny []string
	// DenyWrapped puts a handler's denial inside a GeneralServiceException.
	DenyWrapped bool
	// FaultRate is the chance, from 0 to 1, that a call is throttled, denied, fails or loses its connection.
	FaultRate float64
	// Mishaps spoil answers. The first that applies to a call wins.
	Mishaps []Mishap
	// Shuffle lists in a seeded order rather than that of Resources.
	Shuffle bool
	// Seed decides Jitter, FaultRate and Shuffle.
	Seed uint64
}

// Resource is one resource, or Count of them.
type Resource struct {
	Type string
	// Properties are in Cloud Control's shape, plus those that native readers add.
	// Tags may be written as a map even where the type has a list. The keys of a
	// KMS alias are found through a resource of type AWS::KMS::Alias.
	Properties *tree.Node
	// Identifier is worked out from Properties if it is empty.
	Identifier string
	// Account and Region default to the World's. Region "*" is every region, as it always is for a hosted zone.
	Account, Region string
	// Count makes that many, with {n} in Identifier and in each string replaced by 1, 2, 3 and so on.
	Count int
	// Listed, if set, is what Cloud Control's or ACM's List gives as this resource's properties.
	Listed *tree.Node
	// GetFails makes Cloud Control's Get fail: "NotFound", "HandlerInternalFailure" or "AccessDenied".
	GetFails string
	// Deleting schedules a secret or a key for deletion.
	Deleting bool
}

// Behaviour is how a type is listed and read.
type Behaviour struct {
	// List is what Cloud Control lists: "Identifiers" (the default) or "Whole" resources.
	List string
	// ListProperties are listed beside the identifier.
	ListProperties []string
	// PageSize bounds a page of any service. By default Cloud Control gives one page, and the others do as they are asked.
	PageSize int
	// EmptyFirstPage gives a token and nothing else at first.
	EmptyFirstPage bool
	// RepeatToken makes the last page give the token of the second again, so that a listing never ends.
	RepeatToken bool
	// OverlapPages starts each later page with the last item of the one before.
	OverlapPages bool
	// CutOffAt ends a listing after that many, with no token.
	CutOffAt int
	// IgnoreModel lists every resource, whatever the ResourceModel says.
	IgnoreModel bool
	// IgnoreNarrowing makes EC2 and ACM disregard filters and statuses.
	IgnoreNarrowing bool
	// EchoIdentifier makes Get answer with the identifier as it was asked, not the primary one.
	EchoIdentifier bool
	// HideTags makes Cloud Control leave tags out, as a handler does that hides a denial.
	HideTags bool
	// HideSystemTags makes it leave out those that start with "aws:", as it always does for subnets and route tables.
	HideSystemTags bool
}

// Type changes one resource type. What it does not say comes from the World and the catalog.
type Type struct {
	Behaviour
	// Schema is a registry schema, which DescribeType returns. It makes a type that the catalog lacks exist.
	Schema *tree.Node
	// NotFound takes the type out of the registry; Unlistable and Unreadable take a handler away.
	NotFound, Unlistable, Unreadable bool
}

// Throttle limits calls. STS is never throttled.
type Throttle struct {
	// Rate, in calls a second, fills a bucket of Burst tokens for each account, region and service. Burst defaults to Rate.
	Rate  float64
	Burst int
	// First throttles that many calls, whatever their rate.
	First int
	// Wrapped puts Cloud Control's throttling inside a GeneralServiceException.
	Wrapped bool
}

// Role can be assumed, and its credentials then look in the account that its ARN names.
type Role struct {
	Arn string
	// ExternalID, if set, must be given.
	ExternalID string `json:"ExternalId"`
}

// Parse reads a World from YAML or JSON whose keys are the names of the fields. An unknown key is an error.
func Parse(text string) (World, error) {
	var world World
	if strings.TrimSpace(text) == "" {
		return world, nil
	}
	document, err := template.Read("world", strings.NewReader(text))
	if err != nil {
		return world, err
	}
	err = json.Unmarshal(document.Root.JSON(), &world, json.RejectUnknownMembers(true), json.WithUnmarshalers(json.JoinUnmarshalers(
		json.UnmarshalFunc(func(raw []byte, into *tree.Node) error {
			node, err := tree.ParseJSON(raw)
			if err == nil {
				*into = *node
			}
			return err
		}),
		json.UnmarshalFunc(func(raw []byte, into *time.Duration) (err error) {
			*into, err = time.ParseDuration(strings.Trim(string(raw), `"`))
			return err
		}),
		// An unquoted account ID is a number.
		json.UnmarshalFunc(func(raw []byte, into *string) error {
			node, err := tree.ParseJSON(raw)
			if !node.IsScalar() {
				return fmt.Errorf("%s is not a scalar", raw)
			}
			*into = node.Text
			return err
		}),
	)))
	return world, err
}
