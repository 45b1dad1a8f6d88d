package adopt

import (
	"errors"
	"slices"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// This file chooses the output for an import that no stack makes, as from an optional parent.

// presumedOutput needs a name that starts with a parameter which names a stack. Without a lookup, the export itself is read.
func (a *adoption) presumedOutput(name spelling) (reading, error) {
	owner, rest := name[:1], name[1:]
	if len(rest) == 0 || !rest[0].IsScalar() || !a.namesStack(owner[0]) {
		return reading{}, nil
	}
	if rest.isFixed() {
		switch keys, err := a.keysExporting(owner[0], rest[0].Text); {
		case err != nil && !errors.As(couldNotRead(err), new(refusal)):
			return reading{}, err
		case err != nil, len(keys) > 1:
			// Only the export is sure to be right.
			return reading{}, nil
		case len(keys) == 1:
			return a.finder.output(owner, spell(tree.NewString(keys[0]))), nil
		}
	}
	// With more than one separator, the stack's name may go on after the parameter.
	separator, after := rest[0].Text[:1], rest[0].Text[1:]
	key := spelling(nil).plusText(after).plus(rest[1:]...)
	if len(key) == 0 || outputKey.MatchString(separator) || !key.expression().Equal(keyIn(rest).expression()) {
		return reading{}, nil
	}
	r := a.finder.output(owner, key)
	r.guess = key.String()
	return r, nil
}

// keysExporting returns the outputs that are exported under their stack's name and a suffix. A parent that is given
// knows best, though its output is switched off. Otherwise any stack of the region may be of the parent's kind.
func (a *adoption) keysExporting(parent *tree.Node, suffix string) (keys []string, _ error) {
	stacks, err := a.finder.stack.Stacks(a.ctx)
	if err != nil {
		return nil, err
	}
	for _, use := range a.uses {
		name, _ := use.text(parent, nil)
		if i := slices.IndexFunc(stacks, func(s *stack.Stack) bool { return s.Name == name && !s.Empty() }); i >= 0 {
			switch template, err := stacks[i].Processed(a.ctx); {
			case err == nil:
				keys = append(keys, declaredKeys(template.Root, suffix)...)
			case !diag.Is(err, diag.UnreadableStack):
				return nil, err
			}
		}
	}
	if len(keys) > 0 {
		return distinct(keys), nil
	}
	for _, s := range stacks {
		if key := s.ExportedBy[s.Name+suffix]; outputKey.MatchString(key) {
			keys = append(keys, key)
		}
	}
	return distinct(keys), nil
}

func declaredKeys(template *tree.Node, suffix string) (keys []string) {
	exported := spell(ref("AWS::StackName")).plusText(suffix).String()
	for _, output := range template.Get("Outputs").Entries() {
		if name := output.Value.Get("Export").Get("Name"); name != nil && spell(name).String() == exported {
			keys = append(keys, output.Key)
		}
	}
	return keys
}

// namesStack reports whether a value is a parameter that is called a stack, or that names one in another import.
func (a *adoption) namesStack(value *tree.Node) bool {
	parameter := value.Get("Ref").Scalar()
	if a.root.Get("Parameters").Get(parameter) == nil {
		return false
	}
	return mentionsStack.MatchString(parameter) || slices.ContainsFunc(a.sites, func(s *site) bool {
		if len(s.mentions) > 0 {
			return false
		}
		if name := spell(s.exportName()); len(name) == 0 || !name[0].Equal(value) {
			return false
		}
		found, _ := a.exportsAt(s) // a failure is reported with that import
		return slices.ContainsFunc(found, func(export imported) bool {
			text, _ := export.use.text(value, nil)
			return text == export.owner()
		})
	})
}
