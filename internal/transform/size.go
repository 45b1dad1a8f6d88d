package transform

import (
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// maxOutput is the size of the largest template that CloudFormation takes, in bytes of compact JSON.
const maxOutput = 1_000_000

// overrunFinding reports a limit on growth or time that was passed.
func overrunFinding(overrun *intrinsics.Problem, largest *lookup) (f findings) {
	subject := "Resources"
	if largest != nil && overrun.Code == diag.TooLarge {
		subject = largest.Name
	}
	f.fail(overrun.Code, nil, subject, overrun.Line, overrun.Fix, "%s", overrun.Cause)
	return f
}

func (v *review) checkSize() {
	size := v.template.Size()
	if size <= maxOutput {
		return
	}
	const fix = "Use fewer or smaller values, or split the template."
	if l := largest(v.lookups, v.uses); l != nil {
		v.findings.failLookup(diag.TooLarge, l, l.Line, fix, "the template grows to %d bytes, past CloudFormation's 1000000, and this lookup adds the most", size)
	} else {
		v.findings.fail(diag.TooLarge, nil, "Resources", 0, fix, "the template grows to %d bytes, past CloudFormation's 1000000", size)
	}
}

// largest returns the lookup that adds the most to the template, or nil if none adds anything.
func largest(lookups []*lookup, uses []intrinsics.Use) (largest *lookup) {
	sizes, most := map[string]int{}, 0
	for _, use := range uses {
		sizes[use.Name] += use.Value.Size()
	}
	for _, l := range lookups {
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
