package include

import (
	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// A repeated key is an error in or on a lookup. A snippet can supply a resource's Type,
// so some of those show only once the includes are expanded.

// keyAt names an entry of the expanded template. Nodes are copied on the way there, so pointers would not do.
type keyAt struct {
	key  string
	line int
}

// markLookups notes the entries under n that are in a lookup or hold one. It reports whether n holds one.
func (x *expander) markLookups(n *tree.Node, inLookup bool) (holds bool) {
	holds = inLookup || cfn.IsLookup(n)
	inLookup = holds
	for _, item := range n.Items {
		holds = x.markLookups(item, inLookup) || holds
	}
	for _, f := range n.Fields {
		if x.markLookups(f.Value, inLookup) {
			holds, x.ofLookups[keyAt{f.Key, int(f.Origin.Line)}] = true, true
		}
	}
	return holds
}

// refuseRepeats makes an error of each repeated key that the expansion shows to concern a lookup.
func (x *expander) refuseRepeats() {
	x.markLookups(x.out.Root, false)
	for _, r := range x.Repeats {
		if x.ofLookups[keyAt{r.Later.Key, int(r.Later.Origin.Line)}] || x.dropsLookup(r.Earlier) {
			finding := cfn.RepeatedKey(r)
			finding.File = x.Name
			x.out.Findings = append(x.out.Findings, finding)
		}
	}
	refused := map[diag.Diagnostic]bool{}
	for _, p := range x.out.parts {
		for _, r := range p.repeats {
			if x.ofLookups[keyAt{r.Later.Key, p.after + int(r.Later.Origin.Line)}] {
				finding := cfn.RepeatedKey(r)
				finding.File, finding.Fix = p.name, ""
				refused[finding] = true
			}
		}
	}
	// Those of snippets are there already, as warnings.
	for i, d := range x.out.Findings {
		if refused[diag.Diagnostic{Code: d.Code, File: d.File, Line: d.Line, Cause: d.Cause}] {
			x.out.Findings[i].Warning, x.out.Findings[i].Fix = false, "It is included in a lookup: remove or rename one of the two."
		}
	}
}

// dropsLookup reports whether an entry that a later one replaced would have included a lookup.
func (x *expander) dropsLookup(dropped tree.Field) bool {
	trial := *x
	trial.out, trial.ofLookups = &Expansion{Document: x.WithRoot(nil)}, map[keyAt]bool{}
	expanded := trial.node(tree.NewMap(dropped), place{})
	if x.size <= maxIncludedBytes && trial.size > maxIncludedBytes {
		x.refuseSize(dropped.Value)
	}
	x.size = trial.size
	return expanded.Any(cfn.IsLookup)
}
