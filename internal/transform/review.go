package transform

import (
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// maxOutput is the size of the largest template that CloudFormation takes, in bytes of compact JSON.
const maxOutput = 1 << 20

// review makes the checks that need the whole result, and adds the record.
func (p *pass) review() {
	for _, l := range p.lookups {
		for _, input := range l.inputs {
			if !slices.Contains(input.Feeds, l.Name) {
				input.Feeds = append(input.Feeds, l.Name)
			}
		}
	}
	if p.overran(p.interpreter) {
		return
	}
	p.checkRules()
	p.checkDestinations()
	p.checkCreatedIfMissing()
	if resources := p.Template.Get("Resources"); len(p.rewritten.Get("Resources").Fields) == 0 {
		p.fail(nil, "Resources", int(resources.Origin.Line), "Add one; an AWS::CloudFormation::WaitConditionHandle creates nothing.",
			"nothing is left once the lookups are taken out, and CloudFormation needs one resource")
	}
	p.rewritten = p.writeRecord(p.rewritten)
	if p.offline() {
		p.checkUnused()
	} else if !p.failed() {
		p.checkFinished()
		p.checkSize()
	}
}

// overran reports a limit on growth that was passed, in place of all that followed from it.
func (p *pass) overran(in *intrinsics.Interpreter) bool {
	overrun := in.Overrun()
	if overrun != nil {
		subject := "Resources"
		if largest := p.largest(); largest != nil {
			subject = largest.Name
		}
		p.findings, p.uses = nil, nil
		p.fail(nil, subject, int(overrun.Origin.Line), overrun.Fix, "%s", overrun.Cause)
	}
	return overrun != nil
}

func (p *pass) checkRules() {
	for _, rule := range p.Template.Get("Rules").Entries() {
		path := []string{"Rules", rule.Key}
		p.references(rule.Value, nil, func(l *lookup, _ intrinsics.Reference, at tree.Origin) {
			p.fail(path, l.Name, int(at.Line), "Put the test in the lookup's Assert.",
				"a lookup cannot be used in %s: CloudFormation checks rules against parameters only", placeName(path))
		})
	}
}

func (p *pass) checkUnused() {
	if slices.ContainsFunc(p.computedReferences(), func(ref intrinsics.Reference) bool { return ref.Name == "" }) {
		// That reference may come to mean any lookup.
		return
	}
	for _, l := range p.lookups {
		_, asked := p.wanted[l.Name]
		properties := l.body.Get("Properties")
		// A lookup may be there only to stop a deployment.
		asserts := properties.Get("Assert") != nil || properties.Get("AssertUnique") != nil
		if !asked && !asserts && !l.depended && l.pattern == nil && len(l.Feeds) == 0 {
			p.warn(l.path(), l.Name, l.Line, "Use it or remove it: it still costs calls, and can still fail.", "nothing refers to this lookup")
		}
	}
}

// checkFinished makes sure that a template is never handed on with a lookup unanswered.
func (p *pass) checkFinished() {
	const cause, fix = "it depends on a value that cannot be known at change-set time", "Use only parameters, mappings and other lookups to decide it."
	for _, l := range p.lookups {
		if l.Result == nil && !l.Skipped {
			p.failLookup(l, l.Line, fix, cause)
			p.findings[len(p.findings)-1].Code = diag.NotKnownYet
			return
		}
	}
	if p.pending != nil {
		p.fail(p.pending, placeName(p.pending), 0, fix, cause)
		p.findings[len(p.findings)-1].Code = diag.NotKnownYet
	}
}

func (p *pass) checkSize() {
	size := p.rewritten.Size()
	if size <= maxOutput {
		return
	}
	const fix = "Use fewer or smaller values, or split the template."
	if largest := p.largest(); largest != nil {
		p.failLookup(largest, largest.Line, fix, "the template grows to %d KB, past CloudFormation's 1 MB, and this lookup adds the most", size>>10)
	} else {
		p.fail(nil, "Resources", 0, fix, "the template grows to %d KB, past CloudFormation's 1 MB", size>>10)
	}
}

// largest returns the lookup that adds the most to the template, or nil if none adds anything.
func (p *pass) largest() (largest *lookup) {
	sizes, most := map[string]int{}, 0
	for _, use := range p.uses {
		sizes[use.Name] += use.Value.Size()
	}
	for _, l := range p.lookups {
		size := sizes[l.Name]
		if l.Result != nil {
			size += tree.NewStrings(l.Result.Identifiers()).Size()
		}
		if size > most {
			largest, most = l, size
		}
	}
	return largest
}
