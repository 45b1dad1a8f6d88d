package cli

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/internal/template"
)

// finish writes the snapshot, if one was asked for and nothing failed, and then shows the result.
func (s *session) finish(ctx context.Context, model view.Model, findings diag.List) error {
	if !findings.Failed() {
		if err := s.saveFiles(ctx); err != nil {
			return err
		}
	}
	return s.show(model, s.output.format, findings)
}

// saveFiles writes all the files or none, with the snapshot if one was asked for.
func (s *session) saveFiles(ctx context.Context, files ...outputFile) error {
	if s.recorder != nil {
		if err := s.recorder.RecordAccount(ctx); err != nil {
			return err
		}
		if templateAt(s.answers.record) != nil {
			return wouldOverwrite(s.answers.record, "the snapshot would overwrite this template", "Choose another place for it.")
		}
		files = append(files, outputFile{path: s.answers.record, merge: s.mergeSnapshot})
	}
	return writeFiles(ctx, files, s.inputs)
}

func (s *session) mergeSnapshot(old []byte) ([]byte, error) {
	path, format := s.answers.record, template.YAML
	if strings.EqualFold(filepath.Ext(path), ".json") {
		format = template.JSON
	}
	if len(old) == 0 {
		return s.recorder.Marshal(format)
	}
	stored, err := snapshot.Read(path, bytes.NewReader(old))
	if err != nil {
		return nil, wouldOverwrite(path, "this file cannot be read as a snapshot, so it is not replaced", "Choose another place for the snapshot, or delete the file.")
	}
	text, err := s.recorder.MarshalOver(stored, format)
	if err != nil {
		return nil, template.InFile(path, err)
	}
	return text, nil
}

// templateAt returns nil if there is no template at the path.
func templateAt(path string) *project.File {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, _ := os.ReadFile(path)
	file, _ := project.Read(path, bytes.NewReader(text))
	return file
}

func wouldOverwrite(path, cause, fix string) error {
	return diag.Diagnostic{Code: diag.WouldOverwrite, File: path, Cause: cause, Fix: fix}
}
