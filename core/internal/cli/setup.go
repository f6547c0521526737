package cli

import (
	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/chamber"
	"github.com/emaildrop/emaildrop/core/internal/host"
)

func (a *app) setup() *cobra.Command {
	var settings chamber.SetupConfig
	command := &cobra.Command{
		Use:   "setup",
		Short: "Make the chamber's image from Debian's packages",
		Long: "Make the chamber's image from Debian's packages, and fetch the `packages` of the configured tools.\n" +
			"A second run downloads nothing.\n" +
			"After `go install`, also build the guest and the bundled plugins, which needs Go.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			settings.Progress = a.stderr
			// An image is of use whatever the configuration says.
			if loaded, err := a.load(); err == nil {
				settings.Packages = loaded.PackageSets()
			} else {
				a.warn("", []string{"no tool's packages are fetched, as the configuration has a mistake; `emaildrop validate` shows it"})
			}
			if err := chamber.Setup(command.Context(), settings); err != nil {
				return err
			}
			return host.BuildParts(command.Context(), a.stderr)
		},
	}
	command.Flags().StringVar(&settings.Mirror, "mirror", "", "the `URL` of a Debian mirror (default: this machine's, else ftp.debian.org)")
	command.Flags().StringVar(&settings.SecurityMirror, "security-mirror", "", "the `URL` of Debian's security archive (default: this machine's, else security.debian.org)")
	command.Flags().StringVar(&settings.Arch, "arch", "", "amd64 or arm64 (default: this machine's)")
	command.Flags().BoolVar(&settings.Refresh, "refresh", false, "look for newer packages")
	return command
}
