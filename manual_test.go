package datalookup_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	var (
		link    = regexp.MustCompile(`\]\(([^):]+)\)`)
		heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
		dropped = regexp.MustCompile(`[^\w -]`)
		code    = regexp.MustCompile("(?s)```.*?```")
	)
	prose := func(path string) string {
		text, _ := os.ReadFile(path) // a page that is missing has no headings
		return code.ReplaceAllString(string(text), "")
	}
	docs, _ := filepath.Glob("docs/*.md")
	generated, _ := filepath.Glob("docs/generated/*.md")
	docs = append(docs, generated...)
	links := 0
	for _, page := range append(docs, "README.md", "CHANGELOG.md", "examples/README.md", "examples/keep/README.md") {
		for _, match := range link.FindAllStringSubmatch(prose(page), -1) {
			links++
			target, anchor, _ := strings.Cut(match[1], "#")
			path := page
			if target != "" {
				path = filepath.Join(filepath.Dir(page), target)
			}
			_, err := os.Stat(path)
			found := err == nil && anchor == ""
			for _, title := range heading.FindAllStringSubmatch(prose(path), -1) {
				found = found || strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-") == anchor
			}
			if !found {
				t.Errorf("%s: the link %s leads nowhere", page, match[1])
			}
		}
	}
	if links == 0 {
		t.Error("no link was found")
	}
}
