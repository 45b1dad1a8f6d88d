// Generate writes the catalog's embedded data from AWS's registry schemas and service spec.
//
// Usage: generate CloudformationSchema.zip aws-cdk-aws-service-spec.tgz OUTPUT_FOLDER
package main

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/datalookup/datalookup/internal/catalog"
)

func main() {
	if len(os.Args) != 4 {
		fmt.Fprintln(os.Stderr, "usage: generate SCHEMAS.zip SERVICE_SPEC.tgz OUTPUT_FOLDER")
		os.Exit(2)
	}
	if err := generate(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func generate(schemasPath, specPath, folder string) error {
	types, err := readSchemas(schemasPath)
	if err != nil {
		return fmt.Errorf("%s: %w", schemasPath, err)
	}
	spec, err := readSpec(specPath)
	if err != nil {
		return fmt.Errorf("%s: %w", specPath, err)
	}
	index, blocks, err := catalog.Pack(spec.merge(types))
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(folder, "index.txt"), index, 0o644),
		os.WriteFile(filepath.Join(folder, "types.bin"), blocks, 0o644),
		os.WriteFile(filepath.Join(folder, "arns.txt"), spec.arnTemplates(), 0o644),
	)
}

func readSchemas(path string) (map[string]*catalog.Type, error) {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	names, err := fs.Glob(archive, "*.json")
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		return nil, errors.New("the archive has no schemas at its top level")
	}
	var strays []error
	types := map[string]*catalog.Type{}
	for _, name := range names {
		schema, err := fs.ReadFile(archive, name)
		if err != nil {
			return nil, err
		}
		t, err := catalog.FromSchema(schema)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, path := range t.StrayPaths() {
			strays = append(strays, fmt.Errorf("%s: a pointer to %s names no property; give the type Mends in facts.txt", t.Name, path))
		}
		types[t.Name] = t
	}
	return types, errors.Join(strays...)
}
