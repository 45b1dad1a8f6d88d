package policy

import (
	"regexp"
	"strings"

	"github.com/datalookup/datalookup/internal/query"
)

// This file is about SSM parameters, whose values the installer's role reads only under its ParameterPaths.

const (
	// ReadParameters is the action that gives a parameter's value.
	ReadParameters = "ssm:GetParameters"

	parameterType    = "AWS::SSM::Parameter"
	parameterARN     = "arn:*:ssm:*:*:parameter"
	publicParameters = "/aws/service/"
)

var (
	// parameterIdentifier is a name or an ARN, and perhaps a version or a label.
	parameterIdentifier = regexp.MustCompile(`^(?:arn:[\w-]+:ssm:[\w-]*:\d*:parameter)?/?([\w.-][\w./-]*)(?::[\w.-]+)?$`)
	// parameterPattern has some of a name before its first wildcard, so that it never stands for every parameter.
	parameterPattern = regexp.MustCompile(`^/?([\w.-][\w./*?-]*)$`)
)

// ParameterPath returns a parameter's identifier as an item of ParameterPaths, or "" if it is no identifier.
func ParameterPath(identifier string) string { return pathIn(parameterIdentifier, identifier) }

// IsPublicParameter reports whether a path is among those that AWS publishes, which every installation reads.
func IsPublicParameter(path string) bool { return strings.HasPrefix(path, publicParameters) }

// pathIn adds the slash that an ARN has before a name, whether or not the name has one.
func pathIn(form *regexp.Regexp, text string) string {
	if match := form.FindStringSubmatch(text); match != nil {
		return "/" + match[1]
	}
	return ""
}

// parameterPathsOf returns the paths that hold every parameter which a lookup can read, or nil.
func parameterPathsOf(q *query.Query, identifier string) (paths []string) {
	if path := ParameterPath(identifier); path != "" {
		return []string{path}
	}
	for _, narrowing := range q.Plan().Narrowings {
		if narrowing.Path != "Name" {
			continue
		}
		for _, value := range narrowing.Values {
			path := pathIn(parameterPattern, value)
			if path == "" {
				return nil
			}
			paths = append(paths, path)
		}
	}
	return paths
}
