// Package parameter names SSM parameters as the installer's ParameterPaths does. The macro's role reads the values of no others.
package parameter

import (
	"regexp"
	"strings"

	"github.com/datalookup/datalookup/internal/query"
)

// Type is the resource type of a parameter.
const Type = "AWS::SSM::Parameter"

const publicParameters = "/aws/service/"

var (
	// identifierForm is a name or an ARN, and perhaps a version or a label.
	identifierForm = regexp.MustCompile(`^(?:arn:[\w-]+:ssm:[\w-]*:\d*:parameter)?/?([\w.-][\w./-]*)(?::[\w.-]+)?$`)
	// patternForm has some of a name before its first wildcard, so that it never stands for every parameter.
	patternForm = regexp.MustCompile(`^/?([\w.-][\w./*?-]*)$`)
)

// Path returns a parameter's identifier as an item of ParameterPaths, or "" if it is no identifier.
func Path(identifier string) string { return pathIn(identifierForm, identifier) }

// IsPublic reports whether a path is among those that AWS publishes, which every installation reads.
func IsPublic(path string) bool { return strings.HasPrefix(path, publicParameters) }

// pathIn adds the slash that an ARN has before a name, whether or not the name has one.
func pathIn(form *regexp.Regexp, text string) string {
	if match := form.FindStringSubmatch(text); match != nil {
		return "/" + match[1]
	}
	return ""
}

// PathsOf returns the paths that hold every parameter which a lookup can read, or nil.
func PathsOf(q *query.Query, identifier string) (paths []string) {
	if path := Path(identifier); path != "" {
		return []string{path}
	}
	for _, narrowing := range q.Plan().Narrowings {
		if narrowing.Path != "Name" {
			continue
		}
		for _, value := range narrowing.Values {
			path := pathIn(patternForm, value)
			if path == "" {
				return nil
			}
			paths = append(paths, path)
		}
	}
	return paths
}
