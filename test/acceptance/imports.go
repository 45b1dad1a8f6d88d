package main

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
)

// importChecks make the change that adopt makes: an import becomes its value, and nothing else changes.
func (s *suite) importChecks() []check {
	return []check{
		{"Does a direct update release an export whose import became its value?", s.releases("import-direct", s.deployDirectly)},
		{"Does a change set release it?", s.releases("import-change-set", s.deployByChangeSet)},
	}
}

func (s *suite) releases(name string, deploy deployer) func(context.Context) (finding, error) {
	return func(ctx context.Context) (finding, error) {
		stack, err := s.deployDirectly(ctx, s.deployment(name, "import.yaml", nil))
		if err != nil {
			return finding{}, err
		}
		if imports, err := s.isImporter(ctx, stack.Name); err != nil {
			return finding{}, err
		} else if !imports {
			return found(broken, "ListImports does not name the stack that imports")
		}
		_, err = deploy(ctx, s.deployment(name, "import.yaml", nil, "!ImportValue THE-PREFIX", "exported"))
		if errors.As(err, new(refusal)) {
			return found(observed, "no: %v", err)
		} else if err != nil {
			return finding{}, err
		}
		stored, err := stack.Body(ctx, types.TemplateStageOriginal)
		if err != nil {
			return finding{}, err
		}
		imports, err := s.isImporter(ctx, stack.Name)
		if err != nil {
			return finding{}, err
		}
		return found(observed, "template stored: %t; export released: %t", !strings.Contains(stored, "ImportValue"), !imports)
	}
}

// isImporter reports whether a stack imports the export of fixtures.yaml. Two stacks at most do, so there is one page.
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
