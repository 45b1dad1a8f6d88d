package usedby

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/aws/arn"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/tree"
)

// Resource is one name of a resource: its ID, its ARN or its address.
type Resource struct {
	ID string
	// Type, Region and Account, where they are known, tell it from others of its name.
	Type, Region, Account string
}

// matcher decides whether a text names a resource.
type matcher struct {
	Resource
	// core is the last part of the ID, which every way of naming the resource has.
	core string
	// unique is set if AWS made up the core, so that it means the resource in any text. A name such as "orders" does not.
	unique  bool
	service string
}

var madeUp = regexp.MustCompile(`^[a-z]+(-[a-z]+)*-[0-9][0-9a-f]*$|[0-9a-f]{8}|[0-9A-Z]{12}|-[0-9A-Za-z]{12,13}$|\.amazonaws\.com`)

func newMatcher(r Resource) matcher {
	r.ID = cfn.Masked(r.ID)
	short := strings.TrimRight(secretSuffix.ReplaceAllString(r.ID, "$1"), ":*/")
	m := matcher{Resource: r, core: short[strings.LastIndexAny(short, ":/")+1:], service: serviceOf(r.Type)}
	m.unique = madeUp.MatchString(m.core)
	if address, err := arn.Parse(r.ID); err == nil {
		m.service = address.Service
	}
	return m
}

func serviceOf(typeName string) string {
	if parts := strings.Split(typeName, "::"); len(parts) == 3 && parts[0] == "AWS" {
		return strings.ToLower(parts[1])
	}
	return ""
}

// otherService reports whether two services are known to differ. Only these have one name in both their types and their ARNs.
func otherService(a, b string) bool {
	known := []string{"dynamodb", "ecr", "ecs", "events", "iam", "kinesis", "kms", "lambda", "logs", "rds", "s3", "secretsmanager", "sns", "sqs", "ssm"}
	return a != b && slices.Contains(known, a) && slices.Contains(known, b)
}

func (m matcher) isAnswerOf(entry keep.Entry) bool {
	return !otherService(m.service, serviceOf(entry.Type)) && slices.ContainsFunc(entry.Identifiers, m.isIn)
}

func (m matcher) isInValue(value *tree.Node) bool {
	return value.Any(func(n *tree.Node) bool { return n.IsScalar() && m.isIn(n.Text) })
}

// isIn reports whether a text names the resource: as a whole, as an item of a list with commas or
// of a composite identifier, or inside longer text, where a plain name counts only within an address.
func (m matcher) isIn(text string) bool {
	if text = cfn.Masked(text); m.core == "" || !strings.Contains(text, m.core) {
		return false
	}
	for _, item := range append(strings.FieldsFunc(text, func(r rune) bool { return r == '|' || r == ',' }), text) {
		if item = strings.TrimSpace(item); item == m.ID || !isAddress(item) && !isNumber(item) && isAddressOf(m.ID, item) {
			return true
		}
	}
	return slices.ContainsFunc(strings.FieldsFunc(text, endsWord), m.isInWord)
}

func endsWord(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("\"'`,;=|()[]{}<>\\", r)
}

func (m matcher) isInWord(word string) bool {
	if address, err := arn.Parse(word); err == nil {
		differs := func(own, its string) bool { return own != "" && its != "" && its != "*" && own != its }
		if differs(m.Region, address.Region) || differs(m.Account, address.AccountID) || otherService(m.service, address.Service) {
			return false
		}
		if !isAddress(m.ID) {
			// Beneath a bucket or a table lie its parts, but beneath a secret's or a parameter's name lie others.
			hasParts := address.Service != "secretsmanager" && address.Service != "ssm"
			return isAddressOf(word, m.ID) || hasParts && hasPart(address.Resource, strings.TrimPrefix(m.ID, "/"))
		}
	}
	switch {
	case strings.HasPrefix(m.ID, "arn:") && strings.HasPrefix(word, "arn:"):
		return isAddressOf(word, m.ID) || isAddressOf(m.ID, word) || hasPart(word, strings.TrimSuffix(m.ID, ":*"))
	case m.unique:
		return hasPart(word, m.core)
	case strings.HasPrefix(word, "resolve:"):
		// A dynamic reference names a secret without the suffix of its ARN.
		_, secret, _ := strings.Cut(secretSuffix.ReplaceAllString(m.ID, "$1"), ":secret:")
		return hasPart(word, m.ID) || secret != "" && hasPart(word, secret)
	case !isAddress(word):
		return false
	}
	return hasPart(word, m.ID) ||
		strings.HasPrefix(word, "https://") && isAddressOf(m.ID, path.Base(word)) && strings.HasPrefix(m.ID, "arn:") ||
		strings.HasPrefix(m.ID, "https://") && strings.HasPrefix(word, "arn:") && isAddressOf(word, path.Base(m.ID)) ||
		strings.HasPrefix(m.ID, "arn:") && m.service == "s3" && hasPart(word, m.core)
}

func isAddress(text string) bool {
	return strings.HasPrefix(text, "arn:") || strings.Contains(text, "://") || strings.Contains(text, ".amazonaws.com")
}

func isNumber(text string) bool {
	_, err := strconv.Atoi(text)
	return err == nil
}

// secretSuffix is what Secrets Manager puts after a secret's name in its ARN.
var secretSuffix = regexp.MustCompile(`(:secret:.+)-[A-Za-z0-9]{6}$`)

// isAddressOf reports whether an ARN, or a URL such as a queue's, ends in a name.
func isAddressOf(address, name string) bool {
	// An SSM parameter's name starts with the slash that parts it from its ARN, and a log group's ARN may end in :*.
	name, address = strings.TrimPrefix(name, "/"), strings.TrimSuffix(address, ":*")
	if name == "" || !strings.HasPrefix(address, "arn:") && !strings.HasPrefix(address, "https://") {
		return false
	}
	return slices.ContainsFunc([]string{address, secretSuffix.ReplaceAllString(address, "$1")}, func(text string) bool {
		return text == strings.TrimSuffix(name, ":*") || strings.HasSuffix(text, "/"+name) || strings.HasSuffix(text, ":"+name)
	})
}

// hasPart reports whether a name is in a text, and no longer name goes on from it: logs is not in logs-old.
func hasPart(text, name string) bool { return ContainsWord(text, name, "-_") }

// ContainsWord reports whether a word is in a text with no letter, digit or joiner next to it: vpc-0a is not in vpc-0ab.
func ContainsWord(text, word, joiners string) bool {
	continues := func(i int) bool {
		return i >= 0 && i < len(text) && (unicode.In(rune(text[i]), unicode.Letter, unicode.Digit) || strings.IndexByte(joiners, text[i]) >= 0)
	}
	for start := 0; word != ""; start++ {
		i := strings.Index(text[start:], word)
		if i < 0 {
			break
		}
		if start += i; !continues(start-1) && !continues(start+len(word)) {
			return true
		}
	}
	return false
}
