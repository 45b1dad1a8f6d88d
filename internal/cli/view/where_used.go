package view

import (
	"fmt"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/plan/drift"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/tree"
)

// WhereUsed is the result of where-used.
type WhereUsed struct {
	Identifier, Region string
	Stacks             []usingStack
	Findings           []finding

	// Total counts the stacks of the region.
	Total  int `json:"-"`
	unread int
}

type usingStack struct {
	Stack   string
	Lookups []user
}

type user struct {
	Name, Type string
	Values     []usedValue
	InputTo    []string
}

type usedValue struct {
	Attribute string
	Value     *tree.Node
	Uses      []place
}

type place struct{ Path []string }

// Add takes in one stack: its lookups that found the resource, and why it could not be read.
func (w *WhereUsed) Add(name string, users []drift.User, failures diag.List) {
	if w.Findings = append(w.Findings, newFindings(failures)...); len(failures) > 0 {
		w.unread++
	}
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
	if len(users) > 0 {
		w.Stacks = append(w.Stacks, using)
	}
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
		t.paragraph("")
	}
	summary := fmt.Sprintf("%d of %s in %s looked up %s", len(w.Stacks), diag.Count(w.Total, "stack"), w.Region, w.Identifier)
	if w.unread > 0 {
		summary += fmt.Sprintf(", and %d could not be read", w.unread)
	}
	t.paragraph(summary + ".")
}
