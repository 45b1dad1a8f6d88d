package native

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53"

	"github.com/datalookup/datalookup/internal/aws/call"
	"github.com/datalookup/datalookup/internal/query/props"
)

func route53Service() call.Service[route53.Client, route53.Options] {
	return call.Service[route53.Client, route53.Options]{ID: route53.ServiceID, New: route53.NewFromConfig, Global: true}
}

// route53PlainName has no character that Route 53 escapes, apart from a wildcard's leading *.
var route53PlainName = lazyPattern(`^(\*\.)?[a-z0-9_-]{1,63}(\.[a-z0-9_-]{1,63})*$`)

// route53Names spells names as Route 53 stores them, to start a listing at each. It returns nil if it is
// better to list everything: a name is unusual, or there are too many for Route 53's five calls a second.
func route53Names(names []string) (stored []string) {
	for _, name := range names {
		if len(names) > 5 || len(name) > 250 || !route53PlainName().MatchString(name) {
			return nil
		}
		stored = append(stored, strings.Replace(name, "*", `\052`, 1)+".")
	}
	return stored
}

// route53After reports whether Route 53 lists one stored name after another. It sorts www.example.com. as com.example.www.
func route53After(name, other string) bool {
	reversed := func(name string) string {
		labels := strings.Split(strings.ToLower(strings.TrimSuffix(name, ".")), ".")
		slices.Reverse(labels)
		return strings.Join(labels, ".") + "."
	}
	return reversed(name) > reversed(other)
}

// route53Same reports whether two stored names are the same.
func route53Same(name, other string) bool {
	return strings.EqualFold(props.UnescapeDNS(strings.TrimSuffix(name, ".")), props.UnescapeDNS(strings.TrimSuffix(other, ".")))
}
