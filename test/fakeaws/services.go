package fakeaws

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// services has a line for each file that serves calls.
func services() []service {
	return []service{
		accountService(),
		acmService(),
		cloudControlService(),
		cloudFormationService(),
		cloudFrontService(),
		ec2Service(),
		ecrService(),
		eksService(),
		elbService(),
		iamAttachmentService(),
		iamService(),
		kmsService(),
		openTofuEC2(),
		openTofuELB(),
		openTofuSSM(),
		logsService(),
		organizationsService(),
		rdsService(),
		route53Service(),
		s3ListingService(),
		s3Service(),
		s3WritingService(),
		secretsManagerService(),
		ssmService(),
		serviceDiscoveryService(),
		snsService(),
		sqsService(),
		stackChangeService(),
		stsService(),
		taggingService(),
	}
}

// service is the calls and the types that one file adds. Several may have the same name.
type service struct {
	// name is the one that requests are signed for.
	name string
	// prefix starts the service's IAM actions, if that is not name.
	prefix string
	// operations are keyed by the name of their IAM action, without the prefix.
	operations map[string]handler
	types      map[string]nativeType
	// route, for a service that names operations by their URL, sets the call's operation and adds to its form.
	route func(c *call, request *http.Request)
	// encode replaces the JSON or query protocol's way of writing an answer or a failure.
	encode func(c *call, answer object, failure *fault) []byte
}

type handler func(*Server, *call) (object, *fault)

// always makes a handler of one that cannot fail.
func always(answer func(*Server, *call) object) handler {
	return func(s *Server, c *call) (object, *fault) { return answer(s, c), nil }
}

// nativeType is a resource type that its own service serves.
type nativeType struct {
	// defaults returns what such a resource always has, so that a World can be short.
	defaults func(r *Resource) object
	// added has the properties that Cloud Control does not show.
	added []string
	// global resources are seen from every region.
	global bool
	// notInCloudControl is set for a type that Cloud Control does not know.
	notInCloudControl bool
}

// directory is all the services, merged.
type directory struct {
	services map[string]service
	types    map[string]nativeType
}

func newDirectory() directory {
	d := directory{map[string]service{}, map[string]nativeType{}}
	for _, part := range services() {
		merged := d.services[part.name]
		merged.name, merged.prefix = part.name, cmp.Or(merged.prefix, part.prefix)
		if merged.operations == nil {
			merged.operations = map[string]handler{}
		}
		if part.route != nil {
			merged.route = part.route
		}
		if part.encode != nil {
			merged.encode = part.encode
		}
		maps.Copy(merged.operations, part.operations)
		maps.Copy(d.types, part.types)
		d.services[part.name] = merged
	}
	return d
}

// id returns the first of those properties that a resource has, or else its Identifier.
func (r *Resource) id(names ...string) *tree.Node {
	for _, name := range names {
		if value := r.Properties.Get(name); value != nil {
			return value
		}
	}
	return nonEmpty(r.Identifier)
}

// arn returns the ARN of something in a resource's account and region.
func (r *Resource) arn(service, resource string) *tree.Node {
	return str(fmt.Sprintf("arn:aws:%s:%s:%s:%s", service, strings.TrimPrefix(r.Region, "*"), r.Account, resource))
}
