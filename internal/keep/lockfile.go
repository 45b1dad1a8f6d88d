package keep

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

const (
	// lockVersion is that of the file's format. Every release must go on reading version 1.
	lockVersion = 1
	lockHeading = "# The answers that datalookup lock keeps. To move one, run it with --refresh NAME.\n"
	restoreFix  = "Restore the file from version control, or remove that entry and run datalookup lock."
)

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})( |\r?$)`)

// ReadLock reads a lock file. Its error is a diag.Diagnostic.
func ReadLock(name string, r io.Reader) (*Lock, error) {
	refuse := func(line int32, fix, format string, args ...any) (*Lock, error) {
		return nil, diag.Diagnostic{Code: diag.InvalidLockFile, File: name, Line: int(line), Cause: fmt.Sprintf(format, args...), Fix: fix}
	}
	var text bytes.Buffer
	document, err := template.Read(name, io.TeeReader(r, &text))
	if marker := conflictMarker.FindIndex(text.Bytes()); marker != nil {
		return refuse(int32(bytes.Count(text.Bytes()[:marker[0]], []byte("\n"))+1), "Keep one side of each entry that both have, and every entry that only one has.",
			"the lock file holds a merge conflict")
	}
	if err != nil {
		return nil, err
	}
	root := document.Root
	switch version := root.Get("Version"); {
	case version == nil, !root.Get("Answers").Is(tree.Map) && version.Scalar() == tree.NewInt(lockVersion).Text:
		return refuse(0, "Name a file that datalookup lock wrote.", "this is not a lock file")
	case version.Scalar() != tree.NewInt(lockVersion).Text:
		return refuse(version.Origin.Line, "If a newer DataLookup wrote it, upgrade this one.", "this is not a lock file of version %d", lockVersion)
	}
	if key, stray := strayKey(root, "Version", "Answers"); stray {
		return refuse(key.Origin.Line, "Name a file that datalookup lock wrote.", "a lock file has no key %s", diag.Clip(key.Key, 80))
	}
	l := NewLock(name)
	for _, f := range root.Get("Answers").Fields {
		e, ok := readLocked(f.Value)
		if !ok {
			return refuse(f.Origin.Line, restoreFix, "the entry %s is damaged", diag.Clip(f.Key, digestLength))
		}
		if digestOf(e.question) != f.Key {
			return refuse(f.Origin.Line, restoreFix, "the Question of the entry %s has been edited", diag.Clip(f.Key, digestLength))
		}
		if f.Value.Get("Check").Scalar() != e.check() {
			return refuse(f.Origin.Line, restoreFix, "the answer in the entry %s has been edited, cut short or merged from two versions", f.Key)
		}
		l.entries[f.Key] = e
	}
	l.original = maps.Clone(l.entries)
	return l, nil
}

func strayKey(n *tree.Node, known ...string) (tree.Field, bool) {
	for _, f := range n.Entries() {
		if !slices.Contains(known, f.Key) {
			return f, true
		}
	}
	return tree.Field{}, false
}

func readLocked(n *tree.Node) (e locked, ok bool) {
	if _, stray := strayKey(n, "Question", "Identifiers", "Values", "Passed", "Check"); stray || !n.Get("Question").Is(tree.Map) || n.Get("Values") == nil {
		return e, false
	}
	var identified, valued bool
	e.question = asData(n.Get("Question"))
	e.identifiers, identified = readIdentifiers(n.Get("Identifiers"))
	e.values, valued = readValues(n.Get("Values"))
	e.passed, _ = readIdentifiers(n.Get("Passed"))
	return e, identified && valued && len(e.values) == len(n.Get("Values").Items) && (len(e.identifiers) > 0 || len(e.values) == 0)
}

func (e locked) node() *tree.Node {
	n := tree.NewMap().With("Question", e.question).With("Identifiers", tree.NewStrings(e.identifiers)).With("Values", valuesNode(e.values))
	if len(e.passed) > 0 {
		n = n.With("Passed", tree.NewStrings(e.passed))
	}
	return n.With("Check", tree.NewString(e.check()))
}

// check is a digest of the answer. It also makes two branches that change one entry conflict,
// where a merge could otherwise pair one resource's identifier with another's values.
func (e locked) check() string {
	return digestOf(tree.NewList(tree.NewStrings(e.identifiers), valuesNode(e.values), tree.NewStrings(e.passed)))
}

// Marshal returns the file's text, which depends on the answers alone.
func (l *Lock) Marshal() ([]byte, error) {
	answers := tree.NewMap()
	for _, digest := range inOrder(l.entries) {
		answers.Fields = append(answers.Fields, tree.Field{Key: digest, Value: l.entries[digest].node()})
	}
	text, err := template.Marshal(tree.NewMap().With("Version", tree.NewInt(lockVersion)).With("Answers", answers), template.YAML)
	return append([]byte(lockHeading), text...), err
}
