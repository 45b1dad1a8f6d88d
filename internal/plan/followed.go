package plan

import (
	"slices"
	"strings"
)

// move is the deployed value and today's of an answer that exists to be followed, such as a certificate.
type move struct{ from, to *value }

// noteMoves adds those of a stack whose two sides have been set.
func (p *stackPair) noteMoves() {
	if p.local == nil || !p.local.Analysis.MayFollow() {
		return
	}
	noted := map[[2]string]bool{}
	for _, use := range p.local.Analysis.Uses() {
		key := [2]string{use.Lookup, use.Attribute}
		if !use.Followed || noted[key] || p.recorded[use.Lookup] == nil {
			continue
		}
		noted[key] = true
		from, to := recorded(use.Lookup, p.recorded[use.Lookup], use.Attribute), newData(use.Value)
		if from != nil && to != nil && from.plain() && !from.equals(to) {
			p.moves = append(p.moves, move{from, to})
		}
	}
}

// onlyFollows reports whether those moves account for all of a change. An edit made at the same time is then not taken for one.
func (p *planner) onlyFollows(c *Change) bool {
	return len(p.moves) > 0 && p.compare(p.afterMoves(c.deployed), c.today).alike() && !c.today.refersToOtherChange()
}

// afterMoves returns a deployed value with today's answers in the place of the deployed ones.
func (p *planner) afterMoves(v *value) *value {
	if v == nil || v.isCall(conditionCall) {
		return v
	}
	changed := *v
	for _, m := range p.moves {
		if v.equals(m.from) {
			return m.to
		}
		if from := m.from.joinedText(); v.is(literal) && from != "" {
			changed.text = strings.ReplaceAll(changed.text, from, m.to.joinedText())
		}
	}
	changed.items = make([]*value, len(v.items))
	for i, item := range v.items {
		changed.items[i] = p.afterMoves(item)
	}
	return &changed
}

// joinedText returns a literal's text, or a list as a nested stack's parameter gets it.
func (v *value) joinedText() string {
	if !v.is(list) {
		return v.literalText()
	}
	texts := make([]string, len(v.items))
	for i, item := range v.items {
		texts[i] = item.literalText()
	}
	return strings.Join(texts, ",")
}

// refersToOtherChange reports whether a value has a reference that changes for a reason other than such a move.
func (v *value) refersToOtherChange() bool {
	switch {
	case v == nil:
		return false
	case v.isCall(conditionCall):
		return true
	case v.is(reference):
		cause := v.target.outcome().cause
		return cause != nil && (cause.MayBeLost() || slices.ContainsFunc(cause.Changes, func(c *Change) bool { return !c.followed }))
	}
	return slices.ContainsFunc(v.items, (*value).refersToOtherChange)
}
