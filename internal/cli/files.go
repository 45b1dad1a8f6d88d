package cli

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/natefinch/atomic"

	"github.com/datalookup/datalookup/internal/diag"
	"github.com/datalookup/datalookup/internal/project"
)

// outputFile is a file to write.
type outputFile struct {
	path string
	text []byte
	// mayReplace is given the text that is at the path now, if there is any. Its error keeps that file.
	mayReplace func(old []byte) error
}

// writeFiles writes every file beside its place before it moves any there, so that
// a failure or an interrupt leaves the old ones. It overwrites none of the inputs.
func writeFiles(ctx context.Context, files []outputFile, inputs []string) error {
	// Only here is there anything to clean up. Elsewhere a signal just ends the process.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	targets := make([]string, len(files))
	for i, file := range files {
		target, err := targetOf(file.path, inputs)
		if err != nil {
			return err
		}
		inside := func(a, b string) bool { return strings.HasPrefix(a, b+string(filepath.Separator)) }
		if slices.ContainsFunc(targets[:i], func(other string) bool { return other == target || inside(other, target) || inside(target, other) }) {
			return diag.Diagnostic{Code: diag.WouldOverwrite, File: file.path, Cause: "two results would go to this file", Fix: "Choose another place for one."}
		}
		targets[i] = target
	}
	for i, file := range files {
		if err := file.checkOld(targets[i]); err != nil {
			return err
		}
	}
	drafts := make([]string, len(files))
	for i, file := range files {
		drafts[i] = filepath.Join(filepath.Dir(targets[i]), ".datalookup-"+rand.Text())
		defer os.Remove(drafts[i])
		if err := writeDraft(drafts[i], targets[i], file.text); err != nil {
			return cannotWrite(file.path, err)
		}
	}
	// Work that is done is saved even if its deadline has passed since.
	if errors.Is(ctx.Err(), context.Canceled) {
		return diag.Diagnostic{Code: diag.Interrupted, Cause: "interrupted, so no file was changed"}
	}
	for i, file := range files {
		if err := atomic.ReplaceFile(drafts[i], targets[i]); err != nil {
			return cannotWrite(file.path, err)
		}
	}
	return nil
}

// checkOld refuses to replace a file whose text would be lost.
func (f outputFile) checkOld(target string) error {
	old, err := os.ReadFile(target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return cannotWrite(f.path, err)
	case len(old) == 0, bytes.Equal(old, f.text):
		return nil
	}
	return f.mayReplace(old)
}

// targetOf returns the file to replace, which for a link is the one that it leads to.
func targetOf(path string, inputs []string) (string, error) {
	link, _ := os.Readlink(path)
	switch info, err := os.Stat(path); {
	case err != nil && link != "":
		return "", diag.Diagnostic{Code: diag.WouldOverwrite, File: path, Cause: "this is a link to " + link + ", which does not exist", Fix: "Create that file, or remove the link."}
	case err != nil && !os.IsPathSeparator(path[len(path)-1]):
	case err != nil, !info.Mode().IsRegular():
		return "", diag.Diagnostic{Code: diag.WouldOverwrite, File: path, Cause: "this is not an ordinary file, so it is not replaced", Fix: "Choose another place for the output."}
	case slices.ContainsFunc(inputs, func(input string) bool { return project.SameFile(input, path) }):
		return "", diag.Diagnostic{Code: diag.WouldOverwrite, File: path, Cause: "the output would overwrite this input", Fix: "Choose another place for it."}
	}
	target, err := project.Physical(path)
	if err != nil {
		return "", cannotWrite(path, err)
	}
	return target, nil
}

func writeDraft(draft, target string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(draft), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old, err := os.Stat(target); err == nil {
		mode = old.Mode().Perm()
	}
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.Write(text)
	return errors.Join(err, f.Sync(), f.Close())
}

func cannotWrite(path string, err error) error {
	// The draft's name would mean nothing to the user.
	if reason := syscall.Errno(0); errors.As(err, &reason) {
		err = reason
	}
	return diag.Diagnostic{Code: diag.UnwritableFile, File: path, Cause: "cannot write the file: " + err.Error()}
}
