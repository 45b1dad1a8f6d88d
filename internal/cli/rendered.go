package cli

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// receiptsName is the file in which render --out notes the templates that it wrote without a record.
// A mark in such a template would be deployed with it.
const receiptsName = ".datalookup-rendered"

// receipts has the digest of each such template, by its name in the folder.
type receipts map[string]string

func readReceipts(text []byte) receipts {
	found := receipts{}
	for line := range strings.Lines(string(text)) {
		if digest, name, ok := strings.Cut(strings.TrimRight(line, "\r\n"), "  "); ok {
			found[name] = digest
		}
	}
	return found
}

// addTo returns the text of a file of receipts, with these in it.
func (r receipts) addTo(old []byte) (text []byte, _ error) {
	all := readReceipts(old)
	maps.Copy(all, r)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		text = fmt.Appendf(text, "%s  %s\n", all[name], name)
	}
	return text, nil
}

// digestOfText is the same whichever line ends a checkout gives the file.
func digestOfText(text []byte) string {
	if clean, err := template.ReadText(bytes.NewReader(text)); err == nil {
		text = clean
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

// renderedFiles returns the files to write for a tree, in which parents come before their children.
func (s *session) renderedFiles(dir string, rendered []project.Rendered) (files []outputFile) {
	path := filepath.Join(dir, receiptsName)
	text, _ := os.ReadFile(path) // without it, fewer files may be replaced
	folder, fresh := outFolder{receipts: readReceipts(text), stdin: s.stdinText.Bytes(), children: map[string]bool{}}, receipts{}
	for _, r := range rendered {
		files = append(files, outputFile{path: r.Path, text: r.Text, mayReplace: func(old []byte) error { return folder.mayReplace(r, old) }})
		if !r.HasRecord {
			fresh[filepath.Base(r.Path)] = digestOfText(r.Text)
		}
		folder.noteChildren(r.Path)
	}
	if len(fresh) > 0 {
		files = append(files, outputFile{path: path, merge: fresh.addTo})
	}
	return files
}

// outFolder tells what render wrote in a folder from what people did.
type outFolder struct {
	receipts receipts
	stdin    []byte
	// children has the files that the folder's old templates name as their nested stacks.
	children map[string]bool
}

func (o outFolder) noteChildren(path string) {
	if old := templateAt(path); old != nil {
		for _, resource := range old.Root.Get("Resources").Entries() {
			o.children[childLocation(resource.Value)] = true
		}
	}
}

func (o outFolder) mayReplace(r project.Rendered, old []byte) error {
	if bytes.Equal(old, o.stdin) {
		return wouldOverwrite(r.Path, "the output would overwrite this input", "Choose another place for it.")
	}
	const fix = "Choose another folder for --out, or delete the file."
	name, digest := filepath.Base(r.Path), digestOfText(old)
	before, err := project.Read(r.Path, bytes.NewReader(old))
	switch {
	case err != nil:
		return wouldOverwrite(r.Path, "this file is not a rendered template, so it is not replaced", fix)
	case cfn.HasLookups(before.Root):
		return wouldOverwrite(r.Path, "this template has lookups, so it is a source, and is not replaced", fix)
	case cfn.NamesMacro(before.Root):
		return wouldOverwrite(r.Path, "this template names "+cfn.MacroOf(before.Root)+" in its Transform, so it is a source, and is not replaced", fix)
	case before.Root.Get("Metadata").Get(keep.RecordKey) != nil, digest == o.receipts[name], digest == digestOfText(r.Text):
		return nil
	case o.receipts[name] != "":
		return wouldOverwrite(r.Path, "this template has changed since DataLookup rendered it, so it is not replaced", fix)
	case r.Nested && o.children[name], !r.Nested && namesRenderedChild(name, before.Root):
		// A tree that has no receipts is known by the names that render made up for its files.
		return nil
	}
	return wouldOverwrite(r.Path, "nothing shows that DataLookup rendered this template, so it is not replaced", fix)
}

// namesRenderedChild reports whether a template points to a file that is named as render names those of its nested stacks.
func namesRenderedChild(name string, root *tree.Node) bool {
	stem := strings.TrimSuffix(name, filepath.Ext(name))
	return slices.ContainsFunc(root.Get("Resources").Entries(), func(resource tree.Field) bool {
		location, made := childLocation(resource.Value), stem+"."+resource.Key
		return location == made+".yaml" || location == made+".json"
	})
}

func childLocation(resource *tree.Node) string {
	if !cfn.IsChild(resource) {
		return ""
	}
	properties := resource.Get("Properties")
	return cmp.Or(properties.Get("TemplateURL"), properties.Get("Location")).Scalar()
}
