package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/datalookup/datalookup/internal/catalog"
)

const cartSchema = `{
	"typeName": "AWS::Shop::Cart", "primaryIdentifier": ["/properties/Shop", "/properties/Id"],
	"conditionalCreateOnlyProperties": ["/properties/Shop"],
	"definitions": {"Text": {"type": "string"}},
	"properties": {
		"Id": {"$ref": "#/definitions/Text"}, "Shop": {"$ref": "#/definitions/Text"},
		"Lines": {"type": "array", "items": {"properties": {"Item": {"$ref": "#/definitions/Text"}}}}
	}}`

const cartSpec = `{"schema": {
	"resource": {"entities": [
		{"cloudFormationType": "AWS::Shop::Cart", "cfnRefIdentifier": ["Id"], "properties": {
			"Shop": {"type": {"type": "string"}, "causesReplacement": "yes"},
			"Newer": {"type": {"type": "string"}, "causesReplacement": "yes"},
			"Lines": {"type": {"type": "array", "element": {"type": "ref", "reference": {"$ref": "1"}}}}}},
		{"cloudFormationType": "AWS::Shop::Item", "primaryIdentifier": ["Id"],
			"attributes": {"Id": {"type": {"type": "string"}}}, "properties": {"Doc": {"type": {"type": "json"}}}},
		{"cloudFormationType": "AWS::Serverless::Api", "cloudFormationTransform": "AWS::Serverless-2016-10-31"}]},
	"typeDefinition": {"entities": [{"$id": "1", "properties": {"Item": {"type": {"type": "string"},
		"causesReplacement": "yes", "relationshipRefs": [{"cloudFormationType": "AWS::Shop::Item"}]}}}]}}}`

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func gzipped(t *testing.T, data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, err := w.Write(data)
	must(t, err, w.Close())
	return out.Bytes()
}

func writeInputs(t *testing.T, specMember string) (schemasPath, specPath string) {
	var schemas, spec bytes.Buffer
	zipper, tarrer := zip.NewWriter(&schemas), tar.NewWriter(&spec)
	must(t, zipper.AddFS(fstest.MapFS{"cart.json": {Data: []byte(cartSchema)}}), zipper.Close())
	must(t, tarrer.AddFS(fstest.MapFS{specMember: {Data: gzipped(t, []byte(cartSpec))}}), tarrer.Close())
	schemasPath, specPath = filepath.Join(t.TempDir(), "schemas.zip"), filepath.Join(t.TempDir(), "spec.tgz")
	must(t, os.WriteFile(schemasPath, schemas.Bytes(), 0o600), os.WriteFile(specPath, gzipped(t, spec.Bytes()), 0o600))
	return schemasPath, specPath
}

func TestMerge(t *testing.T) {
	schemasPath, specPath := writeInputs(t, "package/db.json.gz")
	types, err := readSchemas(schemasPath)
	must(t, err)
	s, err := readSpec(specPath)
	must(t, err)
	s.merge(types)

	type fields = map[string]*catalog.Property
	text := &catalog.Property{Kind: catalog.Scalar}
	line := &catalog.Property{Kind: catalog.Object, Fields: fields{"Item": {Kind: catalog.Scalar, RefersTo: []string{"AWS::Shop::Item"}}}}
	want := map[string]*catalog.Type{
		"AWS::Shop::Cart": {
			Name: "AWS::Shop::Cart", Identifier: []string{"Shop", "Id"}, RefPath: "Id",
			Replacing: []string{"Newer"}, MayReplace: []string{"Lines.Item", "Shop"},
			Root: &catalog.Property{Kind: catalog.Object, Fields: fields{"Id": text, "Shop": text, "Lines": {Kind: catalog.List, Item: line}}},
		},
		"AWS::Shop::Item": {
			Name: "AWS::Shop::Item", Identifier: []string{"Id"}, SpecOnly: true,
			Root: &catalog.Property{Kind: catalog.Object, Fields: fields{"Id": text, "Doc": {}}},
		},
	}
	if diff := cmp.Diff(want, types); diff != "" {
		t.Error(diff)
	}
}

func TestSameInputsGiveSameBytes(t *testing.T) {
	schemasPath, specPath := writeInputs(t, "package/db.json.gz")
	outputs := map[string]bool{}
	for range 10 {
		folder := t.TempDir()
		must(t, generate(schemasPath, specPath, folder))
		blocks, err := os.ReadFile(filepath.Join(folder, "types.bin"))
		must(t, err)
		outputs[string(blocks)] = true
	}
	if len(outputs) != 1 {
		t.Errorf("ten runs gave %d different outputs", len(outputs))
	}
}

func TestAPointerThatNamesNoPropertyIsRefused(t *testing.T) {
	var archive bytes.Buffer
	zipper, path := zip.NewWriter(&archive), filepath.Join(t.TempDir(), "schemas.zip")
	stray := strings.Replace(cartSchema, `["/properties/Shop"]`, `["/properties/Lines/*/Item", "/properties/Lines/properties/Item"]`, 1)
	must(t, zipper.AddFS(fstest.MapFS{"cart.json": {Data: []byte(stray)}}), zipper.Close())
	must(t, os.WriteFile(path, archive.Bytes(), 0o600))
	const want = "AWS::Shop::Cart: a pointer to Lines.properties.Item names no property; give the type Mends in facts.txt"
	if _, err := readSchemas(path); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestAnotherPackageIsRefused(t *testing.T) {
	schemasPath, specPath := writeInputs(t, "package/index.js")
	want := specPath + ": looking for package/db.json.gz: EOF"
	if err := generate(schemasPath, specPath, t.TempDir()); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
