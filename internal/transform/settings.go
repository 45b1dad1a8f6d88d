package transform

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// defaultNames are the settings that give every lookup a property.
func defaultNames() []string { return []string{"Keep", "Region", "RoleArn", "ExternalId"} }

// takeSettings checks the Parameters of the template's Transform, and returns those that are defaults for its lookups.
func (c *collection) takeSettings(settings *tree.Node, in *intrinsics.Interpreter) (defaults []tree.Field) {
	known, path := append(defaultNames(), "StackName"), []string{"Transform"}
	if settings != nil && !settings.Is(tree.Map) && !settings.Is(tree.Null) {
		c.findings.fail(diag.InvalidTransform, path, "Transform", int(settings.Origin.Line), "Write them as StackName: ..., Keep: ... and so on.", "its Parameters must be a map")
	}
	for _, f := range settings.Entries() {
		line, before := int(f.Origin.Line), len(c.findings)
		switch near := diag.Nearest(f.Key, known); {
		case near == "":
			c.findings.fail(diag.InvalidTransform, path, "Transform", line, "The settings are "+strings.Join(known, ", ")+".", "DataLookup has no setting %s", diag.Clip(f.Key, 80))
		case near != f.Key:
			c.findings.fail(diag.InvalidTransform, path, "Transform", line, "Did you mean "+near+"?", "DataLookup has no setting %s", f.Key)
		case f.Key == "Keep" && !f.Value.Is(tree.Map):
			var r reading
			r.takeKeep(f.Value)
			for _, d := range r.problems {
				c.findings.fail(diag.InvalidTransform, path, "Transform", line, d.Fix, "%s", d.Cause)
			}
		}
		c.references(in, f.Value, nil, func(l *lookup, _ intrinsics.Reference, _ tree.Origin) {
			c.findings.fail(diag.InvalidTransform, path, "Transform", line, "Set it on each lookup that needs it.",
				"the setting %s refers to the lookup %s, but CloudFormation evaluates settings before any lookup", diag.Clip(f.Key, 80), l.Name)
		})
		if len(c.findings) == before && slices.Contains(defaultNames(), f.Key) {
			defaults = append(defaults, f)
		}
	}
	return defaults
}

// takeDefaults adds the settings that a lookup does not name itself. One that it names as AWS::NoValue is left out.
func (r *reading) takeDefaults(l *lookup, in *intrinsics.Interpreter, scope intrinsics.Scope) {
	if len(l.defaults) == 0 || r.properties.Is(tree.Unknown) {
		return
	}
	own := l.body.Get("Properties")
	for function, argument := intrinsics.Call(own); function == "Fn::If" && len(argument.Elements()) == 3; function, argument = intrinsics.Call(own) {
		if holds, _, _ := in.Decide(argument.Items[0], scope); holds {
			own = argument.Items[1]
		} else {
			own = argument.Items[2]
		}
	}
	hasOwnID := r.properties.Get("ExternalId") != nil
	for _, f := range l.defaults {
		if own.Get(f.Key) == nil && r.properties.Get(f.Key) == nil {
			value, problems := in.Evaluate(f.Value, scope)
			r.problems = append(r.problems, prefixed("the setting "+f.Key+" cannot be used: ", diagnosticsOf(problems))...)
			if value != nil {
				r.properties = r.properties.With(f.Key, value)
			}
		}
	}
	if r.properties.Get("RoleArn") == nil && !hasOwnID && r.properties != nil {
		// A lookup that opts out of the role has no use for its external ID.
		r.properties = r.properties.With("ExternalId", nil)
	}
}
