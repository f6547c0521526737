package cli

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/config"
)

func (a *app) format() *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use:   "fmt [FILE|DIR|-]...",
		Short: "Rewrite configuration files in the canonical layout",
		Long:  "Rewrite HCL files in the canonical layout, and list those that changed. The default is the configuration in use.",
		RunE: func(_ *cobra.Command, args []string) (failure error) {
			paths, err := a.filesToFormat(args)
			if err != nil {
				return err
			}
			for _, path := range paths {
				changed, err := a.formatFile(path, check)
				if err != nil {
					return err
				}
				if changed && check {
					failure = exit{status: 3} // as Terraform does
				}
			}
			return failure
		},
	}
	command.Flags().BoolVar(&check, "check", false, "change nothing, and exit 3 if a file would change")
	return command
}

func (a *app) filesToFormat(args []string) (paths []string, _ error) {
	if len(args) == 0 {
		if args = []string{config.Find(a.configPath)}; args[0] == "" {
			return nil, usage(errors.New("the built-in configuration is in use; name the file to format"))
		}
	}
	for _, arg := range args {
		entries, err := os.ReadDir(arg)
		if err != nil {
			paths = append(paths, arg)
		}
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".hcl" {
				paths = append(paths, filepath.Join(arg, entry.Name()))
			}
		}
	}
	return paths, nil
}

func (a *app) formatFile(path string, check bool) (changed bool, err error) {
	var source []byte
	if path == "-" {
		source, err = io.ReadAll(a.stdin)
	} else {
		source, err = config.ReadFile(path)
	}
	if err != nil {
		return false, err
	}
	formatted, err := config.Format(path, source)
	changed = !bytes.Equal(source, formatted)
	switch {
	case err != nil:
	case path == "-" && !check:
		_, err = a.stdout.Write(formatted)
	case changed:
		if a.say("%s", path); !check {
			if path, err = filepath.EvalSymlinks(path); err == nil {
				err = renameio.WriteFile(path, formatted, 0o600, renameio.WithExistingPermissions())
			}
		}
	}
	return changed, err
}
