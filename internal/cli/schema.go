package cli

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/schema"
	"github.com/datalookup/datalookup/tree"
)

type schemaCommand struct {
	baseCommand
	out string
}

func newSchema(env *environment) *cobra.Command {
	c := &schemaCommand{baseCommand: baseCommand{environment: env}}
	command := &cobra.Command{
		Use:   "schema --out DIR [TEMPLATE...]",
		Short: "Write schemas that teach editors and cfn-lint about lookups",
		Long: `Write DIR/template.schema.json for editors, and DIR/cfn-lint for cfn-lint. They
cover the types that the templates and their local nested ones look up or, with
no template, the common types. AWS is not asked.`,
		Example: `  datalookup schema --out .datalookup
  cfn-lint -s .datalookup/cfn-lint -a .datalookup/cfn-lint -t template.yaml`,
	}
	command.Flags().StringVar(&c.out, "out", "", "write the schemas to `DIR`")
	_ = command.MarkFlagDirname("out") // it fails only for a flag that does not exist
	return env.define(command, c.run, c.output.bind(), c.target.bindParameter, c.target.bindRegion)
}

func (c *schemaCommand) run(ctx context.Context, paths []string) error {
	switch {
	case c.out == "":
		return usage("schema needs --out DIR")
	case len(paths) == 0 && c.target.hasParameters():
		return usage("parameters need a TEMPLATE")
	}
	tops, findings, err := c.inspect(ctx, paths, project.Options{Region: c.target.region})
	if err != nil {
		return err
	}
	// Other mistakes are what the editor is there to help with.
	if err := c.report(slices.DeleteFunc(findings, func(d diag.Diagnostic) bool { return !hidesATypeName(d.Code) })); err != nil {
		return err
	}
	names := typeNamesIn(tops)
	if len(paths) == 0 {
		for _, name := range policy.InstalledTypes() {
			names = append(names, cfn.LookupPrefix+strings.TrimPrefix(name, "AWS::"))
		}
	}
	results, err := schema.Files(names)
	if err != nil {
		return err
	}
	var files []outputFile
	var written []string
	for _, result := range results {
		path := filepath.Join(c.out, filepath.FromSlash(result.Path))
		written = append(written, path)
		files = append(files, outputFile{path: path, text: result.Text, mayReplace: func(old []byte) error {
			if schema.IsOurs(old) {
				return nil
			}
			return wouldOverwrite(path, "datalookup schema did not write this file, so it is not replaced", "Choose another folder for --out, or delete the file.")
		}})
	}
	if err := writeFiles(ctx, files, c.inputs); err != nil {
		return err
	}
	return c.stdout.Show(view.Schemas{Files: written, LintDir: filepath.Join(c.out, "cfn-lint")}, c.output.format)
}

// hidesATypeName reports whether a finding of this kind means that a type may be missing from the schemas, or misspelt in them.
func hidesATypeName(code diag.Code) bool {
	return slices.Contains([]diag.Code{
		diag.UnreadableFile, diag.Syntax, diag.RepeatedKey, diag.TooLarge, diag.InvalidTemplate, diag.InvalidParameter, diag.InvalidInclude,
		diag.UnexpandedTransform, diag.InvalidChild, diag.ChildNotFollowed, diag.UnknownType, diag.Internal,
	}, code)
}

// typeNamesIn returns the Type of each resource and lookup, before and after loops are expanded.
func typeNamesIn(tops []*project.Stack) (names []string) {
	for _, top := range tops {
		for _, s := range top.Followed() {
			for _, root := range []*tree.Node{s.Root, s.Output.Expanded} {
				cfn.EachEntry(root.Get("Resources"), nil, func(f tree.Field, _ []string) { names = append(names, f.Value.Get("Type").Scalar()) })
			}
		}
	}
	return names
}
