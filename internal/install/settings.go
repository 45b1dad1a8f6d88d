package install

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/tree"
)

// longestValue is CloudFormation's limit on a parameter, in bytes.
const longestValue = 4096

// Settings say how the installer's parameters are to change. One that is not mentioned keeps its value.
type Settings struct {
	// Set replaces values.
	Set map[string]string
	// Roles and Actions are added to those that the macro may already assume and call.
	Roles, Actions []string
}

// onTopOf returns settings that start from the values of a stack that is being replaced.
func (s Settings) onTopOf(earlier map[string]string) Settings {
	set := map[string]string{}
	maps.Copy(set, earlier)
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
	return ""
}

func within(value string, least, most *tree.Node) bool {
	number, err := strconv.Atoi(value)
	low, _ := strconv.Atoi(least.Text) // the template is our own, and cfn-lint checks its limits
	high, _ := strconv.Atoi(most.Text)
	return err == nil && low <= number && number <= high
}

// changes returns the parameters whose values are to differ from the deployed ones or, where there is none, from the default.
func (s Settings) changes(t *Template, deployed map[string]string) (changes []change, _ error) {
	additions := map[string][]string{assumableRoles: s.Roles, extraActions: slices.DeleteFunc(slices.Clone(s.Actions), t.allows)}
	for _, key := range t.SettingNames() {
		from, ok := deployed[key]
		if !ok {
			from = t.defaultOf(key)
		}
		to, ok := s.Set[key]
		if !ok {
			to = from
		}
		for _, item := range additions[key] {
			if present := items(to); !slices.Contains(present, item) {
				to = strings.Join(append(present, item), ",")
			}
		}
		if len(to) > longestValue {
			return nil, diag.Diagnostic{
				Code: diag.TooLarge, Cause: fmt.Sprintf("%s would have %d bytes, and CloudFormation allows 4,096", key, len(to)),
				Fix: "Make a managed policy from what datalookup policy prints, and give it with --set ExtraPolicyArns=ARN.",
			}
		}
		if to != from {
			changes = append(changes, change{key, from, to, cfn.ParameterOf(t.root, key).TakesList()})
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
