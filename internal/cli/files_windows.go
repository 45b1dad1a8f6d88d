package cli

import (
	"io/fs"
	"os"
)

// copyOwner does nothing on Windows, where a new file takes its access from its folder.
func copyOwner(*os.File, fs.FileInfo) error { return nil }
