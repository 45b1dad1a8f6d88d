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
	"github.com/datalookup/datalookup/internal/template/include"
)

type adoptCommand struct {
	lookupCommand
	write      bool
	parameters []string
}

func newAdopt(env *environment) *cobra.Command {
	c := &adoptCommand{lookupCommand: lookupCommand{baseCommand: baseCommand{environment: env, target: targetFlags{listsFailures: true}}}}
	command := &cobra.Command{
		Use:   "adopt TEMPLATE --stack NAME...",
		Short: "Rewrite a template's imports and pasted IDs as lookups",
		Long: `Rewrite the imports and pasted IDs of a deployed template as lookups, and prove
with plan that this changes no resource of any stack that you name. Local
includes and nested templates are edited too. Every other byte stays.

It prints a unified diff, and on standard error what it left and why, and which
exports can go. Only --write edits the files. If the proof fails, nothing is
written, and the exit code is 1.

The template gains the setting Keep: IfReplacing. If it already has lookups,
each new one gets that as its own property, so that the others are not held.

--replace-parameter takes each stack's value, or the one that you give. It may
be an ID, an ARN or a list of them. A parameter of an SSM type becomes a lookup
with Keep: Never, so that it still follows its value. A stack that you do not
name gets the same filter as those that you do.`,
		Example: `  datalookup adopt template.yaml --stack dev --stack prod
  datalookup adopt template.yaml --stack shop --replace-parameter VpcId --write`,
		Args: needs("TEMPLATE", false),
	}
	command.Flags().BoolVar(&c.write, "write", false, "edit the files")
	command.Flags().StringArrayVar(&c.parameters, "replace-parameter", nil, "turn parameter `NAME` into a lookup; repeatable")
	return env.define(command, c.run, c.output.bind(), c.target.bindParameter, c.target.bindAWS, c.target.bindStacks, c.answers.bindSnapshots)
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
	result := &view.Adoption{Stack: c.target.stack, Stacks: slices.Clone(c.target.stacks), Result: &adopt.Result{}}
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

// adoptedStack is one of the stacks that were named, and its plan without the new lookups.
type adoptedStack struct {
	*planner
	original *plan.Plan
}

func (s adoptedStack) planEdited(ctx context.Context, after adoptionFile, edits include.Edits) (*plan.Plan, error) {
	s.edits = edits
	return s.plan(ctx, after.file, after.arguments)
}

// tryAdopting fills in the result as far as it gets. It writes the files only if no finding is an error.
func (c *adoptCommand) tryAdopting(ctx context.Context, path string, result *view.Adoption) (diag.List, error) {
	arguments, err := c.target.arguments()
	if err != nil {
		return nil, err
	}
	editor, err := read(c.environment, path, func(name string, r io.Reader) (*edit.Editor, error) {
		result.File = name
		return edit.New(name, r)
	})
	if err != nil {
		return nil, err
	}
	before, err := readForAdoption(result.File, editor.Bytes, arguments, c.parameters)
	if err != nil {
		return nil, err
	}
	s, err := c.connect(ctx)
	if err != nil {
		return nil, err
	}
	stacks, findings, err := s.planOriginals(ctx, before, result)
	if err != nil || findings.Failed() {
		return findings, err
	}
	in := adopt.Input{Editor: editor, Source: s.Source, Parameters: c.parameters}
	for _, each := range stacks {
		in.Stacks = append(in.Stacks, adopt.Deployment{Today: each.original.Today, Deployed: each.stack, Arguments: plan.Arguments(each.stack, before.file, before.arguments)})
	}
	edited := func(edits []adopt.Edit) (after adoptionFile, texts include.Edits, err error) {
		after, texts = before, include.Edits{}
		for _, e := range edits {
			if texts[e.Name] = e.Text; e.Editor == editor {
				after, err = readForAdoption(e.Name, e.Text, arguments, c.parameters)
			}
		}
		return after, texts, err
	}
	in.Walk = func(i int, edits []adopt.Edit) (*project.Stack, error) {
		after, texts, err := edited(edits)
		if err != nil {
			return nil, err
		}
		rewritten, err := stacks[i].planEdited(ctx, after, texts)
		if err != nil {
			return nil, err
		}
		return rewritten.Today, nil
	}
	adopted, err := adopt.Rewrite(ctx, in)
	if err != nil {
		return nil, err
	}
	if result.Result = adopted; len(adopted.Edits) == 0 {
		return findings, s.saveFiles(ctx)
	}
	after, edits, err := edited(adopted.Edits)
	if err != nil {
		return nil, err
	}
	if findings, err = proveAdoption(ctx, stacks, after, edits, result); err != nil || findings.Failed() {
		return findings, err
	}
	if result.Diff, err = unifiedDiff(adopted.Edits); err != nil {
		return findings, err
	}
	if !c.write {
		return findings, s.saveFiles(ctx)
	}
	err = s.saveEdits(ctx, adopted.Edits)
	result.Written = err == nil
	return findings, err
}

// planOriginals plans the template as it is against each stack, and notes what that would change already.
func (s *session) planOriginals(ctx context.Context, before adoptionFile, result *view.Adoption) (stacks []adoptedStack, findings diag.List, _ error) {
	for i, name := range s.target.stacks {
		p, err := s.plannerFor(ctx, name)
		if err != nil {
			return nil, nil, err
		}
		result.Stacks[i] = p.stack.Name
		if result.Stack = result.Stacks[0]; p.stack.Empty() {
			return nil, nil, diag.Diagnostic{
				Code: diag.NoStack, Cause: "stack " + p.stack.Name + " is " + string(p.stack.Status) + ", so it has no resources to compare with",
				Fix: "Deploy the template first, or name a stack that is deployed.",
			}
		}
		original, err := p.plan(ctx, before.file, before.arguments)
		if err != nil {
			return nil, nil, err
		}
		stacks, findings = append(stacks, adoptedStack{p, original}), append(findings, original.Findings...)
		for _, r := range slices.Concat(original.Resources, original.Outputs) {
			if r.Unknown {
				result.Unknown = append(result.Unknown, p.qualified(r.Name))
			} else {
				result.Pending = append(result.Pending, p.qualified(r.Name))
			}
		}
	}
	return stacks, findings.Distinct(), nil
}

// qualified adds the stack to the name of a resource or a lookup, if several were named.
func (p *planner) qualified(name string) string {
	if len(p.target.stacks) > 1 && name != "" {
		return name + " of " + p.stack.Name
	}
	return name
}

// saveEdits replaces the only inputs that a command may replace.
func (s *session) saveEdits(ctx context.Context, edits []adopt.Edit) error {
	var files []outputFile
	for _, e := range edits {
		s.inputs = slices.DeleteFunc(s.inputs, func(input string) bool { return project.SameFile(input, e.Name) })
		files = append(files, outputFile{path: e.Name, text: e.Text, mayReplace: func(now []byte) error {
			if !bytes.Equal(now, e.Bytes) {
				return wouldOverwrite(e.Name, "this file changed while adopt was running, so it is not replaced", "Run adopt again.")
			}
			return nil
		}})
	}
	return s.saveFiles(ctx, files...)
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

// proveAdoption plans the new files against each stack. Each change that the original would not make too is an error.
func proveAdoption(ctx context.Context, stacks []adoptedStack, after adoptionFile, edits include.Edits, result *view.Adoption) (findings diag.List, _ error) {
	var walks []*project.Stack
	for _, s := range stacks {
		rewritten, err := s.planEdited(ctx, after, edits)
		if err != nil {
			return nil, err
		}
		found := slices.Clone(rewritten.Findings)
		if !found.Failed() {
			found = append(found, result.Check(s.stack.ID, rewritten.Today)...)
			for _, r := range rewritten.Beyond(s.original) {
				found = append(found, diag.Diagnostic{Code: diag.WouldChange, File: result.File, Subject: r.Name, Cause: "with lookups, plan shows " + describeChanges(r)})
			}
		}
		for _, finding := range found {
			// Unless it is written, nobody has the text that these lines count in.
			if edits[finding.File] != nil {
				finding.Line = 0
			}
			if !finding.Warning {
				finding.Subject = s.qualified(finding.Subject)
			}
			findings = append(findings, finding)
		}
		walks = append(walks, rewritten.Today)
	}
	result.NoteHolds(walks)
	findings = findings.Distinct()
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

func unifiedDiff(edits []adopt.Edit) (string, error) {
	var diff strings.Builder
	for _, e := range edits {
		before, err := e.Printable(e.Bytes)
		if err != nil {
			return "", err
		}
		after, err := e.Printable(e.Text)
		if err != nil {
			return "", err
		}
		name := diag.Printable(filepath.ToSlash(e.Name))
		diff.WriteString(udiff.Unified(name, name, before, after))
	}
	return diff.String(), nil
}
