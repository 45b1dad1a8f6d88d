package transform

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// An SSM value or a stack's output may go on into a filter or a function, whose failure would quote it.
// This file writes the reference in its place, as in VpcId=${Network.Outputs.Vpc}.

const (
	// shortestPrivate spares texts such as 1, which are no secrets and which a message has for other reasons.
	shortestPrivate = 4
	// shortestInWord is the length from which a text is replaced even in the middle of a word.
	shortestInWord = 8
)

type privateText struct{ text, reference string }

// Conceal returns findings that quote no SSM value or output that the template has read.
func (out *Output) Conceal(findings diag.List) diag.List {
	if len(findings) == 0 {
		return findings
	}
	findings = slices.Clone(findings)
	for _, private := range privateTexts(out.round) {
		for i, d := range findings {
			findings[i].Cause, findings[i].Fix = private.replaceIn(d.Cause), private.replaceIn(d.Fix)
		}
	}
	return findings
}

// privateTexts returns each spelling that a message may use, the longest first.
func privateTexts(lookups []*lookup) (texts []privateText) {
	var inputs []string
	for _, l := range lookups {
		if l.asked != nil {
			inputs = append(inputs, lookedUpTexts(l.asked.Properties)...)
		}
	}
	for _, l := range lookups {
		if l.outcome == nil {
			continue
		}
		for attribute, answer := range l.outcome.answers {
			if !l.isPrivate(attribute) {
				continue
			}
			for _, whole := range lookedUpTexts(answer.Value) {
				// Fn::Split may have passed on only a part.
				parts := slices.DeleteFunc(slices.Clone(inputs), func(input string) bool { return !strings.Contains(whole, input) })
				for _, text := range slices.Concat([]string{whole}, strings.Split(whole, ","), parts) {
					texts = append(texts, spellings(text, "${"+l.Name+"."+attribute+"}")...)
				}
			}
		}
	}
	slices.SortFunc(texts, func(a, b privateText) int {
		return cmp.Or(cmp.Compare(len(b.text), len(a.text)), cmp.Compare(a.text, b.text), cmp.Compare(a.reference, b.reference))
	})
	return slices.CompactFunc(texts, func(a, b privateText) bool { return a.text == b.text })
}

// isPrivate reports whether an attribute is an SSM value or an output, or is computed from one.
func (l *lookup) isPrivate(attribute string) bool {
	if l.Computed {
		return slices.ContainsFunc(sourcesOf(l.behind(attribute)), func(read inputRead) bool {
			return read.source.isPrivate(read.attribute) || read.vague && len(catalog.FactsOf(read.source.Type).Private) > 0
		})
	}
	facts := catalog.FactsOf(l.Type)
	return len(facts.Private) > 0 && l.Query != nil &&
		(facts.IsPrivate(attribute) || slices.ContainsFunc(strings.Split(attribute, "."), func(step string) bool { return l.Query.Attributes[step] != nil }))
}

func lookedUpTexts(n *tree.Node) (texts []string) {
	if n == nil {
		return nil
	}
	n.Any(func(part *tree.Node) bool {
		for _, piece := range part.Pieces() {
			if piece.Data {
				texts = append(texts, piece.Text)
			}
		}
		return false
	})
	return texts
}

// spellings has a text as it is, and as JSON and Go write it between quotes.
func spellings(text, reference string) []privateText {
	if len(text) < shortestPrivate {
		return nil
	}
	inJSON, inGo := string(tree.NewString(text).JSON()), strconv.Quote(text)
	return []privateText{{text, reference}, {inJSON[1 : len(inJSON)-1], reference}, {inGo[1 : len(inGo)-1], reference}}
}

func (p privateText) replaceIn(message string) string {
	for from := 0; ; {
		found := strings.Index(message[from:], p.text[:shortestPrivate])
		if found < 0 {
			return message
		}
		at := from + found
		if length := p.lengthAt(message, at); length > 0 {
			message, from = message[:at]+p.reference+message[at+length:], at+len(p.reference)
		} else {
			from = at + 1
		}
	}
}

// lengthAt returns how much of a message, from a position on, is the text or its clipped start. It is 0 if neither is there.
func (p privateText) lengthAt(message string, at int) int {
	rest := message[at:]
	if strings.HasPrefix(rest, p.text) {
		before, _ := utf8.DecodeLastRuneInString(message[:at])
		after, _ := utf8.DecodeRuneInString(rest[len(p.text):])
		if len(p.text) < shortestInWord && (unicode.IsLetter(before) || unicode.IsLetter(after)) {
			return 0
		}
		return len(p.text)
	}
	if start, _, clipped := strings.Cut(rest, "..."); clipped && strings.HasPrefix(p.text, start) {
		return len(start) + len("...")
	}
	return 0
}
