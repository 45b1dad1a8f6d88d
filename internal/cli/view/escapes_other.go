//go:build !windows

package view

import "os"

// enableEscapes has nothing to do, since these terminals obey escape sequences already.
func enableEscapes(*os.File) bool { return true }
