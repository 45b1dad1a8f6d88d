package impact

import (
	"cmp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/internal/query/props"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// CheckCreatedIfMissing refuses "create it if it is missing": the second
// deployment would find what the first one created, and so delete it.
func (a *Analysis) CheckCreatedIfMissing() []diag.Placed {
	c := missingCheck{Analysis: a, unknowing: a.interpret(intrinsics.ScopeFunc(nothingKnown))}
	suspect := func(resource *tree.Node) bool {
		return resource.Get("Condition") != nil && slices.ContainsFunc(a.subject.Lookups, func(l Lookup) bool { return l.Covers(resource.Get("Type").Scalar()) })
	}
	// A loop that stays may still name a condition by its item.
	resources := a.interpret(a.subject.Scope).Expand(a.subject.Expanded.Get("Resources"), intrinsics.Expansion{
		Path:   []string{"Resources"},
		Needed: func(body *tree.Node) bool { return cfn.AnyEntry(body, suspect) },
	}).Node
	cfn.EachEntry(resources, nil, func(f tree.Field, _ []string) {
		if suspect(f.Value) {
			name, _ := a.Value(f.Value.Get("Condition"))
			c.checkDecided(f, cmp.Or(name, f.Value.Get("Condition")))
		}
	})
	c.checkLoopsDecided(a.subject.Written.Get("Resources"))
	return c.findings
}

type missingCheck struct {
	*Analysis
	// unknowing knows no value, and so asks for all that a condition could depend on.
	unknowing *intrinsics.Interpreter
	findings  []diag.Placed
}

// Covers reports whether creating a resource of a type could change what the lookup finds.
func (l Lookup) Covers(typeName string) bool {
	typeName = catalog.CreatedType(typeName)
	if typeName == l.Type {
		return true
	}
	facts := catalog.FactsOf(typeName)
	return slices.ContainsFunc(facts.AlsoCreates, func(created catalog.Creation) bool {
		return created.Type == l.Type && l.couldFind(created, facts.AliasProperty != "")
	})
}

// couldFind reports whether the lookup could find what another type creates, going by its identifier.
func (l Lookup) couldFind(created catalog.Creation, isAlias bool) bool {
	if l.Query == nil {
		return false
	}
	identifier := l.Query.Plan().Identifier + strings.Join(l.Query.Identifiers, " ")
	if identifier == "" && !l.Query.Vague("Identifier") {
		// An alias changes what a read by alias finds, but no search.
		return !isAlias
	}
	return l.Query.Vague("Identifier") || strings.Contains(strings.ToLower(identifier), strings.ToLower(created.Mark))
}

// checkLoopsDecided finds the same mistake in a loop over !If [Missing, [one], []].
func (c *missingCheck) checkLoopsDecided(section *tree.Node) {
	var list *tree.Node
	intrinsics.Walk(section, nil, func(p intrinsics.Part) {
		switch p.Role {
		case intrinsics.LoopList:
			list = p.Value
		case intrinsics.LoopBody:
			list.Any(func(n *tree.Node) bool {
				if function, argument := intrinsics.Call(n); function == "Fn::If" && len(argument.Elements()) > 0 {
					cfn.EachEntry(p.Value, nil, func(f tree.Field, _ []string) { c.checkDecided(f, argument.Items[0]) })
				}
				return false
			})
			c.checkLoopsDecided(p.Value)
		}
	})
}

func (c *missingCheck) checkDecided(resource tree.Field, condition *tree.Node) {
	for _, l := range c.decidedBy(condition) {
		if l.Covers(resource.Value.Get("Type").Scalar()) && l.Query != nil && !c.namesAnother(l, resource.Value) && !c.excludes(l, resource.Value) {
			d := l.WouldFind(resource.Key)
			d.Line = int(condition.Origin.Line)
			if t := c.types.Find(resource.Value.Get("Type").Scalar()); t != nil && t.Tags == "" {
				d.Fix = "Create it in a stack of its own, with no condition, and only look it up here."
			}
			c.findings = append(c.findings, diag.Placed{Diagnostic: d, Path: []string{"Resources", resource.Key}})
		}
	}
}

// WouldFind is the finding for a lookup that decides whether a resource that it covers exists.
func (l Lookup) WouldFind(resource string) diag.Diagnostic {
	return diag.Diagnostic{
		Code:    diag.CreateIfMissing,
		Subject: l.Name,
		Cause:   "it decides whether " + resource + " exists, so the next deployment could find " + resource + " and delete it",
		Fix:     "Tag the resource, say with CreatedBy=my-stack, and exclude that in the lookup: Tags: {CreatedBy: {Not: my-stack}}.",
	}
}

// namesAnother reports whether a lookup reads one resource by a name that is plainly not this resource's.
func (c *missingCheck) namesAnother(l *Lookup, resource *tree.Node) bool {
	property, name := strings.Join(l.Query.Type.Identifier, "|"), l.Query.Plan().Identifier
	if parts, _ := tree.ParseJSON([]byte(name)); len(parts.Entries()) == 1 {
		property, name = parts.Fields[0].Key, parts.Fields[0].Value.Scalar()
	}
	property = cmp.Or(catalog.FactsOf(resource.Get("Type").Scalar()).AliasProperty, property)
	written := cmp.Or(resource.Get("Properties").Get(property), resource.Get("Properties").Get(l.Query.Type.NameProperty))
	own, _ := c.Value(written)
	if c.subject.Offline && written != nil && l.Query.Has("Identifier") && (!own.Known() || l.Query.Vague("Identifier")) {
		// The deployment checks it, once both are known.
		return !written.Equal(c.names.Lookups[c.names.LookupIndex(l.Name)].Value.Get("Properties").Get("Identifier"))
	}
	// Some services ignore case, and take an ARN or a version for a name.
	a, b := strings.ToLower(name), strings.ToLower(own.Scalar())
	spells := func(long, short string) bool {
		return long == short || strings.Contains(long, ":") && strings.Contains(long, short)
	}
	return a != "" && b != "" && !spells(a, b) && !spells(b, a) && !strings.HasPrefix(a, "{")
}

// decidedBy returns the lookups that a condition depends on, directly or through their inputs.
func (c *missingCheck) decidedBy(condition *tree.Node) (lookups []*Lookup) {
	names := cfn.Consulted(c.unknowing, c.unknowing.Scope, func(scope intrinsics.Scope) { c.unknowing.Decide(condition, scope) })
	seen := map[*Lookup]bool{nil: true}
	for i := 0; i < len(names); i++ {
		if l := c.lookup(names[i]); !seen[l] {
			seen[l], lookups, names = true, append(lookups, l), append(names, l.Inputs...)
		}
	}
	return lookups
}

// excludes reports whether a lookup can never match a resource of this template, given the tags that it sets.
func (c *missingCheck) excludes(l *Lookup, resource *tree.Node) bool {
	if typeName := resource.Get("Type").Scalar(); catalog.FactsOf(typeName).AliasProperty != "" {
		// An alias has no tags, and is left to the check of its key.
		return l.Type != typeName && testsTags(l.Query)
	}
	properties := sam.Properties(c.subject.Expanded, resource)
	written := cmp.Or(properties.Get(l.Query.Type.Tags), properties.Get("Tags"))
	value, _ := c.Value(written)
	if !value.Known() && (c.subject.Offline || !l.Answered) {
		return testsTags(l.Query)
	}
	tags := slices.Clone(value.Entries())
	for _, item := range value.Elements() {
		tags = append(tags, tree.Field{Key: item.Get("Key").Scalar(), Value: cmp.Or(item.Get("Value"), tree.NewString(""))})
	}
	for i, tag := range tags {
		if tag.Value.Known() {
			continue
		}
		// Only a deployment can tell its value, so it counts only against a test that the tag is absent.
		if tags[i].Value = tree.NewString("any"); !testsOnlyPresence(l.Query, tag.Key) {
			tags[i].Key = ""
		}
	}
	return l.Query.Excludes(tree.NewMap(tags...))
}

func testsTags(q *query.Query) bool {
	return slices.ContainsFunc(q.Filters, func(c *query.Clause) bool { return props.Under(c.Path, "Tags") })
}

func testsOnlyPresence(q *query.Query, key string) bool {
	return !slices.ContainsFunc(q.Filters, func(c *query.Clause) bool {
		return c.Path == query.TagPrefix+key && cmp.Or(c.Wanted.Get("Not"), c.Wanted).Get("Exists") == nil
	})
}
