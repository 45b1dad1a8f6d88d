package transform

import (
	"cmp"
	"context"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Input is a template and what is known of its deployment.
type Input struct {
	Template *tree.Node
	// Parameters answers a Ref to a parameter, to AWS::StackName or, without a Source, to AWS::AccountId. It may be nil.
	// NotMine leaves a parameter to its Default. The Cause of a Failed answer is
	// reported wherever a lookup needs the value. A list may be given as one string.
	Parameters intrinsics.Scope
	// StoredNames is set when a parameter of an SSM type is given by name, not by the value stored there.
	StoredNames bool
	// Region is the stack's. It may be empty if there is no Source.
	Region string
	// Source is nil to find mistakes only: every lookup is then unknown, and so is a parameter without a value.
	Source resolver.Source
	// Macro is what messages call the macro. By default it is read from Template.
	Macro string
	// Settings are the Parameters that Transform gives the macro. By default they are read from Template.
	Settings *tree.Node
	// Answers answers the lookups. By default it searches the Source, as for a first deployment.
	Answers Answers
	// Watch, if set, is called from a lookup's goroutine as it starts. The lookup
	// runs under the context that it returns, and calls done when it ends.
	Watch func(context.Context, keep.Question) (_ context.Context, done func(matches int, err error))
}

func (in *Input) macro() string { return cmp.Or(in.Macro, cfn.MacroOf(in.Template), cfn.MacroName) }

// Answers is where answers come from: a search, a deployed stack or a lock file. It is used from many goroutines.
type Answers interface {
	// Prepare is told, without blocking, that a lookup's answer will be asked for.
	Prepare(_ context.Context, lookup string, _ keep.Hold)
	Answer(context.Context, keep.Question) (*keep.Answer, error)
}

// Output is what became of an Input. It is plain data: Analyse works out the rest from it.
type Output struct {
	// Template is the very node that went in if it has no lookups. It is fit to
	// deploy only if there was a Source, Diagnostics has nothing but warnings, and Guard is empty.
	// Its Transform is untouched.
	Template *tree.Node
	// Lookups are in template order.
	Lookups []Lookup
	// Diagnostics are in template order, and have no File.
	Diagnostics diag.List

	// Guard has the reasons not to deploy Template although it is complete: an answer
	// has moved to where it would replace something, or it cannot be told whether one has.
	Guard diag.List
	// Expanded is the template that went in, with the loops unrolled that had to be.
	// Conditions is that section with every loop unrolled.
	Expanded, Conditions *tree.Node
	// Uses are the references to lookups that were replaced, in template order.
	Uses []intrinsics.Use
	// Decisive names the parameters, sorted, whose values decided a lookup or what was written for one.
	// AWS::StackName counts as one.
	Decisive []string

	// round has the lookups of the last round, for Conceal.
	round []*lookup
}

// Lookup is one lookup, after loops are expanded as far as they can be.
type Lookup struct {
	impact.Lookup
	// Skipped is set if its condition, which SkippedBy names, is false.
	Skipped   bool
	SkippedBy string
	// Attributes are those that the template or another lookup reads, sorted, with "" for Ref.
	Attributes []string
	// Feeds names the lookups that take this one as an input.
	Feeds []string
	// Sources has, for each of the Attributes of a Lookup::Values, what it is computed from among the lookups that ask AWS.
	Sources map[string][]intrinsics.Reference
	// Result is nil unless the lookup was answered.
	Result *keep.Answer
	// Kept is set if it gives the deployed answer with these parameters, and MayKeep if it could with any.
	Kept, MayKeep bool
	// Guarded is set if it is searched for, but may not move to where it would replace something.
	Guarded bool
	// IfNested is Guarded or Kept if it is held only in a nested stack, whose parent may build on its outputs.
	IfNested keep.Hold
	// Stored is set if it is no lookup of the template, but stands for the read of a parameter of an SSM type.
	Stored bool
	// OptedOut is set if it has Keep: Never, of its own or from the template's settings.
	OptedOut bool
}
