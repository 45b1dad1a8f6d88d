// Package project runs the transform over a template and the local templates nested
// in it, and renders the result.
package project

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/datalookup/datalookup/internal/cfn"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/template/include"
	"github.com/datalookup/datalookup/internal/transform"
	"github.com/datalookup/datalookup/intrinsics"
	"github.com/datalookup/datalookup/resolver"
	"github.com/datalookup/datalookup/tree"
)

const (
	// maxStacks is the most resources that CloudFormation handles in one operation on a tree, and each stack is one.
	maxStacks = 2500
	// maxDepth is far past any real tree. The work for a stack grows with the number of those above it.
	maxDepth = 100
	// maxTreeBytes bounds the templates of a tree together, each as often as it is used.
	maxTreeBytes = 32 << 20
	// stacksAtOnce bounds memory. The Source keeps to each service's own limit.
	stacksAtOnce = 8
	// maxInlineBytes is the largest template that CloudFormation takes in the request itself, as opposed to from S3.
	maxInlineBytes = 51_200
)

// Reach is how far a walk goes.
type Reach uint8

const (
	// Whole looks up in every local template.
	Whole Reach = iota
	// TopOnly reads a nested template only to see that the looked-up text passed to it stays text, and is no password.
	TopOnly
)

// Options say how to walk a tree of stacks.
type Options struct {
	// Source is nil to find mistakes only.
	Source resolver.Source
	// Unready is why Source cannot be used, or nil. It ends a walk that meets a lookup.
	Unready           error
	Region, StackName string
	Arguments         []Argument
	Reach             Reach
	// Strict makes a wrong Transform an error in the top stack too, where it is
	// otherwise a warning because the command does the macro's work itself.
	Strict bool
	// Fetch reads the includes that are in S3. It is nil if AWS may not be called.
	Fetch include.Fetch
	// Edits stand in for local includes and nested templates, so that a change can be tried before it is written.
	Edits include.Edits
	// EveryInclude fetches them also for a template that has nothing to do with lookups, and follows the nested templates in S3 too.
	EveryInclude bool
	// DeployedInputs gives a nested stack's lookups the deployed value of a parameter that only a deployment can tell.
	// An edit may change that value, so Stack.Borrowed names those parameters.
	DeployedInputs bool
	// OpenInputs makes it a warning if such a parameter has no deployed value, for a command that shows what is unknown.
	OpenInputs bool
	Keeping    Keeping
	// Rule holds each rendered template to its account, its region and the parameters that decided a lookup.
	Rule bool
	// Watch is as in transform.Input.
	Watch func(context.Context, keep.Question) (context.Context, func(matches int, err error))
}

type walker struct {
	Options
	// files has each template by its path, so that one used many times is read once.
	files  map[string]*File
	stacks int
	// size counts the bytes of the templates so far.
	size atomic.Int64
}

// Walk transforms a template and those nested in it. The stacks of one depth run side by side.
// It returns an error only if it cannot look anything up; mistakes are among the Findings.
func Walk(ctx context.Context, file *File, options Options) (*Stack, error) {
	if findings := file.checkArguments(options.Arguments); len(findings) > 0 {
		return nil, findings
	}
	w := &walker{Options: options, files: map[string]*File{}}
	top := &Stack{File: file, previous: func(parameter string) intrinsics.Answer { return options.Keeping.previous(ctx, parameter) }}
	for level := []*Stack{top}; len(level) > 0; {
		var group errgroup.Group
		group.SetLimit(stacksAtOnce)
		for _, s := range level {
			group.Go(func() error { return w.run(ctx, s) })
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		var next []*Stack
		for _, s := range level {
			followed, err := w.descend(ctx, s)
			if err != nil {
				return nil, err
			}
			next = append(next, followed...)
		}
		level = next
	}
	followOutputs(ctx, top.Followed())
	for _, s := range top.Followed() {
		s.findings = append(s.findings, s.passedWrongly(ctx)...)
	}
	if w.Reach == TopOnly {
		for _, s := range top.All()[1:] {
			for _, finding := range s.findings {
				if finding.Code == diag.UnsafeValue || finding.Code == diag.Secret {
					top.findings = append(top.findings, s.Located(finding))
				}
			}
		}
		top.Children = nil
	}
	if w.Rule && !top.Findings().Failed() {
		w.addRules(ctx, top)
	}
	if top.hasLookups && w.Source != nil && !top.findings.Failed() {
		top.findings = slices.Concat(top.checkSize(), top.findings)
	}
	return top, nil
}

func (w *walker) input(s *Stack) transform.Input {
	return transform.Input{
		Template: s.Root, Parameters: scope{walker: w, stack: s}, StoredNames: true,
		Region: w.Region, Source: w.Source, Watch: w.Watch,
	}
}

func (w *walker) run(ctx context.Context, s *Stack) error {
	if s.address != "" && !w.download(ctx, s) {
		return nil
	}
	asRead, written := s.Root, s.Root.Size()
	if err := w.grow(s, written); err != nil {
		return err
	}
	input := w.input(s)
	if s.Parent != nil && w.Reach != Whole {
		input.Source = nil
	}
	included, usable := w.expandIncludes(ctx, s, input)
	switch {
	case !usable && s.Parent == nil:
		return included
	case !usable:
		s.Unfollowed, s.findings = "its template cannot be used", included
		return nil
	}
	input.Template, s.hasLookups = s.Root, cfn.HasLookups(s.Root)
	if s.hasLookups && input.Source != nil && w.Unready != nil {
		return w.Unready
	}
	input.Answers = w.answers(s, input)
	s.Output = transform.Run(ctx, input)
	largest := written
	// A step that changed nothing gave the same tree, which need not be measured again.
	for _, template := range slices.Compact([]*tree.Node{asRead, s.Root, s.Output.Expanded, s.Output.Template})[1:] {
		largest = max(largest, template.Size())
	}
	if err := w.grow(s, largest-written); err != nil {
		return err
	}
	s.Analysis = transform.Analyse(ctx, input, s.Output)
	findings := slices.DeleteFunc(slices.Clone(s.Output.Diagnostics), func(d diag.Diagnostic) bool {
		// The parent reports that failure.
		return s.waitsForParent && d.Code == diag.NotKnownYet
	})
	findings = append(findings, w.Keeping.stops(s)...)
	if err := w.Keeping.missing(ctx, findings); err != nil {
		return err
	}
	if input.Source == nil {
		findings = allowForUnread(findings, s.Root)
	}
	if s.Parent != nil && (input.Source == nil || w.OpenInputs) && findings.Failed() {
		// A change set fails on a value that only a deployment can tell, but a direct deployment does not.
		input.Parameters = scope{walker: w, stack: s, direct: true}
		regardless := transform.Run(ctx, input).Diagnostics
		for i, finding := range findings {
			findings[i].Warning = finding.Warning || !slices.Contains(regardless, finding)
		}
	}
	findings = append(findings, s.followPassed(ctx, input)...)
	if s.Parent == nil && s.hasLookups {
		for _, finding := range s.checkDefaults(w.Arguments) {
			// A deployment may give another value.
			finding.Warning = input.Source == nil
			findings = append(findings, finding)
		}
	}
	if w.Strict && w.Source == nil {
		findings = append(findings, s.checkLoops(ctx, input.Parameters, findings)...)
	}
	findings = slices.Concat(findings, s.Warnings, s.checkTypes(), s.checkSecondMacro(), w.checkKeeping(ctx, s))
	if finding, wrong := s.checkTransform(); wrong && s.hasLookups {
		finding.Warning = s.Parent == nil && !w.Strict
		findings = append(findings, finding)
	}
	for i := range findings {
		findings[i].File = s.Name
	}
	if s.Parent != nil {
		s.findings = s.checkPassed()
	}
	s.findings = slices.Concat(s.findings, included, findings.Sorted())
	for above := s.Parent; above != nil; above = above.Parent {
		s.findings = above.Output.Conceal(s.findings)
	}
	return nil
}

// grow counts bytes of a nested template, and fails once the tree has too many. It names the
// top stack, since which of those that run side by side passes the limit is a matter of chance.
func (w *walker) grow(s *Stack, size int) error {
	if s.Parent == nil || w.size.Add(int64(size)) <= maxTreeBytes {
		return nil
	}
	for s.Parent != nil {
		s = s.Parent
	}
	return s.Located(diag.Diagnostic{
		Code: diag.TooLarge, File: s.Name, Line: s.line("Resources"),
		Cause: fmt.Sprintf("the nested templates come to more than %d MB, each counted as often as it is used", maxTreeBytes>>20),
		Fix:   "Split the tree.",
	})
}

// checkSize is for the top stack only, since a nested template always comes from S3.
func (s *Stack) checkSize() diag.List {
	size := cmp.Or(s.ruled, s.Output.Template).Size()
	if size <= maxInlineBytes {
		return nil
	}
	return diag.List{{
		Code: diag.TooLarge, Warning: true, File: s.Name,
		Cause: fmt.Sprintf("the processed template has %d bytes, and CloudFormation takes more than 51,200 only from S3", size),
		Fix:   "Upload it there when you deploy, as with aws cloudformation deploy --s3-bucket.",
	}}
}

// descend adds a stack's children, and returns those to run.
func (w *walker) descend(ctx context.Context, parent *Stack) (followed []*Stack, _ error) {
	if parent.Output == nil {
		return nil, nil
	}
	for _, call := range parent.calls() {
		// A child that is passed no looked-up text may still get it from the outputs of one that is.
		if w.Reach == TopOnly && len(parent.flow.onward.Children) == 0 {
			continue
		}
		if w.stacks++; w.stacks > maxStacks {
			return nil, parent.Located(diag.Diagnostic{
				Code: diag.TooLarge, File: parent.Name, Line: call.Line, Subject: call.Name,
				Cause: fmt.Sprintf("there are more than %d nested stacks, which is more than CloudFormation deploys at once", maxStacks),
				Fix:   "Split the tree.",
			})
		}
		if len(parent.Path) == maxDepth {
			return nil, parent.Located(diag.Diagnostic{
				Code: diag.TooLarge, File: parent.Name, Line: call.Line, Subject: call.Name,
				Cause: fmt.Sprintf("stacks are nested more than %d deep", maxDepth),
				Fix:   "Declare this stack nearer the top.",
			})
		}
		s := &Stack{Parent: parent, Path: append(slices.Clone(parent.Path), call.Name), call: call}
		parent.Children = append(parent.Children, s)
		if s.previous = w.deployedInput(ctx, s); w.EveryInclude && w.Fetch != nil && !call.Skipped {
			s.address = s.addressInS3()
		}
		switch {
		case s.address != "":
			followed = append(followed, s)
		case !isLocal(call.Location) && w.EveryInclude && call.Skipped:
			s.Unfollowed = "its condition is false"
		case !isLocal(call.Location) && w.EveryInclude:
			s.Unfollowed = "its template is neither a local file nor at a known address in S3"
		case !isLocal(call.Location):
			s.Unfollowed = "its template is not a local file"
		case parent.address != "":
			s.Unfollowed = "a template in S3 cannot name a local file"
		case strings.Contains(call.Location.Text, "${"), strings.Contains(call.Location.Text, "&{"):
			s.Unfollowed = "the path of its template is not known"
		case call.Skipped && w.Source != nil:
			s.Unfollowed = "its condition is false"
		default:
			var finding diag.Diagnostic
			if err := w.open(s); errors.As(err, &finding) {
				s.Unfollowed, s.findings = "its template cannot be used", diag.List{finding}
			} else {
				followed = append(followed, s)
			}
		}
	}
	return followed, nil
}

// open reads a child's template. Its error is a diag.Diagnostic.
func (w *walker) open(s *Stack) error {
	path := s.Parent.path(s.call.Location.Text)
	mistake := diag.Diagnostic{Code: diag.InvalidChild, File: s.Parent.Name, Line: s.call.Line, Subject: s.call.Name}
	chain := []string{path}
	for above := s.Parent; above != nil; above = above.Parent {
		if chain = slices.Insert(chain, 0, above.Name); SameFile(above.Name, path) {
			mistake.Cause = "a template includes itself: " + strings.Join(chain, " -> ")
			mistake.Fix = "Remove one of these nested stacks."
			return mistake
		}
	}
	if s.File = w.files[path]; s.File != nil {
		return nil
	}
	if text := w.Edits.Of(path); text != nil {
		var err error
		s.File, err = Read(path, bytes.NewReader(text))
		w.files[path] = s.File
		return err
	}
	r, err := Open(path)
	if unopened := (diag.Diagnostic{}); errors.As(err, &unopened) {
		mistake.Code, mistake.Cause = unopened.Code, path+": "+unopened.Cause
		mistake.Fix = "A nested template's path starts in the folder of " + filepath.Base(s.Parent.Name) + "."
		return mistake
	}
	defer r.Close()
	s.File, err = Read(path, r)
	w.files[path] = s.File
	return err
}
