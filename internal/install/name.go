package install

import (
	"regexp"

	"github.com/datalookup/datalookup/internal/cfn"
)

// A name has no hyphen, so that no macro's stack can be called what another's bucket stack is.
var namePattern = regexp.MustCompile(`^` + cfn.MacroName + `[A-Za-z0-9]{0,30}$`)

// IsName reports whether a macro can be installed under a name.
func IsName(name string) bool { return namePattern.MatchString(name) }
