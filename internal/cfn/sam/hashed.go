package sam

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// Hashed is a place whose text SAM reads before CloudFormation evaluates it, mostly to hash it into a logical ID.
// The same value written another way there gives another template.
type Hashed struct {
	// Path leads from the resource to the place: Properties, Environment.
	Path []string
	// Renames is the type of the resource that gets another logical ID. It is "" if the resource itself is only updated.
	Renames string
	// Revision is set if that is only an update, or a new version or deployment, so that nothing is lost.
	Revision bool
	// ReadsParameters is set if SAM first puts a parameter's value in the place of its Ref.
	ReadsParameters bool
	// OnlyLiterals is set if SAM treats all functions alike, and tells them only from plain text.
	OnlyLiterals bool
}

// HashedIn returns those places of a resource, whose Properties must have the Globals merged in. A place may be empty.
func HashedIn(resource *tree.Node) (places []Hashed) {
	properties := resource.Get("Properties")
	add := func(h Hashed, paths string) {
		for path := range strings.FieldsSeq(paths) {
			h.Path = strings.Split("Properties."+path, ".")
			places = append(places, h)
		}
	}
	revision := func(of string, readsParameters bool) Hashed {
		return Hashed{Renames: of, Revision: true, ReadsParameters: readsParameters}
	}
	switch Kind(resource.Get("Type").Scalar()) {
	case "Function":
		add(Hashed{Renames: permission, OnlyLiterals: true}, "FunctionUrlConfig.AuthType")
		if properties.Get("AutoPublishAlias") == nil {
			break
		}
		add(revision(version, true), "AutoPublishCodeSha256 CodeUri ImageUri InlineCode SourceKMSKeyArn")
		add(revision(version, false), "Environment MemorySize SnapStart")
		if presenceOfTrue(properties.Get("AutoPublishAliasAllProperties")) != absent {
			add(revision(version, false), functionProperties+" DeadLetterQueue Tracing")
		}
	case "LayerVersion":
		add(revision(layer, true), "Description LayerName LicenseInfo RetentionPolicy")
		add(revision(layer, false), "CompatibleArchitectures CompatibleRuntimes ContentUri PublishLambdaVersion")
		for _, key := range []string{"Condition", "DependsOn"} {
			places = append(places, Hashed{Path: []string{key}, Renames: layer, Revision: true})
		}
	case "Api":
		add(Hashed{Renames: stage, OnlyLiterals: true}, "StageName")
		add(Hashed{Renames: domain, ReadsParameters: true}, "Domain.DomainName")
		add(Hashed{Renames: records, ReadsParameters: true}, "Domain.Route53.HostedZoneId Domain.Route53.HostedZoneName")
		add(Hashed{Renames: association, ReadsParameters: true}, "Domain.AccessAssociation.VpcEndpointId")
		add(revision(deployment, false), "Cors DefinitionBody DefinitionUri DisableExecuteApiEndpoint GatewayResponses Models OpenApiVersion")
		add(revision(deployment, true), "Auth.Authorizers Auth.DefaultAuthorizer Auth.InvokeRole Auth.ResourcePolicy BinaryMediaTypes Domain")
	case "StateMachine":
		// SAM moves each function out of the definition, into its substitutions.
		add(Hashed{Revision: true, OnlyLiterals: true}, "Definition")
	case "GraphQLApi":
		// Only the plain text NONE makes a data source of that kind.
		for _, f := range properties.Get("Functions").Entries() {
			add(Hashed{Renames: "AWS::AppSync::DataSource", OnlyLiterals: true}, "Functions."+f.Key+".DataSource")
		}
	case "HttpApi":
		add(Hashed{Renames: httpStage, OnlyLiterals: true}, "StageName")
		add(Hashed{Renames: httpDomain, ReadsParameters: true}, "Domain.DomainName")
		add(Hashed{Renames: records, ReadsParameters: true}, "Domain.Route53.HostedZoneId Domain.Route53.HostedZoneName")
	case "":
		return nil
	}
	for _, event := range properties.Get("Events").Entries() {
		// SAM writes these events into their API's body, and hashes the function's name along with that.
		if event.Value.Get("Type").Scalar() == "Api" {
			places = append(places, Hashed{Path: []string{"Properties", "Events", event.Key, "Properties"}, Renames: deployment, Revision: true})
			add(revision(deployment, true), "FunctionName")
		}
	}
	return places
}

// HashedAt reports whether a place in a template lies in text that SAM hashes, or holds some, and returns the gravest such use.
// The path leads from the top: Resources, Worker, Properties, Environment. One under Globals counts if a resource takes that value.
func HashedAt(template *tree.Node, path []string) (found Hashed, ok bool) {
	if len(path) < 2 {
		return Hashed{}, false
	}
	search := func(resource *tree.Node, inside []string) {
		if Kind(resource.Get("Type").Scalar()) == "" {
			return
		}
		for _, h := range HashedIn(resource.With("Properties", Properties(template, resource))) {
			if Overlap(h.Path, inside) && (!ok || found.Revision && !h.Revision) {
				found, ok = h, true
			}
		}
	}
	switch resources := template.Get("Resources"); path[0] {
	case "Resources":
		search(resources.Get(path[1]), path[2:])
	case GlobalsSection:
		for _, declared := range resources.Entries() {
			for _, f := range append(ImplicitAPIs(declared.Value), declared) {
				if f.Value.Get("Type").Scalar() == Type(path[1]) && TakesGlobal(f.Value, path[2:]) {
					search(f.Value, slices.Concat([]string{"Properties"}, path[2:]))
				}
			}
		}
	}
	return found, ok
}

// Overlap reports whether two paths are the same, or one leads through the other.
func Overlap(a, b []string) bool {
	shared := min(len(a), len(b))
	return slices.Equal(a[:shared], b[:shared])
}
