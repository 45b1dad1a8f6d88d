// Package adopt rewrites the imports and pasted IDs of a template as lookups that give the same values today.
//
// It finds the places that hold one, chooses a lookup that is right for every stack that uses the template, and builds
// the files that use those lookups. The caller proves with a plan of each stack that the result deploys no change.
package adopt

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/datalookup/datalookup/internal/aws/stack"
	"github.com/datalookup/datalookup/internal/catalog"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/internal/template/edit"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

// Input is a template and the stacks that it is deployed as, which are all in one account and region.
type Input struct {
	Editor *edit.Editor
	Stacks []Deployment
	Source resolver.Source
	// Parameters names those that are to become lookups.
	Parameters []string
	// Walk returns the Today of one of Stacks, by its index, as it would be after some edits.
	Walk func(stack int, edits []Edit) (*project.Stack, error)
}

// Deployment is one use of a template.
type Deployment struct {
	// Today is the walk of the template. For a nested one, Deployed and Arguments are those of the top stack.
	Today     *project.Stack
	Deployed  *stack.Stack
	Arguments []project.Argument
}

// run is what the work on a template and on those nested in it shares.
type run struct {
	ctx      context.Context
	kinds    kinds
	types    catalog.Types
	resolver *resolver.Resolver
	// templates has the uses of each local template, the top one first.
	templates [][]Deployment
	ledger    ledger
	result    Result
}

// adoption is the work on one template, with the files that it includes.
type adoption struct {
	*run
	*files
	uses    []Deployment
	finder  *finder
	lookups *lookups
	sites   []*site
	// replacements has the new value for each node of a file that changes.
	replacements map[*tree.Node]*tree.Node
	// replacing names the parameters that are to become lookups, and parameters has what stands for those that do.
	replacing  []string
	parameters map[string]*tree.Node
}

// Rewrite returns the files with lookups in them. Its error is a diag.Diagnostic or a diag.List.
func Rewrite(ctx context.Context, in Input) (*Result, error) {
	account := in.Stacks[0].Deployed.Account
	r := &run{
		ctx: ctx, kinds: knownKinds(), types: catalog.Types{}, resolver: resolver.New(in.Source, account.Region),
		templates: localTemplates(in.Stacks), ledger: newLedger(),
	}
	if err := r.adoptTemplates(in); err != nil {
		return nil, err
	}
	if err := r.ledger.report(ctx, account, &r.result); err != nil {
		return nil, err
	}
	if ctx.Err() != nil {
		return nil, diag.Diagnostic{Code: diag.Timeout, Cause: "time ran out while choosing the lookups", Fix: "Raise --timeout, or try again."}
	}
	r.result.Adopted, r.result.Left = distinct(r.result.Adopted), distinct(r.result.Left)
	return &r.result, nil
}

// adoptTemplates goes from the top template down.
func (r *run) adoptTemplates(in Input) error {
	var done []string
	isNew := func(uses []Deployment) bool {
		return !slices.ContainsFunc(done, func(name string) bool { return project.SameFile(name, uses[0].Today.Name) })
	}
	editor, uses, parameters := in.Editor, in.Stacks, in.Parameters
	for {
		earlier := len(r.result.Edits)
		if err := r.adoptTemplate(editor, uses, parameters); err != nil {
			return err
		}
		done = append(done, uses[0].Today.Name)
		if len(r.result.Edits) > earlier && slices.ContainsFunc(uses, func(use Deployment) bool { return len(use.Today.Children) > 0 }) {
			if err := r.walkAgain(in); err != nil {
				return err
			}
		}
		next := slices.IndexFunc(r.templates[1:], isNew)
		if next < 0 {
			return nil
		}
		uses, parameters = r.templates[1+next], nil
		var err error
		if editor, err = open(uses[0].Today.Name); err != nil {
			return err
		}
	}
}

// walkAgain tells the nested templates the parameters that were imports, and are known now that they are lookups.
func (r *run) walkAgain(in Input) (err error) {
	stacks := slices.Clone(in.Stacks)
	for i := range stacks {
		if stacks[i].Today, err = in.Walk(i, r.result.Edits); err != nil {
			return err
		}
		if stacks[i].Today == nil || stacks[i].Today.Findings().Failed() {
			return nil // the proof says why
		}
	}
	r.templates = localTemplates(stacks)
	return nil
}

// localTemplates groups the stacks, and those nested in them, by their files.
func localTemplates(stacks []Deployment) [][]Deployment {
	templates := [][]Deployment{stacks}
	for _, use := range stacks {
		for _, use.Today = range use.Today.Followed()[1:] {
			switch i := slices.IndexFunc(templates, func(uses []Deployment) bool { return project.SameFile(uses[0].Today.Name, use.Today.Name) }); {
			case isRemote(use.Today.Name):
			case i < 0:
				templates = append(templates, []Deployment{use})
			default:
				templates[i] = append(templates[i], use)
			}
		}
	}
	return templates
}

func isRemote(file string) bool { return strings.Contains(file, "://") }

func (r *run) adoptTemplate(editor *edit.Editor, uses []Deployment, parameters []string) (err error) {
	a := &adoption{
		run: r, uses: uses, lookups: newLookups(uses), finder: newFinder(r, uses),
		replacements: map[*tree.Node]*tree.Node{}, replacing: parameters, parameters: map[string]*tree.Node{},
	}
	if a.files, err = r.withIncludes(editor, uses[0].Today.File); err != nil {
		return err
	}
	earlier := len(r.result.Adopted)
	// Parameters come first, so that a lookup can take a parameter's name and its references need no edit.
	if err := a.adoptParameters(); err != nil {
		return err
	}
	a.sites = a.findSites()
	for _, s := range a.sites {
		if err := a.adoptSite(s); err != nil {
			return err
		}
	}
	a.noteRemoteFiles()
	a.noteLookedUpExports()
	added := r.result.Adopted[earlier:]
	if len(added) == 0 {
		return nil
	}
	slices.SortStableFunc(added, func(x, y Adopted) int { return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Line, y.Line)) })
	return a.rewriteFiles()
}

func (a *adoption) adopted(at position, what string, r reading, unproved bool) {
	a.result.Adopted = append(a.result.Adopted, Adopted{at.file, at.line, what, r.lookup.name, "AWS::" + r.lookup.typeName, unproved, r.guess})
}

func (a *adoption) leave(at position, what, reason string) {
	a.result.Left = append(a.result.Left, Left{at.file, at.line, what, reason})
}

// distinct returns each value once, since an alias repeats a place.
func distinct[T comparable](values []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(values, func(value T) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}
