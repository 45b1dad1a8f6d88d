package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/test/acceptance/check"
)

// importing deploys a stack that imports the export of fixtures.yaml.
func (s *suite) importing(name string) check.Control[*stack.Stack] {
	return check.Control[*stack.Stack]{Shows: "`ListImports` names a stack while it imports.", Run: func(ctx context.Context) (*stack.Stack, error) {
		importer, err := s.deployDirectly(ctx, s.deployment(name, "import.yaml", nil))
		if err != nil {
			return nil, err
		}
		imports, err := s.isImporter(ctx, importer.Name)
		if err == nil && !imports {
			err = errors.New("ListImports does not name the stack that imports")
		}
		return importer, err
	}}
}

// releasesExport makes the change that adopt makes: an import becomes its value, and nothing else changes.
func (s *suite) releasesExport(w way) check.Check {
	name := "import-" + w.name
	question := "Is an export released when its import becomes its value, " + w.words + "?"
	return check.New(question, s.importing(name), func(ctx context.Context, stack *stack.Stack) (check.Finding, error) {
		_, err := w.deploy(ctx, s.deployment(name, "import.yaml", nil, "!ImportValue THE-PREFIX", "exported"))
		if refused(err) {
			return check.Observed("no: %v", err)
		} else if err != nil {
			return check.Finding{}, err
		}
		stored, err := stack.Body(ctx, types.TemplateStageOriginal)
		if err != nil {
			return check.Finding{}, err
		}
		imports, err := s.isImporter(ctx, stack.Name)
		if err != nil {
			return check.Finding{}, err
		}
		return check.Observed("template stored: %t; export released: %t", !strings.Contains(stored, "ImportValue"), !imports)
	})
}

func (s *suite) unusedExport() check.Check {
	question := "Does ListImports refuse an unused export in the words expected?"
	return check.New(question, s.importing("import-unused"), func(ctx context.Context, _ *stack.Stack) (check.Finding, error) {
		out, err := s.stacks.API.ListImports(ctx, &cloudformation.ListImportsInput{ExportName: new(s.prefix + "-unused")})
		switch {
		case err == nil:
			return check.HoldsIf(len(out.Imports) == 0, "it did not refuse, and named %d stacks", len(out.Imports))
		case !says(err, "ValidationError"):
			return check.Finding{}, err
		}
		return check.HoldsIf(says(err, "is not imported by any stack") || says(err, "does not exist"), "%s", check.Explain(err))
	})
}

// isImporter reports whether a stack imports the export of fixtures.yaml. Three stacks at most do, so there is one page.
func (s *suite) isImporter(ctx context.Context, stack string) (bool, error) {
	out, err := s.stacks.API.ListImports(ctx, &cloudformation.ListImportsInput{ExportName: &s.prefix})
	switch {
	case err == nil:
		return slices.Contains(out.Imports, stack), nil
	case strings.Contains(err.Error(), "is not imported by any stack"):
		return false, nil
	}
	return false, err
}
