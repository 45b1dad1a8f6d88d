package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn/sam"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/query"
	"github.com/datalookup/datalookup/tree"
)

const whyDifferent = "A deployment gets the macro's answer. Its role may see other resources than you do, or its version may differ from this command's."

// differences compares the template that the macro processed with the one that the command did.
func differences(s *project.Stack, processed *tree.Node) (findings diag.List) {
	own, _ := keep.ReadRecord(s.Output.Template) // this program has just written it
	theirs, err := keep.ReadRecord(processed)
	if err != nil {
		return diag.List{explain(err)}
	}
	for _, l := range s.Output.Lookups {
		if cause := difference(answerOf(theirs, l.Name), answerOf(own, l.Name)); cause != "" {
			findings = append(findings, s.Located(diag.Diagnostic{
				Code: diag.AnswerDiffers, File: s.Name, Line: l.Line, Subject: strings.TrimPrefix(s.ID()+"/"+l.Name, "/"), Cause: cause, Fix: whyDifferent,
			}))
		}
	}
	if len(findings) > 0 {
		return findings
	}
	// The record does not show all that an answer decides, such as a loop.
	for _, section := range []string{"Conditions", sam.GlobalsSection, "Resources", "Outputs"} {
		if names := differingEntries(processed.Get(section), s.Output.Template.Get(section)); len(names) > 0 {
			findings = append(findings, diag.Diagnostic{
				Code: diag.AnswerDiffers, File: s.Name, Subject: s.ID(), Fix: whyDifferent,
				Cause: "the macro writes these " + section + " differently: " + diag.Some(names, 5),
			})
		}
	}
	return findings
}

func answerOf(record *keep.Record, name string) keep.Entry {
	if record == nil {
		return keep.Entry{}
	}
	if i := slices.IndexFunc(record.Entries, func(e keep.Entry) bool { return e.Name == name }); i >= 0 {
		return record.Entries[i]
	}
	return keep.Entry{}
}

// difference describes the first thing in which two answers differ, or is "".
func difference(macro, own keep.Entry) string {
	if !slices.Equal(macro.Identifiers, own.Identifiers) {
		return fmt.Sprintf("the macro finds %s, but you find %s", matches(macro), matches(own))
	}
	for _, value := range own.Values {
		i := slices.IndexFunc(macro.Values, func(v keep.Value) bool { return v.Attribute == value.Attribute })
		if i >= 0 && !macro.Values[i].Value.Equal(value.Value) {
			return fmt.Sprintf("%s is %s for the macro, but %s for you", value.Attribute, show(own.Type, macro.Values[i].Value), show(own.Type, value.Value))
		}
	}
	return ""
}

func matches(answer keep.Entry) string {
	if len(answer.Identifiers) == 0 {
		return "nothing"
	}
	return diag.Some(answer.Identifiers, 10)
}

// show writes a value as JSON, since the two may differ only in their kind.
func show(typeName string, value *tree.Node) string {
	if query.ShowDerived(typeName, value) == query.NotShown {
		return query.NotShown
	}
	return diag.Clip(string(value.JSON()), 200)
}

func differingEntries(a, b *tree.Node) (names []string) {
	for _, entry := range slices.Concat(a.Entries(), b.Entries()) {
		if !a.Get(entry.Key).Equal(b.Get(entry.Key)) && !slices.Contains(names, entry.Key) {
			names = append(names, entry.Key)
		}
	}
	return names
}
