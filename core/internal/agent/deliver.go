package agent

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/sdk"
)

// Calendar returns the calendar folder.
func (a *Agent) Calendar() vdir.Dir { return vdir.Dir(filepath.Join(a.Config.DataDir, "calendar")) }

// Deliver is the rest of the way: it runs the event tools and then the write
// tools on every event that is due. What fails stays due, and is tried again.
func (a *Agent) Deliver(ctx context.Context) (warnings []string, err error) {
	unlock, err := a.lockCalendar(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()

	warnings, err = a.annotate(ctx)
	for _, hook := range a.Config.On(sdk.HookWrite) {
		more, writeErr := a.write(ctx, hook)
		warnings, err = append(warnings, more...), errors.Join(err, writeErr)
	}
	return warnings, err
}

func (a *Agent) calendarIsGone() bool {
	_, err := os.Stat(string(a.Calendar()))
	return errors.Is(err, fs.ErrNotExist)
}

// lockCalendar keeps two processes from writing one event in the wrong order.
func (a *Agent) lockCalendar(ctx context.Context) (unlock func(), err error) {
	lock := flock.New(filepath.Join(a.Config.DataDir, "calendar.lock"))
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return nil, err
	}
	return func() { lock.Close() }, nil
}

// Survey brings the store in step with the configuration and the calendar
// folder. A file that has gone was deleted by the user. A folder that has gone
// is an accident, and is written again.
func (a *Agent) Survey(ctx context.Context) error {
	unlock, err := a.lockCalendar(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	folderGone := a.calendarIsGone()
	err = a.Store.Update(ctx, func(tx store.Tx) (err error) {
		for _, hook := range a.Config.On(sdk.HookWrite) {
			err = errors.Join(err, tx.AddWriter(hook.Tool.Name))
		}
		if folderGone {
			err = errors.Join(err, tx.ForgetFiles())
		}
		return err
	})
	if err != nil {
		return err
	}
	if err := a.Calendar().Prepare(); err != nil {
		return err
	}

	filed, err := a.Store.Read(ctx).Filed()
	for _, f := range filed {
		if _, statErr := os.Lstat(a.Calendar().Path(f.UID)); errors.Is(statErr, fs.ErrNotExist) {
			err = errors.Join(err, a.Ledger.Delete(ctx, f.Series))
		}
	}
	return err
}
