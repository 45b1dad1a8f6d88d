package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn/sam"
)

// Alters says whether a change gives one of its resource's attributes ("" for Ref) another value. A replacement does so
// to an identifier. An update may do so to a launch template's LatestVersionNumber, but not to what names or locates a resource.
func (types Types) Alters(c Change, attribute string) Certainty {
	outcome := types.Judge(c)
	if part := sam.Referable(c.Type, attribute); part != "" {
		return maybeIf(isRevision(part) || slices.Contains(outcome.Parts, part) || outcome.Parts == nil && outcome.Effect.MayLose())
	}
	switch effect := outcome.Effect; {
	case outcome.Parts != nil:
		return No
	case (effect == Replaces || effect == Revises) && NamesOneResource(attribute):
		return Surely
	case effect >= MayReplace, effect == Revises:
		return Maybe
	case len(c.Path) > 0 && c.Path[0] != "Properties":
		return No
	}
	t, changed := types.Find(registryName(CreatedType(c.Type))), plainPath(c.Path[min(len(c.Path), 1):])
	switch {
	case t == nil, t.Name == customResource:
		return Maybe
	case attribute == "":
		return No
	case strings.HasPrefix(attribute, "Outputs"), under(changed, attribute), under(attribute, changed):
		return Maybe
	case strings.HasSuffix(attribute, "."+changed):
		// A database's Endpoint.Port is its Port.
		return Maybe
	case slices.Contains(t.Replacing, attribute):
		return No
	}
	return maybeIf(followsUpdates.MatchString(attribute) || !NamesOneResource(attribute) && !locates.MatchString(attribute))
}

func maybeIf(so bool) Certainty {
	if so {
		return Maybe
	}
	return No
}

func isRevision(typeName string) bool {
	return slices.ContainsFunc(rulesOf(typeName), func(r rule) bool { return r.effect == Revises })
}

var (
	followsUpdates = regexp.MustCompile(`(?i)version|revision|latest|public`)
	identifies     = regexp.MustCompile(`(^|[a-z.])(Arn|ARN|Id|ID)$`)
	locates        = regexp.MustCompile(`(?i)(name|url|uri|address|port|endpoint)$`)
)

// NamesOneResource reports whether an attribute ("" for Ref) is an identifier, which a replacement changes.
func NamesOneResource(attribute string) bool {
	return attribute == "" || identifies.MatchString(attribute)
}
