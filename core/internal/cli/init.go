package cli

import (
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/config"
)

func (a *app) init() *cobra.Command {
	command := &cobra.Command{
		Use:   "init --print",
		Short: "Print the default configuration",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			builtIn, err := fs.ReadFile(a.files, config.FileName)
			if err == nil {
				_, err = a.stdout.Write(builtIn)
			}
			return err
		},
	}
	command.Flags().Bool("print", false, "print the default configuration, and write nothing")
	return command
}
