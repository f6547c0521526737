package cli

import (
	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/chamber"
)

func (a *app) setup() *cobra.Command {
	var settings chamber.SetupConfig
	command := &cobra.Command{
		Use:   "setup",
		Short: "Make the chamber's image from Debian's packages",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			settings.Progress = a.stderr
			return chamber.Setup(command.Context(), settings)
		},
	}
	command.Flags().StringVar(&settings.Mirror, "mirror", "", "the `URL` of a Debian mirror (default: this machine's, else ftp.debian.org)")
	command.Flags().StringVar(&settings.Arch, "arch", "", "amd64 or arm64 (default: this machine's)")
	command.Flags().BoolVar(&settings.Refresh, "refresh", false, "look for newer packages")
	return command
}
