package project

import (
	"slices"

	"github.com/datalookup/datalookup/internal/template/params"
)

// WithOmitted adds an argument for each parameter that a parameter file leaves out, and that its tool could set back to the Default.
func (f *File) WithOmitted(arguments []Argument, omitted params.Omitted) []Argument {
	if omitted == params.StaysDeployed {
		return arguments
	}
	for _, p := range f.Root.Get("Parameters").Entries() {
		fallback := f.declaration(p.Key).Default()
		if fallback.IsScalar() && !slices.ContainsFunc(arguments, func(a Argument) bool { return a.Key == p.Key }) {
			arguments = append(slices.Clip(arguments), Argument{Parameter: params.Parameter{Key: p.Key, Value: fallback.Text}, OrDeployed: omitted == params.DependsOnTool})
		}
	}
	return arguments
}

// WhyUnknown says why an argument with OrDeployed has no one value.
func (a Argument) WhyUnknown() string {
	return "the parameter file leaves out " + a.Key + ", which aws cloudformation deploy keeps and other tools set back to its Default"
}
