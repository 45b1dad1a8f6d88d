package view

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/plan/usedby"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/tree"
)

// WhereUsed is the result of where-used.
type WhereUsed struct {
	Identifier, Region string
	// Stacks has those that reach the resource through a lookup.
	Stacks []usingStack
	// UsedBy has every use, through a lookup or not.
	UsedBy []usedby.Use
	// Unchecked names the stacks that could not be searched in full.
	Unchecked []string `json:",omitempty"`
	Findings  []finding

	// total counts the stacks of the region.
	total int
}

// usingStack is a stack whose lookups name the resource.
type usingStack struct {
	Stack   string
	Lookups []user
}

// user is a lookup that names the resource.
type user struct {
	Name, Type string
	Values     []usedValue
	InputTo    []string
}

// usedValue is one attribute of that lookup, and the places that it goes.
type usedValue struct {
	Attribute string
	Value     *tree.Node
	Uses      []place
}

// place is a path in the stack's template.
type place struct{ Path []string }

// NewWhereUsed takes the result of a search for one resource.
func NewWhereUsed(id, region string, r *usedby.Result) *WhereUsed {
	w := &WhereUsed{Identifier: id, Region: region, UsedBy: r.Found[0].Uses, Unchecked: r.Unchecked, Findings: newFindings(r.Findings), total: r.Total}
	for i, u := range w.UsedBy {
		if i == 0 || u.Stack != w.UsedBy[i-1].Stack {
			w.Stacks = append(w.Stacks, newUsingStack(u.Stack, r.Lookups[u.Stack]))
		}
	}
	return w
}

func newUsingStack(name string, users []usedby.User) usingStack {
	using := usingStack{Stack: name}
	for _, u := range users {
		model := user{Name: u.Lookup, Type: u.Type, InputTo: u.InputTo}
		for _, v := range u.Values {
			value := usedValue{Attribute: v.Attribute, Value: v.Value}
			for _, path := range v.Places {
				value.Uses = append(value.Uses, place{path})
			}
			model.Values = append(model.Values, value)
		}
		using.Lookups = append(using.Lookups, model)
	}
	return using
}

func (w *WhereUsed) text(t *table) {
	for _, s := range w.Stacks {
		t.paragraph("Stack " + s.Stack).textStyle = strong
		for _, u := range s.Lookups {
			t.add("  "+u.Name, u.Type)
			for _, v := range u.Values {
				t.values("    "+v.Attribute, "", v.Value)
				for _, p := range v.Uses {
					t.add("", "-> "+project.Destination{Use: impact.Use{Path: p.Path}}.String())
				}
			}
			if len(u.InputTo) > 0 {
				t.add("    (input to)", strings.Join(u.InputTo, ", "))
			}
		}
		for _, u := range w.UsedBy {
			if u.Stack == s.Stack && (u.How != usedby.Lookup || len(s.Lookups) == 0) {
				t.add("  ("+string(u.How)+")", "-> "+cmp.Or(u.Path, "a place that its template does not show"))
			}
		}
		t.paragraph("")
	}
	summary := fmt.Sprintf("%d of %s in %s use %s", len(w.Stacks), diag.Count(w.total, "stack"), w.Region, w.Identifier)
	if len(w.Unchecked) > 0 {
		summary += ", and these could not be checked: " + strings.Join(w.Unchecked, ", ")
	}
	t.paragraph(summary + ".")
}
