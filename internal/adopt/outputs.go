package adopt

import (
	"regexp"
	"strings"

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
		exportedBy, err := a.finder.exportedBy(export.owner())
		if err != nil || !rest.isFixed() && !fitsEveryExport(export.owner(), rest, exportedBy) {
			return reading{}, err
		}
		actual := exportedBy[export.name]
		if i == 0 && rest.isFixed() {
			key, likely = spell(tree.NewString(actual)), actual
		}
		if named, _ := export.use.text(owner.expression(), nil); actual == "" || actual != likely || named != export.owner() {
			return reading{}, nil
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

// exportedBy returns the key of the output behind each of a stack's exports. The lookup will make the same call.
// An output that only has an export's value would not do, since the two may differ in another stack, or tomorrow.
func (f *finder) exportedBy(stack string) (map[string]string, error) {
	outputs, err := f.attribute(stackType, stack, "Outputs")
	keys := map[string]string{}
	for _, output := range outputs.Elements() {
		if name, key := output.Get("ExportName").Scalar(), output.Get("OutputKey").Scalar(); name != "" && outputKey.MatchString(key) {
			keys[name] = key
		}
	}
	return keys, err
}

// fitsEveryExport reports whether a computed key is right for each export that other parameters could make of the name.
func fitsEveryExport(owner string, rest spelling, exportedBy map[string]string) bool {
	pattern := "^" + regexp.QuoteMeta(owner)
	for _, part := range rest {
		if part.IsScalar() {
			pattern += regexp.QuoteMeta(part.Text)
		} else {
			pattern += "(.*)"
		}
	}
	names := regexp.MustCompile(pattern + "$")
	for name, actual := range exportedBy {
		values := names.FindStringSubmatch(name)
		if values == nil {
			continue
		}
		key := ""
		for _, part := range keyIn(rest) {
			if part.IsScalar() {
				key += part.Text
			} else {
				values = values[1:]
				key += values[0]
			}
		}
		if key != actual {
			return false
		}
	}
	return true
}
