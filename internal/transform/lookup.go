package transform

import (
	"errors"
	"maps"
	"regexp"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// lookup is a Lookup on its way through one round.
type lookup struct {
	Lookup
	body *tree.Node
	// loops and pattern are set if it is in a loop that cannot be unrolled yet.
	loops   []string
	pattern *regexp.Regexp

	// defaults has the template's settings for every lookup.
	defaults []tree.Field
	// literal is its properties as far as no parameter or lookup decides them.
	literal reading
	// mode is its Keep as far as that is known, and hold what it was asked with.
	mode keep.Mode
	hold keep.Hold
	// asked is nil unless its inputs were known.
	asked *keep.Question
	// after has the lookups that it names, and inputs also those that its conditions read.
	after, inputs []*lookup
	// reads says more exactly what it takes from them. It is set only if it is a Lookup::Values, or reads one.
	reads []inputRead
	// values is set for a Lookup::Values once it is parsed, and inputsRead and readsByInput once they are needed.
	values       *query.Values
	inputsRead   map[string][]string
	readsByInput map[string][]inputRead
	// folds has the inputs and attributes of a Lookup::Values that another lookup gives.
	folds map[string]fold
	// awaited has the unfinished lookups that its last evaluation met.
	awaited []*lookup
	// depended is set if a DependsOn names it.
	depended bool

	// byDefault is set in a check if a parameter's Default decided its inputs.
	byDefault bool

	started, malformed bool
	// outcome is nil until it has finished.
	outcome *outcome
}

func (l *lookup) path() []string { return []string{"Resources", l.Name} }

// outcome is how a lookup ended. The zero outcome says that its value is not known.
type outcome struct {
	// skippedBy is the condition that was false.
	skippedBy string
	// question identifies what was asked, which gave result or err.
	question string
	result   *keep.Answer
	err      error
	answers  map[string]intrinsics.Answer
	// computes gives the values of a Lookup::Values with the properties computedFrom, even in a check.
	computes     func(attribute string) (*tree.Node, error)
	computedFrom *tree.Node
	// foldedFrom has the answers that give its folded values.
	foldedFrom []*keep.Answer
}

// wanted has the attributes that were asked of each lookup, by its name.
type wanted map[string]map[string]bool

// add has a lookup read what a reference needs.
func (w wanted) add(lookup string, ref intrinsics.Reference) {
	attributes := w[lookup]
	if attributes == nil {
		attributes = map[string]bool{}
		w[lookup] = attributes
	}
	if !ref.Vague && !attributes[ref.Attribute] {
		attributes[ref.Attribute] = true
	}
}

func (w wanted) of(lookup string) []string { return slices.Sorted(maps.Keys(w[lookup])) }

// answer says what a reference to the lookup stands for, given how it ended, if it has.
func (l *lookup) answer(ended *outcome, ref intrinsics.Reference) intrinsics.Answer {
	switch {
	case ended == nil, ref.Vague, ended.err != nil:
		return unknown()
	case ended.skippedBy != "":
		return intrinsics.Answer{
			State: intrinsics.NoValue,
			Code:  diag.NoValue,
			Cause: "it is skipped, because its condition " + ended.skippedBy + " is false",
			Fix:   "Use it only under that condition.",
		}
	case ended.result == nil && l.Computed:
		return l.expectedValue(ended, ref.Attribute)
	case ended.result == nil:
		return expected(l.Query, ref.Attribute)
	}
	answer, ok := ended.answers[ref.Attribute]
	if !ok {
		answer = read(ended.result, ref.Attribute)
		ended.answers[ref.Attribute] = answer
	}
	return answer
}

// expected answers for a lookup that is not known, with the kind of value that it would give.
func expected(q *query.Query, attribute string) intrinsics.Answer {
	if q == nil {
		return unknown()
	}
	shape, err := q.Shape(attribute)
	if err != nil {
		d := diag.Of(err)
		return failed(d.Code, d.Cause, d.Fix)
	}
	return intrinsics.Answer{State: intrinsics.Unknown, Value: &tree.Node{Kind: shape.Kind, Data: true}}
}

func read(result *keep.Answer, attribute string) intrinsics.Answer {
	return answerOf(result.Attribute(attribute))
}

func answerOf(value *tree.Node, err error) intrinsics.Answer {
	if err == nil {
		return known(value)
	}
	d := diag.Of(err)
	answer := failed(d.Code, d.Cause, d.Fix)
	switch {
	case errors.Is(err, resolver.ErrUnread):
		answer.State = intrinsics.Unknown
	case errors.Is(err, resolver.ErrNothingFound):
		answer.State, answer.Optional = intrinsics.NoValue, true
	case errors.Is(err, resolver.ErrNoValue):
		answer.State = intrinsics.NoValue
	}
	return answer
}

// lacksRead reports whether an attribute came up too late to be read.
func (l *lookup) lacksRead() bool {
	for _, answer := range l.outcome.answers {
		if answer.State == intrinsics.Unknown {
			return true
		}
	}
	return false
}
