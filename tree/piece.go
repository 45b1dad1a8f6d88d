package tree

import "strings"

// Piece is a run of text that either came from a lookup or did not.
type Piece struct {
	Text string
	Data bool
}

// Mix records how a text was put together, so that the looked-up part of "${Vpc.Tags.Name}-*"
// can later be told from the part that the author wrote.
type Mix struct{ Pieces []Piece }

// Concatenate returns the String that the pieces make. It is Data if any of them is.
func Concatenate(pieces ...Piece) *Node {
	n := &Node{Kind: String}
	var text strings.Builder
	for _, piece := range pieces {
		text.WriteString(piece.Text)
		n.Data = n.Data || piece.Data
	}
	if n.Text = text.String(); n.Data && len(pieces) > 1 {
		n.Mix = &Mix{pieces}
	}
	return n
}

// Pieces returns the text of a scalar, in runs by where they came from.
func (n *Node) Pieces() []Piece {
	switch {
	case !n.IsScalar():
		return nil
	case n.Mix != nil:
		return n.Mix.Pieces
	}
	return []Piece{{n.Text, n.Data}}
}

// Pieces returns the key, in runs by where they came from.
func (f Field) Pieces() []Piece {
	if f.Mix != nil {
		return f.Mix.Pieces
	}
	return []Piece{{Text: f.Key}}
}
