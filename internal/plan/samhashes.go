package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// SAM makes some logical IDs from a hash of text that is not yet evaluated. There, and only there, how a value is written matters.

// respellings returns a change for each place in such text that is written another way. It leaves out the places of the known changes.
func (p *stackPair) respellings(name string, known []*Change) (changes []*Change) {
	if sam.Kind(p.after.resource(name).Get("Type").Scalar()) == "" {
		return nil
	}
	before, after := p.before.withGlobals(name), p.after.withGlobals(name)
	for _, place := range sam.HashedIn(after) {
		old, now := before, after
		for _, step := range place.Path {
			old, now = old.Get(step), now.Get(step)
		}
		p.eachRespelling(place, place.Path, p.before.withAnswers(old).Node, now, func(steps []string) {
			overlaps := func(c *Change) bool { return sam.Overlap(c.Steps, steps) }
			if !slices.ContainsFunc(known, overlaps) && !slices.ContainsFunc(changes, overlaps) {
				changes = append(changes, respelling(place, steps))
			}
		})
	}
	return changes
}

func respelling(place sam.Hashed, steps []string) *Change {
	c := &Change{Steps: slices.Clone(steps), certain: true, renames: place.Renames, Reason: "it is written another way, and SAM goes by the text"}
	switch {
	case place.Renames == "":
	case place.Revision:
		c.Effect, c.Reason = catalog.Revises, c.Reason+": it makes a new "+place.Renames
	case place.OnlyLiterals:
		c.Effect, c.parts, c.Reason = catalog.MayReplace, []string{place.Renames}, c.Reason+": it may replace or delete the "+place.Renames
	default:
		c.Effect, c.parts, c.Reason = catalog.Replaces, []string{place.Renames}, c.Reason+": it replaces the "+place.Renames
	}
	return c
}

func (s *side) withGlobals(name string) *tree.Node {
	return s.resource(name).With("Properties", sam.Properties(s.root, s.resource(name)))
}

// withAnswers writes the recorded answers into a deployed expression, which gives the text that SAM got from the macro.
func (s *side) withAnswers(n *tree.Node) intrinsics.Outcome {
	return s.unroller.Substitute(n, intrinsics.ScopeFunc(func(ref intrinsics.Reference) intrinsics.Answer {
		if _, isLookup := s.lookups[ref.Name]; !isLookup {
			return intrinsics.Answer{State: intrinsics.NotMine}
		}
		answer := s.answer(ref)
		if answer.Value.Is(tree.List) {
			answer.Value.Data = true
		}
		return answer
	}), intrinsics.Site{})
}

// eachRespelling visits the smallest parts of two expressions that SAM would see as different text.
func (p *stackPair) eachRespelling(place sam.Hashed, steps []string, old, now *tree.Node, visit func(steps []string)) {
	oldCall, _ := intrinsics.Call(old)
	newCall, _ := intrinsics.Call(now)
	switch {
	case cfn.SameMaskedValue(old, now):
	case old.Is(tree.List) && now.Is(tree.List) && len(old.Items) == len(now.Items):
		for i, item := range now.Items {
			p.eachRespelling(place, append(slices.Clip(steps), strconv.Itoa(i)), old.Items[i], item, visit)
		}
	case old.Is(tree.Map) && now.Is(tree.Map) && oldCall+newCall == "":
		for _, f := range now.Fields {
			held := f.Key
			if old.Get(held) == nil {
				held = cfn.Masked(f.Key)
			}
			p.eachRespelling(place, append(slices.Clip(steps), f.Key), old.Get(held), f.Value, visit)
			old = old.With(held, nil)
		}
		for _, f := range old.Fields {
			p.eachRespelling(place, append(slices.Clip(steps), f.Key), f.Value, nil, visit)
		}
	case p.before.withAnswers(old).Pending:
		// The record does not tell what the macro wrote here.
	default:
		old, now = p.before.asSAMReads(place, old), p.after.asSAMReads(place, now)
		if !cfn.SameMaskedValue(old, now) && (!place.OnlyLiterals || old.IsScalar() || now.IsScalar()) {
			visit(steps)
		}
	}
}

// asSAMReads spells every Fn::GetAtt one way, since packaging respells them, and writes in the parameters that SAM sees as values.
func (s *side) asSAMReads(place sam.Hashed, n *tree.Node) *tree.Node {
	function, argument := intrinsics.Call(n)
	switch {
	case !n.Is(tree.Map) && !n.Is(tree.List):
		return n
	case function == "Fn::GetAtt" && argument.Is(tree.List) && !slices.ContainsFunc(argument.Items, func(item *tree.Node) bool { return !item.IsScalar() }):
		var names []string
		for _, item := range argument.Items {
			names = append(names, item.Text)
		}
		return n.With(function, tree.NewString(strings.Join(names, ".")))
	case function == "Ref" && (place.ReadsParameters || s.extendsLanguage()):
		// Of a parameter of an SSM type, SAM sees only the name.
		declared := s.declarations[argument.Scalar()]
		if declared != nil && !strings.HasPrefix(declared.Get("Type").Scalar(), "AWS::SSM::Parameter::Value") && s.parameter(argument.Text).is(literal) {
			return s.parameter(argument.Text).node()
		}
	}
	return n.MapKeyed(func(f tree.Field) *tree.Node { return s.asSAMReads(place, f.Value) })
}

// extendsLanguage reports whether AWS::LanguageExtensions writes the parameters in before SAM runs.
func (s *side) extendsLanguage() bool {
	return slices.ContainsFunc(cfn.Transforms(s.root), func(entry *tree.Node) bool { return cfn.TransformName(entry) == "AWS::LanguageExtensions" })
}

// isRenamedBy reports whether the reference names the resource that a respelling gives another logical ID.
func (t target) isRenamedBy(c *Change, typeName string) bool {
	if part := sam.Referable(typeName, t.attribute); part != "" {
		return part == c.renames
	}
	return c.renames == sam.Becomes(typeName)
}

// deploymentOutcome is for !Ref Api.Deployment, which the events of other resources rename.
func (t target) deploymentOutcome() verdict {
	p := t.stack
	if p.before == nil || p.after == nil || sam.Referable(p.after.resource(t.resource).Get("Type").Scalar(), t.attribute) != "AWS::ApiGateway::Deployment" {
		return verdict{}
	}
	if cfn.SameMaskedValue(p.before.eventsOf(t.resource), p.after.eventsOf(t.resource)) {
		return verdict{}
	}
	// The API itself may have no row.
	api := &Resource{Name: p.qualified(t.resource), Changes: []*Change{{}}}
	return verdict{possiblyDifferent, "the events of " + api.Name + " change, so it may get a new deployment", api}
}

// eventsOf returns the text that SAM writes into a REST API for other resources, by resource and event.
func (s *side) eventsOf(api string) *tree.Node {
	events := tree.NewMap()
	for _, name := range s.section("Resources").names {
		resource := s.resource(name)
		for _, event := range sam.EventsOf(api, resource) {
			written := event.Value.With("FunctionName", resource.Get("Properties").Get("FunctionName")).With("Alias", sam.Properties(s.root, resource).Get("AutoPublishAlias"))
			if s.isDeployed {
				written = s.withAnswers(written).Node
			}
			events = events.With(name+"."+event.Key, s.asSAMReads(sam.Hashed{}, written).With("If", resource.Get("Condition")))
		}
	}
	return events
}
