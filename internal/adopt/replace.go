package adopt

import (
	"errors"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// adoptSite decides what takes the place of a site.
func (a *adoption) adoptSite(s *site) error {
	switch {
	case len(s.mentions) == 0:
		return a.adoptImport(s)
	case s.stay != "" && s.quiet:
		return nil
	}
	var text strings.Builder
	copied := 0
	for _, m := range s.mentions {
		r, err := a.readingOfID(s, m)
		if err != nil {
			return err
		}
		if r.lookup == nil {
			continue
		}
		if m.text == s.node.Text && !s.subText {
			a.replacements[s.written.node] = r.value()
			return nil
		}
		text.WriteString(s.node.Text[copied:m.start] + r.variable())
		copied = m.start + len(m.text)
	}
	if copied == 0 {
		return nil
	}
	replacement := tree.NewString(text.String() + s.node.Text[copied:])
	if !s.subText {
		replacement = object("Fn::Sub", replacement)
	}
	a.replacements[s.written.node] = replacement
	return nil
}

// readingOfID returns what stands for a pasted ID. It has no lookup if the ID stays.
func (a *adoption) readingOfID(s *site, m mention) (reading, error) {
	if m.doubtful {
		if _, err := a.finder.locate(m.id); err != nil {
			return reading{}, nil // the text is a name, not an ID
		}
	}
	at := s.position
	// In a script, an ID may be far below the start of the string.
	if line, written := s.written.editor.Line(s.written.node, m.start); written {
		at.line = line
	}
	if s.stay != "" {
		a.leave(at, m.text, s.stay)
		return reading{}, nil
	}
	r, err := a.finder.findValue(m.id)
	if reason := refusal(""); errors.As(err, &reason) {
		a.leave(at, m.text, string(reason))
		return reading{}, nil
	} else if err != nil {
		return reading{}, err
	}
	a.lookups.use(r.lookup, s.guard, "")
	a.adopted(at, m.text, r, false)
	for _, use := range a.uses {
		if s.guard.passes(use) {
			a.expect(use, r, m.text)
		}
	}
	return r, nil
}
