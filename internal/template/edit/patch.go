package edit

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/tree"
)

// patcher compares the tree that was read with the wanted one, and collects the edits that turn one into the other.
type patcher struct {
	*Editor
	edits []edit
	// anchored has what each anchor passed so far will stand for, or nil if the anchor goes.
	anchored map[*span]*tree.Node
}

func (p *patcher) edit(start, end int, text string) {
	p.edits = append(p.edits, edit{textRange{start, end}, text})
}

// value edits as little as it can, and writes the value anew only if no smaller edit will do.
func (p *patcher) value(s *span, old, wanted *tree.Node) {
	before := len(p.edits)
	if !p.inPlace(s, old, wanted) {
		p.edits = p.edits[:before]
		p.replace(s, wanted)
	}
	if s.anchor != "" {
		p.anchored[s] = wanted
	}
}

func (p *patcher) inPlace(s *span, old, wanted *tree.Node) bool {
	switch s.kind {
	case aliasSpan:
		if now, passed := p.anchored[s.target]; passed {
			return sameValues(now, wanted)
		}
		return sameValues(old, wanted)
	case shortFormSpan:
		argument := s.entries[0]
		if len(wanted.Fields) != 1 || wanted.Fields[0].Key != argument.key {
			return false
		}
		was, now := old.Fields[0].Value, wanted.Fields[0].Value
		if argument.value.kind == scalarSpan && was.Is(tree.List) {
			return sameValues(was, now) // a dotted !GetAtt
		}
		p.value(argument.value, was, now)
		return true
	case mapSpan:
		return wanted.Is(tree.Map) && p.fields(s, old, wanted)
	case listSpan:
		return wanted.Is(tree.List) && p.items(s, old, wanted)
	default:
		return sameValues(old, wanted) || p.string(s, old, wanted)
	}
}

func (p *patcher) fields(s *span, old, wanted *tree.Node) bool {
	was, now := valuesByKey(old), valuesByKey(wanted)
	written := s.values(false)
	changes := p.newChanges()
	position := map[string]int{}
	for i, e := range slices.Backward(s.entries) {
		position[e.key], changes.removed[i] = i, !e.merge && now[e.key] == nil
	}
	// A new key goes before the next one that the file has.
	var waiting []tree.Field
	for _, f := range wanted.Fields {
		if was[f.Key] == nil {
			waiting = append(waiting, f)
		} else if i, own := position[f.Key]; own {
			changes.added[i], waiting = waiting, nil
		}
	}
	changes.added[len(s.entries)] = waiting
	for _, f := range old.Fields {
		// A value that a merged alias brings in is edited at its anchor.
		if written[f.Key] != nil && now[f.Key] != nil {
			p.value(written[f.Key], f.Value, now[f.Key])
		}
	}
	return p.changeEntries(s, changes)
}

func valuesByKey(n *tree.Node) map[string]*tree.Node {
	values := make(map[string]*tree.Node, len(n.Fields))
	for _, f := range n.Fields {
		values[f.Key] = f.Value
	}
	return values
}

// items pairs the items in order. Where the lengths differ, those that have no equal are added or removed.
func (p *patcher) items(s *span, old, wanted *tree.Node) bool {
	changes := p.newChanges()
	for i, j := 0, 0; i < len(old.Items) || j < len(wanted.Items); {
		surplus := (len(wanted.Items) - j) - (len(old.Items) - i)
		switch {
		case surplus == 0, i < len(old.Items) && j < len(wanted.Items) && sameValues(old.Items[i], wanted.Items[j]):
			p.value(s.entries[i].value, old.Items[i], wanted.Items[j])
			i, j = i+1, j+1
		case surplus > 0:
			changes.added[i] = append(changes.added[i], tree.Field{Value: wanted.Items[j]})
			j++
		default:
			changes.removed[i] = true
			i++
		}
	}
	return p.changeEntries(s, changes)
}

// entryChanges has, by the index of an entry, the new entries that go before it and whether it goes. An item has no key.
type entryChanges struct {
	added   map[int][]tree.Field
	removed map[int]bool
	// firstEdit is the index of the first edit inside the collection.
	firstEdit int
}

func (p *patcher) newChanges() entryChanges {
	return entryChanges{added: map[int][]tree.Field{}, removed: map[int]bool{}, firstEdit: len(p.edits)}
}

// changeEntries reports false if the collection has no entry left that the edits could be placed by.
func (p *patcher) changeEntries(s *span, changes entryChanges) bool {
	lastKept, changed := -1, len(changes.added[len(s.entries)]) > 0
	for i := range s.entries {
		if changed = changed || changes.removed[i] || len(changes.added[i]) > 0; !changes.removed[i] {
			lastKept = i
		}
	}
	if !changed || lastKept < 0 || s.inBrackets && s.mark == 0 {
		return !changed
	}
	// The entry after a dash has no line of its own, so when it goes, the next one must take its place.
	if s.isBlockCollection() && changes.removed[0] && !p.startsLine(s.entries[0].start) && (changes.removed[1] || len(changes.added[1]) > 0) {
		return false
	}
	var insertions []edit
	for i, e := range s.entries {
		for _, f := range changes.added[i] {
			insertions = append(insertions, p.insertion(s, i, f))
		}
		if changes.removed[i] {
			p.forgetAnchors(e.value)
			p.remove(s, i, i > lastKept)
		}
	}
	// Edits at one offset are made in order, and a new entry goes before whatever the next one gains at its start.
	p.edits = slices.Insert(p.edits, changes.firstEdit, insertions...)
	for _, f := range changes.added[len(s.entries)] {
		last := s.entries[len(s.entries)-1]
		if s.isBlockCollection() {
			end := p.lineEnd(last.value.end)
			p.edit(end, end, p.blankLine(s)+"\n"+p.column(last.start)+p.blockEntry(s.kind, f, p.column(last.start)))
		} else {
			p.edit(last.value.end, last.value.end, p.separator(last)+p.flowEntryLike(last, s.kind, f))
		}
	}
	return true
}

// insertion returns the edit that puts a new entry before the one at an index.
func (p *patcher) insertion(s *span, i int, f tree.Field) edit {
	next := s.entries[i]
	if !s.isBlockCollection() {
		return edit{textRange{next.start, next.start}, p.flowEntryLike(next, s.kind, f) + p.separator(next)}
	}
	column := p.column(next.start)
	text := p.blockEntry(s.kind, f, column) + "\n"
	if !p.startsLine(next.start) {
		return edit{textRange{next.start, next.start}, text + column}
	}
	// The comments right above an entry are about it, and stay with it. Those that open the file, up to a blank line, stay at its top.
	at, limit := p.lineStart(next.start), next.start
	if i > 0 {
		limit = s.entries[i-1].value.end
	} else if s.entry != nil {
		limit = s.entry.lead
	} else if len(p.comments) > 0 {
		if length := strings.Index(p.text[p.comments[0].start:], "\n\n"); length >= 0 {
			limit = p.comments[0].start + length
		}
	}
	for at > 0 && p.lineStart(at-1) > limit && strings.HasPrefix(p.text[p.lineStart(at-1):], column+"#") {
		at = p.lineStart(at - 1)
	}
	return edit{textRange{at, at}, column + text + p.blankLine(s)}
}

// blankLine returns a line feed if most entries of a block have a blank line between them.
// A block of one entry follows the blocks around it.
func (p *patcher) blankLine(s *span) string {
	if len(s.entries) == 1 && s.parent == p.top && s.kind == mapSpan {
		s = s.parent
	}
	spaced := 0
	for i, e := range s.entries[1:] {
		if gap := p.text[s.entries[i].value.end:e.start]; strings.Contains(strings.ReplaceAll(gap, " ", ""), "\n\n") {
			spaced++
		}
	}
	if spaced > 0 && 2*spaced >= len(s.entries)-1 {
		return "\n"
	}
	return ""
}

// separator returns what goes between two entries in brackets that are laid out like this one.
func (p *patcher) separator(like *entry) string {
	if p.startsLine(like.start) {
		return ",\n" + p.margin(like.start)
	}
	return p.style.comma
}

func (p *patcher) flowEntryLike(like *entry, kind spanKind, f tree.Field) string {
	return p.flowEntry(kind, f, p.margin(like.start), p.Format == template.JSON && p.startsLine(like.start))
}

// remove takes out an entry. After a trailing one, no entry stays.
func (p *patcher) remove(s *span, i int, trailing bool) {
	e := s.entries[i]
	switch block := s.isBlockCollection(); {
	case block && trailing:
		// The line end before the entry goes, since the file may have none after it. So do the blank lines there.
		start := p.lineEnd(len(strings.TrimRight(p.text[:e.start], " \t\n")))
		p.edit(start, p.lineEnd(e.value.end), "")
	case block && p.startsLine(e.start):
		end := p.lineEnd(e.value.end)
		if p.blankLine(s) != "" {
			end = p.lineStart(len(p.text)-len(strings.TrimLeft(p.text[end:], " \t\n"))) - 1
		}
		p.edit(p.lineStart(e.start), end+1, "")
	case trailing:
		p.edit(s.entries[i-1].value.end, e.value.end, "")
	default:
		p.edit(e.start, s.entries[i+1].start, "")
	}
}

func (p *patcher) forgetAnchors(s *span) {
	s.each(func(inner *span) {
		if inner.anchor != "" {
			p.anchored[inner] = nil
		}
	})
}

// replace writes a value anew. It keeps the anchor, and moves the comments inside the old value above it.
func (p *patcher) replace(s *span, wanted *tree.Node) {
	p.forgetAnchors(s)
	for _, comment := range p.comments {
		if s.start <= comment.start && comment.start < s.end && s.entry != nil {
			line := p.lineStart(s.entry.start)
			p.edit(line, line, p.margin(s.entry.start)+p.text[comment.start:comment.end]+"\n")
		}
	}
	if s.isArgument() && s.start == s.entry.lead {
		p.edit(s.start, s.start, " ") // a tag without a value, as in !GetAZs
	}
	anchor := ""
	if s.anchor != "" {
		anchor = "&" + s.anchor + " "
	}
	switch {
	case s.entry == nil && !s.inBrackets && !p.fitsLine(wanted):
		p.edit(s.start, s.end, p.block(wanted, ""))
	case s.entry == nil || s.inBrackets:
		spread := p.Format == template.JSON && (s.entry == nil || p.startsLine(s.entry.start))
		p.edit(s.start, s.end, anchor+p.flow(wanted, p.margin(s.start), spread, !s.isArgument()))
	case s.isArgument() && s.isBlockCollection() && len(wanted.Fields)+len(wanted.Items) > 0:
		p.edit(s.start, s.end, p.block(wanted, p.column(s.start)))
	case s.isArgument():
		p.edit(s.start, s.end, p.flow(wanted, "", false, false))
	case p.fitsLine(wanted):
		p.replaceWithLine(s, anchor+p.line(wanted))
	default:
		p.replaceWithBlock(s, anchor, wanted)
	}
}

func (p *patcher) replaceWithLine(s *span, text string) {
	switch gap := p.text[s.entry.lead:s.start]; {
	case gap == "", strings.TrimSpace(gap) == "" && strings.Contains(gap, "\n"):
		p.edit(s.entry.lead, s.end, " "+text)
	case p.startsLine(s.start) && p.column(s.start) == p.column(s.entry.start):
		// A list may stand right under its key, and no other value may.
		p.edit(s.start, s.end, p.style.indent+text)
	default:
		p.edit(s.start, s.end, text)
	}
}

func (p *patcher) replaceWithBlock(s *span, anchor string, wanted *tree.Node) {
	if s.parent.kind == listSpan && anchor == "" && s.start > s.entry.lead {
		p.edit(s.start, s.end, p.block(wanted, p.column(s.start)))
		return
	}
	column := p.column(s.entry.start) + p.style.indent
	if s.parent.kind == mapSpan {
		column = p.column(s.entry.start) + p.indentOf(wanted)
	}
	block := "\n" + column + p.block(wanted, column)
	if !p.onOneLine(s.entry.lead, s.start) {
		p.edit(p.lineStart(s.start)-1, s.end, strings.TrimRight(" "+anchor, " ")+block)
		return
	}
	// A comment after the old value stays on the line of the key.
	p.edit(s.entry.lead, s.end, strings.TrimRight(" "+anchor, " "))
	p.edit(p.lineEnd(s.end), p.lineEnd(s.end), block)
}
