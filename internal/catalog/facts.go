package catalog

import (
	"cmp"
	_ "embed"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/datalookup/datalookup/internal/cfn/sam"
)

// facts has a line "TYPE JSON" for each type that has any, sorted by name.
//
//go:embed facts.txt
var facts string

// Facts is a type's line in facts.txt. A type may have one although Find does not know it, as SAM's do.
type Facts struct {
	// Holds says what is lost with a resource that its template cannot make again, such as "messages". It is "" if nothing is.
	Holds string
	// HoldsIf, if set, limits Holds to the resources that fit one of these cases.
	HoldsIf []Case
	// DeletionPolicy is the type's default, where that is not Delete. UpdateReplacePolicy always defaults to Delete.
	DeletionPolicy string
	// TakesSnapshot is set if the policy Snapshot works. On any other type it means Delete.
	TakesSnapshot bool

	// Followed has the attributes, Ref among them, for whose sake the type is looked up at each deployment: a renewed certificate,
	// a new image or version. Where nothing can judge a change, such an answer is taken to be an update.
	Followed []string
	// FollowedBeside has those that say what a version is a version of. They count too, in a resource that also gets the version.
	FollowedBeside []string

	// StandsFor has other types whose place this one's identifier may take: a KMS alias stands for a key.
	StandsFor []string
	// AlsoCreates has the other types whose lookups can find a resource of this type, or what it creates.
	AlsoCreates []Creation
	// AliasProperty is set if a resource is only another name for the one in AlsoCreates. That property holds the name.
	AliasProperty string

	// RefForm and RefProperty say what Ref gives, where the service spec or a single identifier would mislead.
	// Each needs AWS's template reference behind it.
	RefForm     RefForm
	RefProperty string

	// ListStopsAt is the length at which Cloud Control's listing is known to stop without giving a token, or 0.
	ListStopsAt int
	// ListsEveryID is set if an ID has one spelling and a whole listing has them all. For other types
	// a read also takes aliases, ARNs and other cases, and finds what AWS itself owns.
	ListsEveryID bool
	// NoTagIndex says why Search: TagIndex cannot work, as a part of a message.
	NoTagIndex string
	// IdentifierNotInARN is set if real ARNs hold an ID or a revision that the service spec's template does not show.
	IdentifierNotInARN bool
	// ShowsSystemTags is set where tags that start with "aws:" are known to be returned: recordings
	// of Cloud Control show them, or a native reader gets all the tags from the service itself.
	ShowsSystemTags bool

	// SecretUnless and SecretIfURL describe paths that hold a secret in some resources only. A webhook's URL often has a key in it.
	SecretUnless *SecretUnless
	SecretIfURL  string
	// Private has the top-level properties that lookups may read, but in which people do keep secrets.
	// No failure quotes them, and a snapshot holds them only where a lookup read them.
	Private []string
	// Times has the properties that a native reader gives as RFC 3339 times, so that a bound on one can be checked without a search.
	Times []string
	// NeverGranted is what reading the type needs but no generated policy allows, as the command reports it.
	NeverGranted string

	// Packaged has the properties in which the AWS CLI or SAM takes a local path. A * is any key.
	Packaged []string

	// NoTags and Ordered correct the schema: what looks like the type's tags is not, and the order of these top-level
	// lists has a meaning. The embedded data holds the result, so run make catalog after a change.
	NoTags  bool
	Ordered []string

	// Mends corrects the schema's pointers that name no property: each gets the path that was meant, or "". Run make catalog after a change.
	Mends map[string]string

	// Note gives a reason to whoever reads the file.
	Note string
}

// Case describes some resources of a type by how their properties are written.
type Case struct {
	// At is the path of a map under Properties, or "" for Properties itself. A * is any key.
	At string
	// With, if set, is a key that the map has. Is, if set, is that key's value.
	With, Is string
	// Without, if set, is a key that the map lacks.
	Without string
}

// Creation is a type of which another type creates a resource.
type Creation struct {
	Type string
	// Mark, if set, is in the identifier of every resource that is created so.
	Mark string
}

// SecretUnless says that the path Secret holds a secret, unless a top-level Property Is one of some values.
type SecretUnless struct {
	Secret, Property string
	Is               []string
}

// FactsOf returns what facts.txt says of a type and of its service, which may be nothing.
func FactsOf(typeName string) (f Facts) {
	service := typeName[:strings.LastIndexByte(typeName, ':')+1] + "*"
	for _, name := range []string{service, typeName} {
		text, ok := lineOf(facts, name)
		if !ok {
			continue
		}
		if err := json.Unmarshal([]byte(text), &f, json.RejectUnknownMembers(true)); err != nil {
			// The file is part of the binary, and a test decodes all of it.
			panic(fmt.Sprintf("the line of %s in facts.txt is damaged: %v", name, err))
		}
	}
	return f
}

// CreatedType returns the type of what a resource creates, which for SAM's is another.
func CreatedType(typeName string) string { return cmp.Or(sam.Becomes(typeName), typeName) }

// Judged reports whether a type was considered for Holds, so that "" there means that it holds nothing.
func Judged(typeName string) bool {
	_, hasSchema := lineOf(index, typeName)
	_, hasFacts := lineOf(facts, typeName)
	return hasSchema || hasFacts
}

// lineOf returns the rest of the line that starts with a name and a space. The lines must be sorted by name.
func lineOf(lines, name string) (rest string, ok bool) {
	for lines != "" {
		start := strings.LastIndexByte(lines[:len(lines)/2], '\n') + 1
		line, after, _ := strings.Cut(lines[start:], "\n")
		switch first, rest, _ := strings.Cut(line, " "); {
		case first < name:
			lines = after
		case first > name:
			lines = lines[:start]
		default:
			return rest, strings.Contains(name, "::") // a comment starts with "#", which is no type
		}
	}
	return "", false
}
