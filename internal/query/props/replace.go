package props

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/jmespath-community/go-jmespath/pkg/parsing"

	"github.com/datalookup/datalookup/internal/diag"
)

// Looked-up text may not act as a pattern. So the pattern of regex_replace() is written in the
// expression, and $1 names a group only in a replacement that is written there too.

const (
	regexReplace    = "regex_replace"
	maxReplacements = 10_000
)

var groupReference = regexp.MustCompile(`\$(?:\$|\{([\pL\p{Nd}_]+)\}|([\pL\p{Nd}_]+))`)

// writtenReplacement is one in which $1 stands for a group.
type writtenReplacement string

// vetReplace puts the checked pattern, and a written replacement, in the place of their texts.
func vetReplace(arguments []parsing.ASTNode) error {
	source, written := writtenText(arguments[1])
	if !written {
		return errors.New("regex_replace() needs its pattern written in quotes, so that no looked-up text can act as one")
	}
	pattern, err := CompilePattern(source)
	if err != nil {
		return errors.New("the pattern of regex_replace() " + diag.Of(err).Cause)
	}
	arguments[1].Value = pattern
	replacement, written := writtenText(arguments[2])
	if !written {
		return nil
	}
	arguments[2].Value = writtenReplacement(replacement)
	compiled, err := pattern.For(context.Background(), "")
	if err != nil {
		return err
	}
	// Go would put nothing in the place of a group that does not exist, and reads $1x as the group 1x.
	for _, match := range groupReference.FindAllStringSubmatch(replacement, -1) {
		name := match[1] + match[2]
		number, isNumber := Index(name)
		if name != "" && compiled.SubexpIndex(name) < 0 && (!isNumber || number > compiled.NumSubexp() || len(name) > 1 && name[0] == '0') {
			return fmt.Errorf("the pattern of regex_replace() has no group %s; write ${1} before a letter or a digit, and $$ for a dollar sign", diag.Clip(name, 40))
		}
	}
	return nil
}

func writtenText(n parsing.ASTNode) (string, bool) {
	text, ok := n.Value.(string)
	return text, ok && n.NodeType == parsing.ASTLiteral
}

// patternsIn returns the patterns and the replacements that are written under n.
func patternsIn(n parsing.ASTNode) (texts []string) {
	for i, child := range n.Children {
		if text, written := writtenText(child); written && i > 0 && n.NodeType == parsing.ASTFunctionExpression && n.Value == regexReplace {
			texts = append(texts, text)
		}
		texts = append(texts, patternsIn(child)...)
	}
	return texts
}

func replaceMatches(r *run, arguments []any) (any, error) {
	text, ok := arguments[0].(string)
	if !ok {
		return nil, wrongArgument("text", arguments[0])
	}
	var replacement string
	switch given := arguments[2].(type) {
	case writtenReplacement:
		replacement = string(given)
	case string:
		replacement = strings.ReplaceAll(given, "$", "$$")
	default:
		return nil, wrongArgument("text for its replacement", given)
	}
	pattern, _ := arguments[1].(*Pattern)
	// CallFunction has just looked at the deadline.
	compiled, err := pattern.For(context.Background(), text)
	if err != nil {
		return nil, errors.New("would take too long: " + diag.Of(err).Cause)
	}
	// The search for each match may read all the rest of the text.
	steps := pattern.size * max(len(text), 1)
	most := min(maxReplacements, maxMatchSteps/steps)
	matches := compiled.FindAllStringSubmatchIndex(text, most+1)
	if len(matches) > most {
		return nil, fmt.Errorf("may replace at most %d matches of this pattern in a text of %d bytes", most, len(text))
	}
	r.work += steps*max(len(matches), 1) + len(replacement)*len(matches)
	var out []byte
	done, groups := 0, strings.Count(replacement, "$")
	for _, match := range matches {
		if len(out)+len(replacement)+groups*(match[1]-match[0]) > maxResultBytes || r.work > maxWorkBytes {
			return nil, fmt.Errorf("could make a value larger than %d MB, or takes too many steps", maxResultBytes>>20)
		}
		out, done = compiled.ExpandString(append(out, text[done:match[0]]...), replacement, text, match), match[1]
	}
	return string(out) + text[done:], nil
}
