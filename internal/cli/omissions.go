package cli

import (
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
)

// foldOmissions gives one warning, at the first of them, for the nested stacks that were not
// followed for one reason. Output for programs keeps a finding for each.
func foldOmissions(findings diag.List) (folded diag.List) {
	subjects := map[string][]string{}
	for _, d := range findings {
		if d.Code == diag.ChildNotFollowed {
			if subjects[d.Cause] = append(subjects[d.Cause], d.Subject); len(subjects[d.Cause]) > 1 {
				continue
			}
		}
		folded = append(folded, d)
	}
	for i, d := range folded {
		if d.Code == diag.ChildNotFollowed {
			folded[i].Subject = diag.Some(slices.Compact(subjects[d.Cause]), 5)
		}
	}
	return folded
}
