package install

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/internal/policy/parameter"
	"github.com/datalookup/datalookup/tree"
)

const (
	// longestValue is CloudFormation's limit on a parameter, in bytes.
	longestValue = 4096
	// roomForPaths is IAM's limit of 6,144 on a managed policy, less the rest of ParametersPolicy. A path takes pathOverhead more as a quoted ARN.
	roomForPaths, pathOverhead = 6000, len(`"arn:*:ssm:*:*:parameter",`)
)

var (
	pathPattern     = regexp.MustCompile(`^/[\w./*?-]+$`)
	boundaryPattern = regexp.MustCompile(`^(arn:[a-z-]+:iam::(\d{12}|aws):policy/\S+)?$`)
)

// IsParameterPath reports whether text can be an item of ParameterPaths.
func IsParameterPath(text string) bool { return pathPattern.MatchString(text) }

// Settings say how the installer's parameters are to change. One that is not mentioned keeps its value.
type Settings struct {
	// Set replaces values.
	Set map[string]string
	// Roles and Parameters are added to those that the macro may already assume and read.
	Roles, Parameters []string
	// Needs is what some templates need of the macro's own role. It is added too.
	Needs policy.Policy
	// Only starts the role afresh, without the common types and what was added before.
	Only bool
	// Tags go on both stacks. An empty value removes one.
	Tags map[string]string
}

// start returns the value of a parameter before anything is added to it.
func (s Settings) start(key, from string) string {
	if value, ok := s.Set[key]; ok {
		return value
	}
	switch {
	case s.Only && key == commonTypes:
		return "false"
	case s.Only && slices.Contains([]string{extraActions, scopedActions, scopedResources, parameterPaths, assumableRoles}, key):
		return ""
	}
	return from
}

// additions returns the items to add to each list, for a role that has the common types or not.
func (s Settings) additions(t *Template, common bool) map[string][]string {
	lists := map[string][]string{
		assumableRoles: slices.Concat(s.Roles, s.Needs.RoleArns),
		parameterPaths: slices.DeleteFunc(slices.Concat(s.Parameters, s.Needs.ParameterPaths), parameter.IsPublic),
	}
	for _, action := range s.Needs.Actions {
		switch resources := s.Needs.Resources[action]; {
		case action == "sts:AssumeRole", action == policy.ReadParameters:
			// These are allowed on the two lists above, and never on everything.
		case common && t.allows(action):
		case resources != nil:
			lists[scopedActions], lists[scopedResources] = append(lists[scopedActions], action), append(lists[scopedResources], resources...)
		default:
			lists[extraActions] = append(lists[extraActions], action)
		}
	}
	return lists
}

// covers reports whether an item of a list makes another needless.
func covers(present, item string) bool {
	prefix, open := strings.CutSuffix(present, "*")
	return present == item || open && strings.HasPrefix(item, prefix)
}

// onTopOf returns settings that start from the values of a stack that is being replaced.
func (s Settings) onTopOf(earlier map[string]string) Settings {
	set := map[string]string{}
	for key, value := range earlier {
		set[key] = s.start(key, value)
	}
	maps.Copy(set, s.Set)
	s.Set = set
	return s
}

// change is a new value for one parameter.
type change struct {
	key, from, to string
	list          bool
}

// CheckSetting returns why a parameter cannot be set to a value, or "" if it can.
func (t *Template) CheckSetting(key, value string) string {
	if names := t.SettingNames(); !slices.Contains(names, key) {
		return "there is no such setting. " + diag.Suggest(key, names, "The settings are "+strings.Join(names, ", ")+".")
	}
	declaration := cfn.ParameterOf(t.root, key)
	var allowed []string
	for _, choice := range declaration.Get("AllowedValues").Elements() {
		allowed = append(allowed, choice.Scalar())
	}
	if len(allowed) > 0 && !slices.Contains(allowed, value) {
		return "it must be one of " + strings.Join(allowed, ", ")
	}
	if least, most := declaration.Get("MinValue"), declaration.Get("MaxValue"); least != nil && most != nil && !within(value, least, most) {
		return "it must be a whole number from " + least.Text + " to " + most.Text
	}
	if key == assumableRoles && slices.ContainsFunc(items(value), func(role string) bool { return !policy.IsRole(role) }) {
		return "it must be the ARNs of roles, separated by commas"
	}
	if key == parameterPaths && slices.ContainsFunc(items(value), func(path string) bool { return !IsParameterPath(path) }) {
		return "it must be names or paths that start with a slash, such as /shop/size,/shared/*"
	}
	if key == permissionsBoundary && !boundaryPattern.MatchString(value) {
		return "it must be the ARN of a managed policy"
	}
	return ""
}

func within(value string, least, most *tree.Node) bool {
	number, err := strconv.Atoi(value)
	low, _ := strconv.Atoi(least.Text) // the template is our own, and cfn-lint checks its limits
	high, _ := strconv.Atoi(most.Text)
	return err == nil && low <= number && number <= high
}

// hasCommonTypes reports whether the role is to read the common types, given the values that are deployed.
func (s Settings) hasCommonTypes(deployed map[string]string) bool {
	return s.start(commonTypes, deployed[commonTypes]) != "false"
}

// changes returns the parameters whose values are to differ from the deployed ones or, where there is none, from the default.
func (s Settings) changes(t *Template, deployed map[string]string) (changes []change, _ error) {
	additions := s.additions(t, s.hasCommonTypes(deployed))
	for _, key := range t.SettingNames() {
		from, ok := deployed[key]
		if !ok {
			from = t.defaultOf(key)
		}
		to := s.start(key, from)
		for _, item := range additions[key] {
			if present := items(to); !slices.ContainsFunc(present, func(other string) bool { return covers(other, item) }) {
				to = strings.Join(append(present, item), ",")
			}
		}
		if key == parameterPaths && (len(to) > longestValue || len(to)+pathOverhead*len(items(to)) > roomForPaths) {
			return nil, diag.Diagnostic{
				Code: diag.TooLarge, Cause: fmt.Sprintf("%s would have %d items, which is more than fits in an IAM policy: %s", key, len(items(to)), diag.Some(items(to), 10)),
				Fix: "Give whole paths instead, as in --set ParameterPaths=/shop/*,/shared/*.",
			}
		}
		if len(to) > longestValue {
			return nil, diag.Diagnostic{
				Code: diag.TooLarge, Cause: fmt.Sprintf("%s would have %d bytes, and CloudFormation allows 4,096", key, len(to)),
				Fix: "Make a managed policy from what datalookup policy prints, and give it with --set ExtraPolicyArns=ARN.",
			}
		}
		list := cfn.ParameterOf(t.root, key).TakesList()
		if to != from && (!list || !slices.Equal(slices.Sorted(slices.Values(items(to))), slices.Sorted(slices.Values(items(from))))) {
			changes = append(changes, change{key, from, to, list})
		}
	}
	return changes, nil
}

// items has none for an empty list. No ARN or action has a bracket or a quote, which moto writes around them.
func items(value string) []string {
	return without(cfn.SplitList(strings.NewReplacer("[", "", "]", "", "'", "").Replace(value)), []string{""})
}

// describe gives a line for each changed value, and for each item that a list gains or loses.
func describe(changes []change) (lines []string) {
	for _, c := range changes {
		gained, lost := without(items(c.to), items(c.from)), without(items(c.from), items(c.to))
		if !c.list || len(gained)+len(lost) == 0 {
			lines = append(lines, fmt.Sprintf("%s changes from %s to %s", c.key, cmp.Or(c.from, `""`), cmp.Or(c.to, `""`)))
			continue
		}
		for _, item := range gained {
			lines = append(lines, c.key+" gains "+item)
		}
		for _, item := range lost {
			lines = append(lines, c.key+" loses "+item)
		}
	}
	return lines
}

func without(all, others []string) []string {
	return slices.DeleteFunc(all, func(item string) bool { return slices.Contains(others, item) })
}
