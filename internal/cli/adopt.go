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
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/plan"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/edit"
)

type adoptCommand struct {
	lookupCommand
	write      bool
	parameters []string
}

func newAdopt(env *environment) *cobra.Command {
	c := &adoptCommand{lookupCommand: lookupCommand{baseCommand: baseCommand{environment: env, target: targetFlags{listsFailures: true}}}}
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
	}
	command.Flags().BoolVar(&c.write, "write", false, "edit the file")
	command.Flags().StringArrayVar(&c.parameters, "replace-parameter", nil, "turn parameter `NAME` into a lookup; repeatable")
	return env.define(command, c.run, c.output.bind(), c.target.bindParameter, c.target.bindStack, c.target.bindAWS, c.answers.bindSnapshots)
}

func (c *adoptCommand) run(ctx context.Context, args []string) error {
	switch {
	case c.target.stack == "":
		return cmp.Or(c.target.unreadable, usage("adopt needs --stack NAME"))
	case c.write && args[0] == "-":
		return usage("--write needs a file, not standard input")
	}
	ctx, cancel := context.WithTimeout(ctx, c.target.timeout)
	defer cancel()
	result := &view.Adoption{Stack: c.target.stack, Result: &adopt.Result{}}
	findings, err := c.tryAdopting(ctx, args[0], result)
	if errors.As(err, new(usageError)) {
		return err
	} else if err != nil {
		findings = append(findings, diag.All(err)...)
	}
	if result.SetFindings(findings); c.output.format == view.JSON {
		return c.show(result, view.JSON, findings)
	}
	if err := c.report(findings); err != nil {
		return err
	}
	// Standard output is a patch.
	return cmp.Or(c.stdout.Print([]byte(result.Diff)), c.stderr.Show(result, view.Text))
}

// tryAdopting fills in the result as far as it gets. It writes the file only if no finding is an error.
func (c *adoptCommand) tryAdopting(ctx context.Context, path string, result *view.Adoption) (diag.List, error) {
	arguments, err := c.target.arguments()
	if err != nil {
		return nil, err
	}
	var old bytes.Buffer
	editor, err := read(c.environment, path, func(name string, r io.Reader) (*edit.Editor, error) {
		result.File = name
		return edit.New(name, io.TeeReader(r, &old))
	})
	if err != nil {
		return nil, err
	}
	before, err := readForAdoption(result.File, old.Bytes(), arguments, c.parameters)
	if err != nil {
		return nil, err
	}
	p, err := c.newPlanner(ctx)
	if err != nil {
		return nil, err
	}
	if result.Stack = p.stack.Name; p.stack.Empty() {
		return nil, diag.Diagnostic{
			Code: diag.NoStack, Cause: "stack " + p.stack.Name + " is " + string(p.stack.Status) + ", so it has no resources to compare with",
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
		Deployed: p.stack, Source: p.Source, Parameters: c.parameters,
	})
	if err != nil {
		return nil, err
	}
	result.Result = adopted
	for _, r := range slices.Concat(original.Resources, original.Outputs) {
		if r.Unknown {
			result.Unknown = append(result.Unknown, r.Name)
		} else {
			result.Pending = append(result.Pending, r.Name)
		}
	}
	if adopted.Text == nil {
		return original.Findings, p.saveFiles(ctx)
	}
	findings, err := p.proveAdoption(ctx, original, result, arguments, c.parameters)
	if err != nil || findings.Failed() {
		return findings, err
	}
	if result.Diff, err = unifiedDiff(editor, result.File, old.Bytes(), adopted.Text); err != nil {
		return findings, err
	}
	if !c.write {
		return findings, p.saveFiles(ctx)
	}
	// This is the one input that a command may replace.
	c.inputs = slices.DeleteFunc(c.inputs, func(input string) bool { return input == result.File })
	err = p.saveFiles(ctx, outputFile{path: result.File, text: result.Text, mayReplace: func(now []byte) error {
		if !bytes.Equal(now, old.Bytes()) {
			return wouldOverwrite(result.File, "this file changed while adopt was running, so it is not replaced", "Run adopt again.")
		}
		return nil
	}})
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
func (p *planner) proveAdoption(ctx context.Context, original *plan.Plan, result *view.Adoption, arguments []project.Argument, replaced []string) (diag.List, error) {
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
		changes = append(changes, c.Path()+": "+cmp.Or(c.Reason, diag.Clip(view.Value(c.Deployed), 100)+" becomes "+diag.Clip(view.Value(c.Today), 100)))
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
