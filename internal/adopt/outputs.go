package adopt

import (
	"cmp"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/tree"
)

// This file reads an export from the output behind it, so that the export itself can go.

const (
	stackType    = "CloudFormation::Stack"
	outputPrefix = "Outputs."
)

var (
	outputKey     = regexp.MustCompile(`^[A-Za-z0-9]+$`)
	mentionsStack = regexp.MustCompile(`(?i)stack_?(name)?`)
)

// exportingOutput returns no lookup unless the name of an export tells, in every environment, which stack and output it is.
func (a *adoption) exportingOutput(name spelling, found []imported) (reading, error) {
	if len(found) == 0 {
		return a.presumedOutput(name)
	}
	owner, rest, ok := name.cut(found[0].use, found[0].owner())
	if name.isFixed() && !ok {
		owner, rest = spell(tree.NewString(found[0].owner())), name
	} else if !ok || !name.isFixed() && (len(rest) == 0 || !rest[0].IsScalar()) {
		// Unless text follows, it is not clear where the stack's name ends in another environment.
		return reading{}, nil
	}
	if owner.isFixed() {
		if generated, err := a.finder.hasGeneratedName(found[0].owner()); generated || err != nil {
			return reading{}, err
		}
	}
	key := keyIn(rest)
	for i, export := range found {
		likely, _ := export.use.text(key.expression(), nil)
		actual, err := a.finder.outputOf(export, likely)
		if i == 0 && rest.isFixed() {
			key, likely = spell(tree.NewString(actual)), actual
		}
		if named, _ := export.use.text(owner.expression(), nil); err != nil || actual == "" || actual != likely || named != export.owner() {
			return reading{}, err
		}
	}
	return a.finder.output(owner, key), nil
}

// keyIn returns the output that the end of an export's name suggests: VpcId for -VpcId.
func keyIn(rest spelling) (key spelling) {
	for _, part := range rest {
		if part.IsScalar() {
			part = tree.NewString(strings.Join(lettersAndDigits.FindAllString(part.Text, -1), ""))
		}
		key = key.plus(part)
	}
	return key
}

// presumedOutput is for an import that no stack makes, as from an optional parent. If its name starts with a parameter
// that names a stack, the rest says which output. A wrong guess fails the deployment that first gives that parent.
func (a *adoption) presumedOutput(name spelling) (reading, error) {
	owner, rest := name[:1], name[1:]
	if len(rest) == 0 || !rest[0].IsScalar() || !a.namesStack(owner[0]) {
		return reading{}, nil
	}
	// With more than one separator, the stack's name may go on after the parameter.
	separator, after := rest[0].Text[:1], rest[0].Text[1:]
	key := spelling(nil).plusText(after).plus(rest[1:]...)
	if outputKey.MatchString(separator) || !key.expression().Equal(keyIn(rest).expression()) {
		key = nil
	}
	if rest.isFixed() {
		usual, err := a.finder.usualKey(rest[0].Text, key.String())
		if err != nil {
			return reading{}, err
		}
		key = spell(tree.NewString(usual))
	}
	if len(key) == 0 {
		return reading{}, nil
	}
	return a.finder.output(owner, key), nil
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

// output returns the reading of a stack's output. The lookup is named after the parameter: ParentVPC for ParentVPCStack.
func (f *finder) output(owner, key spelling) reading {
	l := &lookup{typeName: stackType, noun: "Stack", label: owner.fixedText(), properties: object("Identifier", owner.expression())}
	if parameter := owner[0].Get("Ref").Scalar(); len(owner) == 1 && !strings.HasPrefix(parameter, "AWS::") && parameter != "" {
		if l.label = mentionsStack.ReplaceAllString(parameter, ""); l.label != parameter && l.label != "" {
			l.noun = ""
		}
	}
	attribute := spell(tree.NewString(outputPrefix)).plus(key...)
	if attribute.isFixed() {
		return reading{lookup: f.once(l), attribute: attribute.String()}
	}
	return reading{lookup: f.once(l), computed: attribute.expression()}
}

// outputOf returns the key of the output behind an export, or "". Trying the likely one first mostly saves a call.
func (f *finder) outputOf(export imported, likely string) (string, error) {
	gives := func(key string) (bool, error) {
		if !outputKey.MatchString(key) {
			return false, nil
		}
		value, err := f.attribute(stackType, export.owner(), outputPrefix+key)
		return value.IsScalar() && value.Text == export.Value, err
	}
	if ok, err := gives(likely); ok || err != nil {
		return likely, err
	}
	owner, err := f.stack.Stack(f.ctx, export.StackID)
	if err != nil {
		return "", couldNotRead(err)
	}
	if ok, err := gives(owner.ExportedBy[export.name]); !ok {
		return "", err
	}
	return owner.ExportedBy[export.name], nil
}

// usualKey returns the output that other stacks export under their name and a suffix. It is the likely one, unless they agree on another.
func (f *finder) usualKey(suffix, likely string) (string, error) {
	const enough = 3
	exports, err := f.stack.Exports(f.ctx)
	if err != nil {
		return "", err
	}
	var keys []string
	asked := 0
	for _, name := range slices.Sorted(maps.Keys(exports)) {
		if export := (imported{Export: exports[name]}); name != export.owner()+suffix || asked == enough {
			continue
		}
		asked++
		switch owner, err := f.stack.Stack(f.ctx, exports[name].StackID); {
		case err == nil && owner.ExportedBy[name] == likely:
			return likely, nil
		case err == nil:
			keys = append(keys, owner.ExportedBy[name])
		case !diag.Is(err, diag.NoStack) && !errors.As(couldNotRead(err), new(refusal)):
			return "", err
		}
	}
	if keys = distinct(keys); len(keys) == 1 {
		return cmp.Or(keys[0], likely), nil
	}
	return likely, nil
}
