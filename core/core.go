// Package core is the agent on the host.
package core

import (
	"io/fs"
	"os"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/cli"
)

// Main runs the command line and returns its exit status. files holds the
// default emaildrop.hcl, and the module's go.mod, go.sum, LICENSE, broker and sdk.
func Main(files fs.FS) int {
	chamber.Helper()
	return cli.Run(files, os.Args[1:])
}
