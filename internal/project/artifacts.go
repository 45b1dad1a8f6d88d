package project

import (
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/tree"
)

// WithoutLocalArtifacts returns a resource with a stand-in wherever packaging would upload something local and write its address.
// SAM's Globals must be merged into the resource already.
func WithoutLocalArtifacts(resource, standIn *tree.Node) *tree.Node {
	typeName, properties := resource.Get("Type").Scalar(), resource.Get("Properties")
	for _, property := range catalog.FactsOf(typeName).Packaged {
		properties = edit(properties, strings.Split(property, "."), func(location *tree.Node) *tree.Node {
			if isLocal(location) {
				return standIn
			}
			return location
		})
	}
	switch {
	case sam.BuildsImage(typeName, properties):
		// A packaged template keeps the Dockerfile in its Metadata, and names the image in a registry.
		if image := properties.Get("ImageUri"); image == nil || image.IsScalar() && !strings.Contains(image.Text, ".dkr.ecr.") {
			properties = properties.With("ImageUri", standIn)
		}
	case sam.LacksCode(typeName, properties):
		properties = properties.With("CodeUri", standIn)
	}
	return resource.With("Properties", properties)
}
