package adopt

import (
	"errors"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/impact"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

const storedType = "SSM::Parameter"

// disagreement is why no one lookup is right for all the stacks, so that a parameter stays.
type disagreement string

func (d disagreement) Error() string { return string(d) }

const errDiffers = disagreement("its value differs between the stacks, and no filter made of their other parameters finds each one's")

// adoptParameters fails for a parameter that cannot become a lookup, because the user asked for it by name.
func (a *adoption) adoptParameters() error {
	var failures diag.List
	declared := a.editor.Root.Get("Parameters").Entries()
	for _, name := range distinct(slices.Clone(a.replacing)) {
		i := slices.IndexFunc(declared, func(f tree.Field) bool { return f.Key == name })
		if i < 0 {
			failures = append(failures, a.checkReplacedEarlier(name)...)
			continue
		}
		err := a.adoptParameter(declared[i])
		if reason := disagreement(""); errors.As(err, &reason) {
			a.leave(a.positionOf(declared[i]), "parameter "+name, string(reason))
		} else if reason := refusal(""); errors.As(err, &reason) {
			failures = append(failures, diag.Diagnostic{
				Code: diag.InvalidParameter, File: a.editor.Name, Line: int(declared[i].Origin.Line), Subject: name,
				Cause: "this parameter cannot become a lookup: " + strings.TrimSuffix(string(reason), "."), Fix: "Leave it out of --replace-parameter to keep it.",
			})
		} else if err != nil {
			return err
		}
	}
	if len(failures) > 0 {
		return failures
	}
	return nil
}

// checkReplacedEarlier lets the same command run twice, and still catches a misspelled name.
func (a *adoption) checkReplacedEarlier(name string) diag.List {
	deployed := slices.ContainsFunc(a.uses, func(use Deployment) bool {
		_, has := use.Deployed.Parameters[name]
		return has
	})
	if deployed || cfn.IsLookup(a.editor.Root.Get("Resources").Get(name)) {
		return nil
	}
	var argument project.Argument
	argument.Key = name
	return project.Undeclared([]project.Argument{argument}, a.uses[0].Today.File)
}

func (a *adoption) positionOf(parameter tree.Field) position {
	return position{a.editor.Name, int(parameter.Origin.Line)}
}

func (a *adoption) adoptParameter(parameter tree.Field) (err error) {
	declared := cfn.Parameter{Node: parameter.Value}
	if declared.NoEcho() {
		return refusal("it is NoEcho, and a lookup's value is written into the template")
	}
	if inRules(a.root.Get("Rules"), parameter.Key) {
		return refusal("Rules refer to it, and they cannot read a lookup")
	}
	for _, use := range a.uses {
		fit := newFitness(use.Today, a.types)
		text, _ := use.text(ref(parameter.Key), nil)
		for _, at := range use.Today.Analysis.UsesOf(parameter.Key) {
			if reason := fit.objection(destination{at.Path, !at.Whole}, text); reason != "" {
				return refusal("in " + impact.PlaceName(at.Path) + ", " + reason)
			}
		}
	}
	var value *tree.Node
	if declared.Stored() {
		value, err = a.storedParameter(parameter, declared)
	} else {
		value, err = a.resourceParameter(parameter)
	}
	if err == nil {
		a.parameters[parameter.Key] = value
		a.result.RemovedParameters = append(a.result.RemovedParameters, parameter.Key)
	}
	return err
}

func inRules(rules *tree.Node, name string) (found bool) {
	new(intrinsics.Interpreter).References(rules, nil, func(r intrinsics.Reference, _ tree.Origin) { found = found || r.Name == name })
	return found || rules.Any(func(n *tree.Node) bool {
		arguments := n.Get("Fn::ValueOf").Elements()
		return len(arguments) > 0 && arguments[0].Scalar() == name
	})
}

// storedParameter returns what stands for a parameter of an SSM type: a lookup of the name that it is given.
func (a *adoption) storedParameter(parameter tree.Field, declared cfn.Parameter) (*tree.Node, error) {
	var names []*tree.Node
	for _, use := range a.uses {
		name := declared.Default().Scalar()
		if i := slices.IndexFunc(use.Arguments, func(given project.Argument) bool { return given.Key == parameter.Key }); i >= 0 && !use.Arguments[i].UsePrevious {
			name = use.Arguments[i].Value
		}
		names = append(names, tree.NewString(name))
	}
	name := a.mergedValue(names)
	if name == nil {
		return nil, errDiffers
	}
	// CloudFormation reads such a parameter afresh at every deployment, whatever that replaces.
	r := reading{lookup: &lookup{typeName: storedType, properties: object("Identifier", name).With("Keep", tree.NewString("Never"))}, attribute: "Value"}
	a.lookups.use(r.lookup, nil, parameter.Key)
	a.adopted(a.positionOf(parameter), "parameter "+parameter.Key, r, false)
	for _, use := range a.uses {
		if value, known := use.text(ref(parameter.Key), nil); known {
			a.expect(use, r, value)
		}
	}
	if declared.GivesList() {
		return object("Fn::Split", tree.NewList(tree.NewString(","), r.value())), nil
	}
	return r.value(), nil
}

// resourceParameter returns what stands for a parameter whose value is an ID, or a list of them.
// Each item has a lookup of its own, which keeps their order.
func (a *adoption) resourceParameter(parameter tree.Field) (*tree.Node, error) {
	items, isList, err := a.itemsOf(parameter.Key)
	if err != nil {
		return nil, err
	}
	readings := make([]reading, len(items))
	for i, texts := range items {
		if readings[i], err = a.readingOfItem(texts); err != nil {
			return nil, err
		}
	}
	list := tree.NewList()
	for i, r := range readings {
		name := ""
		if !isList && r.lookup.typeName != stackType {
			name = parameter.Key
		}
		a.lookups.use(r.lookup, nil, name)
		a.adopted(a.positionOf(parameter), "parameter "+parameter.Key, r, false)
		for j, use := range a.uses {
			a.expect(use, r, items[i][j])
		}
		list.Items = append(list.Items, r.value())
	}
	if !isList {
		return list.Items[0], nil
	}
	return list, nil
}

// itemsOf returns, for each item of a parameter, its text in each stack.
func (a *adoption) itemsOf(parameter string) (items [][]string, isList bool, _ error) {
	for i, use := range a.uses {
		value, known := use.Today.Analysis.Value(ref(parameter))
		if !known || value == nil {
			return nil, false, refusal("it has no value, so give it one with -p")
		}
		values := []*tree.Node{value}
		if isList = !value.IsScalar(); isList {
			values = value.Items
		}
		if i == 0 {
			items = make([][]string, len(values))
		} else if len(values) != len(items) {
			return nil, false, disagreement("its list is longer in one stack than in another")
		}
		for j, item := range values {
			items[j] = append(items[j], item.Text)
		}
	}
	if len(items) == 0 {
		return nil, false, refusal("its list is empty")
	}
	return items, isList, nil
}

// readingOfItem returns what gives each stack its text.
func (a *adoption) readingOfItem(texts []string) (r reading, _ error) {
	var each []*lookup
	for i, text := range texts {
		own, err := a.readingOfText(text)
		switch reason := refusal(""); {
		case errors.As(err, &reason) && len(distinct(slices.Clone(texts))) > 1:
			return reading{}, disagreement("in stack " + a.uses[i].Deployed.Name + ", " + string(reason))
		case err != nil:
			return reading{}, err
		case i > 0 && own.attribute != r.attribute:
			return reading{}, errDiffers
		}
		r, each = own, append(each, own.lookup)
	}
	if r.lookup = a.merged(each); r.lookup == nil {
		return reading{}, errDiffers
	}
	return r, nil
}

func (a *adoption) readingOfText(text string) (reading, error) {
	named, ok := a.kinds.identify(text, anyProperty)
	if !ok {
		return reading{}, refusal(`"` + diag.Clip(text, 100) + `" is not an ID or an ARN of a type that adopt knows`)
	}
	r, err := a.finder.findValue(named)
	if reason := refusal(""); errors.As(err, &reason) {
		return reading{}, refusal(text+" stays, as ") + reason
	}
	return r, err
}
