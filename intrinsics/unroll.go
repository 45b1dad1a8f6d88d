package intrinsics

import (
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

func (x *expander) unroll(f tree.Field, path []string) []tree.Field {
	f, problems := computeNames(f, len(path))
	x.Problems = append(x.Problems, problems...)
	misuses := x.itemMisuses(f)
	x.Problems = append(x.Problems, misuses...)
	items, source, ok := x.items(f, path)
	if len(misuses) > 0 {
		// The author meant the items as names, so the loop concerns a lookup if one of them names one.
		for _, item := range items {
			x.computed = append(x.computed, item.Text)
		}
	}
	if !ok {
		x.Pending = true
		return []tree.Field{f}
	}
	identifier, body := Loop(f)
	size := body.Size() + itemCost
	var fields []tree.Field
	for _, item := range items {
		if !x.in.grow(size, f.Value) {
			break
		}
		bound, computed := x.in.bind(body, identifier, item, path)
		x.computed = append(x.computed, computed...)
		x.merge(creditUses(bound, source))
		fields = append(fields, x.node(bound.Node, path, true).Fields...)
	}
	for _, made := range fields {
		if _, inner := Loop(made); len(path) == 1 && inner == nil && made.Key != alphanumeric(made.Key) {
			x.fail(diag.InvalidLoop, made.Origin, "Write &{"+identifier+"} in the key, which keeps only letters and digits.",
				"the loop makes the name %s, which is not alphanumeric", diag.Clip(made.Key, 100))
			break
		}
	}
	return fields
}

// items evaluates a loop's collection. The source is the use that it comes from, if any.
func (x *expander) items(f tree.Field, path []string) (items []*Node, source *Use, ok bool) {
	s := x.in.substitution(x.how.Scope, Site{Path: append(path, f.Key)})
	// Inside a call, a reference with no value is left in missing.
	written := s.node(f.Value.Items[1], place{slot: Collection, inCall: true, inArgument: true})
	if _, body := Loop(f); len(s.missing) > 0 && x.unevaluated(body, path) {
		return nil, nil, true
	}
	s.Problems = append(s.Problems, s.missing...)
	if len(s.Problems) > 0 || s.Pending {
		// The loop stays, so Substitute meets its uses again.
		x.merge(Outcome{Problems: s.Problems})
		return nil, nil, false
	}
	list, problems := x.in.Evaluate(written, s.surroundings())
	x.merge(Outcome{Uses: s.Uses, Problems: problems})
	if !list.Known() {
		return nil, nil, false
	}
	if !list.Is(tree.List) || slices.ContainsFunc(list.Items, func(item *Node) bool { return !item.IsScalar() }) {
		x.fail(diag.InvalidLoop, f.Origin, "", "the loop needs a list of strings to run over")
		return nil, nil, false
	}
	if len(s.Uses) > 0 {
		source = &s.Uses[0]
	}
	return list.Items, source, true
}

// creditUses credits the uses of a loop's identifier to the reference that the loop runs over.
func creditUses(bound Outcome, source *Use) Outcome {
	out := Outcome{Problems: bound.Problems}
	for i := range out.Problems {
		if out.Problems[i].Subject = ""; source != nil {
			out.Problems[i].Subject = source.Name
		}
	}
	for _, use := range bound.Uses {
		if source != nil && use.Value != nil && use.Value.Data {
			use.Reference, use.Value, use.Whole = source.Reference, source.Value, false
			out.Uses = append(out.Uses, use)
		}
	}
	return out
}
