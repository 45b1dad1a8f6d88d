package adopt

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/project"
)

// sharing returns why a file that a template includes must stay, or "". Another template that includes it would lack the lookups.
func (r *run) sharing(includer *project.File, snippet string) string {
	isSnippet := func(path string) bool { return project.SameFile(path, snippet) }
	for _, uses := range r.templates {
		if other := uses[0].Today; other.Name != includer.Name && slices.ContainsFunc(other.Paths()[1:], isSnippet) {
			return "several of these templates include its file"
		}
	}
	reason := ""
	// What cannot be read is passed over. The summary tells of the templates that are not found here.
	_ = filepath.WalkDir(folderOfBoth(includer.Dir, snippet)+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case r.ctx.Err() != nil:
			return fs.SkipAll
		case err != nil:
			return nil //nolint:nilerr // see above
		case entry.IsDir() && !strings.HasSuffix(path, string(filepath.Separator)) && (entry.Name()[0] == '.' || entry.Name() == "node_modules"):
			return fs.SkipDir
		case !entry.Type().IsRegular() || !slices.Contains([]string{".yaml", ".yml", ".json", ".template"}, strings.ToLower(filepath.Ext(path))):
			return nil
		}
		if project.SameFile(path, includer.Name) || !slices.ContainsFunc(r.includedBy(path, filepath.Base(snippet)), isSnippet) {
			return nil
		}
		reason = filepath.ToSlash(path) + " includes its file too, and would lack the lookup"
		return fs.SkipAll
	})
	return reason
}

// includedBy returns the local files that a template includes. To save time, it parses none that lacks a text.
func (r *run) includedBy(path, text string) []string {
	content, _ := os.ReadFile(path)
	// In UTF-16 the text has zeros between its letters.
	if !bytes.Contains(bytes.ReplaceAll(content, []byte{0}, nil), []byte(text)) {
		return nil
	}
	file, err := project.Read(path, bytes.NewReader(content))
	if err != nil {
		return nil
	}
	return r.expand(file.Document, file).LocalFiles()
}

// folderOfBoth returns the nearest folder, from one upwards, that also holds a file.
func folderOfBoth(folder, file string) string {
	way, _ := filepath.Rel(folder, file)
	folder = filepath.Clean(folder)
	for step := range strings.SplitSeq(way, string(filepath.Separator)) {
		if step == ".." {
			folder = filepath.Join(folder, step)
		}
	}
	return folder
}
