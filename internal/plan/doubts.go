package plan

import (
	"slices"

	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
)

// This file has the cases in which a template does not tell what a stack has, or what it would get.

// readRollback notes what a forced rollback has left behind.
func (p *stackPair) readRollback() {
	var err error
	if p.skipped, err = p.held.Skipped(p.ctx); err != nil {
		p.warn(diag.Of(err))
		p.doubt(diag.Of(err).Cause)
	}
}

// skippedChange returns an unknown for a resource that a rollback skipped, and nothing for any other.
func (p *stackPair) skippedChange(name string) []*Change {
	if !slices.Contains(p.skipped, name) {
		return nil
	}
	return []*Change{{Forecast: Forecast{Effect: catalog.MayReplace, Unknown: true}, Reason: "a rollback skipped it, so it may not be as the deployed template says"}}
}

// doubt notes a reason why any resource of the stack could change.
func (p *stackPair) doubt(reason string) {
	if !slices.Contains(p.doubts, reason) {
		p.doubts = append(p.doubts, reason)
	}
}

// doubtBorrowed notes each parameter that may change, although the lookups were given its deployed value.
func (p *stackPair) doubtBorrowed() {
	// A comparison of answers alone leaves edits aside.
	if p.SameChildren || p.before == nil || p.after == nil {
		return
	}
	for _, name := range slices.Clone(p.local.Borrowed) {
		if p.before.declarations[name] == nil || len(p.differences(nil, p.before.parameter(name), p.after.parameter(name))) > 0 {
			p.doubt("its lookups were answered for the deployed value of parameter " + name + ", which may change")
		}
	}
}

// doubtful returns an unknown for each doubt. Evaluation raises some, so it comes after the resources are compared.
func (p *stackPair) doubtful() (unknowns []*Resource) {
	if p.after == nil {
		return nil
	}
	for _, reason := range p.doubts {
		unknowns = append(unknowns, p.unknownEntry("Resources", "", reason, true))
	}
	return unknowns
}

// refuse notes a reason why CloudFormation would not deploy today's template, which is an error.
func (p *stackPair) refuse(finding diag.Diagnostic) {
	if p.local != nil {
		finding.File = p.local.Name
		finding = p.local.Located(finding)
	}
	p.findings = append(p.findings, finding)
}
