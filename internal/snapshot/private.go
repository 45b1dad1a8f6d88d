package snapshot

import (
	"maps"
	"slices"
	"sync"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// withheld keeps out of a snapshot the private properties that AWS sends unasked, such as the outputs of every listed stack.
// The resolver is given them as unread too, so it asks for those that it needs, and that read is recorded for the replay.
type withheld struct {
	// listed has a resolver.Resource, whole, for each listedKey.
	listed sync.Map
}

type listedKey struct {
	place                resolver.Place
	typeName, identifier string
}

// fromListing returns a listing without its private properties.
func (w *withheld) fromListing(request resolver.ListRequest, resources []resolver.Resource) []resolver.Resource {
	private := catalog.FactsOf(request.Type).Private
	if len(private) == 0 {
		return resources
	}
	t, _ := catalog.Find(request.Type)
	rest := make([]resolver.Resource, len(resources))
	for i, resource := range resources {
		if rest[i] = unread(t, resource, nil); rest[i].Properties != resource.Properties {
			w.listed.Store(listedKey{request.Place, request.Type, resource.Identifier}, resource)
		}
	}
	return rest
}

// answer gives what a listing already held, so that recording costs no further call.
func (w *withheld) answer(request resolver.GetRequest) (resolver.Resource, bool) {
	stored, _ := w.listed.Load(listedKey{request.Place, request.Type, request.Identifier})
	resource, ok := stored.(resolver.Resource)
	return resource, ok && settles(resource, request.Need)
}

// onlyNeeded returns what a read gave, without the private properties that it did not ask for.
func onlyNeeded(request resolver.GetRequest, resource resolver.Resource) resolver.Resource {
	if len(catalog.FactsOf(request.Type).Private) == 0 || slices.Contains(request.Need, "*") {
		return resource
	}
	t, _ := catalog.Find(request.Type)
	outputs := resource.Properties.Get("Outputs")
	if len(request.Outputs) == 0 || !outputs.Is(tree.List) {
		return unread(t, resource, request.Need)
	}
	resource = unread(t, resource, exactNeed(request))
	resource.Settled = slices.Compact(slices.Sorted(slices.Values(slices.Concat(resource.Settled, request.Outputs))))
	// The names stay, so that a message can suggest one.
	resource.Properties = resource.Properties.With("Outputs", outputs.Map(func(output *tree.Node) *tree.Node {
		if slices.Contains(request.Outputs, "Outputs."+output.Get("OutputKey").Scalar()) {
			return output
		}
		return tree.NewMap().With("OutputKey", output.Get("OutputKey"))
	}))
	return resource
}

// exactNeed is a request's Need, with single outputs in the place of all where those are enough.
func exactNeed(request resolver.GetRequest) []string {
	if len(request.Outputs) == 0 {
		return request.Need
	}
	return slices.DeleteFunc(slices.Concat(request.Need, request.Outputs), func(name string) bool { return name == "Outputs" })
}

// unread takes out the private properties that are not needed, and leaves them unsettled rather than absent.
func unread(t *catalog.Type, r resolver.Resource, need []string) resolver.Resource {
	for _, name := range t.Private {
		if r.Properties.Get(name) == nil || slices.Contains(need, name) {
			continue
		}
		settled := slices.Clone(r.Settled)
		if r.Complete {
			settled = slices.AppendSeq(slices.Clone(need), maps.Keys(t.Root.Fields))
			slices.Sort(settled)
		}
		r.Settled = slices.DeleteFunc(slices.Compact(settled), func(other string) bool { return other == name || other == "*" })
		r.Properties, r.Complete = r.Properties.With(name, nil), false
	}
	return r
}
