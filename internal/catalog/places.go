package catalog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/tree"
)

// No schema marks the places of a template that take a secret, so beyond data/secrets.txt they are known by their names.
var (
	// These are endings, in any case. Every use of a lookup is tested, for which a pattern is too slow.
	passwordEndings = strings.Fields(`password passwords passphrase authtoken privatekey secretstring clientsecret presharedkey
		secretaccesskey secret_accesskey secretaccess_key secret_access_key`)
	secretEndings = strings.Fields(`passwd pwd secret token credential credentials userdata variables
		secretkey secret_key secret-key privatekey private_key private-key accesskey access_key access-key
		apikey api_key api-key licensekey license_key license-key`)
	// writeOnlyName counts only for a property that AWS never gives back.
	writeOnlyName = regexp.MustCompile(`(?i)password|secret|token|credential|key$`)
	// harmlessName is that of a switch, or of what only says where something is.
	harmlessName = regexp.MustCompile(`^(Manage|Require|Rotate|Allow|Generate|Enable|Use|No)[A-Z]|(Id|Arn|ARN|Name|Version|ServiceToken|S3Key|ObjectKey|K(ms|MS)Key)$`)
)

// IsSecretName reports whether a key, of any map, is named like one that holds a secret.
func IsSecretName(key string) bool {
	return (endsInAny(key, passwordEndings) || endsInAny(key, secretEndings)) && !harmlessName.MatchString(key)
}

func endsInAny(name string, endings []string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool {
		return len(name) >= len(ending) && strings.EqualFold(name[len(name)-len(ending):], ending)
	})
}

// EndsInPassword reports whether the last key among the steps to a value is named like a password.
func EndsInPassword(steps []string) bool {
	for _, step := range slices.Backward(steps) {
		if !isIndexOrFunction(step) {
			return endsInAny(step, passwordEndings) && !harmlessName.MatchString(step)
		}
	}
	return false
}

// namesIn leaves the indexes and the functions out of the steps to a value.
func namesIn(steps []string) []string {
	return slices.DeleteFunc(slices.Clone(steps), isIndexOrFunction)
}

func isIndexOrFunction(step string) bool { return isIndex(step) || strings.HasPrefix(step, "Fn::") }

// IsPassword reports whether the steps from a resource's Properties lead to a property that takes a password or the like.
// The key of a free-form map is no property, whatever its name.
func (types Types) IsPassword(typeName string, steps []string) bool {
	if !EndsInPassword(steps) {
		return false
	}
	t := types.Find(CreatedType(typeName))
	if t == nil {
		return false
	}
	at := t.Root
	for _, name := range namesIn(steps) {
		for at != nil && at.Kind == List {
			at = at.Item
		}
		if at == nil {
			return false
		}
		at = at.Fields[name]
	}
	return at != nil && at.Kind != Object
}

// IsSecretPlace reports whether the steps from a resource or an output lead to or into a place whose value is never shown.
func (types Types) IsSecretPlace(typeName string, steps []string, value *tree.Node) bool {
	names := namesIn(steps)
	if slices.ContainsFunc(names, IsSecretName) {
		return true
	}
	if len(names) < 2 {
		return false
	}
	if names[0] == "Metadata" {
		// These hold the files, commands and logins of cfn-init.
		return names[1] == "AWS::CloudFormation::Init" || names[1] == "AWS::CloudFormation::Authentication"
	}
	t := types.Find(CreatedType(typeName))
	if t == nil || names[0] != "Properties" {
		return false
	}
	path, last := strings.Join(names[1:], "."), names[len(names)-1]
	covers := func(parent string) bool { return strings.HasPrefix(path+".", parent+".") }
	return slices.ContainsFunc(t.Secrets, covers) ||
		path == t.SecretIfURL && value != nil && value.Any(func(part *tree.Node) bool { return hasURL(part, "") }) ||
		last != "Key" && writeOnlyName.MatchString(last) && !harmlessName.MatchString(last) && slices.ContainsFunc(t.WriteOnly, covers)
}

// IsPrivate reports whether a path or an attribute leads to or into one of the Private properties.
func (f Facts) IsPrivate(path string) bool {
	first, _, _ := strings.Cut(path, ".")
	return first != "Tags" && slices.ContainsFunc(strings.Split(path, "."), func(step string) bool { return slices.Contains(f.Private, step) })
}
