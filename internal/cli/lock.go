package cli

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/datalookup/datalookup/internal/cli/view"
	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/keep"
	"github.com/datalookup/datalookup/internal/project"
)

type lockCommand struct {
	lookupCommand
	// file is apart from answers.lock, since it is filled and not obeyed.
	file  string
	prune bool
}

func newLock(env *environment) *cobra.Command {
	c := &lockCommand{lookupCommand: lookupCommand{baseCommand: baseCommand{environment: env}}}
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
	}
	command.Flags().StringVar(&c.file, "lock", "", "the lock `FILE`, which is made if need be")
	command.Flags().BoolVar(&c.prune, "prune", false, "drop this account and region's unasked answers")
	return env.define(command, c.run, c.output.bind(),
		c.target.bindParameter, c.target.bindStack, c.target.bindAWS, c.answers.bindSnapshots, c.answers.bindRefresh, c.answers.bindAllowNew)
}

func (c *lockCommand) run(ctx context.Context, paths []string) error {
	switch {
	case c.file == "" || c.file == "-":
		return usage("lock needs --lock FILE")
	case c.target.stack != "" && len(paths) > 1:
		return usage("--stack goes with one template")
	}
	s, err := c.connect(ctx, paths...)
	if err != nil {
		return err
	}
	lock, exists, err := openLock(c.file)
	if err != nil {
		return err
	}
	if err := fillLock(ctx, s, lock); err != nil {
		return err
	}
	if c.prune {
		account, err := s.Source.Account(ctx)
		if err != nil {
			return err
		}
		lock.Prune(account, s.Region)
	}
	if err := saveLock(ctx, s, lock, exists); err != nil {
		return err
	}
	return c.show(view.NewLock(lock), c.output.format, nil)
}

// fillLock walks the templates until the lock has all their answers.
func fillLock(ctx context.Context, s *session, lock *keep.Lock) error {
	s.keeping.Lock, s.keeping.Fill = lock, true
	// A later walk finds in the lock what an earlier one had to search for, and so does not warn of it again.
	var searched diag.List
	for {
		var tops []*project.Stack
		var findings diag.List
		for _, file := range s.files {
			top, err := s.openAmongOthers(ctx, file, project.Options{Arguments: s.arguments})
			if err != nil {
				return err
			}
			tops, findings = append(tops, top), slices.Concat(findings, top.Findings(), top.Omissions())
		}
		if err := checkRefreshed(s.keeping, tops...); err != nil && !findings.Failed() {
			return err
		}
		if findings.Failed() || lock.Settle() {
			return s.report(append(searched, findings...).Distinct())
		}
		searched = append(searched, slices.DeleteFunc(findings, func(d diag.Diagnostic) bool { return d.Code != diag.NotCompared })...)
		s.keeping.Refresh, s.keeping.RefreshAll = nil, false
	}
}

func openLock(path string) (_ *keep.Lock, exists bool, _ error) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return keep.NewLock(path), false, nil
	}
	f, err := project.Open(path)
	if err != nil {
		return nil, true, err
	}
	defer f.Close()
	lock, err := keep.ReadLock(path, f)
	return lock, true, err
}

// saveLock makes this run's edits in the file as it is now, which other runs may have changed since it was read.
func saveLock(ctx context.Context, s *session, lock *keep.Lock, exists bool) error {
	if exists && len(lock.Edits()) == 0 {
		return s.saveFiles(ctx)
	}
	return s.saveFiles(ctx, outputFile{path: lock.Name, merge: func(old []byte) (_ []byte, err error) {
		now := keep.NewLock(lock.Name)
		if old != nil {
			if now, err = keep.ReadLock(lock.Name, bytes.NewReader(old)); err != nil {
				return nil, err
			}
		}
		if err := now.Apply(lock); err != nil {
			return nil, err
		}
		return now.Marshal()
	}})
}
