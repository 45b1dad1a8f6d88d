package catalog

import (
	"fmt"
	"strings"
)

// This file puts facts into words, for the manual and for the command describe. Names are marked as Markdown marks code.

// Quoted marks each name, and joins them.
func Quoted(names []string, separator string) string {
	if len(names) == 0 {
		return ""
	}
	return "`" + strings.Join(names, "`"+separator+"`") + "`"
}

// Sentence says what the filter does, and when.
func (i Implied) Sentence() string {
	name, _, _ := strings.Cut(i.Path, ".")
	who, test := "it", "be "+Quoted(i.Only, " or ")
	if name != i.Path || i.AskedBy != nil || i.Word != "" {
		who = "`" + i.Path + "`"
	}
	if i.Only == nil {
		test = "not be " + Quoted(i.Except, " or ")
	}
	if i.SearchOnly {
		test += " in a search"
	}
	names := Quoted(append([]string{name}, i.AskedBy...), " or ")
	if i.Word != "" {
		names += " or has the word `" + i.Word + "`"
	}
	return fmt.Sprintf("Unless `Match` or `Where` names %s, %s must %s.", names, who, test)
}

// RefInWords says what Ref gives, or returns "" if Ref is refused.
func (t *Type) RefInWords() string {
	switch rule := t.refRule(); {
	case rule.path != "":
		return rule.path
	case rule.derive == nil:
		return ""
	case t.RefForm == "bus and rule":
		return "Name on the default bus, and EventBusName|Name on another"
	case t.RefForm == "object key":
		return "Key"
	}
	return strings.Join(t.Identifier, "|")
}
