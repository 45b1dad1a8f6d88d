package props

import (
	"context"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
)

// A match cannot be interrupted, and takes up to the pattern's size times the text's length. So both are bounded.
const (
	maxPatternBytes = 8192
	maxPatternSize  = 4000
	maxMatchSteps   = 50_000_000
	// keptGrowth is how many times larger than its text a pattern may be and stay compiled.
	// Otherwise a long list of short patterns such as a{1000} would fill the memory.
	keptGrowth = 4
)

// Pattern is a regular expression whose cost is bounded. Every one that an author writes goes through it.
type Pattern struct {
	source string
	size   int
	// compiled is nil for a pattern that is compiled at each use.
	compiled *regexp.Regexp
}

// CompilePattern checks a regular expression. Its error is a diag.Diagnostic, whose cause follows the words "the pattern".
func CompilePattern(source string) (*Pattern, error) {
	if len(source) > maxPatternBytes {
		return nil, diag.New(diag.TooLarge, "is longer than %d bytes", maxPatternBytes).WithFix("Shorten it, or list the values under AnyOf.")
	}
	parsed, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, diag.New(diag.InvalidLookup, "is wrong: %s", diag.Clip(strings.TrimPrefix(err.Error(), "error parsing regexp: "), 150)).
			WithFix("Patterns are RE2, which has no look-around or back-references.")
	}
	p := &Pattern{source: source, size: patternSize(parsed)}
	if p.size > maxPatternSize {
		return nil, diag.New(diag.TooLarge, "has more than %d parts once its repeats are written out", maxPatternSize).
			WithFix("Shorten it, or write * or + in place of a large count.")
	}
	if p.size <= keptGrowth*len(source) {
		p.compiled, err = regexp.Compile(source)
	}
	return p, err
}

// patternSize counts characters, classes and operators, with x{3} as three of x. It does so without writing them out.
func patternSize(re *syntax.Regexp) int {
	if re.Op == syntax.OpLiteral {
		return len(re.Rune)
	}
	size := 1
	for _, sub := range re.Sub {
		size += patternSize(sub)
	}
	if re.Op == syntax.OpRepeat {
		size *= max(re.Min, re.Max, 1)
	}
	return size
}

// For returns the expression, to run once over a text. It fails if that could take too long, or if ctx has ended.
func (p *Pattern) For(ctx context.Context, text string) (*regexp.Regexp, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if len(text) > maxMatchSteps/p.size {
		return nil, diag.New(diag.TooLarge, "a pattern of %d parts meets a text of %d bytes, and the two multiplied may be at most %d", p.size, len(text), maxMatchSteps).
			WithFix("Shorten the pattern, or test a shorter value.")
	}
	if p.compiled != nil {
		return p.compiled, nil
	}
	return regexp.Compile(p.source)
}
