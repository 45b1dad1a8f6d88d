// Package usedby finds the stacks that depend on a resource or an export. It serves where-used and plan.
package usedby

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
)

// How is the way in which a stack got a value. Its values appear in JSON.
type How string

// Import stands for Fn::GetStackOutput too.
const (
	Lookup    How = "lookup"
	Parameter How = "parameter"
	Literal   How = "literal"
	Import    How = "import"
)

// Use is a place at which a stack depends on what was sought. It never holds a value, which could be a secret.
type Use struct {
	Stack string
	How   How
	// Path is as in Group.VpcId. Where the value reaches no property, it is the lookup's name, or as in Parameters.VpcId.
	// It is "" for an import that the template does not show.
	Path string
}

// Sought is a resource, an export, or both if the user's text could be either.
type Sought struct {
	Resources []Resource
	// Export is the name of an export. Owner and Output, if known, are the stack and the output that make it.
	Export string
	Owner  *stack.Stack
	Output string
	// OnlyOutput seeks those who read the output itself, in the place of those who take its export.
	OnlyOutput bool
}

// Found is the answer for one Sought.
type Found struct {
	// Uses are sorted by stack.
	Uses []Use
	// Locked is set if CloudFormation lists an importer, and so will not let the export change.
	Locked bool
	// ImportsUnknown is set if CloudFormation did not say who imports it.
	ImportsUnknown bool
}

// Search is one pass over the stacks of a region.
type Search struct {
	Account *stack.Account
	// Except, if set, is the ID of a stack that is left out, with the stacks nested in it.
	Except string
	// Progress is told of each stack that is done.
	Progress func(done, total int)
	// Original, if set, walks the template that a stack was deployed from. The Result then has Lookups.
	Original func(*stack.Stack) (*project.Stack, error)
}

// Result is what a Search found.
type Result struct {
	// Found has an item for each Sought.
	Found []Found
	// Lookups has, by stack, those that name a resource of the first Sought.
	Lookups map[string][]User
	// Total counts the stacks that were searched, and Unchecked names those that may have uses which were not found.
	Total     int
	Unchecked []string
	// Findings say why the result is incomplete.
	Findings diag.List
}

// Run reads each stack's template once, however much is sought. It fails only if the stacks cannot be listed.
func (s Search) Run(ctx context.Context, sought ...Sought) (*Result, error) {
	all, err := s.Account.Stacks(ctx)
	if err != nil {
		return nil, err
	}
	r := &region{Search: s, stacks: map[string]*stack.Stack{}}
	for _, listed := range all {
		r.stacks[listed.ID], r.stacks[listed.Name] = listed, listed
	}
	all = slices.DeleteFunc(all, func(listed *stack.Stack) bool { return listed.Empty() || r.leavesOut(listed) })
	result := &Result{Found: make([]Found, len(sought)), Lookups: map[string][]User{}, Total: len(all)}
	if len(all) == 0 {
		return result, nil
	}
	var exportsErr error
	if r.exports, exportsErr = s.Account.Exports(ctx); exportsErr != nil {
		result.Findings = diag.All(exportsErr)
	}
	for _, one := range sought {
		r.targets = append(r.targets, r.newTarget(one))
	}
	readings := make([]*reading, len(all))
	stack.Each(all, s.Progress, func(i int) { readings[i] = r.read(ctx, all[i]) })
	for i, read := range readings {
		for j, uses := range read.uses {
			result.Found[j].Uses = append(result.Found[j].Uses, uses...)
		}
		if len(read.lookups) > 0 {
			result.Lookups[all[i].Name] = read.lookups
		}
		if len(read.doubts) > 0 {
			result.Unchecked, result.Findings = append(result.Unchecked, all[i].Name), append(result.Findings, read.doubts...)
		}
	}
	for i, t := range r.targets {
		found := &result.Found[i]
		found.ImportsUnknown = exportsErr != nil && !t.OnlyOutput && (t.Export == "" || len(t.Resources) > 0)
		result.Findings = append(result.Findings, r.addImporters(ctx, t, found)...)
		slices.SortStableFunc(found.Uses, func(a, b Use) int { return cmp.Compare(a.Stack, b.Stack) })
	}
	result.Findings = result.Findings.Distinct()
	return result, nil
}

// region is what the readings of all stacks share. They do not change it.
type region struct {
	Search
	// stacks has each by its name and by its ID.
	stacks  map[string]*stack.Stack
	exports map[string]stack.Export
	targets []target
}

func (r *region) leavesOut(s *stack.Stack) bool {
	for ; s != nil && r.Except != ""; s = r.stacks[s.ParentID] {
		if s.ID == r.Except {
			return true
		}
	}
	return false
}

// target is a Sought that is ready to be matched.
type target struct {
	Sought
	matchers []matcher
	// exports has the names of the exports that are sought, and carriers those whose values name a resource that is.
	exports, carriers []string
}

func (r *region) newTarget(s Sought) target {
	t := target{Sought: s}
	if s.OnlyOutput {
		return t
	}
	for _, resource := range s.Resources {
		t.matchers = append(t.matchers, newMatcher(resource))
	}
	if _, exists := r.exports[s.Export]; exists || s.Export != "" && s.Owner != nil {
		t.exports = []string{s.Export}
	}
	for _, name := range slices.Sorted(maps.Keys(r.exports)) {
		switch export := r.exports[name]; {
		case s.Export == "" && s.Owner != nil && export.StackID == s.Owner.ID && export.Value == s.Owner.Outputs[s.Output]:
			// The template did not tell the export's name.
			t.exports = append(t.exports, name)
		case t.isIn(export.Value):
			t.carriers = append(t.carriers, name)
		}
	}
	return t
}

func (t target) isIn(texts ...string) bool {
	return slices.ContainsFunc(t.matchers, func(m matcher) bool { return slices.ContainsFunc(texts, m.isIn) })
}

// addImporters asks CloudFormation, which also knows the imports of a stack that cannot be read or evaluated.
func (r *region) addImporters(ctx context.Context, t target, found *Found) (failures diag.List) {
	importers, errs := call.Each(slices.Concat(t.exports, t.carriers), func(name string) ([]string, error) { return r.Account.Importers(ctx, name) })
	for i, names := range importers {
		if errs[i] != nil {
			found.ImportsUnknown, failures = true, append(failures, diag.Of(errs[i]))
		}
		for _, name := range names {
			if r.leavesOut(r.stacks[name]) {
				continue
			}
			found.Locked = true
			if !slices.ContainsFunc(found.Uses, func(u Use) bool { return u.Stack == name && u.How == Import }) {
				found.Uses = append(found.Uses, Use{Stack: name, How: Import})
			}
		}
	}
	return failures
}
