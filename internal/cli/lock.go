package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
	"github.com/datalookup/datalookup/tree"
)

func (a *app) lockCommand() *cobra.Command {
	var prune bool
	command := &cobra.Command{
		Use:   "lock TEMPLATE... --lock FILE",
		Short: "Keep answers in a file, for version control",
		Long: `Add to a lock file the answers that it lacks, through local nested stacks. Those
that it has stay as they are, unless --refresh names them. One file serves many
templates and environments: run this once for each environment. With --stack,
the answers are those that the stack was deployed with.`,
		Example: `  datalookup lock template.yaml --lock datalookup.lock -p Env=prod
  datalookup lock template.yaml --lock datalookup.lock --refresh Image`,
		Args: needs("TEMPLATE", true),
		RunE: a.action(func(ctx context.Context, paths []string) error { return a.lock(ctx, paths, prune) }),
	}
	a.keep.addRefresh(command)
	command.Flags().StringVar(&a.keep.lock, "lock", "", "the lock `FILE`, which is made if need be")
	a.keep.addAllowNew(command)
	command.Flags().BoolVar(&prune, "prune", false, "drop this account and region's unasked answers")
	return command
}

func (a *app) lock(ctx context.Context, paths []string, prune bool) error {
	switch {
	case a.keep.lock == "" || a.keep.lock == "-":
		return usage("lock needs --lock FILE")
	case a.stack != "" && len(paths) > 1:
		return usage("--stack goes with one template")
	}
	a.keep.fills = true
	files, arguments, err := a.templates(paths...)
	if err != nil {
		return err
	}
	lock, before, err := openLock(a.keep.lock)
	if err != nil {
		return err
	}
	s, err := a.connect(ctx)
	if err != nil {
		return err
	}
	if err := a.fillLock(ctx, s, lock, files, arguments); err != nil {
		return err
	}
	if prune {
		account, err := s.source.Account(ctx)
		if err != nil {
			return err
		}
		lock.Prune(account, s.region)
	}
	if err := a.saveLock(ctx, s, lock, before); err != nil {
		return err
	}
	return a.printEdits(lock)
}

// fillLock walks the templates until the lock has all their answers.
func (a *app) fillLock(ctx context.Context, s *session, lock *keep.Lock, files []*project.File, arguments []project.Argument) error {
	keeping := a.keepingFromStack(ctx, s)
	keeping.Lock, keeping.Fill = lock, true
	// A later walk finds in the lock what an earlier one had to search for, and so does not warn of it again.
	var searched diag.List
	for {
		tops, findings, err := a.walkAll(ctx, s, files, project.Options{Arguments: arguments, StackName: nameOfStack(a.stack), Keeping: keeping})
		if err == nil && !findings.Failed() {
			err = checkRefreshed(keeping, tops...)
		}
		if err != nil || findings.Failed() || lock.Settle() {
			return cmp.Or(err, a.report(append(searched, findings...).Distinct()))
		}
		searched = append(searched, slices.DeleteFunc(findings, func(d diag.Diagnostic) bool { return d.Code != diag.NotCompared })...)
		keeping.Refresh, keeping.RefreshAll = nil, false
	}
}

// openLock returns the file's text too, which is nil if there is no file yet.
func openLock(path string) (*keep.Lock, []byte, error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return keep.NewLock(path), nil, nil
	}
	f, err := project.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer f.Close()
	var text bytes.Buffer
	lock, err := keep.ReadLock(path, io.TeeReader(f, &text))
	return lock, text.Bytes(), err
}

func (a *app) walkAll(ctx context.Context, s *session, files []*project.File, options project.Options) (tops []*project.Stack, findings diag.List, _ error) {
	for _, file := range files {
		top, err := a.walk(ctx, s, file, options)
		if err != nil {
			return nil, nil, err
		}
		tops, findings = append(tops, top), slices.Concat(findings, top.Findings(), top.Omissions())
	}
	return tops, findings.Distinct(), nil
}

func (a *app) saveLock(ctx context.Context, s *session, lock *keep.Lock, before []byte) error {
	if before != nil && len(lock.Edits()) == 0 {
		return a.saveFiles(ctx, s)
	}
	text, err := lock.Marshal()
	if err != nil {
		return err
	}
	return a.saveFiles(ctx, s, outputFile{lock.Name, text, func(old []byte) error {
		if !bytes.Equal(old, before) {
			return wouldOverwrite(lock.Name, "the lock file changed while this command ran", "Run it again.")
		}
		return nil
	}})
}

type lockResult struct {
	File    string
	Changes []lockChangeJSON
}

type lockChangeJSON struct {
	Question      *tree.Node
	Status        string
	Before, After *keep.Exact `json:",omitzero"`
}

func editStatus(e keep.Edit) string {
	switch {
	case e.Before == nil:
		return "added"
	case e.After == nil:
		return "dropped"
	}
	return "changed"
}

func (a *app) printEdits(lock *keep.Lock) error {
	edits := lock.Edits()
	if a.json {
		result := lockResult{File: lock.Name}
		for _, e := range edits {
			result.Changes = append(result.Changes, lockChangeJSON{e.Question, editStatus(e), e.Before, e.After})
		}
		return a.stdout.printJSON(result)
	}
	t := &table{console: a.stdout}
	if len(edits) == 0 {
		t.paragraph(lock.Name + " has every answer already.")
		return t.print()
	}
	t.paragraph(fmt.Sprintf("%s: %s", lock.Name, diag.Count(len(edits), "change"))).textStyle = t.console.strong
	for _, e := range edits {
		t.paragraph("")
		q := e.Question
		t.add(editStatus(e), fmt.Sprintf("%s in %s/%s", q.Get("Type").Scalar(), q.Get("Account").Scalar(), q.Get("Region").Scalar())).labelStyle = t.console.strong
		addQuestion(t, q)
		addExact(t, "- ", e.Before, e.After)
		addExact(t, "+ ", e.After, e.Before)
	}
	return t.print()
}

// addQuestion shows what tells an entry from the others of its type and place.
func addQuestion(t *table, question *tree.Node) {
	var parts []string
	for _, f := range question.With("Type", nil).With("Account", nil).With("Region", nil).Fields {
		parts = append(parts, f.Key+": "+cmp.Or(f.Value.Scalar(), string(f.Value.JSON())))
	}
	if len(parts) > 0 {
		t.values("  (asked)", "", tree.NewStrings(parts))
	}
}

// addExact shows what one side of an edit has and the other does not.
func addExact(t *table, sign string, side, other *keep.Exact) {
	if side == nil {
		return
	}
	if other == nil || !slices.Equal(side.Identifiers, other.Identifiers) {
		t.values("  (found)", sign, tree.NewStrings(side.Identifiers))
	}
	for _, v := range side.Values {
		same := func(w keep.Value) bool { return w.Attribute == v.Attribute && w.Value.Equal(v.Value) }
		if v.Attribute != keep.RefAttribute && (other == nil || !slices.ContainsFunc(other.Values, same)) {
			t.values("  "+v.Attribute, sign, v.Value)
		}
	}
}
