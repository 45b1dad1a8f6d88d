package plan

import (
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/impact"
)

// retains reports whether a resource's policy leaves it in place when it is deleted or replaced.
func (s *side) retains(name string, effect impact.Effect) bool {
	key := "UpdateReplacePolicy"
	if effect == impact.Deletes {
		key = "DeletionPolicy"
	}
	return s != nil && strings.HasPrefix(s.evaluate(s.resource(name).Get(key)).literalText(), "Retain")
}

// updateMayChange reports whether an update in place of one property may change an attribute.
func updateMayChange(steps []string, attribute string) bool {
	moves := func(word string) bool { return strings.Contains(attribute, word) }
	return attribute == steps[0] || slices.ContainsFunc([]string{"Version", "Revision", "PublicIp", "PublicDnsName"}, moves)
}
