package transform

import (
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/intrinsics"
)

// checkDangling makes sure that nothing in the result could still name a lookup, since they are gone from it.
func (v *review) checkDangling(in *intrinsics.Interpreter) {
	removed := v.lookupNames()
	for _, section := range v.template.Fields {
		if cfn.TakesReferences(section.Key) {
			v.findings.report(v.scope, []string{section.Key}, in.Dangling(section.Key, section.Value, removed))
		}
	}
}
