package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// maxComment is the most characters that GitHub takes in a comment. Bytes are counted, which are never fewer.
	maxComment = 65_536
	// maxDetails keeps the values of one resource from crowding out the rest of a comment that is too long.
	maxDetails = 8 << 10
	omission   = "\n**Too long for a comment.** Left out, mildest first: %d of the items, and the values of %d more. The text and JSON formats have all.\n"
)

// rank says which parts of a comment stay when not all of them fit. The lowest do.
type rank uint8

const (
	rankHeading rank = iota
	rankError
	rankLosesData
	rankLost
	rankMayBeLost
	rankHarmfulDetails
	rankUnknown
	rankWarning
	rankMild
	rankMildDetails
)

// piece is a part of a comment that stays or goes as a whole.
type piece struct {
	start int
	rank  rank
	// details is set for the values under an item, which is the piece before.
	details bool
}

// begin starts a piece at the end of what is written.
func (m *markdown) begin(r rank) { m.pieces = append(m.pieces, piece{start: m.Len(), rank: r}) }

func (m *markdown) beginDetails() {
	r := rankMildDetails
	if m.pieces[len(m.pieces)-1].rank < rankHarmfulDetails {
		r = rankHarmfulDetails
	}
	m.pieces = append(m.pieces, piece{start: m.Len(), rank: r, details: true})
}

// fitted returns the comment, without as many of its mildest pieces as it takes for GitHub to accept it.
func (m *markdown) fitted() string {
	whole := m.String()
	if len(whole) <= maxComment {
		return whole
	}
	texts, order, end := make([]string, len(m.pieces)), make([]int, len(m.pieces)), len(whole)
	for i, p := range slices.Backward(m.pieces) {
		texts[i], order[i], end = whole[p.start:end], i, p.start
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(m.pieces[a].rank, m.pieces[b].rank) })
	// The two counts take at most 20 digits each.
	room, items, details := maxComment-len(omission)-40, 0, 0
	for _, i := range order {
		switch p := m.pieces[i]; {
		case p.details && texts[i-1] == "":
			texts[i] = ""
		case p.details && len(texts[i]) > min(room, maxDetails):
			texts[i], details = "", details+1
		case len(texts[i]) > room:
			texts[i], items = "", items+1
		default:
			room -= len(texts[i])
		}
	}
	return strings.Join(texts, "") + fmt.Sprintf(omission, items, details)
}
