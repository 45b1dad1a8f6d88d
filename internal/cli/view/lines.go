package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/datalookup/datalookup/tree"
)

// diffLine is a line of a block in which - and + are coloured.
type diffLine struct {
	// sign is -, + or #. It comes first, so that no text can close the block.
	sign byte
	text string
}

// valueLines gives a line to each item of a list and each line of a text. Of a long one, it shows only the parts that differ.
func valueLines(before, after *tree.Node) (lines []diffLine) {
	const long = 10
	old, now := linesOf(before), linesOf(after)
	parts := []lcs.Diff{{End: len(old), ReplEnd: len(now)}}
	if len(old) > long && !slices.Equal(old, now) {
		parts = lcs.DiffLines(old, now)
	}
	shown, which := 0, "first"
	for _, part := range parts {
		if part.Start > shown {
			lines = append(lines, diffLine{'#', fmt.Sprintf("the %s %d are the same", which, part.Start-shown)})
		}
		for _, text := range old[part.Start:part.End] {
			lines = append(lines, diffLine{'-', text})
		}
		for _, text := range now[part.ReplStart:part.ReplEnd] {
			lines = append(lines, diffLine{'+', text})
		}
		shown, which = part.End, "next"
	}
	return lines
}

func linesOf(value *tree.Node) (lines []string) {
	switch text := cmp.Or(value.Get("Fn::Base64"), value); {
	case value == nil:
		return nil
	case strings.Contains(text.Scalar(), "\n"):
		return strings.Split(text.Text, "\n")
	case len(value.Elements()) == 0:
		return []string{Value(value)}
	}
	for _, item := range value.Items {
		lines = append(lines, Value(item))
	}
	return lines
}

// diffLines adds a row for each line. Only the first has the label.
func (t *table) diffLines(label string, lines []diffLine) {
	for _, l := range lines {
		if l.sign == '#' {
			r := t.add(label, l.text)
			r.textStyle, r.prose = faint, true
		} else {
			t.add(label, string(l.sign)+" "+l.text)
		}
		label = ""
	}
}
