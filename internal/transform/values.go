package transform

import (
	"errors"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// A Lookup::Values asks AWS nothing, and is computed again at each deployment. So it is never kept, guarded
// or locked itself. The lookups that it reads are, by the places that their answers reach through it.

// valuesInput is the scope of its properties. It makes no search that could widen, so a lookup may have found nothing.
func (s *scope) valuesInput(ref intrinsics.Reference) intrinsics.Answer {
	answer := s.valueOf(ref)
	if answer.State == intrinsics.NoValue && answer.Optional {
		return known(&tree.Node{Kind: tree.Null})
	}
	return s.spliced(ref, answer)
}

// keepRemovedInputs gives Null to the inputs that AWS::NoValue took out, so that an expression may still name them.
func (r *reading) keepRemovedInputs(written *tree.Node) {
	inputs := r.properties.Get("Inputs")
	if function, _ := intrinsics.Call(written); function != "" || r.properties.Is(tree.Unknown) || inputs != nil && !inputs.Is(tree.Map) {
		return
	}
	if len(inputs.Entries()) == len(written.Entries()) {
		return
	}
	for _, f := range written.Entries() {
		if inputs.Get(f.Key) == nil && !strings.Contains(f.Key, "{") {
			inputs = inputs.With(f.Key, &tree.Node{Kind: tree.Null})
		}
	}
	r.properties = r.properties.With("Inputs", inputs)
}

// compute ends a Lookup::Values. In a check, that gives the values whose inputs are known.
// Tentative is set if a deployment may have other inputs, because some came from a parameter's Default.
func (s *scheduler) compute(l *lookup, r reading, tentative bool) {
	sources := l.takeStandIns(&r)
	if last := s.outcomes[l.Name]; last != nil && last.computes != nil && len(r.problems) == 0 && !s.offline() &&
		last.computedFrom.Equal(r.properties) && slices.Equal(last.foldedFrom, sources) {
		l.Type = r.typeName
		s.finish(l, last)
		return
	}
	var findings diag.List
	if s.offline() {
		findings = s.checkReading(l, r, tentative)
	} else {
		findings = s.parse(l, r)
		s.findings.reportLookup(l, findings)
	}
	if len(findings) > 0 || !s.offline() && !r.complete() {
		s.finish(l, &outcome{})
		return
	}
	values := l.values
	o := &outcome{computedFrom: r.properties, foldedFrom: sources, answers: map[string]intrinsics.Answer{}}
	o.computes = func(attribute string) (*tree.Node, error) {
		if f, found := l.folded(attribute); found && f.answers() {
			return s.readFolded(f)
		}
		value, err := values.Read(s.ctx, &s.budget, attribute)
		switch {
		case err == nil:
		case values.Lacks(attribute):
			err = diag.Of(err).Because(resolver.ErrNothingFound)
		case tentative && values.Refuse(attribute) == nil:
			err = query.ErrNotKnown
		}
		return value, err
	}
	if !s.offline() {
		o.result = keep.Computed(l.Name, cfn.ValuesType, o.computes)
	} else if tentative {
		s.warnOfDefaults(l)
	}
	s.finish(l, o)
}

// warnOfDefaults reports the attributes that cannot be computed from the parameters' defaults.
func (s *scheduler) warnOfDefaults(l *lookup) {
	for _, attribute := range s.wanted.of(l.Name) {
		_, err := l.values.Read(s.ctx, &s.budget, attribute)
		if err != nil && !errors.Is(err, query.ErrNotKnown) && !errors.Is(err, query.ErrNoValue) && l.values.Refuse(attribute) == nil {
			d := diag.Of(err)
			s.findings.warn(d.Code, l.path(), l.Name, l.Line, d.Fix, "%s", withDefaults+d.Cause)
		}
	}
}

// expectedValue answers for a Lookup::Values that has no result: in a check, or because an input has failed.
func (l *lookup) expectedValue(ended *outcome, attribute string) intrinsics.Answer {
	if ended.computes != nil {
		if value, err := ended.computes(attribute); !errors.Is(err, query.ErrNotKnown) {
			return answerOf(value, err)
		}
	} else if l.values != nil {
		if err := l.values.Refuse(attribute); err != nil {
			return answerOf(nil, err)
		}
	}
	return unknown()
}

// heldInputs returns the lookups whose answers a lookup's question rests on. Those behind
// a Lookup::Values count, unless they go only into values that this lookup does not read.
func (l *lookup) heldInputs() (held []*lookup) {
	if l.reads == nil {
		return l.inputs
	}
	for _, read := range sourcesOf(l.reads) {
		held = append(held, read.source)
	}
	return held
}

// inputRead is a reference by which one lookup depends on another. A vague one may read any attribute.
type inputRead struct {
	source    *lookup
	attribute string
	vague     bool
	// input is the entry of a Lookup::Values' Inputs that it goes to, or "" if it may decide anything.
	input string
}

// sourcesOf follows references through every Lookup::Values, to the lookups that ask AWS.
func sourcesOf(reads []inputRead) (sources []inputRead) {
	seen := map[inputRead]bool{}
	for pending := slices.Clone(reads); len(pending) > 0; pending = pending[1:] {
		switch read := pending[0]; {
		case seen[read]:
		case read.source.Computed:
			pending = append(pending, read.source.behind(read.attribute)...)
		default:
			sources = append(sources, read)
		}
		seen[pending[0]] = true
	}
	return sources
}

func (l *lookup) sourcesByAttribute() map[string][]intrinsics.Reference {
	if !l.Computed {
		return nil
	}
	sources := map[string][]intrinsics.Reference{}
	for _, attribute := range l.Attributes {
		for _, read := range sourcesOf(l.behind(attribute)) {
			sources[attribute] = append(sources[attribute], intrinsics.Reference{Name: read.source.Name, Attribute: read.attribute})
		}
	}
	return sources
}

// behind returns the references that an attribute of a Lookup::Values depends on.
func (l *lookup) behind(attribute string) []inputRead {
	if len(l.reads) == 0 {
		return nil
	}
	name, _, _ := strings.Cut(attribute, ".")
	inputs, exact := l.namesRead()[name]
	if !exact {
		return slices.Clone(l.reads)
	}
	if l.readsByInput == nil {
		l.readsByInput = map[string][]inputRead{}
		for _, read := range l.reads {
			l.readsByInput[read.input] = append(l.readsByInput[read.input], read)
		}
	}
	reads := slices.Clone(l.readsByInput[""])
	for _, input := range inputs {
		reads = append(reads, l.readsByInput[input]...)
	}
	if f, found := l.folded(attribute); found {
		reads = append(reads, inputRead{source: f.source, attribute: f.attribute})
	}
	return reads
}

// namesRead is query.InputsRead, worked out once.
func (l *lookup) namesRead() map[string][]string {
	if l.inputsRead == nil {
		l.inputsRead = query.InputsRead(l.body.Get("Properties"))
	}
	return l.inputsRead
}

// traceReads notes the references of a lookup's properties, once trace has found its inputs.
func (c *collection) traceReads(l *lookup, in *intrinsics.Interpreter, byLoops []*lookup) {
	if !l.Computed && !slices.ContainsFunc(l.inputs, func(input *lookup) bool { return input.Computed }) {
		return
	}
	named := map[*lookup]bool{}
	note := func(part *tree.Node, input string) {
		c.references(in, part, l.loops, func(source *lookup, ref intrinsics.Reference, _ tree.Origin) {
			named[source], l.reads = true, append(l.reads, inputRead{source, ref.Attribute, ref.Vague, input})
		})
	}
	properties := l.body.Get("Properties")
	if inputs := properties.Get("Inputs"); l.Computed && inputs.Is(tree.Map) && inputs.Get("Ref") == nil && inputs.Get("Fn::GetAtt") == nil {
		for _, f := range inputs.Fields {
			note(tree.NewMap(f), f.Key)
		}
		properties = properties.With("Inputs", nil)
	}
	note(properties, "")
	// Of an input by a condition, a loop or DependsOn, it is not known what is read.
	conditional := l.body.Get("Condition") != nil || l.body.Any(func(n *tree.Node) bool { return n.Get("Fn::If") != nil })
	for _, source := range l.inputs {
		if conditional || !named[source] || slices.Contains(byLoops, source) {
			l.reads = append(l.reads, inputRead{source: source, vague: true})
		}
	}
}
