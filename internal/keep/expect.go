package keep

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/tree"
)

// Expect is a part of a question's digest, but it selects nothing. This file lets an answer outlive an edit to it.

// Selection identifies a question apart from its Expect. Lookups with the same one have one answer.
func (q Question) Selection(stackRegion string) string {
	return selectionOf(q.Spelling(q.roleAccount(), q.region(stackRegion)))
}

func selectionOf(spelling *tree.Node) string { return digestOf(spelling.With("Expect", nil)) }

// withExpect returns a spelling as it would be with another Expect.
func withExpect(spelling *tree.Node, expect string) *tree.Node {
	out := spelling.With("Expect", nil)
	if expect == "" {
		return out
	}
	at := slices.IndexFunc(out.Fields, func(f tree.Field) bool { return f.Key == "Revision" || slices.Contains(afterExpect(), f.Key) })
	if at < 0 {
		at = len(out.Fields)
	}
	out.Fields = slices.Insert(out.Fields, at, tree.Field{Key: "Expect", Value: tree.NewString(expect)})
	return out
}

func isRange(expect string) bool { return strings.Contains(expect, " to ") }

func givesList(expect string) bool { return expect != "" && expect != "ZeroOrOne" }

func allows(expect string, count int) bool {
	named := map[string]string{"": "1 to 1", "ZeroOrOne": "0 to 1", "ZeroOrMore": "0 to any", "OneOrMore": "1 to any"}
	from, to, _ := strings.Cut(cmp.Or(named[expect], expect), " to ")
	least, _ := strconv.Atoi(from)
	most, unlimited := strconv.Atoi(to)
	return count >= least && (unlimited != nil || count <= most)
}

// askings has, by digest, the Expect with which a question could have been asked.
type askings map[string]string

func (a askings) try(spelling *tree.Node, expects ...string) {
	for _, expect := range expects {
		a[digestOf(withExpect(spelling, expect))] = expect
	}
}

// askingsOf tries today's Expect, the named ones, and the ranges that the record notes.
func (r *Record) askingsOf(a *Answer) askings {
	found := askings{}
	found.try(a.spelling, a.expect(), "", "ZeroOrOne", "ZeroOrMore", "OneOrMore")
	for _, e := range r.Entries {
		if e.Type != a.question.Type {
			continue
		}
		if e.Range != "" {
			found.try(a.spelling, e.Range)
		}
		// A record need not note the range, so a lookup's own entry is also tried with those around its count.
		if _, known := found[e.Question]; !known && e.Name == a.question.Lookup && e.Range == "" && e.Question != "" {
			found.try(a.spelling, rangesAround(len(e.Identifiers))...)
		}
	}
	return found
}

func rangesAround(count int) (ranges []string) {
	most := []string{"any", "200", "250", "500", "1000"}
	for n := count; n <= count+100; n++ {
		most = append(most, strconv.Itoa(n))
	}
	for least := range count + 1 {
		if least <= 10 || least == count {
			for _, n := range most {
				ranges = append(ranges, strconv.Itoa(least)+" to "+n)
			}
		}
	}
	return ranges
}

func (a *Answer) expect() string { return a.question.expect() }

// restoreFrom is restore for values that were stored under any Expect. It makes
// single values lists, or lists of one single values, if today's Expect asks for that.
func (a *Answer) restoreFrom(ctx context.Context, expect string, identifiers []string, stored []Value) error {
	switch err := a.restore(ctx, identifiers, stored); {
	case err != nil:
		return err
	case !allows(a.expect(), len(identifiers)):
		return diag.Diagnostic{
			Code: diag.CannotKeep, Cause: "the kept answer has " + diag.Count(len(identifiers), "resource") + ", which Expect does not allow",
			Fix: "Change Expect back, or give the lookup a new Revision to ask again.",
		}
	case givesList(expect) == givesList(a.expect()):
		return nil
	}
	a.stored = nil
	if !givesList(a.expect()) {
		// Only the resource can tell a list of one value from one value that is a list.
		a.readMissing(ctx)
	}
	var reshaped []Value
	for _, attribute := range a.question.Attributes {
		v := a.question.key(attribute)
		today, _ := a.Attribute(attribute)
		switch v.Value = a.question.find(stored, attribute); {
		case v.Value == nil, attribute == query.Found, attribute == query.Count:
			continue
		case givesList(a.expect()):
			v.Value = props.Flat([]*tree.Node{v.Value})
		case today == nil:
			continue
		case !today.Is(tree.List) && len(v.Value.Elements()) == 1:
			v.Value = v.Value.Items[0]
		}
		reshaped = append(reshaped, v)
	}
	a.stored = merged(reshaped, nil)
	return nil
}
