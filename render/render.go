// Package render answers the lookups in a template, as the command datalookup render does.
// Make a Source with [Live] or [Snapshot], and pass it to [Template].
package render

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/snapshot"
	"github.com/datalookup/datalookup/internal/template/params"
	"github.com/datalookup/datalookup/resolver"
)

// Options say where the template is to be deployed. The zero value is usable.
type Options struct {
	// File is how messages call the template. Local includes and nested templates
	// are read from its folder, or else from the current one.
	File string
	// Parameters need a value only if a lookup depends on them. A list is joined with commas.
	Parameters map[string]string
	// Region is the stack's. The default is that of the aws.Config or the snapshot.
	Region string
	// StackName is what AWS::StackName stands for. That stack supplies the parameters that are not given, and its
	// kept and guarded answers. Without it, answers are guarded against all the region's stacks, and a kept lookup fails.
	StackName string
	// AllowNew accepts a StackName that no stack has yet. Otherwise that is an error, once the stack is needed.
	AllowNew bool
	// Refresh names lookups that take today's answer, although they are kept or guarded. RefreshAll is for all of them.
	Refresh    []string
	RefreshAll bool
	// NoGuard leaves out the rule that refuses another account or region, and other values for the parameters that decided a lookup.
	NoGuard bool
}

// Result is a template whose lookups were all answered.
type Result struct {
	// Template is in the format that came in, JSON or YAML. It deploys without the macro.
	Template []byte
	// Lookups are in template order, without those whose condition is false.
	Lookups  []Lookup
	Warnings []Finding
}

// Lookup is what one lookup found.
type Lookup struct {
	Name, Type  string
	Identifiers []string
	// Kept is set if the answer came from the deployed stack, and not from a search.
	Kept bool
}

// Template writes the answers into a template of JSON or YAML, and takes the lookups out. It only reads
// from AWS, runs until ctx ends, and may be called from many goroutines. Its error is an [*Error].
func Template(ctx context.Context, source resolver.Source, text []byte, options Options) (*Result, error) {
	result, err := run(ctx, source, text, options)
	if err != nil {
		failure := asError(err)
		failure.ended = ctx.Err()
		return nil, failure
	}
	return result, nil
}

func run(ctx context.Context, source resolver.Source, text []byte, o Options) (*Result, error) {
	if source == nil {
		return nil, diag.Diagnostic{Code: diag.AWSSettings, Cause: "there is no Source", Fix: "Make one with render.Live or render.Snapshot."}
	}
	file, err := project.Read(cmp.Or(o.File, "template"), bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	walk := project.Options{
		StackName: project.NameOfStack(o.StackName), Reach: project.TopOnly, Rule: !o.NoGuard,
		Keeping: project.Keeping{Stack: o.StackName, AllowNew: o.AllowNew, Refresh: o.Refresh, RefreshAll: o.RefreshAll},
	}
	for _, key := range slices.Sorted(maps.Keys(o.Parameters)) {
		walk.Arguments = append(walk.Arguments, project.Argument{Parameter: params.Parameter{Key: key, Value: o.Parameters[key]}})
	}
	if undeclared := project.Undeclared(walk.Arguments, file); len(undeclared) > 0 {
		return nil, undeclared
	}
	if _, replayed := source.(*snapshot.Snapshot); replayed && o.AllowNew {
		// A snapshot holds no stacks, so it serves only a first deployment.
		walk.Keeping.Stack = ""
	}
	connection := connect(source, o.Region)
	if connection.Region == "" {
		connection.Unready = diag.Diagnostic{Code: diag.AWSSettings, Cause: "no AWS region is set", Fix: "Set Options.Region."}
	}
	top, err := connection.Open(ctx, file, walk)
	if err != nil {
		return nil, err
	}
	findings := append(top.Findings(), top.Omissions()...)
	if findings.Failed() {
		return nil, findings
	}
	if unknown, names := walk.Keeping.UnknownRefresh(top); unknown != "" {
		return nil, diag.Diagnostic{Code: diag.UnknownName, Cause: "Refresh names " + unknown + ", which is no lookup", Fix: diag.Suggest(unknown, names, "Remove it.")}
	}
	result := &Result{Warnings: publish(findings)}
	for _, l := range top.Output.Lookups {
		if l.Result != nil {
			result.Lookups = append(result.Lookups, Lookup{l.Name, l.Type, l.Result.Identifiers(), l.Result.Earlier})
		}
	}
	result.Template, err = top.Render("")
	return result, err
}
