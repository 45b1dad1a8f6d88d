package plan

import (
	"cmp"
	"encoding/base64"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/tree"
)

// verdict says whether a deployed value and today's differ.
type verdict struct {
	state state
	// reason says why it is unknown, or what happens to the cause.
	reason string
	// cause is set if both sides are written alike, but refer to a resource that changes.
	cause *Resource
}

// state is ordered so that the greatest among the parts of a value is that of the whole.
type state uint8

const (
	same state = iota
	// possiblyDifferent follows from a change that is known, but whose outcome is not.
	possiblyDifferent
	notKnown
	different
)

func (v verdict) and(other verdict) verdict {
	if other.state > v.state || other.state == v.state && v.cause != nil && (other.cause == nil || other.cause.MayBeLost() && !v.cause.MayBeLost()) {
		return other
	}
	return v
}

// alike reports whether both sides are the same expression, whatever becomes of the resources in it.
func (v verdict) alike() bool { return v.state == same || v.cause != nil }

func cannotTell(before, after *value) verdict {
	if before.is(unknown) && !after.is(unknown) {
		// Whatever today's value refers to, that is not what stands in the way.
		return verdict{state: notKnown, reason: before.why}
	}
	return verdict{state: notKnown, reason: cmp.Or(after.explanation(), before.explanation(), "the two cannot be compared")}
}

// maxShownBesideUnknown is in bytes of JSON.
const maxShownBesideUnknown = 500

// differences returns a change for each part of a value that differs.
func (p *planner) differences(steps []string, before, after *value) (changes []*Change) {
	if p.eachPart(before, after, func(step string, a, b *value) {
		changes = append(changes, p.differences(append(steps, step), a, b)...)
	}) {
		return changes
	}
	v := p.compare(before, after)
	if v.state < notKnown && after.followsParameterStore() {
		v = verdict{state: notKnown, reason: "a {{resolve:ssm:...}} without a version may give another value at each deployment"}
	}
	if v.state == different && before != nil && after != nil && before.holdsDynamicReference() != after.holdsDynamicReference() {
		v = verdict{state: notKnown, reason: "only CloudFormation knows what a {{resolve:...}} gives, which may be this same value"}
	}
	if v.state == same {
		return nil
	}
	c := &Change{
		Steps: slices.Clone(steps), Deployed: before.node(), Today: after.node(), deployed: before, today: after,
		Forecast: Forecast{Unknown: v.state == notKnown}, Reason: v.reason, cause: v.cause, certain: v.state == different,
	}
	// Beside an unknown, a whole API definition tells the reader nothing.
	if before.is(unknown) && after.is(object) && c.Today.Size() > maxShownBesideUnknown {
		c.Today = tree.NewString("(not compared)")
	}
	return []*Change{c}
}

// unversionedReference matches a dynamic reference to the latest version of an SSM parameter, by its name or its ARN.
// Those to secrets are read again only when their resource is updated, so they cause no change.
var unversionedReference = regexp.MustCompile(`\{\{resolve:ssm:(arn(:[^:}]*){4}:)?[^:}]*\}\}`)

func (v *value) followsParameterStore() bool {
	switch {
	case v == nil, v.isCall(conditionCall):
		return false
	case v.kind == literal:
		return strings.Contains(v.text, "{{resolve:ssm:") && unversionedReference.MatchString(v.text)
	}
	if v.kind == joined {
		var text strings.Builder
		for _, part := range v.items {
			text.WriteString(part.literalText())
		}
		if newText(text.String()).followsParameterStore() {
			return true
		}
	}
	return slices.ContainsFunc(v.items, (*value).followsParameterStore)
}

// holdsDynamicReference reports whether a value is text with a {{resolve:...}} in it.
func (v *value) holdsDynamicReference() bool {
	return slices.ContainsFunc(v.parts(), func(part *value) bool { return strings.Contains(part.literalText(), "{{resolve:") })
}

// eachPart visits the matching parts of two objects, or of two lists of one length. It reports false for any other pair.
func (p *planner) eachPart(before, after *value, visit func(step string, before, after *value)) bool {
	switch {
	case before.is(list) && after.is(list) && len(before.items) == len(after.items),
		before.is(object) && after.is(object) && slices.Equal(before.keys, after.keys):
		for i, item := range after.items {
			if after.kind == list {
				visit(strconv.Itoa(i), before.items[i], item)
			} else {
				visit(after.keys[i], before.items[i], item)
			}
		}
	case before.is(object) && after.is(object):
		unmatched := make(map[string]*value, len(before.keys))
		for i, key := range before.keys {
			unmatched[key] = before.items[i]
		}
		for i, key := range after.keys {
			held := key
			if masked := cfn.Masked(key); unmatched[key] == nil && unmatched[masked] != nil {
				// It may have been another key.
				held, unmatched[masked] = masked, newUnknown(lostText)
			}
			visit(key, unmatched[held], after.items[i])
			delete(unmatched, held)
		}
		for _, key := range before.keys {
			if unmatched[key] != nil {
				visit(key, unmatched[key], nil)
			}
		}
	default:
		return false
	}
	return true
}

func (p *planner) compare(before, after *value) (v verdict) {
	switch {
	case before == nil && after == nil:
		return verdict{}
	case before.is(literal) && after.is(literal):
		return compareLiterals(before, after)
	case p.eachPart(before, after, func(_ string, a, b *value) { v = v.and(p.compare(a, b)) }):
		return v
	case before.is(list) && after.is(list):
		if slices.ContainsFunc(before.items, (*value).mayBeAbsent) || slices.ContainsFunc(after.items, (*value).mayBeAbsent) {
			return cannotTell(before, after)
		}
		return verdict{state: different}
	case before == nil || after == nil:
		if before.mayBeAbsent() || after.mayBeAbsent() {
			return cannotTell(before, after)
		}
		return verdict{state: different}
	case before.is(list), before.is(object), after.is(list), after.is(object):
		// An attribute or a function may give a list too.
		if before.kind >= reference || after.kind >= reference {
			return cannotTell(before, after)
		}
		return verdict{state: different}
	}
	return p.compareTexts(before, after)
}

// compareTexts takes from both ends what the two texts share, and judges by what is left. So
// "a-${X}" and "b-${X}" differ whatever X is, while "a-${X}" and "a-1" depend on X.
func (p *planner) compareTexts(before, after *value) verdict {
	t := texts{planner: p, before: slices.Clone(before.parts()), after: slices.Clone(after.parts())}
	if !t.trim(false) || !t.trim(true) {
		return verdict{state: different}
	}
	if len(t.before)+len(t.after) == 0 {
		return t.shared
	}
	return t.shared.and(p.compareRests(t.before, t.after))
}

// texts is the parts of two texts that are still to be compared.
type texts struct {
	*planner
	before, after []*value
	// shared is the verdict on the parts that were taken away.
	shared verdict
}

// trim takes away the parts that both texts start with, or end with. It reports false if they differ in a character there.
func (t *texts) trim(fromEnd bool) bool {
	for len(t.before) > 0 && len(t.after) > 0 {
		i, j := 0, 0
		if fromEnd {
			i, j = len(t.before)-1, len(t.after)-1
		}
		a, b := t.before[i], t.after[j]
		switch {
		case a.is(literal) && b.is(literal):
			restA, restB := trimShared(a.text, b.text, fromEnd)
			if restA != "" && restB != "" {
				return false
			}
			if !trimmedAlike(a.text, restA, b.text, restB, fromEnd) {
				t.shared = t.shared.and(verdict{state: notKnown, reason: lostText})
			}
			t.before[i], t.after[j] = newText(restA), newText(restB)
		case a.is(literal), b.is(literal):
			return true
		default:
			v := t.compareOpen(a, b)
			if !v.alike() {
				return true
			}
			t.shared, t.before[i], t.after[j] = t.shared.and(v), nil, nil
		}
		t.before, t.after = dropIfEmpty(t.before, i), dropIfEmpty(t.after, j)
	}
	return true
}

// dropIfEmpty removes the first or the last part, if nothing is left of it.
func dropIfEmpty(parts []*value, i int) []*value {
	switch {
	case len(parts[i].parts()) > 0:
		return parts
	case i == 0:
		return parts[1:]
	}
	return parts[:i]
}

func trimShared(held, today string, fromEnd bool) (string, string) {
	decode, cut := utf8.DecodeRuneInString, func(text string, n int) string { return text[n:] }
	if fromEnd {
		decode, cut = utf8.DecodeLastRuneInString, func(text string, n int) string { return text[:len(text)-n] }
	}
	for held != "" && today != "" {
		a, sizeA := decode(held)
		b, sizeB := decode(today)
		if !cfn.SameMaskedRune(a, b) {
			break
		}
		held, today = cut(held, sizeA), cut(today, sizeB)
	}
	return held, today
}

// trimmedAlike reports whether trimShared took the very same characters from two texts.
func trimmedAlike(a, restA, b, restB string, fromEnd bool) bool {
	if fromEnd {
		return a[len(restA):] == b[len(restB):]
	}
	return a[:len(a)-len(restA)] == b[:len(b)-len(restB)]
}

// compareRests compares texts that share nothing at either end.
func (p *planner) compareRests(before, after []*value) verdict {
	a, b := newJoined(before), newJoined(after)
	neverEmpty := func(part *value) bool { return part.is(literal) || part.is(reference) && part.target.attribute == "" }
	switch {
	case len(before) == 0 && slices.ContainsFunc(after, neverEmpty), len(after) == 0 && slices.ContainsFunc(before, neverEmpty):
		return verdict{state: different}
	case a.is(call) && b.isCall(a.text):
		return p.compareOpen(a, b)
	case a.is(reference) && b.is(reference) && a.target.namesAnother(b.target):
		return verdict{state: different}
	}
	for _, part := range after {
		if part.is(reference) && part.target.isNew() {
			return verdict{state: different}
		}
	}
	if knownA, knownB := p.withDeployedValues(a, true), p.withDeployedValues(b, false); knownA != a || knownB != b {
		return p.compare(knownA, knownB)
	}
	return cannotTell(a, b)
}

// withDeployedValues writes in what is known of a text's references, and encodes what is plain under Fn::Base64.
// It returns v itself if there is nothing.
func (p *planner) withDeployedValues(v *value, isDeployed bool) *value {
	parts := slices.Clone(v.parts())
	for i, part := range parts {
		if part.isCall("Fn::Base64") && part.items[0].is(literal) {
			parts[i] = newText(base64.StdEncoding.EncodeToString([]byte(part.items[0].text)))
		} else if part.is(reference) && (isDeployed || part.target.outcome().state == same) {
			if text, ok := part.target.deployedValue(); ok {
				parts[i] = newText(text)
			}
		}
	}
	if slices.Equal(parts, v.parts()) {
		return v
	}
	return newJoined(parts)
}

// compareOpen compares two references, calls or unknowns.
func (p *planner) compareOpen(before, after *value) verdict {
	switch {
	case before.is(reference) && after.is(reference) && before.target == after.target:
		return after.target.outcome()
	case !before.is(call) || !after.isCall(before.text) || len(before.items) != len(after.items):
		return cannotTell(before, after)
	case after.text == conditionCall:
		key := [2]*value{before, after}
		if _, done := p.conditionVerdicts[key]; !done {
			p.conditionVerdicts[key] = p.compareCalls(before, after)
		}
		return p.conditionVerdicts[key]
	}
	return p.compareCalls(before, after)
}

// compareCalls compares two calls of one function. Most can give the same result for different arguments.
func (p *planner) compareCalls(before, after *value) (all verdict) {
	arguments := make([]verdict, len(after.items))
	for i, item := range after.items {
		arguments[i] = p.compare(before.items[i], item)
		all = all.and(arguments[i])
	}
	switch {
	case all.state < different, after.text == "Fn::Base64", after.text == secretCall:
		return all
	case after.text == "Fn::Select" && after.items[1].isCall("Fn::GetAZs") && arguments[1].state == same:
		return all
	case !slices.ContainsFunc(arguments, func(v verdict) bool { return !v.alike() }):
		all.state = possiblyDifferent
		return all
	}
	return cannotTell(before, after)
}
