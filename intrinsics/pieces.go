package intrinsics

import (
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// cutter hands out a text's pieces from the front, a number of bytes at a time.
type cutter struct {
	rest []tree.Piece
	// taken is how much of the first piece is gone.
	taken int
}

func (c *cutter) take(length int) []tree.Piece { return c.appendTo(nil, length) }

func (c *cutter) appendTo(pieces []tree.Piece, length int) []tree.Piece {
	for len(c.rest) > 0 {
		piece := c.rest[0]
		if piece.Text = piece.Text[c.taken:]; len(piece.Text) > length {
			if length > 0 {
				piece.Text, c.taken = piece.Text[:length], c.taken+length
				pieces = append(pieces, piece)
			}
			break
		}
		pieces, length = append(pieces, piece), length-len(piece.Text)
		c.rest, c.taken = c.rest[1:], 0
	}
	return pieces
}

// SplitList returns the items that CloudFormation makes of a list parameter's text: it cuts
// at each comma and drops the spaces around each item. Looked-up text stays marked as such.
func SplitList(text *Node) *Node {
	list := split(text, ",")
	for i, item := range list.Items {
		c := cutter{rest: item.Pieces()}
		trimmed := strings.TrimSpace(item.Text)
		c.take(strings.Index(item.Text, trimmed))
		list.Items[i] = tree.Concatenate(c.take(len(trimmed))...)
	}
	return list
}

func split(text *Node, separator string) *Node {
	list, c := tree.NewList(), cutter{rest: text.Pieces()}
	for item := range strings.SplitSeq(text.Text, separator) {
		list.Items = append(list.Items, tree.Concatenate(c.take(len(item))...))
		c.take(len(separator))
	}
	return list
}

// stringOf returns a scalar as a String with no origin.
func stringOf(scalar *Node) *Node {
	return &Node{Kind: tree.String, Text: scalar.Text, Data: scalar.Data, Mix: scalar.Mix}
}

// asData returns a value with every scalar in it marked as looked up.
func asData(n *Node) *Node {
	if n.IsScalar() && !n.Data {
		return n.Copy(func(scalar *Node) { scalar.Data = true })
	}
	return n.Map(asData)
}

// holdsData reports whether any text in n was looked up. A list may be Data only so that it is spliced.
func holdsData(n *Node) bool {
	return n.Any(func(part *Node) bool { return part.Data && !part.Is(tree.List) })
}

// holdsLookedUpText is holdsData, but also finds what was written into the text of an Fn::Sub.
func holdsLookedUpText(n *Node) bool {
	return holdsData(n) || n.Any(func(part *Node) bool { return part.Mix != nil })
}
