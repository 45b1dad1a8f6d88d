package plan

import (
	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/template"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/tree"
)

// withIncludes returns a stack's original template with the snippets that it was deployed with.
// An include whose content at that time cannot be had stays as it is, and so is unknown.
func (p *planner) withIncludes(held *stack.Stack, original *template.Document) *template.Document {
	if p.Fetch == nil {
		return original
	}
	expansion := include.Expand(p.ctx, include.Input{
		Document: original, Name: held.Label(), Remote: true, Fetch: p.Fetch.Unaltered(),
		// The packaging tools write an address out, so a computed one is not theirs.
		Evaluate: func(*tree.Node) string { return "" },
	})
	if expansion == nil {
		return original
	}
	for _, finding := range expansion.Findings {
		// The author of today's template can do nothing about how the deployed one is written.
		if !finding.Warning {
			p.warn(finding)
		}
	}
	return expansion.Document
}
