package template

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sort"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/datalookup/datalookup/internal/diag"
)

const (
	// maxMarks bounds the YAML parser's memory, which cannot be bounded while it
	// runs: it builds up to three nodes of 160 bytes for each mark. A usual template
	// of 1 MB has under 100,000.
	// Of 30 generated files at or past the limits, each read and written in a process of its own, the
	// costliest that was accepted (249,000 keys in 9 MB) took 334 MB, and no refusal took over 250 MB.
	maxMarks = 250_000
	// maxDirectives bounds its time, since it compares each %TAG with all those before.
	maxDirectives = 1000
)

// countMarks counts what could start a value or a comment, wherever it stands.
// The last three are line breaks to the parser.
func countMarks(text []byte) int {
	marks := 0
	for _, blank := range []string{" ", "\t", "\n"} {
		marks += count(text, ":"+blank, "?"+blank, "-"+blank, blank+"#")
	}
	return marks + count(text, ",", "[", "{", "\u0085", "\u2028", "\u2029")
}

func count(text []byte, words ...string) (n int) {
	for _, word := range words {
		n += bytes.Count(text, []byte(word))
	}
	return n
}

// onlyDocument returns the file's one document. Markers with nothing between them do not count.
func onlyDocument(text []byte) (*yaml.Node, error) {
	if countMarks(text) > maxMarks {
		return nil, problem(diag.TooLarge, 0, fmt.Sprintf("the YAML has more than %d keys, list items, commas, brackets and comments", maxMarks),
			"Write it as JSON, or split it into smaller files.")
	}
	if count(text, "%TAG ", "%TAG\t") > maxDirectives {
		return nil, problem(diag.TooLarge, 0, fmt.Sprintf("the YAML has more than %d %%TAG directives", maxDirectives), "Remove them: CloudFormation needs none.")
	}
	text = asVersion11(text)
	documents, err := firstDocuments(text)
	switch {
	case err != nil:
		return nil, explainYAML(text, err)
	case len(documents) == 0:
		return nil, problem(diag.UnreadableFile, 1, "the file is empty", "Check the path, and that the file was saved.")
	case len(documents) > 1:
		return nil, problem(diag.Syntax, documents[1].Line, "a second YAML document starts here", "Keep one document in a file.")
	}
	return documents[0], nil
}

// firstDocuments returns up to two documents that hold something.
//
// CloudFormation takes the escape \/ and the parser does not. It is an escape only between double
// quotes, which only the parser can tell. So the text is parsed once with \a in its place and once
// with \b: escape or not, the two results differ exactly where a slash belongs.
func firstDocuments(text []byte) ([]*yaml.Node, error) {
	const escapedSlash = `\/`
	documents, err := decode(text)
	if err == nil || !bytes.Contains(text, []byte(escapedSlash)) {
		return documents, err
	}
	documents, err = decode(bytes.ReplaceAll(text, []byte(escapedSlash), []byte(`\a`)))
	if err != nil {
		return nil, err
	}
	others, err := decode(bytes.ReplaceAll(text, []byte(escapedSlash), []byte(`\b`)))
	for i, other := range others {
		restoreSlashes(documents[i], other)
	}
	return documents, err
}

func restoreSlashes(y, other *yaml.Node) {
	y.Value = slashWhereDifferent(y.Value, other.Value)
	y.HeadComment = slashWhereDifferent(y.HeadComment, other.HeadComment)
	y.LineComment = slashWhereDifferent(y.LineComment, other.LineComment)
	y.FootComment = slashWhereDifferent(y.FootComment, other.FootComment)
	for i, child := range y.Content {
		restoreSlashes(child, other.Content[i])
	}
}

func slashWhereDifferent(text, other string) string {
	out := []byte(text)
	for i := range out {
		if out[i] != other[i] {
			out[i] = '/'
		}
	}
	return string(out)
}

func decode(text []byte) (documents []*yaml.Node, err error) {
	defer func() {
		// The parser panics on a few placements of comments.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	for len(documents) < 2 {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if root := document.Content[0]; root.Kind != yaml.ScalarNode || root.Value != "" || root.Style != 0 {
			documents = append(documents, &document)
		}
	}
	return documents, nil
}

// asVersion11 rewrites a %YAML 1.2 directive, which the parser refuses.
// CloudFormation's YAML is 1.1 whatever a file says.
func asVersion11(text []byte) []byte {
	offset := 0
	for line := range bytes.Lines(text) {
		if bytes.HasPrefix(line, []byte("%YAML 1.2")) {
			text = bytes.Clone(text)
			copy(text[offset:], "%YAML 1.1")
			break
		}
		if word := bytes.TrimSpace(line); len(word) > 0 && word[0] != '#' && word[0] != '%' {
			break
		}
		offset += len(line)
	}
	return text
}

func explainYAML(text []byte, err error) error {
	cause, line := strings.TrimPrefix(err.Error(), "yaml: "), 1
	if place, rest, ok := strings.Cut(cause, ": "); ok && strings.HasPrefix(place, "line ") {
		line, _ = strconv.Atoi(strings.TrimPrefix(place, "line "))
		cause = rest
	}
	line = faultyLine(text, err, line)

	fix := "Check the indentation, quotes and brackets on this line and the one before."
	switch {
	case strings.HasPrefix(cause, "exceeded max depth"):
		return tooDeep(line)
	case strings.HasPrefix(cause, "unknown anchor"):
		fix = "Define the anchor above its first use, or put quotes around text that starts with *."
	case strings.Contains(cause, "tab character"), strings.Contains(cause, "cannot start any token"):
		fix = "Indent with spaces, not tabs, and put quotes around text that starts with @, % or `."
	case strings.Contains(cause, "alphabetic or numeric"):
		fix = "Put quotes around text that starts with * or &."
	case strings.HasPrefix(cause, "did not find expected ','"):
		fix = "Check the brackets and commas. Between brackets, put quotes around text that holds a ?, a comma or a bracket."
	case strings.HasPrefix(cause, "mapping values"):
		fix = "Check the indentation, and put quotes around text that holds a colon and a space."
	case strings.HasPrefix(cause, "control characters"):
		fix = "Remove the character, or write it as an escape inside double quotes."
	}
	return problem(diag.Syntax, line, "invalid YAML: "+cause, fix)
}

// faultyLine finds the first line with which the text fails as the whole does.
// The parser's own line is that of the enclosing block, or one short, or missing.
func faultyLine(text []byte, err error, reported int) int {
	const mostSearched = 1 << 20 // bytes; the search parses them about 15 times
	if len(text) > mostSearched {
		return reported
	}
	var ends []int
	end := 0
	for line := range bytes.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		_, partErr := firstDocuments(text[:ends[i]])
		return partErr != nil && partErr.Error() == err.Error()
	})
}
