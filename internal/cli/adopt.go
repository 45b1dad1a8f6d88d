package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/adopt"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/edit"
)

type adoptFlags struct {
	write      bool
	parameters []string
}

func (a *app) adoptCommand() *cobra.Command {
	var f adoptFlags
	command := &cobra.Command{
		Use:   "adopt TEMPLATE --stack NAME",
		Short: "Rewrite a template's imports and pasted IDs as lookups",
		Long: `Rewrite the imports and pasted IDs of a deployed template as lookups, and prove
with plan that this changes no resource. Every other byte of the file stays.

It prints a unified diff, and on standard error what it left and why. Only
--write edits the file. If the proof fails, nothing is written.`,
		Example: `  datalookup adopt template.yaml --stack shop
  datalookup adopt template.yaml --stack shop --replace-parameter VpcId --write`,
		Args: needs("TEMPLATE", false),
		RunE: a.action(func(ctx context.Context, args []string) error { return a.adopt(ctx, args[0], f) }),
	}
	flags := command.Flags()
	flags.BoolVar(&f.write, "write", false, "edit the file")
	flags.StringArrayVar(&f.parameters, "replace-parameter", nil, "turn the parameter `NAME` into a lookup; repeatable")
	return command
}

// adoptResult is what adopt did, and its --json output.
type adoptResult struct {
	Stack, File string
	// Diff is empty if there is nothing to change, or the change failed its proof.
	Diff          string
	Written       bool
	*adopt.Result `json:",inline"`
	// Pending has the resources and outputs that the template changes with or without its new lookups,
	// and Unknown those that plan cannot compare either way.
	Pending, Unknown []string
	Findings         []findingJSON

	// old is the file as it was read.
	old []byte
}

func (a *app) adopt(ctx context.Context, path string, f adoptFlags) error {
	switch {
	case a.stack == "":
		return usage("adopt needs --stack NAME")
	case f.write && path == "-":
		return usage("--write needs a file, not standard input")
	}
	ctx, cancel := context.WithTimeout(ctx, a.timeout)
	defer cancel()
	result := &adoptResult{Stack: a.stack, Result: &adopt.Result{}}
	findings, err := a.tryAdopting(ctx, path, f, result)
	if err != nil {
		if errors.As(err, new(usageError)) {
			return err
		}
		findings = append(findings, diag.All(err)...)
	}
	if a.json {
		result.Findings = findingsJSON(findings)
		return cmp.Or(a.stdout.printJSON(result), a.report(findings))
	}
	if err := a.report(findings); err != nil {
		return err
	}
	return cmp.Or(a.stdout.print([]byte(result.Diff)), a.printAdoption(result))
}

// tryAdopting fills in the result as far as it gets. It writes the file only if no finding is an error.
func (a *app) tryAdopting(ctx context.Context, path string, f adoptFlags, result *adoptResult) (diag.List, error) {
	arguments, err := a.arguments()
	if err != nil {
		return nil, err
	}
	editor, err := read(a, path, func(name string, r io.Reader) (*edit.Editor, error) {
		var old bytes.Buffer
		defer func() { result.File, result.old = name, old.Bytes() }()
		return edit.New(name, io.TeeReader(r, &old))
	})
	if err != nil {
		return nil, err
	}
	before, err := readForAdoption(result.File, result.old, arguments, f.parameters)
	if err != nil {
		return nil, err
	}
	p, err := a.newPlanner(ctx)
	if err != nil {
		return nil, err
	}
	if result.Stack = p.stack.Name; p.stack.Empty() {
		return nil, diag.Diagnostic{
			Code: diag.NoStack, Cause: "stack " + p.stack.Name + " is " + p.stack.Status + ", so it has no resources to compare with",
			Fix: "Deploy the template first, or name a stack that is deployed.",
		}
	}
	original, err := p.plan(ctx, before.file, before.arguments)
	if err != nil {
		return nil, err
	}
	if original.Findings.Failed() {
		return original.Findings, nil
	}
	adopted, err := adopt.Rewrite(ctx, adopt.Input{
		Editor: editor, Today: original.Today, Arguments: plan.Arguments(p.stack, before.file, before.arguments),
		Deployed: p.stack, Source: p.session.source, Parameters: f.parameters,
	})
	if err != nil {
		return nil, err
	}
	result.Result = adopted
	for _, r := range plannedEntries(original) {
		if r.Unknown {
			result.Unknown = append(result.Unknown, r.Name)
		} else {
			result.Pending = append(result.Pending, r.Name)
		}
	}
	if adopted.Text == nil {
		return original.Findings, a.save(ctx, p.session)
	}
	findings, err := p.proveAdoption(ctx, original, result, arguments, f.parameters)
	if err != nil || findings.Failed() {
		return findings, err
	}
	if result.Diff, err = unifiedDiff(editor, result.File, result.old, adopted.Text); err != nil {
		return findings, err
	}
	if !f.write {
		return findings, a.save(ctx, p.session)
	}
	err = a.saveAdoption(ctx, p.session, result)
	result.Written = err == nil
	return findings, err
}

// adoptionFile is the template before or after adoption, and the arguments that it takes.
type adoptionFile struct {
	file      *project.File
	arguments []project.Argument
}

// readForAdoption drops the arguments of the parameters that were replaced, in this run or an earlier one.
func readForAdoption(name string, text []byte, arguments []project.Argument, replaced []string) (adoptionFile, error) {
	file, err := project.Read(name, bytes.NewReader(text))
	if err != nil {
		return adoptionFile{}, err
	}
	arguments = slices.DeleteFunc(slices.Clone(arguments), func(given project.Argument) bool {
		return slices.Contains(replaced, given.Key) && !file.Declares(given.Key)
	})
	if findings := project.Undeclared(arguments, file); len(findings) > 0 {
		return adoptionFile{}, findings
	}
	return adoptionFile{file, arguments}, nil
}

// proveAdoption plans the new template. Each change that the original would not make too is an error.
func (p *planner) proveAdoption(ctx context.Context, original *plan.Plan, result *adoptResult, arguments []project.Argument, replaced []string) (diag.List, error) {
	after, err := readForAdoption(result.File, result.Text, arguments, replaced)
	if err != nil {
		return nil, err
	}
	rewritten, err := p.plan(ctx, after.file, after.arguments)
	if err != nil {
		return nil, err
	}
	var findings diag.List
	for _, finding := range rewritten.Findings {
		// Unless it is written, nobody has the text that these lines count in.
		if finding.File == result.File {
			finding.Line = 0
		}
		findings = append(findings, finding)
	}
	if !findings.Failed() {
		findings = append(findings, result.Check(rewritten.Today)...)
		for _, r := range rewritten.Beyond(original) {
			findings = append(findings, diag.Diagnostic{Code: diag.WouldChange, File: result.File, Subject: r.Name, Cause: "with lookups, plan shows " + describeChanges(r)})
		}
	}
	if findings.Failed() {
		findings = append(findings, diag.Diagnostic{
			Code: diag.WouldChange, File: result.File, Cause: "the template with lookups could not be proved to change nothing, so nothing was written",
			Fix: "Write the lookups for the places above by hand, check them with datalookup plan, and run adopt again for the rest.",
		})
	}
	return findings, nil
}

func describeChanges(r *plan.Resource) string {
	var changes []string
	for _, c := range r.Changes {
		changes = append(changes, c.Path()+": "+cmp.Or(c.Reason, diag.Clip(show(c.Deployed), 100)+" becomes "+diag.Clip(show(c.Today), 100)))
	}
	return strings.TrimSuffix(fmt.Sprintf("%s (%s)", r.Action(), diag.Some(changes, 3)), " ()")
}

func unifiedDiff(editor *edit.Editor, name string, old, text []byte) (string, error) {
	before, err := editor.Printable(old)
	if err != nil {
		return "", err
	}
	after, err := editor.Printable(text)
	name = diag.Printable(filepath.ToSlash(name))
	return udiff.Unified(name, name, before, after), err
}

func (a *app) saveAdoption(ctx context.Context, s *session, result *adoptResult) error {
	// This is the one input that a command may replace.
	a.inputs = slices.DeleteFunc(a.inputs, func(input string) bool { return input == result.File })
	return a.saveFiles(ctx, s, outputFile{result.File, result.Text, func(now []byte) error {
		if !bytes.Equal(now, result.old) {
			return wouldOverwrite(result.File, "this file changed while adopt was running, so it is not replaced", "Run adopt again.")
		}
		return nil
	}})
}
