package view

import (
	"fmt"

	"github.com/datalookup/datalookup/internal/diag"
)

// Schemas is the result of schema. The first file is the one for editors.
type Schemas struct {
	Files   []string
	LintDir string `json:"-"`
}

func (s Schemas) text(t *table) {
	t.verbatim(fmt.Sprintf("For editors:  %s\nFor cfn-lint: --registry-schemas %[2]s --append-rules %[2]s\n", diag.Printable(s.Files[0]), diag.Printable(s.LintDir)))
}
