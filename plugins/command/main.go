// The command plugin runs its argv as a program in the chamber, so that a
// busybox applet, a Debian package's program or a static binary becomes a tool
// with no Go code.
package main

import "github.com/emaildrop/emaildrop/sdk"

func main() { sdk.Serve(plugin()) }

func plugin() sdk.Plugin {
	return sdk.Plugin{
		Run: run,
		Manifest: sdk.Manifest{
			Summary:    "Runs its argv as a program in the chamber",
			Suggestion: suggestion,
		},
	}
}

const suggestion = `tool "fetch" {
  plugin = "command"
  egress = ["example.com:80"]

  allow {
    argv = ["wget", "-q", "-O", "-", pattern("http://example\\.com/[a-z]*")]
  }
}
`
