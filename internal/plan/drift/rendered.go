package drift

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/plan/usedby"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/tree"
)

// anyResource stands among the consequences if a rendered template does not show where an answer went.
const anyResource = "(any resource)"

// CompareRendered is Compare for a stack whose template has no lookups. It asks the questions of the record again.
func CompareRendered(ctx context.Context, in plan.Input) (*Report, error) {
	recorded, _, err := in.Deployed.Record(ctx)
	if err != nil {
		return nil, err
	}
	var (
		group   errgroup.Group
		search  = keep.NewSearch(in.Source, in.Deployed.Region)
		changes = make([]Change, len(recorded))
		errs    = make([]error, len(recorded))
	)
	group.SetLimit(fatesAtOnce)
	for i, entry := range recorded {
		if entry.Type == cfn.ValuesType {
			// It asks nothing, and moves only with the lookups that it is computed from.
			continue
		}
		group.Go(func() error {
			changes[i], errs[i] = askAgain(ctx, search, entry)
			return nil
		})
	}
	_ = group.Wait() // each failure is in errs
	r := &Report{Stack: in.Deployed.Name, Findings: append(in.Deployed.Unsettled(), forcedRollback(ctx, in)...)}
	for i, entry := range recorded {
		private := quotesPrivate(entry, recorded)
		if private {
			// A fate would quote the filter.
			changes[i].query = nil
		}
		kept := entry.Stays && !diag.Is(errs[i], diag.NotCompared)
		if errs[i] != nil {
			failure := diag.Of(errs[i])
			failure.File, failure.Line, failure.Subject, failure.Warning = in.Deployed.Label(), 0, entry.Name, kept
			if private && failure.Code != diag.NotCompared {
				failure.Cause, failure.Fix = "its search fails ("+string(failure.Code)+"), and its question may hold a secret", "Run diff on its source, with --stack."
			}
			r.Findings = append(r.Findings, failure)
		}
		if c := changes[i]; c.Status != "" && kept {
			r.Kept = append(r.Kept, c)
		} else if c.Status != "" {
			r.Changes = append(r.Changes, c)
		}
	}
	findFates(ctx, in.Source, in.Deployed.Region, r.Changes, maxFates)
	findFates(ctx, in.Source, in.Deployed.Region, r.Kept, everyFate)
	r.Consequences, err = renderedConsequences(ctx, in, recorded, r.Changes)
	for _, c := range slices.Concat(r.Changes, r.Kept) {
		plan.HideSecrets(in.Today, c.Lookup, c.Type, c.Values)
		for i, v := range c.Values {
			// Nothing says whether it went to a secret place.
			if query.MayBePrivate(c.Type, v.Attribute) {
				c.Values[i].Deployed, c.Values[i].Today = tree.NewString(stack.Mask), tree.NewString(stack.Mask)
			}
		}
	}
	return r, err
}

// quotesPrivate reports whether a question has text of an SSM value or an output in it, which no message may show.
func quotesPrivate(entry keep.Entry, recorded []keep.Entry) bool {
	asked := func(part *tree.Node) bool {
		return part.Scalar() != "" && entry.Asked.Any(func(n *tree.Node) bool { return strings.Contains(n.Text, part.Text) })
	}
	return slices.ContainsFunc(recorded, func(other keep.Entry) bool {
		return other.Name != entry.Name && slices.ContainsFunc(other.Held(), func(v keep.Value) bool {
			return query.MayBePrivate(other.Type, v.Attribute) && v.Value.Any(asked)
		})
	})
}

// askAgain leaves Status empty for a lookup that is as it was.
func askAgain(ctx context.Context, search *keep.Search, entry keep.Entry) (Change, error) {
	c := Change{Lookup: entry.Name, Type: entry.Type, Deployed: entry.Identifiers, deployedType: entry.Type}
	answer, properties, err := search.AskAgain(ctx, entry)
	if t, _ := catalog.Find(entry.Type); t != nil && properties != nil {
		if q, mistakes := query.Parse(t, properties); !mistakes.Failed() {
			c.query = q
		}
	}
	if err != nil {
		c.Status = Failed
		return c, err
	}
	c.Today = answer.Identifiers()
	moved := !slices.Equal(c.Deployed, c.Today)
	held := entry.Held()
	if moved && held == nil {
		held = entry.Values
	}
	for _, v := range held {
		// A value that is gone is shown as such.
		if today, _ := answer.Attribute(keep.UsedAttribute(v.Attribute)); !entry.MayHold(v.Value, today) {
			c.Values = append(c.Values, plan.ValueChange{Attribute: v.Attribute, Deployed: v.Value, Today: today})
		}
	}
	if moved || len(c.Values) > 0 {
		c.Status = Changed
	}
	return c, nil
}

// renderedConsequences plans the template with other text wherever it holds a value that has moved.
// A literal does not say that it came from a lookup, so no replacement is certain.
func renderedConsequences(ctx context.Context, in plan.Input, recorded []keep.Entry, changes []Change) (c Consequences, _ error) {
	moves, traced := movedTexts(recorded, changes)
	if !traced {
		c.MayReplace, c.HoldData, c.LoseData = []string{anyResource}, []string{anyResource}, []string{anyResource}
	}
	if len(moves) == 0 {
		return c, nil
	}
	document, file := *in.Today.Document, *in.Today.File
	olds := slices.Sorted(maps.Keys(moves))
	// The keys of a section, of a resource and of its Properties, at depths 0 to 2, are left alone.
	var move func(n *tree.Node, depth int) *tree.Node
	move = func(n *tree.Node, depth int) *tree.Node {
		if now, whole := moves[n.Text]; whole && n.IsScalar() {
			return tree.NewString(now)
		}
		for _, old := range olds {
			if n.IsScalar() && usedby.ContainsWord(n.Text, old, "") {
				return tree.NewString(strings.ReplaceAll(n.Text, old, moves[old]))
			}
		}
		out := *n.Map(func(part *tree.Node) *tree.Node { return move(part, depth+1) })
		out.Fields = slices.Clone(out.Fields)
		for i, f := range out.Fields {
			// A key may hold an answer too. The plan then shows its entry as removed.
			if depth > 2 && f.Key != "Ref" && slices.ContainsFunc(olds, func(old string) bool { return usedby.ContainsWord(f.Key, old, "") }) {
				out.Fields[i].Key += "-moved"
			}
		}
		return &out
	}
	for _, section := range []string{"Conditions", "Globals", "Resources"} {
		if written := document.Root.Get(section); written != nil {
			document.Root = document.Root.With(section, move(written, 0))
		}
	}
	file.Document = &document
	var err error
	if in.Today, err = project.Walk(ctx, &file, project.Options{Arguments: in.Arguments, Region: in.Deployed.Region, Reach: project.TopOnly}); err != nil {
		return c, err
	}
	in.SameChildren, in.TodayIsDeployed = true, true
	planned, err := plan.Compare(ctx, in)
	if err != nil {
		return c, err
	}
	for _, r := range planned.Resources {
		// A nested stack that is passed nothing new is unknown only because its template is not at hand.
		untouched := r.IsChild && r.Unknown && !slices.ContainsFunc(r.Changes, func(c *plan.Change) bool { return len(c.Steps) > 0 })
		if !r.MayBeLost() || untouched {
			continue
		}
		if c.MayReplace = append(c.MayReplace, r.Name); r.HoldsData || r.LosesData {
			c.HoldData = append(c.HoldData, r.Name)
		}
		if r.LosesData {
			c.LoseData = append(c.LoseData, r.Name)
		}
	}
	for _, names := range [][]string{c.MayReplace, c.HoldData, c.LoseData} {
		slices.Sort(names)
	}
	return c, nil
}

// movedTexts returns another text for each that has moved, or whose lookup took one that has as an input.
// It reports false if a lookup has found something where it had nothing, which has left no text to seek.
func movedTexts(recorded []keep.Entry, changes []Change) (moves map[string]string, traced bool) {
	moves, traced = map[string]string{}, true
	moveAll := func(n *tree.Node) bool {
		if _, noted := moves[n.Text]; !noted && n.IsScalar() && n.Text != "" {
			moves[n.Text] = n.Text + "-moved"
		}
		return false
	}
	changed := map[string]bool{}
	for _, c := range changes {
		changed[c.Lookup] = c.Status != Failed
		traced = traced && (c.Status == Failed || len(c.Deployed) > 0)
		for _, v := range c.Values {
			if v.Deployed.Any(moveAll); v.Deployed.Scalar() != "" && v.Today.IsScalar() {
				moves[v.Deployed.Text] = v.Today.Text
			} else if !v.Deployed.Any(func(n *tree.Node) bool { return n.Scalar() != "" }) {
				traced = false
			}
		}
	}
	holdsMoved := func(n *tree.Node) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(moves)), func(old string) bool { return usedby.ContainsWord(n.Text, old, "") })
	}
	for again := true; again; {
		again = false
		for _, entry := range recorded {
			computed := slices.ContainsFunc(entry.From, func(name string) bool { return changed[name] })
			if !computed && !entry.Asked.With("Type", nil).Any(holdsMoved) {
				continue
			}
			before := len(moves)
			traced = traced && (computed || len(entry.Identifiers) > 0)
			for _, v := range entry.Held() {
				v.Value.Any(moveAll)
				// What is computed may come to anything, so other text stands in only for text.
				traced = traced && (!computed || v.Value.Is(tree.String) && !slices.Contains([]string{"", "true", "false"}, v.Value.Text))
			}
			again, changed[entry.Name] = again || before < len(moves) || !changed[entry.Name], true
		}
	}
	return moves, traced
}
