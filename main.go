// Command emaildrop turns email into calendar events.
package main

import (
	"embed"
	"os"

	"github.com/emaildrop/emaildrop/core"
)

// The default configuration, and what `plugins new` copies into a new module.
//
//go:embed emaildrop.hcl go.mod go.sum LICENSE broker sdk
var files embed.FS

func main() { os.Exit(core.Main(files)) }
