package main

import (
	"slices"
	"strings"
)

// arnTemplates returns the contents of data/arns.txt.
func (s *spec) arnTemplates() []byte {
	var lines []string
	for _, r := range s.resources {
		if r.ARNTemplate != "" {
			lines = append(lines, r.Name+" "+r.ARNTemplate+"\n")
		}
	}
	slices.Sort(lines)
	return []byte(strings.Join(lines, ""))
}
