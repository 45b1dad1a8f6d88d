package keep

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/stored"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

const (
	// lockVersion is that of the file's format. Every release must go on reading version 1.
	lockVersion = 1
	lockHeading = "# The answers that datalookup lock keeps. To move one, run it with --refresh NAME.\n"
	restoreFix  = "Restore the file from version control, or remove that entry and run datalookup lock."
)

var lockFileKeys, lockEntryKeys = stored.KeysOf[stored.LockFile](), stored.KeysOf[stored.LockEntry]()

var conflictMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7})( |\r?$)`)

var entryLine = regexp.MustCompile(`(?m)^  "[0-9a-f]{32}": \{.*\}$`)

// withoutTwins blanks an entry that repeats another exactly, as it does after a merge of two branches that both added it.
func withoutTwins(text []byte) []byte {
	seen := map[string]bool{}
	return entryLine.ReplaceAllFunc(text, func(line []byte) []byte {
		if seen[string(line)] {
			return nil
		}
		seen[string(line)] = true
		return line
	})
}

func tooLarge(name, verb string, reason error) error {
	return diag.Diagnostic{
		Code: diag.TooLarge, File: name, Cause: "the lock file " + verb + " too large: " + diag.Of(reason).Cause,
		Fix: "Use a lock file for each environment or team, or drop unused answers with --prune.",
	}
}

// ReadLock reads a lock file. Its error is a diag.Diagnostic.
func ReadLock(name string, r io.Reader) (*Lock, error) {
	refuse := func(line int32, fix, format string, args ...any) (*Lock, error) {
		return nil, diag.Diagnostic{Code: diag.InvalidLockFile, File: name, Line: int(line), Cause: fmt.Sprintf(format, args...), Fix: fix}
	}
	text, err := template.ReadText(r)
	if err != nil {
		return nil, template.InFile(name, err)
	}
	if marker := conflictMarker.FindIndex(text); marker != nil {
		return refuse(int32(bytes.Count(text[:marker[0]], []byte("\n"))+1), "Keep one side of each entry that both have, and every entry that only one has.",
			"the lock file holds a merge conflict")
	}
	document, err := template.Read(name, bytes.NewReader(withoutTwins(text)))
	if diag.Is(err, diag.TooLarge) {
		return nil, tooLarge(name, "is", err)
	} else if err != nil {
		return nil, err
	}
	root := document.Root
	switch version := root.Get("Version"); {
	case version == nil, !root.Get("Answers").Is(tree.Map) && version.Scalar() == tree.NewInt(lockVersion).Text:
		return refuse(0, "Name a file that datalookup lock wrote.", "this is not a lock file")
	case version.Scalar() != tree.NewInt(lockVersion).Text:
		return refuse(version.Origin.Line, "If a newer DataLookup wrote it, upgrade this one.", "this is not a lock file of version %d", lockVersion)
	}
	if key, stray := strayKey(root, lockFileKeys); stray {
		return refuse(key.Origin.Line, "Name a file that datalookup lock wrote.", "a lock file has no key %s", diag.Clip(key.Key, 80))
	}
	l := NewLock(name)
	for _, f := range root.Get("Answers").Fields {
		e, ok := readLocked(f.Value)
		if !ok {
			return refuse(f.Origin.Line, restoreFix, "the entry %s is damaged", diag.Clip(f.Key, digestLength))
		}
		// A formatter may have sorted the keys, and both digests depend on their order.
		if digestOf(e.question) != f.Key {
			e.question = inSpellingOrder(e.question)
		}
		if f.Value.Get("Check").Scalar() != e.check() {
			e.values = inKeyOrder(e.values, f.Value.Get("KeyOrder").Elements())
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

func strayKey(n *tree.Node, known stored.Keys) (tree.Field, bool) {
	for _, f := range n.Entries() {
		if !slices.Contains(known.Required, f.Key) && !slices.Contains(known.Optional, f.Key) {
			return f, true
		}
	}
	return tree.Field{}, false
}

func readLocked(n *tree.Node) (e locked, ok bool) {
	if _, stray := strayKey(n, lockEntryKeys); stray || !n.Get("Question").Is(tree.Map) || n.Get("Values") == nil {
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
	return n.With("KeyOrder", keyOrder(e.values)).With("Check", tree.NewString(e.check()))
}

// check is a digest of the answer. It also makes two branches that change one entry conflict,
// where a merge could otherwise pair one resource's identifier with another's values.
func (e locked) check() string {
	return digestOf(tree.NewList(tree.NewStrings(e.identifiers), valuesNode(e.values), tree.NewStrings(e.passed)))
}

// Marshal returns the file's text, which depends on the answers alone. Each entry is one line, so that no merge can
// conflict inside one. A blank line follows it, so that edits of neighbours do not conflict at all.
func (l *Lock) Marshal() ([]byte, error) {
	text := fmt.Appendf(nil, "%sVersion: %d\nAnswers:", lockHeading, lockVersion)
	if len(l.entries) == 0 {
		text = append(text, " {}\n"...)
	}
	for _, digest := range inOrder(l.entries) {
		text = append(template.AppendLine(fmt.Appendf(text, "\n  %q: ", digest), l.entries[digest].node()), '\n')
	}
	// A file that could not be read again would lose every answer.
	if _, err := template.Read(l.Name, bytes.NewReader(text)); diag.Is(err, diag.TooLarge) {
		return nil, tooLarge(l.Name, "would be", err)
	} else if err != nil {
		return nil, err
	}
	return text, nil
}
