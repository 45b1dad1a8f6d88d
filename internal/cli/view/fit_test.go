package view

import (
	"strings"
	"testing"
)

func TestALongCommentOnARegionKeepsItsCounts(t *testing.T) {
	stack := StackDiff{Status: Changed, Diff: Diff{Stack: "shop"}}
	for range 1000 {
		stack.Changes = append(stack.Changes, change{Name: strings.Repeat("x", 100), Type: "AWS::EC2::VPC"})
	}
	var m markdown
	NewRegionDiff("eu-west-1", []StackDiff{stack, {Status: Failed}}, 2, nil).markdown(&m)
	got := m.fitted()
	if !strings.HasPrefix(got, "2 stacks in eu-west-1: 1 changed, 0 unchanged, 1 not compared") || len(got) > maxComment || !strings.Contains(got, "Too long for a comment") {
		t.Errorf("got %d bytes, which start with %.100q", len(got), got)
	}
}
