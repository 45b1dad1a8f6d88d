package query

import (
	"regexp"
	"strings"

	"github.com/datalookup/datalookup/internal/query/props"
)

// likePart is a wildcard, or the text between two.
var likePart = regexp.MustCompile(`[*?]|[^*?]+`)

// dnsName returns the form in which two DNS names are compared.
func dnsName(name string) string {
	return strings.ToLower(props.UnescapeDNS(strings.TrimSuffix(name, ".")))
}

// likePattern returns the regular expression for a Like. In a DNS name, \052 is a literal * and no wildcard.
func likePattern(like string, dns bool) string {
	if dns {
		like = strings.TrimSuffix(like, ".")
	}
	return `(?s)^` + likePart.ReplaceAllStringFunc(like, func(part string) string {
		switch {
		case part == "*":
			return ".*"
		case part == "?":
			return "."
		case dns:
			part = props.UnescapeDNS(part)
		}
		return regexp.QuoteMeta(part)
	}) + `$`
}
