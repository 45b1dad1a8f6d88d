package cli

import (
	"bytes"
	"context"
	"os"
	"regexp"
	"slices"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template"
)

// lookupMarks recognises a template of ours that does not parse: by a lookup's Type, or by the macro in Transform.
var lookupMarks = regexp.MustCompile(`(?m)^[^#\n]*\b(?:Type["']?\s*:\s*["']?Lookup::|Transform["']?\s*:[\s\[{"'-]*(?:Name["']?\s*:[\s"']*)?(?:\d+::)?DataLookup)`)

// usesLookups picks our templates out of a repository's YAML and JSON files. A file that cannot be
// opened counts as one, so that check reports it.
func usesLookups(ctx context.Context, path string) bool {
	raw, err := os.ReadFile(path)
	if path == "-" || err != nil {
		return true
	}
	document, err := template.ReadTemplate(path, bytes.NewReader(raw))
	if err != nil {
		if text, err := template.ReadText(bytes.NewReader(raw)); err == nil {
			raw = text
		}
		return lookupMarks.Match(raw)
	}
	if cfn.UsesMacro(document.Root) {
		return true
	}
	// The lookups may be in a nested template or an include.
	file, err := project.Read(path, bytes.NewReader(raw))
	if err != nil {
		return false
	}
	top, err := project.Walk(ctx, file, project.Options{})
	return err == nil && slices.ContainsFunc(top.Followed(), func(s *project.Stack) bool { return cfn.UsesMacro(s.Root) })
}
