package catalog

import (
	_ "embed"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// arns has a line "TYPE TEMPLATE" for each type whose ARN the service spec describes.
//
//go:embed data/arns.txt
var arns string

var (
	arnVariable  = regexp.MustCompile(`\$\{(\w+)\}`)
	resourceKind = regexp.MustCompile(`^([A-Za-z][\w-]*)[:/]`)
)

// TagIndex says how to find a type in the Resource Groups Tagging API, which knows resources only by their ARNs.
type TagIndex struct {
	// ResourceType is the API's filter for the type, such as lambda:function.
	ResourceType string
	// Global is set for a type that belongs to no region, which the API has in one region only.
	Global bool

	form arnForm
	// parts has the variable of the ARN that holds each part of the identifier. It is nil if the ARN is the identifier.
	parts []string
	// inner has the ARNs of the service's other types that start as this one's does, as a stage's starts with its API's.
	inner []arnForm
}

// arnForm is an ARN template, such as arn:${Partition}:lambda:${Region}:${Account}:function:${FunctionName}.
type arnForm struct {
	service, region, resource string
	// pattern matches the resource part, with a named group for each variable.
	pattern *regexp.Regexp
}

// TagIndex returns how to search for the type by Search: TagIndex, or an error that says why that cannot be done.
// It can be done where the identifier is the whole ARN, or where the variables of the ARN's template plainly are its parts.
func (t *Type) TagIndex() (*TagIndex, error) {
	switch {
	case t.Tags == "":
		return nil, errors.New("it has no tags")
	case t.NoTagIndex != "":
		return nil, errors.New(t.NoTagIndex)
	case t.IdentifierNotInARN:
		return nil, errors.New("that index gives only ARNs, and this type's identifier cannot be told from its ARN")
	case t.NeedsOwners:
		return nil, errors.New("that index has only this account's resources, whatever Owners says")
	}
	forms := arnFormsOf(func(typeName, _ string) bool { return typeName == t.Name })
	if len(forms) == 0 {
		return nil, errors.New("that index gives only ARNs, and the form of this type's ARN is not known")
	}
	form := forms[0]
	index := &TagIndex{ResourceType: form.service, Global: form.region == "" && form.service != "s3", form: form}
	if kind := resourceKind.FindStringSubmatch(form.resource); kind != nil {
		index.ResourceType += ":" + kind[1]
	}
	if !t.identifiedByARN() {
		if index.parts = form.variablesFor(t.Identifier); index.parts == nil {
			return nil, errors.New("that index gives only ARNs, and this type's identifier cannot be told from its ARN")
		}
	}
	index.inner = slices.DeleteFunc(arnFormsOf(func(_, template string) bool {
		return strings.Contains(template, ":"+form.service+":") && strings.Contains(template, ":"+form.prefix())
	}), func(other arnForm) bool { return other.service != form.service || other.literals() <= form.literals() })
	return index, nil
}

// Identifier returns the identifier of the resource with that ARN, or false if the ARN is of another type.
func (x *TagIndex) Identifier(arn string) (string, bool) {
	// Log groups have a second spelling, which covers their streams too.
	service, region, resource := splitARN(strings.TrimSuffix(arn, ":*"))
	if service != x.form.service || (region == "") != (x.form.region == "") || !strings.HasPrefix(resource, x.form.prefix()) ||
		slices.ContainsFunc(x.inner, func(other arnForm) bool { return other.pattern.MatchString(resource) }) {
		return "", false
	}
	if x.parts == nil {
		// The spec has one template where a type may have several forms, so the rest of the ARN need not fit.
		return arn, true
	}
	groups := x.form.pattern.FindStringSubmatch(resource)
	if groups == nil {
		return "", false
	}
	parts := make([]string, len(x.parts))
	for i, variable := range x.parts {
		parts[i] = groups[x.form.pattern.SubexpIndex(variable)]
	}
	return strings.Join(parts, "|"), true
}

func (t *Type) identifiedByARN() bool {
	return len(t.Identifier) == 1 && (hasEnding(t.Identifier[0], "arn") || t.IdentifierAlias == "Arn")
}

func arnFormsOf(wanted func(typeName, template string) bool) (forms []arnForm) {
	for line := range strings.Lines(arns) {
		if typeName, template, _ := strings.Cut(strings.TrimSpace(line), " "); wanted(typeName, template) {
			service, region, resource := splitARN(template)
			forms = append(forms, arnForm{service, region, resource, patternOf(resource)})
		}
	}
	return forms
}

func splitARN(arn string) (service, region, resource string) {
	parts := strings.SplitN(arn, ":", 6)
	if len(parts) < 6 {
		return "", "", ""
	}
	return parts[2], parts[3], parts[5]
}

func patternOf(resource string) *regexp.Regexp {
	literals, pattern := arnVariable.Split(resource, -1), "^"
	for i, variable := range arnVariable.FindAllStringSubmatch(resource, -1) {
		// A name may have a slash in it, as a log group's does. After an ID, a slash leads to something inside the resource.
		value := `.+`
		if hasEnding(variable[1], "id") {
			value = `[^/]+`
		}
		pattern += regexp.QuoteMeta(literals[i]) + "(?P<" + variable[1] + ">" + value + ")"
	}
	return regexp.MustCompile(pattern + regexp.QuoteMeta(literals[len(literals)-1]) + "$")
}

// prefix is the text before the first variable.
func (f arnForm) prefix() string { return arnVariable.Split(f.resource, 2)[0] }

// literals counts the characters outside the variables. Of two forms that an ARN fits, it has the one with more.
func (f arnForm) literals() int { return len(arnVariable.ReplaceAllString(f.resource, "")) }

// variablesFor returns the variable that holds each part of an identifier, or nil if that is in doubt.
func (f arnForm) variablesFor(identifier []string) (parts []string) {
	variables := f.pattern.SubexpNames()[1:]
	if len(variables) != len(identifier) {
		return nil
	}
	if len(variables) == 1 && sameKindOfName(identifier[0], variables[0]) {
		return variables
	}
	for _, path := range identifier {
		i := slices.IndexFunc(variables, func(variable string) bool { return strings.EqualFold(variable, path) })
		if i < 0 {
			return nil
		}
		parts = append(parts, variables[i])
	}
	return parts
}

// sameKindOfName tells Name and ClusterName, which are one thing, from DBProxyName and DbProxyId, which are two.
func sameKindOfName(property, variable string) bool {
	switch {
	case hasEnding(property, "name"):
		return hasEnding(variable, "name")
	case hasEnding(property, "id"):
		return hasEnding(variable, "id") || hasEnding(variable, "identifier")
	}
	// RDS and its relatives call the name that a user chooses an identifier.
	return hasEnding(property, "clusteridentifier") || hasEnding(property, "instanceidentifier")
}

func hasEnding(name, ending string) bool { return strings.HasSuffix(strings.ToLower(name), ending) }
