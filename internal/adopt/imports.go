package adopt

import (
	"errors"
	"slices"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

const exportType = "CloudFormation::Export"

// imported is the export that an import names in one stack.
type imported struct {
	stack.Export
	use  Deployment
	name string
}

func (i imported) owner() string { return project.NameOfStack(i.StackID) }

func (s *site) exportName() *tree.Node { return s.node.Fields[0].Value }

func (a *adoption) adoptImport(s *site) error {
	what := "import of " + spell(s.exportName()).String()
	found, err := a.exportsAt(s)
	var r reading
	if err == nil {
		r, err = a.readingOfImport(s, found)
	}
	if reason := refusal(""); errors.As(err, &reason) {
		for _, use := range a.uses {
			name, _ := use.text(s.exportName(), s.loops)
			a.ledger.stays(use, name)
		}
		if !s.quiet {
			a.leave(s.position, what, string(reason))
		}
		return nil
	} else if err != nil {
		return err
	}
	a.lookups.use(r.lookup, s.guard, "")
	a.adopted(s.position, what, r, len(found) == 0)
	a.replacements[s.written.node] = r.value()
	for _, export := range found {
		a.ledger.goes(export, r.lookup.typeName == exportType)
		if s.guard.passes(export.use) {
			a.expect(export.use, r, export.Value)
		}
	}
	return nil
}

// exportsAt returns the export that an import names in each stack. A stack that does not make the import need not have one.
func (a *adoption) exportsAt(s *site) (found []imported, _ error) {
	if s.stay != "" {
		return nil, refusal(s.stay)
	}
	for _, use := range a.uses {
		name, known := use.text(s.exportName(), s.loops)
		if !known {
			return nil, refusal("its name is not known before deployment, or differs for each item of a loop")
		}
		exports, err := use.Deployed.Exports(a.ctx)
		if err != nil {
			return nil, err
		}
		export, exists := exports[name]
		if !exists {
			if s.guard.passes(use) || slices.ContainsFunc(s.copies, func(other *site) bool { return other.guard.passes(use) }) {
				return nil, refusal("there is no such export in " + use.Deployed.Region)
			}
			continue
		}
		switch own, err := a.finder.isOwn(use.Deployed, export.StackID); {
		case err != nil:
			return nil, err
		case own:
			return nil, refusal("a stack with the same root exports it, so a first deployment could not look it up")
		case intrinsics.Refusal(tree.NewString(export.Value)) != "":
			return nil, refusal("its value holds a dynamic reference, which a lookup may not give")
		}
		found = append(found, imported{export, use, name})
	}
	return found, nil
}

// readingOfImport tries the output of the exporting stack, then the resource, and last the export itself.
func (a *adoption) readingOfImport(s *site, found []imported) (reading, error) {
	name := spell(s.exportName())
	if len(found) == 0 && name.isFixed() {
		return reading{}, refusal("no given stack makes this import and its export does not exist, so run adopt where it does")
	}
	if r, err := a.exportingOutput(name, found); r.lookup != nil || err != nil {
		return r, err
	}
	// A computed name gives another resource in each environment.
	if name.isFixed() {
		if named, ok := a.kinds.identify(found[0].Value, anyProperty); ok {
			if l, err := a.finder.find(named); !errors.As(err, new(refusal)) {
				return reading{lookup: l, attribute: named.attribute}, err
			}
		}
	}
	for _, export := range found {
		if _, err := a.finder.attribute(exportType, export.name, "Value"); err != nil {
			return reading{}, err
		}
	}
	l := a.finder.once(&lookup{typeName: exportType, noun: "Export", label: name.fixedText(), properties: object("Identifier", s.exportName())})
	return reading{lookup: l, attribute: "Value"}, nil
}
