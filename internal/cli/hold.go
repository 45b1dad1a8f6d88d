package cli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/datalookup/datalookup/internal/project"
)

// holdName is the file that a run locks while it merges into a file of the same folder.
// A lock on that file itself would not outlast the rename that replaces it.
const holdName = ".datalookup-hold"

// holdFolders waits until no other run is merging into those of the files that runs share. Call release even after an error.
func holdFolders(files []outputFile, targets []string) (release func(), _ error) {
	var held []*lockedfile.File
	release = func() {
		for _, f := range held {
			// Unix must remove the file while it is locked. Windows can only once nobody has it open.
			stillThere := os.Remove(f.Name()) != nil
			if _ = f.Close(); stillThere {
				_ = os.Remove(f.Name())
			}
		}
	}
	shared := map[string]string{}
	for i, file := range files {
		if file.merge != nil {
			shared[filepath.Join(filepath.Dir(targets[i]), holdName)] = file.path
		}
	}
	// All runs take them in one order, so that no two wait for each other.
	for _, path := range slices.Sorted(maps.Keys(shared)) {
		if slices.ContainsFunc(held, func(f *lockedfile.File) bool { return project.SameFile(f.Name(), path) }) {
			continue
		}
		f, err := hold(path)
		if err != nil {
			return release, cannotWrite(shared[path], err)
		}
		held = append(held, f)
	}
	return release, nil
}

func hold(path string) (*lockedfile.File, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	// Through a link, some other file would be made writable for everyone.
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is in the way, and is no plain file", path)
	}
	for {
		f, err := lockedfile.Edit(path)
		if err != nil {
			return nil, err
		}
		locked, err := f.Stat()
		if now, gone := os.Stat(path); err == nil && gone == nil && os.SameFile(locked, now) {
			_ = f.Chmod(0o666) // so that another user's run can wait for it
			return f, nil
		}
		// The run before this one has removed the file that was locked.
		if _ = f.Close(); err != nil {
			return nil, err
		}
	}
}
