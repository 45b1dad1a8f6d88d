package adopt

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/template/edit"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// site is an import, or a string with IDs in it.
type site struct {
	place
	node    *tree.Node
	written written
	position
	// copies has the sites that are written at the same place, by an alias or an include.
	copies []*site
	// mentions is empty for an import.
	mentions []mention
}

// place is what surrounds a value.
type place struct {
	destination
	// property is the nearest key above the value, apart from the names of functions.
	property string
	guard    guard
	loops    []string
	// subText is set for the text of an Fn::Sub.
	subText bool
	// stay is why nothing here may change, or "". With quiet, that is not worth telling.
	stay  string
	quiet bool
	// idsStay is a further reason, for pasted IDs alone. Unlike an import, one says nothing of where to find it.
	idsStay string
	// storage is set in the top-level Metadata, where anchors are often kept. A value there changes only with its aliases.
	storage bool
}

func (p place) staying(reason string) place {
	p.stay = cmp.Or(p.stay, reason)
	return p
}

func (p place) ignored() place {
	p.stay, p.quiet = "it is not in a property", true
	return p
}

// siteFinder walks a template.
type siteFinder struct {
	*adoption
	found []*site
}

// findSites returns those of the template and its local includes, in order.
func (a *adoption) findSites() []*site {
	type start struct {
		editor *edit.Editor
		offset int
	}
	sites, copies := a.sitesIn(a.root), map[start][]*site{}
	for _, use := range a.uses {
		fit := newFitness(use.Today, a.types)
		for _, s := range sites {
			if len(s.mentions) == 0 {
				s.place = s.staying(fit.objection(s.destination, ""))
			}
			for _, m := range s.mentions {
				s.place = s.staying(fit.objection(destination{s.path, s.inText || m.text != s.node.Text}, m.text))
			}
		}
	}
	for _, s := range sites {
		editor := s.written.editor
		s.place = s.staying(a.shared[editor])
		if offset, written := editor.Offset(s.written.node); written {
			copies[start{editor, offset}] = append(copies[start{editor, offset}], s)
		} else {
			s.place = s.staying("an include supplies a part of it")
		}
	}
	for _, group := range copies {
		settleAliases(group)
	}
	return sites
}

// settleAliases makes the places that share one anchor change together, or not at all.
func settleAliases(group []*site) {
	inUse := slices.ContainsFunc(group, func(s *site) bool { return !s.storage && len(s.guard) == 0 })
	blocked := slices.ContainsFunc(group, func(s *site) bool { return s.stay != "" || s.storage && !inUse })
	explained := slices.ContainsFunc(group, func(s *site) bool { return s.stay != "" && !s.quiet && !s.storage })
	for _, s := range group {
		if blocked && s.stay == "" {
			s.stay, s.quiet = "a YAML anchor shares it with a place where it must stay", explained
		}
		s.quiet, s.copies = s.quiet || s.storage, group
	}
}

func (a *adoption) sitesIn(root *tree.Node) []*site {
	w := siteFinder{adoption: a}
	for _, section := range root.Fields {
		switch section.Key {
		case "Resources":
			w.entries(section, "Properties", "Metadata")
		case "Outputs":
			w.entries(section, "Value")
		case sam.GlobalsSection:
			w.value(section.Value, place{destination: destination{path: []string{section.Key}}})
		case "Metadata":
			w.value(section.Value, place{storage: true})
		case "Mappings":
			w.value(section.Value, place{stay: "it is in Mappings, which choose it for each environment"})
		case "Conditions":
			w.value(section.Value, place{stay: "a condition compares it"})
		case "Parameters":
			for _, parameter := range section.Value.Entries() {
				if a.parameters[parameter.Key] == nil {
					w.parameter(parameter)
				}
			}
		default:
			w.value(section.Value, place{}.ignored())
		}
	}
	return w.found
}

func (w *siteFinder) parameter(parameter tree.Field) {
	for _, f := range parameter.Value.Entries() {
		at := place{stay: "it is the default of a parameter, which --replace-parameter " + parameter.Key + " would replace"}
		if f.Key != "Default" || (cfn.Parameter{Node: parameter.Value}).NoEcho() {
			at = at.ignored()
		}
		w.value(f.Value, at)
	}
}

// entries walks the resources or the outputs, in which only the values of some keys can change.
func (w *siteFinder) entries(section tree.Field, keys ...string) {
	cfn.EachEntry(section.Value, nil, func(entry tree.Field, loops []string) {
		at := place{loops: loops}
		if condition := entry.Value.Get("Condition"); condition != nil {
			if at = w.under(at, condition, true); !slices.ContainsFunc(w.uses, at.guard.passes) {
				at.idsStay = "condition " + condition.Scalar() + " is false, so run adopt on a stack where it is true"
			}
		}
		if cfn.IsLookup(entry.Value) {
			at = at.ignored()
		}
		for _, f := range entry.Value.Entries() {
			if at.path = []string{section.Key, entry.Key, f.Key}; slices.Contains(keys, f.Key) {
				w.value(f.Value, at)
			} else {
				w.value(f.Value, at.ignored())
			}
		}
	})
}

// under returns the place behind a condition that must come out one way.
func (w *siteFinder) under(at place, condition *tree.Node, holds bool) place {
	for _, use := range w.uses {
		if _, known := use.Today.Analysis.Holds(condition); !known || !condition.Is(tree.String) {
			return at.staying("it is under a condition that cannot be evaluated before deployment")
		}
	}
	at.guard = at.guard.and(branch{condition.Text, holds})
	return at
}

func (w *siteFinder) add(n *tree.Node, at place, mentions []mention) {
	written := w.where(n)
	w.found = append(w.found, &site{place: at, node: n, written: written, position: position{written.editor.Name, int(written.node.Origin.Line)}, mentions: mentions})
}

func (w *siteFinder) value(n *tree.Node, at place) {
	if name, argument := intrinsics.Call(n); name != "" {
		w.call(n, name, argument, at)
		return
	}
	if n.Is(tree.String) {
		if mentions := w.kinds.mentions(n.Text, at.property); len(mentions) > 0 {
			w.add(n, w.textPlace(n, mentions, at.staying(at.idsStay)), mentions)
		}
	}
	at.subText = false
	intrinsics.Walk(n, at.loops, func(p intrinsics.Part) {
		inner := at
		switch inner.property, inner.loops = p.Key, p.Loops; {
		case p.Role == intrinsics.ListItem:
			inner = at
		case p.Role == intrinsics.LoopList:
			inner = at.staying("a loop runs over it")
		case p.Key == "Fn::Transform":
			inner = inner.staying("another macro reads it")
		case at.property == "AliasTarget" && p.Role == intrinsics.MapEntry:
			// The zone of an alias is mostly one of AWS's own, which no account can read.
			inner.property = ""
		}
		switch p.Role {
		case intrinsics.ListItem:
			inner.destination = at.then(strconv.Itoa(p.Index))
		case intrinsics.MapEntry:
			inner.destination = at.then(p.Key)
		default:
		}
		w.value(p.Value, inner)
	})
}

func (w *siteFinder) call(n *tree.Node, name string, argument *tree.Node, at place) {
	at.subText = false
	at.inText = at.inText || name != "Fn::If" && name != "Fn::ImportValue"
	switch arguments := argument.Elements(); name {
	case "Fn::ImportValue":
		w.add(n, at, nil)
	case "Fn::Sub":
		text := at
		if text.subText = true; len(arguments) == 0 {
			arguments = []*tree.Node{argument}
		}
		if !arguments[0].Is(tree.String) {
			text = text.staying("a lookup cannot be the text of an Fn::Sub")
		}
		w.value(arguments[0], text)
		for _, variables := range arguments[1:] {
			w.value(variables, at)
		}
	case "Fn::If":
		at.idsStay = cmp.Or(at.idsStay, "it is under an Fn::If, which chooses it for each environment")
		if len(arguments) != 3 {
			w.value(argument, at.staying("its Fn::If does not have three arguments"))
			break
		}
		w.value(arguments[1], w.under(at, arguments[0], true))
		w.value(arguments[2], w.under(at, arguments[0], false))
	case "Fn::Select":
		if len(arguments) == 2 && !arguments[0].IsScalar() && !isImportedList(arguments[1]) {
			at = at.staying("an Fn::Select chooses it for each environment")
		}
		w.value(argument, at)
	case "Fn::Join", "Fn::Split", "Fn::Base64", "Fn::Cidr", "Fn::ToJsonString", "Fn::Length":
		w.value(argument, at)
	case "Ref", "Fn::GetAtt":
		w.value(argument, at.ignored())
	default:
		w.value(argument, at.staying("it is an argument of "+name))
	}
}

// isImportedList reports whether a list is an import that is split. Every environment needs that export, whichever item it selects.
func isImportedList(list *tree.Node) bool {
	arguments := list.Get("Fn::Split").Elements()
	return len(arguments) == 2 && arguments[1].Get("Fn::ImportValue") != nil
}

// textPlace adds the reasons why the IDs inside a longer text cannot become variables.
func (w *siteFinder) textPlace(n *tree.Node, mentions []mention, at place) place {
	switch {
	case mentions[0].text == n.Text:
		return at
	case strings.Contains(n.Text, "{{resolve:"):
		return at.staying("it is in a dynamic reference, which CloudFormation resolves")
	case strings.HasSuffix(at.property, "Description"):
		return at.staying("a description only mentions it")
	case at.subText:
		return at
	case strings.Contains(n.Text, "${"):
		return at.staying("its text has a ${, which Fn::Sub would take for a variable")
	case strings.Contains(n.Text, "\n") && !w.where(n).editor.TakesTag(w.where(n).node):
		return at.staying("its text already has a YAML tag, so write that function in its long form and run adopt again")
	}
	return at
}
