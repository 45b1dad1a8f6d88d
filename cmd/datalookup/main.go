// Command datalookup renders, previews and checks CloudFormation templates that have lookups.
package main

import (
	"os"
	"runtime/debug"

	"github.com/datalookup/datalookup/internal/cli"
	"github.com/datalookup/datalookup/macro"
)

func main() {
	// Most of what a command allocates stays in use, so collecting at the usual pace frees little.
	debug.SetGCPercent(400)
	// Near this, the collector works harder, so a file at the limits needs no more than a small machine has.
	debug.SetMemoryLimit(200 << 20)
	os.Exit(cli.Run(macro.Version, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
