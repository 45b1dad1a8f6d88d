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
	// merge stands in for text and mayReplace in a file that runs share. It makes the text from what is at the
	// path now, which is nil if there is no file. Other runs wait meanwhile, so it must make no call to AWS.
	merge func(old []byte) ([]byte, error)
}

// writeFiles writes every file beside its place before it moves any there, so that
// a failure or an interrupt leaves the old ones. It overwrites none of the inputs.
func writeFiles(ctx context.Context, files []outputFile, inputs []string) error {
	targets, err := targetsOf(files, inputs)
	if err != nil {
		return err
	}
	release, err := holdFolders(files, targets)
	defer release()
	if err != nil {
		return err
	}
	// Only here is there anything to clean up. Elsewhere a signal just ends the process.
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	drafts := make([]draft, len(files))
	for i, file := range files {
		drafts[i] = draft{path: filepath.Join(filepath.Dir(targets[i]), ".datalookup-"+rand.Text()), target: targets[i]}
		if drafts[i].text, err = file.textFor(targets[i]); err != nil {
			return err
		}
	}
	for i, file := range files {
		defer os.Remove(drafts[i].path)
		if err := drafts[i].write(); err != nil {
			return cannotWrite(file.path, err)
		}
	}
	// Work that is done is saved even if its deadline has passed since.
	if errors.Is(ctx.Err(), context.Canceled) {
		return diag.Diagnostic{Code: diag.Interrupted, Cause: "interrupted, so no file was changed"}
	}
	for i, file := range files {
		if err := drafts[i].commit(); err != nil {
			return cannotWrite(file.path, err)
		}
	}
	return nil
}

func targetsOf(files []outputFile, inputs []string) ([]string, error) {
	targets := make([]string, len(files))
	for i, file := range files {
		target, err := targetOf(file.path, inputs)
		if err != nil {
			return nil, err
		}
		inside := func(a, b string) bool { return strings.HasPrefix(a, b+string(filepath.Separator)) }
		if slices.ContainsFunc(targets[:i], func(other string) bool { return other == target || inside(other, target) || inside(target, other) }) {
			return nil, diag.Diagnostic{Code: diag.WouldOverwrite, File: file.path, Cause: "two results would go to this file", Fix: "Choose another place for one."}
		}
		targets[i] = target
	}
	return targets, nil
}

// textFor returns what to write, and refuses to replace a file whose text would be lost.
func (f outputFile) textFor(target string) ([]byte, error) {
	old, err := os.ReadFile(target)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, cannotWrite(f.path, err)
	case err == nil && isReadOnly(target):
		return nil, diag.Diagnostic{Code: diag.UnwritableFile, File: f.path, Cause: "this file is read-only, so it is not replaced", Fix: "Make it writable, or choose another place."}
	case f.merge != nil:
		return f.merge(old)
	case len(old) == 0, bytes.Equal(old, f.text):
		return f.text, nil
	}
	return f.text, f.mayReplace(old)
}

// isReadOnly asks what a rename does not. It looks at the mode too, since root may open any file.
func isReadOnly(path string) bool {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return errors.Is(err, fs.ErrPermission)
	}
	defer f.Close()
	info, err := f.Stat()
	return err == nil && info.Mode().Perm()&0o222 == 0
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

// draft is a file's new text, beside the file.
type draft struct {
	path, target string
	text         []byte
	// foreign is set if the draft could not be given the target's owner and mode.
	foreign bool
}

func (d *draft) write() error {
	if err := os.MkdirAll(filepath.Dir(d.path), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	old, err := os.Stat(d.target)
	replaces := err == nil
	if replaces {
		mode = 0o600
	}
	f, err := os.OpenFile(d.path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if _, err = f.Write(d.text); err == nil && replaces {
		// The mode is set last, as the umask narrows it at creation and a new owner clears a part of it.
		d.foreign = copyOwner(f, old) != nil || f.Chmod(old.Mode()) != nil
	}
	return errors.Join(err, f.Sync(), f.Close())
}

func (d *draft) commit() error {
	if d.foreign {
		// Only writing into the old file keeps its owner. The draft has shown that there is room, and gives it up.
		_ = os.Remove(d.path)
		return os.WriteFile(d.target, d.text, 0o600)
	}
	return atomic.ReplaceFile(d.path, d.target)
}

func cannotWrite(path string, err error) error {
	// The draft's name would mean nothing to the user.
	if reason := syscall.Errno(0); errors.As(err, &reason) {
		err = reason
	}
	return diag.Diagnostic{Code: diag.UnwritableFile, File: path, Cause: "cannot write the file: " + err.Error()}
}
