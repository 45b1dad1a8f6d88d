package policy

import (
	_ "embed"
	"strings"
)

//go:embed installed.txt
var installed string

// InstalledTypes names the common types, which the installer's role can look up.
func InstalledTypes() (names []string) {
	for line := range strings.Lines(installed) {
		if !strings.HasPrefix(line, "#") {
			names = append(names, strings.Fields(line)...)
		}
	}
	return names
}
