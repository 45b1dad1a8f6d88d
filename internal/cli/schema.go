package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/policy"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/schema"
	"github.com/datalookup/datalookup/tree"
)

func (a *app) schemaCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "schema --out DIR [TEMPLATE...]",
		Short: "Write schemas that teach editors and cfn-lint about lookups",
		Long: `Write DIR/template.schema.json for editors, and DIR/cfn-lint for cfn-lint. They
cover the types that the templates and their local nested ones look up or, with
no template, the common types. AWS is not asked.`,
		Example: `  datalookup schema --out .datalookup
  cfn-lint -s .datalookup/cfn-lint -a .datalookup/cfn-lint -t template.yaml`,
		RunE: a.action(func(ctx context.Context, paths []string) error { return a.schema(ctx, paths, out) }),
	}
	command.Flags().StringVar(&out, "out", "", "write the schemas to `DIR`")
	_ = command.MarkFlagDirname("out") // it fails only for a flag that does not exist
	return command
}

func (a *app) schema(ctx context.Context, paths []string, out string) error {
	switch {
	case out == "":
		return usage("schema needs --out DIR")
	case len(paths) == 0 && len(a.assignments)+len(a.parameterFiles) > 0:
		return usage("parameters need a TEMPLATE")
	}
	tops, findings, err := a.inspect(ctx, paths, project.Options{Region: a.region})
	if err != nil {
		return err
	}
	// Other mistakes are what the editor is there to help with.
	if err := a.report(slices.DeleteFunc(findings, func(d diag.Diagnostic) bool { return !hidesATypeName(d.Code) })); err != nil {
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
		path := filepath.Join(out, filepath.FromSlash(result.Path))
		written = append(written, path)
		files = append(files, outputFile{path, result.Text, func(old []byte) error {
			if schema.IsOurs(old) {
				return nil
			}
			return wouldOverwrite(path, "datalookup schema did not write this file, so it is not replaced", "Choose another folder for --out, or delete the file.")
		}})
	}
	if err := writeFiles(ctx, files, a.inputs); err != nil {
		return err
	}
	if a.json {
		return a.stdout.printJSON(struct{ Files []string }{written})
	}
	return a.stdout.print(fmt.Appendf(nil, "For editors:  %s\nFor cfn-lint: --registry-schemas %[2]s --append-rules %[2]s\n",
		diag.Printable(written[0]), diag.Printable(filepath.Join(out, "cfn-lint"))))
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
