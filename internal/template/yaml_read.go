package template

import (
	"cmp"
	"fmt"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

func parseYAML(text []byte) (*Document, []tree.Repeat, error) {
	document, err := onlyDocument(text)
	if err != nil {
		return nil, nil, err
	}
	d := &Document{Format: YAML, frame: frame{head: document.HeadComment, foot: document.FootComment}}
	root := document.Content[0]
	if root.Kind == yaml.MappingNode && len(root.Content) > 0 {
		d.frame.lead, root.Content[0].HeadComment = root.Content[0].HeadComment, ""
	}
	r := reader{document: d, indexes: map[layout]int32{{}: 0}, open: map[*yaml.Node]bool{}}
	if d.Root, err = r.value(root, 0); err != nil {
		return nil, nil, err
	}
	return d, r.repeats, nil
}

// reader turns YAML nodes into a tree.
type reader struct {
	document *Document
	indexes  map[layout]int32
	// open has the anchored nodes that are being read. An alias of one is a cycle.
	open map[*yaml.Node]bool
	// aliasLine is that of the outermost alias being expanded, or 0.
	aliasLine     int
	values, bytes int
	repeats       []tree.Repeat
}

func (r *reader) origin(line int, l layout) tree.Origin {
	if r.aliasLine != 0 {
		l.comments = comments{} // they stay with the anchor
	}
	index, ok := r.indexes[l]
	if !ok {
		r.document.layouts = append(r.document.layouts, l)
		index = int32(len(r.document.layouts))
		r.indexes[l] = index
	}
	return tree.Origin{Line: int32(line), Layout: index}
}

// spend counts what the tree grows by, and refuses to pass a limit.
func (r *reader) spend(line, depth, values, bytes int) error {
	r.values += values
	r.bytes += bytes
	var cause string
	switch {
	case depth > tree.MaxDepth:
		return tooDeep(cmp.Or(r.aliasLine, line))
	case r.values > tree.MaxValues:
		cause = fmt.Sprintf("more than %d values", tree.MaxValues)
	case r.bytes > MaxBytes:
		cause = fmt.Sprintf("more than %d MB of text", MaxBytes>>20)
	default:
		return nil
	}
	if r.aliasLine != 0 {
		return problem(diag.TooLarge, r.aliasLine, "aliases expand to "+cause, "Use fewer aliases, above all inside other anchors.")
	}
	return problem(diag.TooLarge, line, "the file holds "+cause, fixTooMuch)
}

func (r *reader) value(y *yaml.Node, depth int) (*tree.Node, error) {
	if y.Kind == yaml.AliasNode {
		return r.alias(y, depth)
	}
	if y.Anchor != "" {
		r.open[y] = true
		defer delete(r.open, y)
	}
	if isShortForm(y) {
		return r.function(y, depth)
	}
	return r.content(y, explicitTag(y), commentsOf(y), depth)
}

func explicitTag(y *yaml.Node) string {
	if y.Style&yaml.TaggedStyle == 0 {
		return ""
	}
	return y.Tag
}

func isShortForm(y *yaml.Node) bool {
	tag := explicitTag(y)
	return strings.HasPrefix(tag, "!") && !strings.HasPrefix(tag, "!!")
}

func (r *reader) alias(y *yaml.Node, depth int) (*tree.Node, error) {
	if r.open[y.Alias] {
		return nil, problem(diag.Syntax, y.Line, fmt.Sprintf("the alias *%s is inside its own anchor", y.Value), "Move it out of the value that it repeats.")
	}
	outer := r.aliasLine
	r.aliasLine = cmp.Or(outer, y.Line)
	n, err := r.value(y.Alias, depth)
	r.aliasLine = outer
	if err != nil {
		return nil, err
	}
	l := r.document.layoutOf(n.Origin)
	l.comments = commentsOf(y)
	n.Origin = r.origin(y.Line, l)
	return n, nil
}

// function reads a short form. The comments go on the function and the style on
// its argument, so that a value which replaces the function gets only the comments.
func (r *reader) function(y *yaml.Node, depth int) (*tree.Node, error) {
	key := longName(y.Tag)
	if err := r.spend(y.Line, depth, 1, len(key)); err != nil {
		return nil, err
	}
	tag := ""
	if y.Kind == yaml.ScalarNode {
		tag = "!!str"
	}
	argument, err := r.content(y, tag, comments{}, depth+1)
	if err != nil {
		return nil, err
	}
	at, l := tree.Origin{Line: int32(y.Line)}, layout{comments: commentsOf(y), short: true}
	if name, attribute, ok := strings.Cut(argument.Text, "."); ok && key == "Fn::GetAtt" {
		l.dotted = true
		argument = &tree.Node{Kind: tree.List, Origin: argument.Origin, Items: []*tree.Node{
			{Kind: tree.String, Text: name, Origin: at},
			{Kind: tree.String, Text: attribute, Origin: at},
		}}
		err = r.spend(y.Line, depth+2, 2, 0)
	}
	return &tree.Node{Kind: tree.Map, Origin: r.origin(y.Line, l), Fields: []tree.Field{{Key: key, Value: argument, Origin: at}}}, err
}

// content reads a node as if it had that standard tag, or none.
func (r *reader) content(y *yaml.Node, tag string, c comments, depth int) (*tree.Node, error) {
	err := r.spend(y.Line, depth, 1, len(y.Value))
	if err != nil {
		return nil, err
	}
	n, l := &tree.Node{}, layout{comments: c, style: y.Style &^ yaml.TaggedStyle}
	switch {
	case y.Kind == yaml.SequenceNode && (tag == "" || tag == "!!seq"):
		n.Kind = tree.List
		n.Items, err = r.items(y, depth+1)
	case y.Kind == yaml.MappingNode && (tag == "" || tag == "!!map"):
		n.Kind = tree.Map
		n.Fields, err = r.fields(y, depth+1)
	case y.Kind == yaml.ScalarNode && y.Style == 0:
		n.Kind, n.Text = unquoted(y.Value)
		if n.Kind == tree.Null || n.Text != y.Value || n.Kind == tree.String && needsQuotes(n.Text) {
			l.spelling, l.spelled = y.Value, true
		}
	default:
		n.Kind, n.Text, err = tagged(y, tag)
	}
	n.Origin = r.origin(y.Line, l)
	return n, err
}

func tagged(y *yaml.Node, tag string) (tree.Kind, string, error) {
	if y.Kind == yaml.ScalarNode {
		switch kind, text := unquoted(y.Value); {
		case tag == "" || tag == "!!str":
			return tree.String, y.Value, nil
		case tag == "!!null" && kind == tree.Null, tag == "!!bool" && kind == tree.Bool:
			return kind, text, nil
		case (tag == "!!int" || tag == "!!float") && isJSONNumber(y.Value):
			return tree.Number, y.Value, nil
		}
	}
	return tree.Null, "", problem(diag.Syntax, y.Line, fmt.Sprintf("the YAML tag %s cannot be used on this value", diag.Clip(tag, 40)),
		"Remove the tag. A function takes a single !, as in !Ref.")
}

func (r *reader) items(y *yaml.Node, depth int) ([]*tree.Node, error) {
	items := make([]*tree.Node, len(y.Content))
	for i, child := range y.Content {
		var err error
		if items[i], err = r.value(child, depth); err != nil {
			return nil, err
		}
	}
	return items, nil
}
