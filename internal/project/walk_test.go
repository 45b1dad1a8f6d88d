package project

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func walk(t *testing.T, path string) (*Stack, error) {
	t.Helper()
	r, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer r.Close()
	file, err := Read(path, r)
	if err != nil {
		t.Fatal(err)
	}
	return Walk(t.Context(), file, Options{})
}

// chain writes templates 0 to depth, of which each nests the next that many times.
func chain(t *testing.T, depth, times int) string {
	t.Helper()
	dir := t.TempDir()
	for level := range depth + 1 {
		text := "Resources:\n  Topic: {Type: AWS::SNS::Topic}\n"
		for i := 0; i < times && level < depth; i++ {
			text += fmt.Sprintf("  TheNextNestedStack%d: {Type: AWS::CloudFormation::Stack, Properties: {TemplateURL: %d.yaml}}\n", i, level+1)
		}
		if err := os.WriteFile(filepath.Join(dir, fmt.Sprint(level, ".yaml")), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(dir, "0.yaml")
}

func TestTreeThatDoublesAtEachDepthIsRefused(t *testing.T) {
	_, err := walk(t, chain(t, 40, 2))
	if err == nil || !strings.Contains(err.Error(), "there are more than 2500 nested stacks") {
		t.Errorf("got %v", err)
	}
}

func TestDeepTreeGetsShortDistinctNames(t *testing.T) {
	const depth = 30
	top, err := walk(t, chain(t, depth, 1))
	if err != nil {
		t.Fatal(err)
	}
	files, err := top.RenderTree("build", "top.yaml", "")
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for i, file := range files {
		name := filepath.Base(file.Path)
		if names[name] = true; len(name) > 255 || i > 0 && !strings.Contains(string(files[i-1].Text), "TemplateURL: "+name+"}") {
			t.Errorf("%s is too long, or its parent does not point to it", name)
		}
	}
	if len(names) != depth+1 {
		t.Errorf("got %d names", len(names))
	}
}

func TestCircleThroughALinkIsFound(t *testing.T) {
	path := chain(t, 1, 1)
	child := filepath.Join(filepath.Dir(path), "1.yaml")
	if err := os.Remove(child); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(path, child); err != nil {
		t.Skip(err)
	}
	top, err := walk(t, path)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := top.Findings().Error(), "a template includes itself: "+path+" -> "+child; !strings.Contains(got, want) {
		t.Errorf("got %s", got)
	}
}

func TestAnalysisStopsAtTheDeadline(t *testing.T) {
	file, err := Read("t.yaml", strings.NewReader(`Resources:
  Vpc: {Type: Lookup::EC2::VPC}
  Subnet: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc}}`))
	if err != nil {
		t.Fatal(err)
	}
	top, err := Walk(t.Context(), file, Options{})
	if err != nil {
		t.Fatal(err)
	}
	late, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	const want = "t.yaml: time ran out while working out where the answers go. Raise --timeout, or split the template."
	if err := top.Trace(late); err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if err := top.Trace(t.Context()); err != nil || len(top.DestinationsOf("Vpc", "")) != 1 {
		t.Errorf("in time: got %v and %v", err, top.DestinationsOf("Vpc", ""))
	}
}
