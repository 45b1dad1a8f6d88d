package install

import (
	"regexp"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/tree"
)

// A name has no hyphen, so that no macro's stack can be called what another's bucket stack is.
var namePattern = regexp.MustCompile(`^` + cfn.MacroName + `[A-Za-z0-9]{0,30}$`)

// IsName reports whether a macro can be installed under a name.
func IsName(name string) bool { return namePattern.MatchString(name) }

// MacroOf returns the name of the DataLookup macro in a template's Transform, without any account, or "".
func MacroOf(template *tree.Node) string {
	for _, entry := range cfn.Transforms(template) {
		name := cfn.TransformName(entry)
		if name = name[strings.LastIndex(name, ":")+1:]; strings.HasPrefix(name, cfn.MacroName) {
			return name
		}
	}
	return ""
}

// Command returns the command line that does something, such as "install", to the macro of that name.
func Command(verb, macro string) string {
	if macro == cfn.MacroName {
		return "datalookup " + verb
	}
	return "datalookup " + verb + " --name " + macro
}
