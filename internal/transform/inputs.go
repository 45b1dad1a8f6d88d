package transform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

const anyType = cfn.LookupPrefix + "Resource"

// reading is a lookup with its functions evaluated, as far as they can be.
type reading struct {
	// typeName is "" if it is not known.
	typeName   string
	properties *tree.Node
	// keep is "" if it is not known.
	keep            keep.Mode
	revision        string
	revisionUnknown bool
	problems        diag.List
}

func (r *reading) complete() bool {
	return r.typeName != "" && r.properties.Known() && r.keep != "" && !r.revisionUnknown
}

func (r *reading) fail(at *tree.Node, fix, format string, args ...any) {
	r.problems = append(r.problems, diag.Diagnostic{Code: diag.InvalidLookup, Cause: fmt.Sprintf(format, args...), Fix: fix, Line: int(at.Origin.Line)})
}

func evaluate(l *lookup, in *intrinsics.Interpreter, scope intrinsics.Scope) (r reading) {
	written := l.body.Get("Properties")
	if !written.Is(tree.Null) {
		var problems []intrinsics.Problem
		r.properties, problems = in.Evaluate(written, scope)
		r.problems = diagnosticsOf(problems)
	}
	if r.properties != nil && !r.properties.Is(tree.Map) && !r.properties.Is(tree.Unknown) {
		r.fail(written, "Write them as Tags: ..., Match: ... and so on.", "Properties must be a map")
		r.properties = &tree.Node{Kind: tree.Unknown}
	}
	if !l.Computed {
		r.takeDefaults(l, in, scope)
	}
	// A Lookup::Values may parse looked-up text that holds one. It is refused where it would be written.
	holdsOne := r.properties.Any(func(n *tree.Node) bool { return strings.Contains(n.Text, dynamicReference) && (!l.Computed || !n.Data) })
	if holdsOne || !r.properties.Known() && mentions(written, dynamicReference) {
		r.fail(written, dynamicFix, "a {{resolve:...}} string cannot be known at change-set time: CloudFormation resolves it after macros have run")
	}
	if l.Computed {
		r.typeName, r.keep = cfn.ValuesType, keep.Never
		r.keepRemovedInputs(written.Get("Inputs"))
		return r
	}
	if tags := r.properties.Get("Tags"); tags.Is(tree.List) && removesTags(written.Get("Tags")) {
		r.properties = r.properties.With("Tags", withoutRemoved(tags))
	}
	r.takeType(l.body.Get("Type"))
	r.takeKeeping()
	return r
}

// removesTags reports whether what is missing from a list of tags was taken out by AWS::NoValue, and not forgotten.
func removesTags(tags *tree.Node) bool {
	return tags.Any(func(n *tree.Node) bool { return n.Get("Ref").Scalar() == "AWS::NoValue" }) &&
		!tags.Any(func(n *tree.Node) bool { return n.Get("Key") != nil && n.Get("Value") == nil })
}

// withoutRemoved returns the tags that still have a value, or nil if none has.
func withoutRemoved(tags *tree.Node) *tree.Node {
	kept := *tags
	kept.Items = slices.DeleteFunc(slices.Clone(tags.Items), func(tag *tree.Node) bool { return len(tag.Entries()) == 1 && tag.Get("Key") != nil })
	if len(kept.Items) == 0 {
		return nil
	}
	return &kept
}

// takeType works out the registry's name for the type, and takes TypeName out of the properties.
func (r *reading) takeType(written *tree.Node) {
	given := r.properties.Get("TypeName")
	if given != nil {
		r.properties = r.properties.With("TypeName", nil)
	}
	name, at := "AWS::"+strings.TrimPrefix(written.Text, cfn.LookupPrefix), written
	switch {
	case written.Text != anyType && given != nil:
		r.fail(given, "Remove it, or write Type: "+anyType+".", "TypeName goes only with %s", anyType)
	case written.Text != anyType:
	case given.Is(tree.Unknown), r.properties.Is(tree.Unknown):
		return
	case given == nil:
		r.fail(written, "Add it, as in TypeName: AWS::EC2::VPC.", "%s needs TypeName", anyType)
		return
	default:
		name, at = given.Scalar(), given
	}
	if query.ValidTypeName(name) {
		r.typeName = name
		return
	}
	fix := "Write TypeName as Company::Service::Kind."
	if at == written {
		fix = "Write Lookup::Service::Kind for AWS::Service::Kind, or " + anyType + " with TypeName for any other type."
	}
	if diag.Nearest(written.Text, []string{cfn.ValuesType}) != "" {
		fix = "Did you mean " + cfn.ValuesType + "?"
	}
	r.fail(at, fix, "%s is not the name of a type", query.Show(at))
}

// parse gives a lookup its Query, and returns what the catalog alone shows to be wrong with a reading.
func (s *scheduler) parse(l *lookup, r reading) diag.List {
	if l.Type = r.typeName; l.Type == "" {
		return r.problems
	}
	if l.Computed {
		if r.properties == nil && len(r.problems) > 0 {
			return r.problems
		}
		values, findings := query.ParseValues(r.properties)
		l.values = values
		return slices.Concat(r.problems, findings)
	}
	if r.properties.Get("Identifier").Is(tree.Unknown) && r.properties.Get("Expect") == nil && s.mayBeList(l.body.Get("Properties").Get("Identifier")) {
		// It is not known whether the lookup gives a list.
		r.properties = r.properties.With("Expect", &tree.Node{Kind: tree.Unknown})
	}
	t := s.types.Find(l.Type)
	var doubts diag.List
	if t == nil {
		doubts = append(doubts, unknownType(l))
	}
	if t == nil || t.SpecOnly {
		t = query.OpenType(l.Type)
		t.SpecOnly = true
	}
	q, findings := query.Parse(t, r.properties)
	l.Query = q
	for _, doubt := range q.Doubts {
		// The catalog ages, so only a search can tell.
		doubt.Warning = true
		doubts = append(doubts, doubt.Diagnostic)
	}
	if !s.offline() {
		doubts = nil
	}
	return append(append(append(diag.List{}, r.problems...), findings...), doubts...)
}

// mayBeList reports whether an expression whose value is not known could come to a list.
func (s *scheduler) mayBeList(n *tree.Node) (may bool) {
	switch function, argument := intrinsics.Call(n); function {
	case "Fn::Split", "Fn::FindInMap":
		return true
	case "Fn::If":
		return slices.ContainsFunc(argument.Elements(), s.mayBeList)
	case "Ref", "Fn::GetAtt":
		s.interpreter.References(n, nil, func(ref intrinsics.Reference, _ tree.Origin) {
			if source := s.find(ref.Name); source != nil {
				may = may || !source.answer(source.outcome, ref).Value.IsScalar()
			} else {
				may = may || s.given.declaration(ref.Name).GivesList()
			}
		})
	}
	return may || n.Is(tree.List)
}

func unknownType(l *lookup) diag.Diagnostic {
	if near := query.NearestType(l.Type); near != "" {
		return diag.Diagnostic{Code: diag.UnknownType, Cause: "there is no type " + l.Type, Fix: "Did you mean " + near + "?"}
	}
	return diag.Diagnostic{
		Code:    diag.UnknownType,
		Warning: true,
		Cause:   "type " + l.Type + " is not in the catalog, so its paths are not checked",
		Fix:     "It must be in the registry when the template is deployed.",
	}
}
