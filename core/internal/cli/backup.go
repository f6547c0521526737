package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/emaildrop/emaildrop/core/internal/backup"
	"github.com/emaildrop/emaildrop/core/internal/host"
)

func (a *app) backup() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the database, calendar, audit log and installed plugins into one file",
		Long: "Copy the database, the calendar folder, the audit log and the installed plugins into one zip file,\n" +
			"also while `emaildrop serve` runs. The file holds your mail, but not the configuration.",
		Args: exactlyOne,
		RunE: a.with(func(ctx context.Context, h *host.Host, args []string) error {
			source, err := h.Backup(ctx)
			if err != nil {
				return err
			}
			if err := source.Write(ctx, args[0]); err != nil {
				return fmt.Errorf("no backup was made: %w", err)
			}
			a.say("Backed up %s to %s", h.Config.DataDir, args[0])
			return nil
		}),
	}
}

func (a *app) restore() *cobra.Command {
	var force bool
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup into the data folder",
		Args:  exactlyOne,
		RunE: a.with(func(ctx context.Context, h *host.Host, args []string) error {
			aside, err := backup.Restore(ctx, args[0], h.Config.DataDir, force)
			if aside != "" {
				a.say("What was there is now in %s", aside)
			}
			if errors.Is(err, backup.ErrOccupied) {
				return fmt.Errorf("%w; --force moves that aside first, and deletes nothing", err)
			} else if err != nil {
				return err
			}
			a.say("Restored %s from %s", h.Config.DataDir, args[0])
			return nil
		}),
	}
	command.Flags().BoolVar(&force, "force", false, "move what the data folder holds aside, to make room")
	return command
}
