package plan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/plan/usedby"
	"github.com/datalookup/datalookup/tree"
)

// loss is a resource that could be replaced or deleted, an export that could change or go, or an output that could go.
type loss struct {
	row *Resource
	usedby.Sought
	// gone is false for a resource that is retained, and for an export that only gets another value.
	gone bool
	// unlisted is set for a nested stack's output, which gets a row only if it is in use.
	unlisted bool
}

// FindUsers sets UsedBy, Unchecked and Breaks. It makes no call unless something could be lost.
// What cannot be read becomes a warning and sets Breaks, so that it fails only those who gate on that.
func (p *Plan) FindUsers(progress func(done, total int)) {
	losses := p.top.lostExports(p.Outputs)
	for _, r := range p.Resources {
		if !r.MayBeLost() {
			continue
		}
		l, err := p.top.lossOf(r)
		if err != nil {
			p.Breaks = p.Breaks || l.gone
			p.warnUnchecked(diag.All(err))
		}
		if len(l.Resources) > 0 {
			losses = append(losses, l)
		}
	}
	if len(losses) == 0 {
		return
	}
	sought := make([]usedby.Sought, len(losses))
	for i, l := range losses {
		sought[i] = l.Sought
	}
	result, err := usedby.Search{Account: p.top.held.Account, Except: p.top.held.ID, Progress: progress}.Run(p.top.ctx, sought...)
	if err != nil {
		p.Breaks = p.Breaks || slices.ContainsFunc(losses, func(l loss) bool { return l.gone || l.Owner != nil })
		p.warnUnchecked(diag.All(err))
		return
	}
	p.Unchecked = result.Unchecked
	p.warnUnchecked(result.Findings)
	for i, l := range losses {
		found := result.Found[i]
		// CloudFormation refuses even another value for an export that is imported.
		l.row.Breaks = l.row.Breaks || l.gone && len(found.Uses) > 0 || l.Owner != nil && found.Locked
		// An output and its export share a row.
		known := l.row.UsedBy
		l.row.UsedBy = slices.Concat(known, slices.DeleteFunc(slices.Clone(found.Uses), func(u usedby.Use) bool { return slices.Contains(known, u) }))
		p.Breaks = p.Breaks || l.row.Breaks || l.gone && len(p.Unchecked) > 0 || found.ImportsUnknown && (l.gone || l.Owner != nil)
		if l.unlisted && len(found.Uses) > 0 && len(known) == 0 {
			p.Outputs = append(p.Outputs, l.row)
		}
	}
}

// warnUnchecked gives one warning for each cause, since a role that may read only its own stack is denied all the others.
func (p *Plan) warnUnchecked(findings diag.List) {
	var warnings diag.List
	for _, f := range findings {
		f.Warning, f.Cause = true, "cannot tell whether this plan breaks another stack: "+f.Cause
		if i := slices.IndexFunc(warnings, func(w diag.Diagnostic) bool { return w.Cause == f.Cause }); i >= 0 {
			warnings[i].File += ", " + f.File
		} else {
			warnings = append(warnings, f)
		}
	}
	p.Findings = append(p.Findings, warnings...).Distinct()
}

// lossOf returns the names under which other stacks could know what a row of the plan stands for.
func (p *stackPair) lossOf(r *Resource) (loss, error) {
	name := r.Name
	for child, rest, nested := strings.Cut(name, "/"); nested && p.children[child] != nil; child, rest, nested = strings.Cut(name, "/") {
		p, name = p.children[child], rest
	}
	l := loss{row: r}
	if p.before == nil || p.held == nil {
		return l, nil
	}
	deletes := r.Effect == catalog.Deletes
	replaces := slices.ContainsFunc(r.Changes, func(c *Change) bool { return c.MayBeLost() && c.Effect != catalog.Deletes })
	losesParts := slices.ContainsFunc(r.Changes, func(c *Change) bool { return c.MayBeLost() && c.parts != nil })
	hidesStack := p.before.hasChild(name) && p.child(name).obstacle != ""
	l.gone = deletes && !p.before.leaves(name, "DeletionPolicy") || replaces && !p.after.leaves(name, "UpdateReplacePolicy") || losesParts || hidesStack && r.Unknown
	ids, err := p.held.PhysicalIDs(p.ctx)
	if err != nil {
		return l, err
	}
	add := func(typeName, id string) {
		l.Resources = append(l.Resources, usedby.Resource{ID: id, Type: typeName, Region: p.held.Region, Account: p.held.AccountID})
	}
	if ids[name] != "" && (r.Will(catalog.Deletes) || r.itself().MayBeLost()) && !borrowsID(r.Type, name, ids) {
		add(catalog.CreatedType(r.Type), ids[name])
		// Only an output shows such other names as a load balancer's DNSName.
		for _, output := range p.before.section("Outputs").names {
			v := p.before.output(output)
			if v.is(reference) && v.target.stack == p && v.target.resource == name && isOwnName(r.Type, v.target.attribute) && p.held.Outputs[output] != "" {
				add(catalog.CreatedType(r.Type), p.held.Outputs[output])
			}
		}
	}
	// What SAM or a module makes of a resource has a logical ID that starts with the resource's own.
	for _, made := range slices.Sorted(maps.Keys(ids)) {
		if p.isPart(made) && (!r.Unknown || cmp.Or(p.before.parts().byName[made], p.after.parts().byName[made]).owner != name) {
			// It has a row of its own if it could be lost.
			continue
		}
		if (deletes || losesParts || ids[name] == "") && made != name && strings.HasPrefix(made, name) && p.before.resource(made) == nil {
			add("", ids[made])
		}
	}
	var unknown []string
	switch {
	case hidesStack && ids[name] != "":
		unknown, err = p.withNested(p.held, []string{ids[name]})
	case r.Unknown && len(l.Resources) == 0 && p.before.resource(name) == nil:
		// The row stands for a macro or a loop, which could take away any resource.
		unknown, err = p.withNested(p.held, slices.Sorted(maps.Values(ids)))
	}
	for _, id := range unknown {
		add("", id)
	}
	return l, err
}

// addresses matches the attributes at which a resource is reached.
var addresses = regexp.MustCompile(`(DNSName|DomainName|Endpoint|Address|Url|Uri)$`)

// isOwnName reports whether an attribute names its own resource, as a topic's TopicArn does. A subnet's VpcId names another.
func isOwnName(typeName, attribute string) bool {
	kind := typeName[strings.LastIndexByte(typeName, ':')+1:]
	return slices.Contains([]string{"Arn", "ARN", "Id"}, strings.TrimPrefix(attribute, kind)) || addresses.MatchString(attribute)
}

// borrowsID reports whether a resource has the ID of the one that it is attached to, as a bucket's policy does.
func borrowsID(typeName, name string, ids map[string]string) bool {
	if !slices.ContainsFunc([]string{"Policy", "Attachment", "Association"}, func(end string) bool { return strings.HasSuffix(typeName, end) }) {
		return false
	}
	for other, id := range ids {
		if other != name && id == ids[name] {
			return true
		}
	}
	return false
}

// withNested returns physical IDs, and those of all the resources beneath the nested stacks among them.
func (p *planner) withNested(parent *stack.Stack, ids []string) ([]string, error) {
	all := slices.Clone(ids)
	for _, id := range ids {
		if !strings.HasPrefix(id, "arn:"+parent.Partition+":cloudformation:"+parent.Region+":"+parent.AccountID+":stack/") || strings.HasPrefix(id, parent.ID) {
			continue
		}
		child, err := parent.Stack(p.ctx, id)
		if err != nil {
			return all, err
		}
		if child.ParentID != parent.ID {
			continue
		}
		own, err := child.PhysicalIDs(p.ctx)
		if err != nil {
			return all, err
		}
		beneath, err := p.withNested(child, slices.Sorted(maps.Values(own)))
		if all = append(all, beneath...); err != nil {
			return all, err
		}
	}
	return all, nil
}

// leaves reports whether a policy leaves the resource itself in place. A snapshot is of no use to a stack that has the old ID.
func (s *side) leaves(name, policy string) bool {
	if part := s.parts().byName[name]; part != nil && s.resource(name) == nil {
		name = part.owner
	}
	return s != nil && strings.HasPrefix(s.evaluate(s.resource(name).Get(policy)).literalText(), "Retain")
}

// lostExports returns those of the stack and of all beneath it, and the outputs that could go. The rows are the top stack's changed outputs.
func (p *stackPair) lostExports(rows []*Resource) (losses []loss) {
	if p.before == nil || p.held == nil {
		return nil
	}
	outputs := p.before.section("Outputs")
	for _, name := range outputs.names {
		i := slices.IndexFunc(rows, func(r *Resource) bool { return r.Name == name })
		if p.parent == nil && i < 0 || name == keep.OutputName || p.before.exists(outputs.entries[name]).isFalse() {
			continue
		}
		var changed, gone bool
		if outputs.entries[name].Get("Export") != nil {
			changed, gone = p.compareExport(name)
		}
		removed := !p.stillExists(outputs.entries[name], p.after.section("Outputs").entries[name])
		if !changed && !removed {
			continue
		}
		var row *Resource
		if i < 0 {
			row = &Resource{Name: p.qualified(name), Forecast: cmp.Or(p.compareOutput(name), &Resource{}).Forecast}
		} else {
			row = rows[i]
		}
		if changed {
			export := p.before.exportName(name).literalText()
			if strings.Contains(export, "?") {
				export = ""
			}
			losses = append(losses, loss{row, usedby.Sought{Export: export, Owner: p.held, Output: name}, gone, i < 0})
		}
		if removed || !gone {
			losses = append(losses, loss{row, usedby.Sought{Owner: p.held, Output: name, OnlyOutput: true}, removed, i < 0})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.children)) {
		if child := p.children[name]; child.obstacle == "" && (child.after != nil || !p.before.leaves(name, "DeletionPolicy")) {
			losses = append(losses, child.lostExports(nil)...)
		}
	}
	return losses
}

// compareExport says what could become of a deployed output's export. Another output may take it over.
func (p *stackPair) compareExport(name string) (changed, gone bool) {
	deployed, today := p.before.section("Outputs").entries[name], p.after.section("Outputs")
	for _, other := range today.names {
		if today.entries[other].Get("Export") != nil && p.stillExists(deployed, today.entries[other]) &&
			p.compare(p.before.exportName(name), p.after.exportName(other)).state == same {
			return len(p.differences(nil, p.before.output(name), p.after.output(other))) > 0, false
		}
	}
	return true, true
}

// stillExists reports whether today's entry, which may be nil, is sure to be there if the deployed one is.
func (p *stackPair) stillExists(deployed, today *tree.Node) bool {
	return today != nil && (p.after.exists(today).isTrue() || p.compare(p.before.exists(deployed), p.after.exists(today)).state == same)
}

func (s *side) exportName(output string) *value {
	return s.evaluate(s.section("Outputs").entries[output].Get("Export")).get("Name")
}
