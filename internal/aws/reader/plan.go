package reader

import "slices"

// plan is the calls that settle some properties. Reads and IAM policies both follow it.
type plan struct {
	// settled has the properties to take from the reader: those that every listing has, and the others that are needed.
	settled []string
	// read is set if a listing is not enough.
	read bool
	// details are indexes into Details.
	details []int
	// cloudControl is set if something is needed that has no row.
	cloudControl bool
	// complete is set if the reader alone settles every property of the type.
	complete bool
}

// plan takes the names of top-level properties, or "*" for all.
func (r *Reader) plan(need []string) plan {
	all := names(r.Rows(), func(Property) bool { return true })
	alone := r.CloudControl == NeverAsked || r.CloudControl == NotInCloudControl
	beyond := slices.ContainsFunc(need, func(name string) bool { return !slices.Contains(all, name) })
	everything := slices.Contains(need, "*") || beyond && alone
	needed := func(row Property) bool { return everything || slices.Contains(need, row.Name) }

	p := plan{cloudControl: beyond && !alone, settled: r.Listed()}
	unlisted := names(r.rows, func(row Property) bool { return row.NotListed && needed(row) })
	p.settled, p.read = append(p.settled, unlisted...), len(unlisted) > 0
	for i, detail := range r.Details {
		if wanted := names(detail.Properties, needed); len(wanted) > 0 {
			p.settled, p.details = append(p.settled, wanted...), append(p.details, i)
		}
	}
	p.complete = alone && len(p.settled) == len(all)
	return p
}

// Listed returns the names of the properties that a listing gives.
func (r *Reader) Listed() []string {
	return names(r.rows, func(row Property) bool { return !row.NotListed })
}

// Unlisted returns the names of the properties that only Read gives for certain.
func (r *Reader) Unlisted() []string {
	return names(r.rows, func(row Property) bool { return row.NotListed })
}

// Actions returns the sorted IAM actions that the reader needs to list, to read directly, or both, when those
// top-level properties ("*" for all) are tested or used; and whether Cloud Control's Get is needed too.
func (r *Reader) Actions(list, read bool, properties []string) (actions []string, cloudControl bool) {
	if !list && !read {
		return nil, false
	}
	p := r.plan(properties)
	if list {
		actions = append(actions, r.ListActions...)
	}
	if read || p.read {
		actions = append(actions, r.ReadActions...)
	}
	for _, i := range p.details {
		actions = append(actions, r.Details[i].Actions...)
	}
	slices.Sort(actions)
	return slices.Compact(actions), p.cloudControl
}
