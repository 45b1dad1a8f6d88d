package catalog

import (
	_ "embed"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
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

// FactsOf returns a type's line in facts.txt, or the zero Facts.
func FactsOf(typeName string) (f Facts) {
	if text, ok := lineOf(facts, typeName); ok {
		if err := json.Unmarshal([]byte(text), &f, json.RejectUnknownMembers(true)); err != nil {
			// The file is part of the binary, and a test decodes all of it.
			panic(fmt.Sprintf("the line of %s in facts.txt is damaged: %v", typeName, err))
		}
	}
	return f
}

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
