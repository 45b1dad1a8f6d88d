package cli

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// save writes a command's rendered templates, and the snapshot if one was asked for.
func (s *session) save(ctx context.Context, rendered ...project.Rendered) error {
	files := make([]outputFile, len(rendered))
	for i, r := range rendered {
		files[i] = outputFile{r.Path, r.Text, func(old []byte) error { return s.checkOldRendering(r, old) }}
	}
	return s.saveFiles(ctx, files...)
}

// finish writes the snapshot, if one was asked for and nothing failed, and then shows the result.
func (s *session) finish(ctx context.Context, model view.Model, findings diag.List) error {
	if !findings.Failed() {
		if err := s.save(ctx); err != nil {
			return err
		}
	}
	return s.show(model, s.output.format, findings)
}

// saveFiles writes all the files or none, with the snapshot if one was asked for.
func (s *session) saveFiles(ctx context.Context, files ...outputFile) error {
	var dropped []string
	if s.recorder != nil {
		if isTemplate(s.answers.record) {
			return wouldOverwrite(s.answers.record, "the snapshot would overwrite this template", "Choose another place for it.")
		}
		if err := s.recorder.RecordAccount(ctx); err != nil {
			return err
		}
		format := template.YAML
		if strings.EqualFold(filepath.Ext(s.answers.record), ".json") {
			format = template.JSON
		}
		text, err := s.recorder.Marshal(format)
		if err != nil {
			return err
		}
		files = append(files, outputFile{s.answers.record, text, func(old []byte) (err error) {
			dropped, err = droppedEntries(s.answers.record, old, text)
			return err
		}})
	}
	if err := writeFiles(ctx, files, s.inputs); err != nil {
		return err
	}
	if len(dropped) > 0 {
		s.warn(diag.Diagnostic{
			Code: diag.DroppedEntries, File: s.answers.record,
			Cause: "the old snapshot had entries for " + diag.Some(dropped, 5) + " that this run did not ask for, and they are gone",
			Fix:   "If another template or environment needs them, record a file for each.",
		})
	}
	return nil
}

func isTemplate(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	text, err := os.ReadFile(path)
	if err == nil {
		_, err = project.Read(path, bytes.NewReader(text))
	}
	return err == nil
}

// droppedEntries returns the types for which the old snapshot answered something that the new one does not.
// It fails if the old file is no snapshot.
func droppedEntries(path string, old, text []byte) ([]string, error) {
	before, err := snapshot.Read(path, bytes.NewReader(old))
	if err != nil {
		return nil, wouldOverwrite(path, "this file cannot be read as a snapshot, so it is not replaced", "Choose another place for the snapshot, or delete the file.")
	}
	after, err := snapshot.Read(path, bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	return before.MissingFrom(after), nil
}

// checkOldRendering refuses to replace a file that is not an earlier result of render.
func (s *session) checkOldRendering(r project.Rendered, old []byte) error {
	if bytes.Equal(old, s.stdinText.Bytes()) {
		return wouldOverwrite(r.Path, "the output would overwrite this input", "Choose another place for it.")
	}
	const fix = "Choose another folder for --out, or delete the file."
	before, err := project.Read(r.Path, bytes.NewReader(old))
	switch {
	case err != nil:
		return wouldOverwrite(r.Path, "this file is not a rendered template, so it is not replaced", fix)
	case cfn.HasLookups(before.Root):
		return wouldOverwrite(r.Path, "this template has lookups, so it is a source, and is not replaced", fix)
	case slices.ContainsFunc(cfn.Transforms(before.Root), cfn.IsMacro):
		return wouldOverwrite(r.Path, "this template names DataLookup in its Transform, so it is a source, and is not replaced", fix)
	case before.Root.Get("Metadata").Get("DataLookup") != nil:
		return nil
	}
	// A template without lookups is rendered without a record, so only its resources tell where it came from.
	after, err := project.Read(r.Path, bytes.NewReader(r.Text))
	if err != nil {
		return err
	}
	resources := before.Root.Get("Resources").Entries()
	lost := slices.DeleteFunc(slices.Clone(resources), func(resource tree.Field) bool {
		other := after.Root.Get("Resources").Get(resource.Key)
		return other != nil && other.Get("Type").Scalar() == resource.Value.Get("Type").Scalar()
	})
	switch {
	case len(lost) == len(resources):
		return wouldOverwrite(r.Path, "this is another template, which DataLookup did not render, so it is not replaced", fix)
	case len(lost) > 0 && !r.Nested && !namesRenderedChild(r.Path, before.Root):
		return wouldOverwrite(r.Path, "this template has the resource "+diag.Clip(lost[0].Key, 80)+
			", which the new one lacks, and nothing shows that DataLookup rendered it, so it is not replaced", fix)
	}
	return nil
}

// namesRenderedChild reports whether a template points to a file that is named as render names those of its nested stacks.
func namesRenderedChild(path string, root *tree.Node) bool {
	stem := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	return slices.ContainsFunc(root.Get("Resources").Entries(), func(resource tree.Field) bool {
		properties := resource.Value.Get("Properties")
		location := cmp.Or(properties.Get("TemplateURL"), properties.Get("Location")).Scalar()
		return cfn.IsChild(resource.Value) && strings.HasPrefix(location, stem+"."+resource.Key+".")
	})
}

func wouldOverwrite(path, cause, fix string) error {
	return diag.Diagnostic{Code: diag.WouldOverwrite, File: path, Cause: cause, Fix: fix}
}
