package delivery

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/sdk"
)

// secondLook is how long one file must be the only one missing: it may be the
// first of many that are being moved, or about to be replaced.
const secondLook = 500 * time.Millisecond

// listEvery is how long a command trusts the folder's mark, which misses a file
// that goes just while emaildrop lists or writes others.
const listEvery = time.Hour

// Survey brings the store in step with the configuration, the clock and the
// calendar folder.
func (c *Courier) Survey(ctx context.Context) error { return c.survey(ctx, listEvery) }

// survey lists the folder, unless that was done within trust and it still bears its mark.
func (c *Courier) survey(ctx context.Context, trust time.Duration) error {
	unlock, err := c.folder().Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	err = c.Store.Update(ctx, func(tx store.Tx) (err error) {
		for _, hook := range c.Config.On(sdk.HookWrite) {
			// Only a clock that has since been put back puts a write off for so long.
			err = errors.Join(err, tx.AddWriter(hook.Tool.Name), tx.HastenWrites(hook.Tool.Name, time.Now().Add(pace.MaxBackoff)))
		}
		return err
	})
	if err != nil {
		return err
	}
	last, err := c.Store.Read(ctx).Survey()
	switch {
	case err != nil:
		return err
	case c.folder().Bears(last.Mark) && time.Since(last.Listed).Abs() < trust:
		return c.folder().Prepare()
	}
	if err := c.judgeMissing(ctx); err != nil {
		return err
	}
	if !c.folder().Bears(last.Mark) {
		last.Mark = c.folder().Mark()
	}
	return c.Store.Update(ctx, func(tx store.Tx) error { return tx.SaveSurvey(store.Survey{Mark: last.Mark, Listed: time.Now()}) })
}

// judgeMissing decides what files that have gone mean. One was deleted by the
// user. Several at once, or the folder itself, are an accident, and are written
// again. The caller has the folder's lock.
func (c *Courier) judgeMissing(ctx context.Context) error {
	missing, err := c.missing(ctx)
	if len(missing) == 1 && pace.Sleep(ctx, secondLook) {
		missing, err = c.missing(ctx)
	}
	if err != nil {
		return err
	}
	_, err = os.Stat(string(c.folder()))
	switch folderGone := errors.Is(err, fs.ErrNotExist); {
	case len(missing) == 0:
		err = nil
	case len(missing) == 1 && !folderGone:
		err = c.Ledger.Delete(ctx, missing[0].Series)
	default:
		err = c.refile(ctx, missing)
	}
	if err != nil {
		return err // and a folder that has gone stays so, to be judged the same next time
	}
	return c.folder().Prepare()
}

func (c *Courier) missing(ctx context.Context) ([]store.Filing, error) {
	names, err := c.folder().Files()
	if err != nil {
		return nil, err
	}
	present := make(map[string]bool, len(names))
	for _, name := range names {
		present[name] = true
	}
	filed, err := c.Store.Read(ctx).Filed()
	return slices.DeleteFunc(filed, func(f store.Filing) bool { return present[vdir.Name(f.UID)] }), err
}

func (c *Courier) refile(ctx context.Context, missing []store.Filing) error {
	news := fmt.Sprintf("%d of the files in %s had gone at once, which was taken for an accident: they are written again. "+
		"To remove several events, use `emaildrop events delete` or the page.", len(missing), c.folder())
	err := c.Store.Update(ctx, func(tx store.Tx) error {
		for _, f := range missing {
			if err := tx.Refile(f.Series); err != nil {
				return err
			}
		}
		if err := tx.AddMishap(store.Mishap{Time: time.Now(), Text: news}); err != nil {
			return err
		}
		return c.Audit.Append(audit.Entry{
			Trace: tool.NewTrace(), Kind: audit.KindCalendar, Action: "rewritten", Reason: fmt.Sprintf("files gone: %d", len(missing)),
		})
	})
	if err == nil {
		c.warn(news)
	}
	return err
}

// fileMarked files a batch. If nobody else had touched the folder, it marks it
// anew and returns the survey that then holds.
func (c *Courier) fileMarked(ctx context.Context, batch []*parcel) (store.Survey, error) {
	survey, err := c.Store.Read(ctx).Survey()
	if err != nil {
		return store.Survey{}, err
	}
	untouched := c.folder().Bears(survey.Mark)
	if err := c.file(ctx, batch); err != nil || !untouched {
		return store.Survey{}, err
	}
	survey.Mark = c.folder().Mark()
	return survey, nil
}

// file changes the calendar folder, except where the user has. It stores what
// it is about to write first, so that after a crash our own file is not taken
// for the user's edit. The caller has the folder's lock.
func (c *Courier) file(ctx context.Context, batch []*parcel) error {
	dir := c.folder()
	var filing []*parcel
	for _, p := range batch {
		if !p.forFolder {
			continue
		}
		if p.filing, p.err = c.plan(ctx, p); p.filing != nil {
			filing = append(filing, p)
		}
	}
	if len(filing) == 0 {
		return ctx.Err()
	}
	err := c.Store.Update(ctx, func(tx store.Tx) (err error) {
		for _, p := range filing {
			err = errors.Join(err, tx.SaveFiling(*p.filing))
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, p := range filing {
		if p.filing.File != p.filing.NextFile {
			p.err = dir.Write(p.series.UID, p.written.File)
		}
	}
	return dir.Sync()
}

// plan returns how a parcel's file is to change. If the user got there first it
// notes the conflict, and returns nil.
func (c *Courier) plan(ctx context.Context, p *parcel) (*store.Filing, error) {
	next := vdir.Digest(p.written.File)
	for judged := false; ; judged = true {
		// Not the series' own, which was read before the call and without the lock.
		known, err := c.Store.Read(ctx).Filing(p.series.ID)
		if err != nil || known.Revision != p.series.Revision {
			return nil, err // it stays due, and another lane may have filed what is newer
		}
		found, err := c.folder().Digest(known.UID)
		switch {
		case err != nil:
			return nil, err
		case p.written.Merged && p.edited != "":
			return p.planMerge(known, found)
		case found == known.File || found == known.NextFile || found == next:
			known.File, known.NextFile = found, next
			return &known, nil
		case found != "":
			p.written.Conflict = sdk.UserEdited
			return nil, nil
		case judged:
			p.written.Conflict = sdk.UserDeleted
			return nil, nil
		}
		if err := c.judgeMissing(ctx); err != nil {
			return nil, err
		}
	}
}
