package query

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// One lookup's answer may be another's input, and whoever can set a tag chooses that text. This file keeps
// it from acting as a pattern, a path or an operator: it matches only itself, or it is refused.
// lookedup_jmespath.go does the same for expressions.

func (p *parser) unsafe(at tree.Origin, fix, format string, args ...any) {
	p.findings = append(p.findings, finding(diag.UnsafeValue, at, fix, format, args...))
}

func isLookedUp(piece tree.Piece) bool { return piece.Data }

// patternText returns the operand of a test, with its looked-up pieces made to match only themselves.
// It reports false if that cannot be done.
func (p *parser) patternText(operator op, operand *tree.Node, on testedValue, at tree.Origin) (string, bool) {
	pieces := operand.Pieces()
	switch {
	case !slices.ContainsFunc(pieces, isLookedUp):
	case operator == opLike:
		if i := slices.IndexFunc(pieces, func(piece tree.Piece) bool { return piece.Data && strings.ContainsAny(piece.Text, `*?`) }); i >= 0 {
			p.unsafe(at, "Like has no escape. Compare it as a plain value, or put it in a Regex, where it matches only itself.",
				"the looked-up text %q would act as a wildcard in Like on %s", diag.Clip(pieces[i].Text, 80), on)
			return "", false
		}
	case operator == opRegex:
		pattern, ok := quotedRegex(pieces)
		if !ok {
			p.unsafe(at, `Write the pattern yourself, with the value outside any [...], as in !Sub "^${Vpc.Tags.Name}-".`,
				"looked-up text would act as a part of the pattern in Regex on %s", on)
		}
		return pattern, ok
	}
	return operand.Text, true
}

var (
	openRepetition = regexp.MustCompile(`\{\d*,?\d*$`)
	onlyDigits     = regexp.MustCompile(`^\d+$`)
)

// quotedRegex escapes the looked-up pieces of a regular expression.
func quotedRegex(pieces []tree.Piece) (pattern string, ok bool) {
	if !slices.ContainsFunc(pieces, func(piece tree.Piece) bool { return !piece.Data }) {
		// This was meant as a pattern, so escaping it would hide the mistake.
		text := tree.Concatenate(pieces...).Text
		return regexp.QuoteMeta(text), isPlainInRegex(text)
	}
	// The probe has a named group for each looked-up piece. It is parsed as one only where plain text
	// can stand: not in a character class, nor after a backslash.
	const group = "LookedUpText"
	var out, probe strings.Builder
	groups := 0
	for _, piece := range pieces {
		if !piece.Data || openRepetition.MatchString(probe.String()) && onlyDigits.MatchString(piece.Text) {
			out.WriteString(piece.Text)
			probe.WriteString(piece.Text)
			continue
		}
		out.WriteString("(?:" + regexp.QuoteMeta(piece.Text) + ")")
		probe.WriteString("(?P<" + group + ">)")
		groups++
	}
	parsed, err := syntax.Parse(probe.String(), syntax.Perl)
	if err != nil {
		// If the pattern itself is wrong, compiling it says how.
		_, err = syntax.Parse(out.String(), syntax.Perl)
		return out.String(), err != nil
	}
	return out.String(), groups == len(slices.DeleteFunc(parsed.CapNames(), func(name string) bool { return name != group }))
}

// isPlainInRegex reports whether a text has no special character but dots, which are common in plain names.
func isPlainInRegex(text string) bool {
	undotted := strings.ReplaceAll(text, ".", "")
	return regexp.QuoteMeta(undotted) == undotted
}

// Escaped returns the first of a lookup's properties in which looked-up text stays text
// only because it is escaped, or "" if there is none.
func Escaped(properties *tree.Node) string {
	inExpression := func(n *tree.Node) bool {
		text, ok := escapedExpression(n.Pieces())
		return ok && text != n.Scalar()
	}
	inRegex := func(n *tree.Node) bool {
		return slices.ContainsFunc(n.Get("Regex").Pieces(), func(piece tree.Piece) bool { return piece.Data && !isPlainInRegex(piece.Text) })
	}
	for _, f := range properties.Entries() {
		test := inRegex
		if f.Key == "Where" || f.Key == "Attributes" {
			test = inExpression
		}
		if f.Value.Any(test) {
			return f.Key
		}
	}
	return ""
}

// checkPathPieces lets looked-up text name one key under a property that the author chose, as in Tags.${Key}.
func (p *parser) checkPathPieces(pieces []tree.Piece, at tree.Origin) bool {
	first := slices.IndexFunc(pieces, isLookedUp)
	if first < 0 {
		return true
	}
	written := tree.Concatenate(pieces[:first]...).Text
	dotted := slices.ContainsFunc(pieces, func(piece tree.Piece) bool { return piece.Data && strings.Contains(piece.Text, ".") })
	if strings.HasPrefix(written, TagPrefix) || strings.Contains(written, ".") && !dotted {
		return true
	}
	p.unsafe(at, "Write the path yourself. Looked-up text may only name one key in it, as in Tags.${Key}.",
		"looked-up text would choose the path %s", diag.Clip(tree.Concatenate(pieces...).Text, 80))
	return false
}

// keyPieces returns a key by where its text came from.
func keyPieces(holder *tree.Node, f tree.Field) []tree.Piece {
	if holder.Data {
		return []tree.Piece{{Text: f.Key, Data: true}}
	}
	return f.Pieces()
}

// checkLookedUpKeys refuses the keys that came from a lookup and would be read as a lookup's property,
// a path or an operator. A loop can make such keys, and so can a looked-up object.
func (p *parser) checkLookedUpKeys(properties *tree.Node) {
	for _, f := range properties.Entries() {
		switch {
		case slices.ContainsFunc(keyPieces(properties, f), isLookedUp):
			p.unsafe(f.Origin, "Write the properties yourself, and look up only their values.", "looked-up text would name the lookup's property %s", diag.Clip(f.Key, 80))
		case f.Key == "Match", f.Key == "Assert":
			p.checkTestKeys(f.Value, nil, f.Origin)
		case f.Key == "Tags":
			// Any text can be a tag's key.
			under := []tree.Piece{{Text: TagPrefix}}
			for _, tag := range f.Value.Entries() {
				p.checkTestKeys(tag.Value, under, f.Origin)
			}
			for _, tag := range f.Value.Elements() {
				p.checkTestKeys(tag.Get("Value"), under, f.Origin)
			}
		}
	}
}

// checkTestKeys checks a test of the value at a path, which is empty or ends in a dot.
func (p *parser) checkTestKeys(test *tree.Node, path []tree.Piece, at tree.Origin) {
	for _, item := range test.Elements() {
		p.checkTestKeys(item, path, at)
	}
	for _, f := range test.Entries() {
		key := keyPieces(test, f)
		switch name, _ := p.operator(test, testedValue{path: tree.Concatenate(path...).Text}); {
		case name != "" && slices.ContainsFunc(key, isLookedUp):
			p.unsafe(at, "Write the operator yourself.", "looked-up text would be the operator %s", name)
		case name != "":
			p.checkTestKeys(f.Value, path, at)
		case test.Data && len(path) > 0:
			// A looked-up object is compared with the value at the author's path.
		case p.checkPathPieces(slices.Concat(path, key), at):
			p.checkTestKeys(f.Value, slices.Concat(path, key, []tree.Piece{{Text: "."}}), at)
		}
	}
}

// checkIdentifierPieces keeps looked-up text inside its string, in an identifier that is written as JSON.
func (p *parser) checkIdentifierPieces(f tree.Field) {
	pieces := f.Value.Pieces()
	if len(pieces) > 1 && strings.HasPrefix(f.Value.Text, "{") &&
		slices.ContainsFunc(pieces, func(piece tree.Piece) bool { return piece.Data && strings.ContainsAny(piece.Text, `"\`) }) {
		p.unsafe(f.Origin, "Write Identifier as a map of its parts.", "looked-up text would change the JSON of Identifier")
	}
}
