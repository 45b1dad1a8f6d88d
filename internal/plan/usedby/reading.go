package usedby

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/tree"
)

// reading is what one stack came to. It keeps no template, since those add up over a region.
type reading struct {
	stack *stack.Stack
	// uses has a list for each target.
	uses    [][]Use
	lookups []User
	// doubts say why there may be more uses.
	doubts diag.List
}

func (r *region) read(ctx context.Context, s *stack.Stack) *reading {
	read := &reading{stack: s, uses: make([][]Use, len(r.targets))}
	if s.Busy() || s.Unsettled() != nil {
		read.doubt(diag.Diagnostic{Code: diag.NotCompared, Cause: "it is in " + string(s.Status) + ", so its resources may differ from its template", Fix: "Ask again once it is stable."})
	}
	var (
		places []place
		record []keep.Entry
	)
	document, err := s.Processed(ctx)
	if err == nil {
		places = r.placesIn(ctx, s, document.Root)
		read.doubtHidden(document.Root, places)
		if record, _, err = s.Record(ctx); err == nil {
			err = ctx.Err() // an evaluation that ran out of time has gaps
		}
	}
	read.doubt(err)
	for i, t := range r.targets {
		read.uses[i] = t.usesIn(s, record, places)
	}
	if r.Original == nil || len(r.targets[0].matchers) == 0 {
		return read
	}
	if read.lookups = usersOf(r.targets[0].matchers[0], record); len(read.lookups) > 0 {
		original, err := r.Original(s)
		if read.doubt(err); err == nil {
			findPlaces(read.lookups, original, document.Root)
		}
	}
	return read
}

func (r *reading) doubt(err error) { r.doubts = append(r.doubts, r.stack.Findings(err)...) }

var (
	// takesID matches the properties that take a resource, and notAResource those among them that take a credential's public half.
	takesID      = regexp.MustCompile(`(Ids?|Arns?|ARNs?|Identifier|Subnets|SecurityGroups|Role|Bucket|(Bucket|Table|Function|Role|Group)Name)$`)
	notAResource = regexp.MustCompile(`(Client|AccessKey|External|Account|App|Tenant)Id$`)
)

// doubtHidden names the NoEcho parameters that stand for a resource. Most are passwords, and to doubt those would doubt every region.
func (r *reading) doubtHidden(template *tree.Node, places []place) {
	for _, p := range places {
		for _, name := range p.parameters {
			if r.stack.Parameters[name].Value != stack.Mask {
				continue
			}
			key := p.property()
			if strings.Contains(cfn.ParameterOf(template, name).Type(), "::Id") || takesID.MatchString(key) && !notAResource.MatchString(key) {
				r.doubt(diag.Diagnostic{
					Code: diag.NotCompared, Cause: "CloudFormation does not show the NoEcho parameter " + name + ", which goes to " + p.String(),
					Fix: "Check its value yourself, or take NoEcho off it.",
				})
			}
		}
	}
}

func (p place) String() string { return project.Destination{Use: impact.Use{Path: p.path}}.String() }

// usesIn returns a use for each place that holds the target, and for each lookup and parameter that has it but leads to no such place.
func (t target) usesIn(s *stack.Stack, record []keep.Entry, places []place) (uses []Use) {
	var lookups, parameters []string
	for _, entry := range record {
		if t.isFoundBy(entry) {
			lookups = append(lookups, entry.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Parameters)) {
		if p := s.Parameters[name]; t.isIn(p.Value) || p.Resolved != nil && t.isIn(*p.Resolved) {
			parameters = append(parameters, name)
		}
	}
	isParameter := func(name string) bool { return slices.Contains(parameters, name) }
	var placed []string
	for _, p := range places {
		how := Literal
		switch holds := t.isIn(p.texts...); {
		case slices.ContainsFunc(p.imports, func(i imported) bool { return t.isImported(i) || holds && t.isIn(i.value) }):
			how = Import
		case !holds:
			continue
		case slices.ContainsFunc(p.parameters, isParameter):
			how, placed = Parameter, append(placed, p.parameters...)
		case len(lookups) > 0:
			// The macro has written its answers in as literals.
			how = Lookup
		}
		uses = append(uses, Use{s.Name, how, p.String()})
	}
	if !slices.ContainsFunc(uses, func(u Use) bool { return u.How == Lookup }) {
		for _, name := range lookups {
			uses = append(uses, Use{s.Name, Lookup, name})
		}
	}
	for _, name := range parameters {
		if !slices.Contains(placed, name) {
			uses = append(uses, Use{s.Name, Parameter, "Parameters." + name})
		}
	}
	return uses
}

func (t target) isImported(i imported) bool {
	return slices.Contains(t.exports, i.export) || t.OnlyOutput && i.stackID == t.Owner.ID && i.output == t.Output
}

// isFoundBy reports whether a recorded lookup names one of the target's resources, or reads its export or output.
func (t target) isFoundBy(entry keep.Entry) bool {
	values := slices.Concat(entry.Values, entry.Inputs, entry.Held())
	switch {
	case entry.Type == "AWS::CloudFormation::Export" && slices.ContainsFunc(t.exports, func(name string) bool { return slices.Contains(entry.Identifiers, cfn.Masked(name)) }):
		return true
	case t.OnlyOutput && slices.Contains(entry.Identifiers, t.Owner.ID):
		// An expression could read any output.
		return slices.ContainsFunc(values, func(v keep.Value) bool {
			return v.Expression != "" || v.Attribute == "Outputs" || v.Attribute == "Outputs."+t.Output
		})
	}
	return slices.ContainsFunc(t.matchers, func(m matcher) bool {
		return m.isAnswerOf(entry) || slices.ContainsFunc(values, func(v keep.Value) bool { return m.isInValue(v.Value) })
	})
}
