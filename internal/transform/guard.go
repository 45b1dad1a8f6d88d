package transform

import (
	"fmt"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/keep"
)

// guard stops a deployment in which a moved answer would replace or delete a resource. It finds the stacks that hold
// other answers, transforms the template again with each one's answers, and sees what differs from today's result.
func (r *run) guard(stack *keep.Stack, out *Output) diag.List {
	if conflicts := r.twoAnswers(); len(conflicts) > 0 {
		return conflicts
	}
	var (
		unchecked  []*lookup
		answers    []*keep.Answer
		onlyNested = true
	)
	for _, l := range r.final {
		if l.Result != nil && stack.Unchecked(r.ctx, l.Result) {
			unchecked, answers = append(unchecked, l), append(answers, l.Result)
			onlyNested = onlyNested && !l.Kept && r.harms[l.Name] != impact.Harmful
		}
	}
	if len(unchecked) == 0 {
		return nil
	}
	holders, err := stack.Holders(r.ctx, answers, onlyNested)
	if err != nil {
		d := diag.Of(err)
		d.Subject, d.Line = unchecked[0].Name, unchecked[0].Line
		d.Cause = "another answer could replace a resource, and it is not known whether the answer has moved: " + d.Cause
		return diag.List{d.WithAlternative("To follow the answer wherever it goes, set Keep: Never.")}
	}
	if len(holders) == 0 {
		return nil
	}
	today, stops := Analyse(r.ctx, r.Input, out), map[string]diag.Diagnostic{}
	for _, holder := range holders {
		r.compare(holder, stack.HowToName, today, stops)
	}
	var list diag.List
	for _, l := range unchecked {
		if d, stopped := stops[l.Name]; stopped {
			d.Subject, d.Line = l.Name, l.Line
			list = append(list, d)
		}
	}
	if len(list) == 0 && r.ctx.Err() != nil {
		// A comparison that the deadline cut short has not passed.
		fix := "Try again, or allow more time."
		if holders[0].Guessed {
			fix = "To have only its own stack read, " + stack.HowToName + "."
		}
		return diag.List{{Code: diag.Timeout, Subject: unchecked[0].Name, Cause: "time ran out while its answer was compared with the deployed one", Fix: fix}}
	}
	return list
}

// compare adds a stop for each lookup that has none yet, and would harm the holder's resources.
func (r *run) compare(holder *keep.Holder, howToName string, today *impact.Analysis, stops map[string]diag.Diagnostic) {
	// AWS does not say whether a loop that the macro left alone is always unrolled in the stored template.
	comparison := impact.Comparison{Today: today, Deployed: today.Unroll(holder.Template), Nested: holder.Nested}
	casualties := func(move keep.Move) []impact.Use {
		// A kept answer may not move at all, and gets here only because its stack was not found.
		kept := slices.ContainsFunc(r.final, func(l *lookup) bool { return l.Name == move.Lookup && l.Kept })
		return comparison.Casualties(move.Lookup, kept)
	}
	// Until it has the earlier result, the comparison takes every place for changed. That already clears most stacks.
	moves := slices.DeleteFunc(slices.Clone(holder.Moves), func(move keep.Move) bool {
		_, stopped := stops[move.Lookup]
		return stopped || len(casualties(move)) == 0
	})
	if len(moves) == 0 {
		return
	}
	in := r.Input
	in.Answers, in.Watch = holder.Answers, nil
	if before := newRun(r.ctx, in).rounds(); !before.Diagnostics.Failed() {
		comparison.Before = Analyse(r.ctx, in, before)
	}
	for _, move := range moves {
		if uses := casualties(move); len(uses) > 0 {
			stops[move.Lookup] = r.moved(move, holder, uses, howToName)
		}
	}
}

func (r *run) moved(move keep.Move, holder *keep.Holder, casualties []impact.Use, howToName string) diag.Diagnostic {
	show := func(identifiers []string) string {
		if len(identifiers) == 0 {
			return "no match"
		} else if len(identifiers) == 1 {
			return diag.Clip(identifiers[0], 200)
		}
		return "[" + diag.Clip(diag.Some(identifiers, 5), 400) + "]"
	}
	// Values are not quoted, since one may be an SSM parameter's or a stack's output.
	how, stay := ": "+show(move.To)+" has another "+diag.Some(move.Attributes, 3), "To keep the deployed value"
	if len(move.Attributes) == 0 {
		how, stay = ", from "+show(move.From)+" to "+show(move.To), "To stay on "+show(move.From)
	}
	fix := fmt.Sprintf("%s, write: Transform: [{Name: %s, Parameters: {StackName: !Ref AWS::StackName, Keep: IfReplacing}}]. "+
		"To move this once, give %s a new Revision. To always follow, set Keep: Never.", stay, r.macro(), move.Lookup)
	if holder.Guessed {
		fix += " If this is not stack " + holder.Name + ", " + howToName + "."
	}
	return diag.Diagnostic{
		Code: diag.AnswerMoved, Fix: fix,
		Cause: "the answer has moved since stack " + holder.Name + " was deployed" + how + ". That " + impact.Tell(casualties),
	}
}

// twoAnswers finds the lookups that give today's answer to a question whose deployed answer another lookup keeps.
func (r *run) twoAnswers() (conflicts diag.List) {
	earlier := func(l *lookup) bool { return l.Result != nil && l.Result.Earlier }
	if !slices.ContainsFunc(r.final, earlier) {
		return nil
	}
	for _, group := range byQuestion(r.final, r.Region) {
		first := slices.IndexFunc(group, earlier)
		for _, l := range group {
			if first >= 0 && l.Result != nil && !l.Result.Earlier && group[first].Result.Contradicts(l.Result) {
				conflicts = append(conflicts, diag.Diagnostic{
					Code: diag.CannotKeep, Subject: l.Name, Line: l.Line,
					Cause: "it asks the same question as " + group[first].Name + ", which keeps the deployed answer, and would give another",
					Fix:   "To follow with this lookup alone, give it a Revision, which makes it a question of its own. Otherwise keep both, or move both.",
				})
			}
		}
	}
	return conflicts
}
