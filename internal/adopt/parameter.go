package adopt

import (
	"errors"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/tree"
)

// adoptParameters fails for a parameter that cannot become a lookup, because the user asked for it by name.
func (a *adoption) adoptParameters() error {
	var failures diag.List
	declared := a.Editor.Root.Get("Parameters").Entries()
	for _, name := range distinct(slices.Clone(a.Parameters)) {
		i := slices.IndexFunc(declared, func(f tree.Field) bool { return f.Key == name })
		if i < 0 {
			failures = append(failures, a.checkReplacedEarlier(name)...)
			continue
		}
		err := a.adoptParameter(declared[i])
		if reason := refusal(""); errors.As(err, &reason) {
			failures = append(failures, diag.Diagnostic{
				Code: diag.InvalidParameter, File: a.Today.Name, Line: int(declared[i].Origin.Line), Subject: name,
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
	if _, deployed := a.Deployed.Parameters[name]; deployed || cfn.IsLookup(a.Editor.Root.Get("Resources").Get(name)) {
		return nil
	}
	var argument project.Argument
	argument.Key = name
	return project.Undeclared([]project.Argument{argument}, a.Today.File)
}

func (a *adoption) adoptParameter(parameter tree.Field) (err error) {
	declared := cfn.Parameter{Node: parameter.Value}
	if declared.NoEcho() {
		return refusal("it is NoEcho, and a lookup's value is written into the template")
	}
	if inRules(a.Editor.Root.Get("Rules"), parameter.Key) {
		return refusal("Rules refer to it, and they cannot read a lookup")
	}
	if declared.Stored() {
		a.parameters[parameter.Key] = a.storedParameter(parameter, declared)
	} else if a.parameters[parameter.Key], err = a.resourceParameter(parameter); err != nil {
		return err
	}
	a.result.RemovedParameters = append(a.result.RemovedParameters, parameter.Key)
	return nil
}

func inRules(rules *tree.Node, name string) (found bool) {
	new(intrinsics.Interpreter).References(rules, nil, func(r intrinsics.Reference, _ tree.Origin) { found = found || r.Name == name })
	return found || rules.Any(func(n *tree.Node) bool {
		arguments := n.Get("Fn::ValueOf").Elements()
		return len(arguments) > 0 && arguments[0].Scalar() == name
	})
}

// storedParameter returns what stands for a parameter of an SSM type: a lookup of the name that it is given.
func (a *adoption) storedParameter(parameter tree.Field, declared cfn.Parameter) *tree.Node {
	name := declared.Default().Scalar()
	if i := slices.IndexFunc(a.Arguments, func(given project.Argument) bool { return given.Key == parameter.Key }); i >= 0 && !a.Arguments[i].UsePrevious {
		name = a.Arguments[i].Value
	}
	l := &lookup{typeName: "SSM::Parameter", properties: object("Identifier", tree.NewString(name))}
	a.lookups.use(l, "", parameter.Key)
	a.adopted(parameter.Origin.Line, "parameter "+parameter.Key, l)
	if value, known := a.Today.Analysis.Value(ref(parameter.Key)); known && value.IsScalar() {
		a.expect(l, "Value", value.Text)
	}
	if declared.GivesList() {
		return object("Fn::Split", tree.NewList(tree.NewString(","), l.value("Value")))
	}
	return l.value("Value")
}

// resourceParameter returns what stands for a parameter whose value is an ID, or a list of them.
func (a *adoption) resourceParameter(parameter tree.Field) (*tree.Node, error) {
	value, known := a.Today.Analysis.Value(ref(parameter.Key))
	if !known || value == nil {
		return nil, refusal("it has no value, so give it one with -p")
	}
	if value.IsScalar() {
		return a.parameterItem(parameter, value.Text, true)
	}
	// Each item has a lookup of its own, which keeps their order.
	list := tree.NewList()
	for _, item := range value.Items {
		expression, err := a.parameterItem(parameter, item.Text, false)
		if err != nil {
			return nil, err
		}
		list.Items = append(list.Items, expression)
	}
	if len(list.Items) == 0 {
		return nil, refusal("its list is empty")
	}
	return list, nil
}

func (a *adoption) parameterItem(parameter tree.Field, text string, whole bool) (*tree.Node, error) {
	named, ok := a.kinds.identify(text, anyProperty)
	if !ok {
		return nil, refusal(`"` + diag.Clip(text, 100) + `" is not an ID or an ARN of a type that adopt knows`)
	}
	l, err := a.finder.find(named)
	if reason := refusal(""); errors.As(err, &reason) {
		return nil, refusal(text+" stays, as ") + reason
	} else if err != nil {
		return nil, err
	}
	name := ""
	if whole {
		name = parameter.Key
	}
	a.lookups.use(l, "", name)
	a.adopted(parameter.Origin.Line, "parameter "+parameter.Key, l)
	a.expect(l, named.attribute, text)
	return l.value(named.attribute), nil
}
