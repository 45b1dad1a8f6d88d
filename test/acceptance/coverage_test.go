package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/datalookup/datalookup/test/harness"
)

func TestEachUnknownOfCloudFormationHasACheck(t *testing.T) {
	// Each key is a few words of one row of docs/not-verified.md, and each value a few words of a check's question.
	settledBy := map[string]string{
		"condition may name a lookup":     "May a condition name a lookup",
		"`List<...>` parameters":          "numbers and lists reach a macro",
		"`NoEcho`":                        "NoEcho parameter arrive masked",
		"SSM type arrives":                "SSM type arrive as its name",
		"`AWS::LanguageExtensions`":       `find "0" and 0 equal`,
		"give the same key":               "include and its map share a key",
		"included file may be a list":     "May an included file be a list",
		"waits for a macro":               "wait for a macro's default",
		"shortens a macro's message":      "shorten a macro's message",
		"child's macro runs again":        "child's macro run again",
		"releases the export":             "release an export",
		"physical ID":                     "Ref give the physical ID",
		"{{resolve:ssm":                   "{{resolve:ssm}} read again",
		"`GetTemplate`":                   "GetTemplate give a macro",
		"`AWS::StackName`":                "AWS::StackName give in the Transform of a child",
		"`Rules` that a macro adds":       `"use previous template" refuse a changed parameter`,
		"a rule can test the account":     "refuse another account",
		"a resource that is switched off": `"use previous template" refuse a reordered list`,
		"a condition sees":                "refuse another value of an SSM type",
		"old outputs":                     "old outputs stay visible",
		"new stack exists":                "new stack exist while its macro runs",
		"StackSet":                        "self-managed StackSet",
		"51,200 bytes":                    "beyond 51,200 bytes",
	}
	s := newSuite(aws.Config{}, "")
	checks := slices.Concat(s.checksWithLookups(), s.checksWithoutLookups())
	page, err := os.ReadFile(harness.InCheckout("docs/not-verified.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(strings.ReplaceAll(string(page), "\r\n", "\n"), "\n## CloudFormation\n")
	section, _, _ = strings.Cut(section, "\n## ")
	_, rows, found := strings.Cut(section, "|---|---|\n")
	if !found {
		t.Fatal("the page has no table under the heading CloudFormation")
	}
	for line := range strings.Lines(rows) {
		row, isRow := strings.CutPrefix(line, "| ")
		unknown, _, _ := strings.Cut(row, " | ")
		settled := false
		for words, question := range settledBy {
			settled = settled || strings.Contains(unknown, words) && slices.ContainsFunc(checks, func(c check) bool { return strings.Contains(c.question, question) })
		}
		if isRow && !settled {
			t.Errorf("no check settles %q: add one, and name it in this test", unknown)
		}
	}
}
