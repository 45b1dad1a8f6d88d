package fakeaws

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/datalookup/datalookup/tree"
)

// ec2Filters returns a test that holds when every filter of a call does.
func ec2Filters(c *call, known map[string]string) (func(*Resource) bool, *fault) {
	var tests []func(*tree.Node) bool
	total := 0
	for i := 1; c.form.Has("Filter." + strconv.Itoa(i) + ".Name"); i++ {
		name, values := c.arg("Filter."+strconv.Itoa(i)+".Name"), c.args("Filter."+strconv.Itoa(i)+".Value")
		key, isTag := strings.CutPrefix(name, "tag:")
		property := known[name]
		if isTag {
			property = known["tag:"]
		}
		switch total += len(values); {
		case i > 50, total > 200:
			return nil, refuse("FilterLimitExceeded", "The maximum number of filters or filter values specified on a single call was exceeded")
		case property == "", len(values) == 0:
			return nil, refuse("InvalidParameterValue", "The filter '%s' is invalid", name)
		case slices.ContainsFunc(values, func(value string) bool { return value == "" || utf8.RuneCountInString(value) > 255 }):
			return nil, refuse("InvalidParameterValue", "A value of the filter '%s' is empty or too long", name)
		}
		pattern := wildcards(values)
		tests = append(tests, func(properties *tree.Node) bool {
			if !isTag {
				value := at(properties, property)
				return value.IsScalar() && pattern.MatchString(value.Text) || slices.ContainsFunc(texts(value), pattern.MatchString)
			}
			return slices.ContainsFunc(properties.Get("Tags").Elements(), func(tag *tree.Node) bool {
				return tag.Get("Key").Scalar() == key && pattern.MatchString(tag.Get("Value").Scalar())
			})
		})
	}
	return func(r *Resource) bool {
		return !slices.ContainsFunc(tests, func(test func(*tree.Node) bool) bool { return !test(r.Properties) })
	}, nil
}

// wildcards matches any of a filter's values: * is any text, ? at most one character, and a backslash makes the next one plain.
func wildcards(values []string) *regexp.Regexp {
	choices := make([]string, len(values))
	for i, value := range values {
		escaped := false
		for _, r := range value {
			switch {
			case escaped, r != '\\' && r != '*' && r != '?':
				choices[i] += regexp.QuoteMeta(string(r))
			case r != '\\':
				choices[i] += "." + string(r)
			}
			escaped = !escaped && r == '\\'
		}
	}
	return regexp.MustCompile(`(?s)^(?:` + strings.Join(choices, "|") + `)$`)
}
