package plan

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/tree"
)

// childrenAtOnce is how many nested stacks are read from CloudFormation side by side.
const childrenAtOnce = 8

// stackPair is one stack of the tree, as it is deployed and as it is written today.
type stackPair struct {
	*planner
	parent *stackPair
	// id has the logical IDs that lead here, joined by slashes, and logicalID is the last. Both are "" for the top stack.
	id, logicalID string
	// before and held are nil for a stack that is new. after and local are nil for one that would be deleted.
	before, after *side
	held          *stack.Stack
	local         *project.Stack
	// obstacle says why the two sides of a nested stack cannot be compared.
	obstacle string
	// isAssumed is set for a nested stack that is taken to be deployed from today's template.
	isAssumed bool
	// answers are those in the deployed record, and recorded has them by lookup.
	answers  []keep.Entry
	recorded map[string]*keep.Entry

	// skipped has the resources that a forced rollback left alone, and doubts the reasons why any resource could change.
	skipped, doubts []string

	children map[string]*stackPair
	// results has nil for a resource that does not change.
	results map[string]*Resource
	// attributes has the deployed values that the stack's outputs reveal. It is nil until it is needed.
	attributes map[target]string
}

func (p *planner) newPair(parent *stackPair, logicalID string) *stackPair {
	pair := &stackPair{
		planner: p, parent: parent, logicalID: logicalID, recorded: map[string]*keep.Entry{},
		children: map[string]*stackPair{}, results: map[string]*Resource{},
	}
	if parent != nil {
		pair.id = parent.qualified(logicalID)
	}
	return pair
}

// qualified returns a logical ID after those of the nested stacks that lead to it.
func (p *stackPair) qualified(name string) string { return strings.TrimPrefix(p.id+"/"+name, "/") }

func (p *stackPair) side(isDeployed bool) *side {
	if isDeployed {
		return p.before
	}
	return p.after
}

func (p *stackPair) setToday(local *project.Stack) {
	p.local, p.after = local, p.newSide(local.MarkNumbers(local.Output.Template), false)
	for _, l := range local.Output.Lookups {
		p.after.lookups[l.Name] = nil
	}
}

// setDeployed reads the template to compare with. That is the processed one, unless today's has a transform, such as SAM,
// or a module, which only CloudFormation can expand. Then it is the original, and the record tells what the lookups in it came to.
func (p *stackPair) setDeployed(held *stack.Stack) error {
	if held.Empty() {
		cause := "stack " + held.Name + " is in " + string(held.Status) + " and holds no resources, so all are new"
		if !held.Exists() {
			cause = "there is no stack " + held.Name + " in " + held.Region + ", so all resources are new"
		}
		p.warn(diag.Diagnostic{Code: diag.NoStack, Cause: cause})
		p.held = held
		return nil
	}
	p.findings = append(p.findings, held.Unsettled()...)
	document, err := held.Processed(p.ctx)
	if err != nil {
		return err
	}
	answers, _, err := held.Record(p.ctx)
	if err != nil {
		return err
	}
	p.answers = answers
	for i, answer := range answers {
		p.recorded[answer.Name] = &answers[i]
	}
	if document.Root.Get("Resources") == nil && !include.MaySupplySections(document.Root) {
		return diag.Diagnostic{
			Code: diag.UnreadableStack, File: held.Label(), Cause: "CloudFormation gave a template that has no Resources",
			Fix: "Review this deployment with a change set; for a nested stack, create it with --include-nested-stacks.",
		}
	}
	text := keep.ReadText(document.Root)
	useOriginal := p.after != nil && (len(foreignTransforms(p.after.root)) > 0 || slices.ContainsFunc(p.after.root.Get("Resources").Entries(), declaresModule))
	if useOriginal {
		if document, err = held.Original(p.ctx); err != nil {
			return err
		}
		document = p.withIncludes(held, document)
	}
	original := sync.OnceValue(func() *tree.Node {
		if written, err := held.Original(p.ctx); err == nil {
			return written.MarkNumbers(written.Root)
		}
		return nil // what it would have settled stays unknown
	})
	p.held, p.before = held, p.newSide(p.deployedRoot(document, text, original), true)
	p.readRollback()
	if useOriginal {
		maps.Copy(p.before.lookups, p.recorded)
	}
	p.noteMoves()
	return nil
}

// child returns the pair for a nested stack that is on at least one side.
func (p *stackPair) child(name string) *stackPair {
	if p.children[name] != nil {
		return p.children[name]
	}
	child := p.newPair(p, name)
	p.children[name] = child
	if p.assumes(name) {
		child.assumeSame(p.localChild(name), p.before.hasChild(name), p.after.hasChild(name))
		return child
	}
	if p.after.hasChild(name) {
		local := p.localChild(name)
		if local == nil || local.Output == nil {
			child.obstacle = "its template is not known"
			if local != nil {
				child.obstacle = local.Unfollowed
			}
			return child
		}
		child.setToday(local)
	}
	if p.before.hasChild(name) {
		held, err := p.held.Child(p.ctx, name)
		if err == nil {
			err = child.setDeployed(held)
		}
		if err != nil {
			finding := diag.Of(err)
			child.obstacle, finding.Subject = "the deployed stack cannot be read", child.id
			p.warn(finding)
		}
		if err != nil && p.SameChildren {
			// What the parent passes can still be followed.
			child.obstacle = ""
			child.assumeSame(child.local, true, true)
		}
	}
	return child
}

// assumeSame takes a nested stack's local template for the deployed one too.
func (p *stackPair) assumeSame(local *project.Stack, isDeployed, isWanted bool) {
	if p.isAssumed = true; local == nil || local.Output == nil {
		p.obstacle = "its template is not a local file"
		return
	}
	if p.local = local; isDeployed {
		p.before = p.newSide(local.Root, true)
	}
	if isWanted {
		p.after = p.newSide(local.Root, false)
	}
}

// assumed reports whether the stack is a nested one that is taken to be deployed from its local template.
func (p *stackPair) assumed() bool { return p.isAssumed }

// assumes reports whether a nested stack is to be assumed.
func (p *stackPair) assumes(name string) bool {
	local := p.localChild(name)
	return p.SameChildren && (p.isAssumed || local == nil || !p.after.hasChild(name) ||
		!slices.ContainsFunc(local.Followed(), func(s *project.Stack) bool { return len(s.Output.Lookups) > 0 }))
}

func (p *stackPair) localChild(name string) *project.Stack {
	if p.local == nil {
		return nil
	}
	if i := slices.IndexFunc(p.local.Children, func(s *project.Stack) bool { return s.Path[len(s.Path)-1] == name }); i >= 0 {
		return p.local.Children[i]
	}
	return nil
}

// hasChild reports whether a side, which may be nil, has a nested stack of that name that is not switched off.
func (s *side) hasChild(name string) bool {
	return cfn.IsChild(s.resource(name)) && !s.exists(s.resource(name)).isFalse()
}

// readChildren reads the deployed nested stacks side by side, so that child finds their answers waiting.
func (p *stackPair) readChildren() {
	var group errgroup.Group
	group.SetLimit(childrenAtOnce)
	for _, name := range p.before.section("Resources").names {
		if local := p.localChild(name); p.before.hasChild(name) && !p.assumes(name) && (local != nil && local.Output != nil || !p.after.hasChild(name)) {
			group.Go(func() error {
				held, err := p.held.Child(p.ctx, name)
				if err == nil {
					_, err = held.Processed(p.ctx)
				}
				return err
			})
		}
	}
	_ = group.Wait() // child meets the same error again, and reports it
}

// namesIn returns those of a section on either side: today's in order, and then those that are gone.
func (p *stackPair) namesIn(sectionName string) []string {
	before, after := p.before.section(sectionName), p.after.section(sectionName)
	gone := slices.DeleteFunc(slices.Clone(before.names), func(name string) bool { return after.entries[name] != nil })
	return slices.Concat(after.names, gone)
}

// changedResources returns those of the stack and of all beneath it.
func (p *stackPair) changedResources() (changed []*Resource) {
	p.readChildren()
	p.doubtBorrowed()
	for _, name := range p.namesIn("Resources") {
		r := p.result(name)
		if r != nil {
			changed = append(append(changed, r), p.changedParts(name)...)
		}
		if !p.before.hasChild(name) && !p.after.hasChild(name) {
			continue
		}
		// A nested stack that is retained keeps all its resources.
		retained := r != nil && r.Will(catalog.Deletes) && p.before.retains(name, catalog.Deletes)
		if child := p.child(name); child.obstacle == "" && !retained {
			changed = append(changed, child.changedResources()...)
		}
	}
	if p.held != nil && p.after != nil && p.held.Unsettled() != nil {
		changed = append(changed, p.unknownEntry("Resources", "", "the stack is in "+string(p.held.Status)+", so its template does not tell which resources it has", true))
	}
	return slices.Concat(changed, p.openEntries("Resources"), p.doubtful(), p.changedTransforms())
}

// changedConditions returns the qualified names of those, here and in the nested stacks, that come out the other way or may.
func (p *stackPair) changedConditions() (names []string) {
	if p.before == nil || p.after == nil {
		return nil
	}
	for _, name := range p.after.section("Conditions").names {
		if expression := tree.NewString(name); p.compare(p.before.condition(expression), p.after.condition(expression)).state != same {
			names = append(names, p.qualified(name))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.children)) {
		names = append(names, p.children[name].changedConditions()...)
	}
	return names
}

// changedOutputs leaves out DataLookupKept, which only makes CloudFormation store the record.
func (p *stackPair) changedOutputs() (changed []*Resource) {
	for _, name := range p.namesIn("Outputs") {
		if name == "DataLookupKept" {
			continue
		}
		if r := p.compareOutput(name); r != nil {
			changed = append(changed, r)
		}
	}
	return append(changed, p.openEntries("Outputs")...)
}
