package main

import (
	"archive/tar"
	"compress/gzip"
	"fmt"
	"os"

	"github.com/go-json-experiment/json"
)

// spec is the part of the npm package @aws-cdk/aws-service-spec that the catalog uses.
type spec struct {
	resources []resource
	// definitions has the properties of each nested object type, by ID.
	definitions map[string]map[string]property
}

type resource struct {
	Name        string              `json:"cloudFormationType"`
	Transform   string              `json:"cloudFormationTransform"`
	Identifier  []string            `json:"primaryIdentifier"`
	Ref         []string            `json:"cfnRefIdentifier"`
	ARNTemplate string              `json:"arnTemplate"`
	Properties  map[string]property `json:"properties"`
	Attributes  map[string]property `json:"attributes"`
	// Replacing has paths that the spec cannot mark in a definition that is used twice.
	Replacing [][]string `json:"additionalReplacementProperties"`
	Tags      struct {
		Property string `json:"tagPropertyName"`
	} `json:"tagInformation"`
}

type property struct {
	Type valueType `json:"type"`
	// Replacement is "yes", "maybe" or "".
	Replacement   string `json:"causesReplacement"`
	Relationships []struct {
		Type string `json:"cloudFormationType"`
	} `json:"relationshipRefs"`
}

type valueType struct {
	Kind      string     `json:"type"`
	Element   *valueType `json:"element"`
	Reference struct {
		ID string `json:"$ref"`
	} `json:"reference"`
}

// readSpec reads the tarball that npm pack writes.
func readSpec(path string) (*spec, error) {
	const member = "package/db.json.gz"
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err
	}
	archive := tar.NewReader(unzipped)
	for name := ""; name != member; {
		header, err := archive.Next()
		if err != nil {
			return nil, fmt.Errorf("looking for %s: %w", member, err)
		}
		name = header.Name
	}
	text, err := gzip.NewReader(archive)
	if err != nil {
		return nil, err
	}
	var database struct {
		Schema struct {
			Resource struct {
				Entities []resource `json:"entities"`
			} `json:"resource"`
			TypeDefinition struct {
				Entities []struct {
					ID         string              `json:"$id"`
					Properties map[string]property `json:"properties"`
				} `json:"entities"`
			} `json:"typeDefinition"`
		} `json:"schema"`
	}
	if err := json.UnmarshalRead(text, &database); err != nil {
		return nil, err
	}
	s := &spec{resources: database.Schema.Resource.Entities, definitions: map[string]map[string]property{}}
	for _, definition := range database.Schema.TypeDefinition.Entities {
		s.definitions[definition.ID] = definition.Properties
	}
	return s, nil
}
