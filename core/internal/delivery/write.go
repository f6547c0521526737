package delivery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/pace"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/sdk"
)

// A parcel is one series on its way through one write tool.
type parcel struct {
	store.Write
	series *store.Series
	entry  ledger.Entry
	// leaves says that the hook's `when` does not hold, and unfiles that the
	// calendar folder then loses the series too.
	leaves, unfiles bool

	// edited is the digest of the user's file, if the tool was shown it.
	edited string

	written sdk.Written
	// reconsidered says that the series has changed since the tool told of a clash.
	reconsidered bool
	// forFolder says that the result concerns the calendar folder, and filing,
	// once it is planned, how that changes.
	forFolder bool
	filing    *store.Filing
	err       error
}

// write brings one tool up to date. The caller has the tool's lane.
func (c *Courier) write(ctx context.Context, hook *config.Hook) error {
	argv, wanted, err := hook.Argv(config.Facts{})
	if err != nil || !wanted {
		return err
	}
	writer, err := c.Store.Read(ctx).Writer(hook.Tool.Name)
	if errors.Is(err, store.ErrNotFound) {
		return nil // no survey has succeeded yet, and that is told
	} else if err != nil {
		return err
	}
	if err := c.followSettings(ctx, hook, writer); err != nil {
		return err
	}
	if err := c.writeSeries(ctx, hook, argv); err != nil {
		return err
	}
	return c.writeWaitingEntry(ctx, hook, argv, writer.Entry)
}

// writeSeries writes in batches, and stops at the first that fails.
func (c *Courier) writeSeries(ctx context.Context, hook *config.Hook, argv []string) error {
	backlog, err := c.Store.Read(ctx).Backlog(hook.Tool.Name)
	if err != nil || backlog.Count == 0 {
		return err
	}
	limit := maxBatch
	if backlog.Error != "" {
		limit = 1 // the batch that failed may have been too large
	}
	for {
		batch, shown, passed, err := c.nextBatch(ctx, hook, limit)
		if err == nil && len(passed) > 0 {
			err = c.finish(ctx, passed)
		}
		if err != nil || len(batch)+len(passed) == 0 {
			return err
		}
		if len(batch) == 0 {
			continue
		}
		if err := c.offer(ctx, hook, batch); err != nil {
			return err
		}
		trace, err := c.traceOf(batch)
		if err != nil {
			return err
		}
		began := time.Now()
		result, err := c.Tools.Call(ctx, hook.Tool, sdk.Call{Trace: trace, Hook: hook.Name, Argv: argv, Series: shown}, &tool.Budget{})
		switch {
		case err != nil && ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, tool.ErrChamber) && len(batch) > 1:
			limit = len(batch) / 2 // a series that crashes the tool must not hold back the others
			continue
		case err != nil:
			for _, p := range batch {
				p.err = err
			}
		default:
			c.warn(result.Warnings...)
			batch = take(batch, result)
			limit = nextLimit(limit, len(batch), time.Since(began), hook.Tool.Timeout)
		}
		if err := c.finish(ctx, batch); err != nil {
			return err
		}
	}
}

// take gives each parcel its part of a result. If the tool got anywhere, those
// that it left out are not returned: they stay due, and go into the next batch.
func take(batch []*parcel, result *sdk.Result) (taken []*parcel) {
	for _, p := range batch {
		if i := slices.IndexFunc(result.Written, func(w sdk.Written) bool { return w.UID == p.series.UID }); i >= 0 {
			p.take(result.Written[i])
			taken = append(taken, p)
		} else if len(result.Written) == 0 {
			p.err = fmt.Errorf("tool %q left out %q: %s", p.Tool, p.entry.Event.Title, strings.Join(result.Warnings[:min(len(result.Warnings), 3)], "; "))
			taken = append(taken, p)
		}
	}
	return taken
}

func (p *parcel) take(written sdk.Written) {
	switch p.written = written; {
	case written.Refusal != "":
		p.written.Conflict = ""
	case written.Conflict != "" && p.edited != "": // the file stays as it is
	case p.leaves:
		p.written.File, p.written.Receipt, p.forFolder = nil, nil, p.unfiles
	case len(p.entry.Events) == 0:
		p.written.File, p.forFolder = nil, true
	case len(written.File) > 0:
		if err := vdir.Check(written.File); err != nil {
			p.err = fmt.Errorf("tool %q made a bad file: %w", p.Tool, err)
		} else {
			p.forFolder = true
		}
	}
}

// finish files a batch and stores how each parcel went. It returns the first failure.
func (c *Courier) finish(ctx context.Context, batch []*parcel) (failure error) {
	var survey store.Survey
	if slices.ContainsFunc(batch, func(p *parcel) bool { return p.forFolder }) {
		unlock, err := c.folder().Lock(ctx)
		if err != nil {
			return err
		}
		defer unlock()
		if survey, err = c.fileMarked(ctx, batch); err != nil {
			return err
		}
	}
	ctx = context.WithoutCancel(ctx) // the work is done, and little is left to record
	for _, p := range batch {
		if err := c.reconsider(ctx, p); err != nil {
			return err
		}
		switch title := p.entry.Event.Title; {
		case p.reconsidered:
			c.warn(fmt.Sprintf("you changed the %s of %q in your calendar, so the mail's change waits for review", p.written.Clash, title))
		case p.written.Refusal != "":
			c.warn(fmt.Sprintf("tool %q refused %q: %s", p.Tool, title, p.written.Refusal))
		case p.written.Conflict == sdk.UserEdited:
			c.warn(fmt.Sprintf("you edited %q in your calendar, so it was left as you made it", title))
		case p.written.Conflict == sdk.UserDeleted:
			if err := c.Ledger.Delete(ctx, p.series.ID); err != nil {
				return err
			}
		}
		failure = cmp.Or(failure, p.err)
	}
	return errors.Join(failure, c.Store.Update(ctx, func(tx store.Tx) (err error) {
		if survey.Mark != 0 {
			err = tx.SaveSurvey(survey)
		}
		for _, p := range batch {
			err = errors.Join(err, p.save(tx))
		}
		return err
	}))
}

func (p *parcel) save(tx store.Tx) error {
	w := p.Write
	if p.err != nil {
		w.Attempts++
		w.Error, w.Due = p.err.Error(), time.Now().Add(pace.Backoff(w.Attempts))
		return tx.SaveWrite(w, p.series.Revision)
	}
	if p.reconsidered {
		return nil // it stays due
	}
	w.Attempts, w.Error, w.Due, w.Conflict = 0, "", time.Time{}, p.written.Conflict
	for _, v := range p.series.Versions {
		if v.State == store.Accepted {
			w.Change = max(w.Change, v.Change)
		}
	}
	switch {
	case p.written.Refusal != "":
		w.Error = fmt.Sprintf("tool %q refused it: %s", p.Tool, p.written.Refusal)
	case w.Conflict == "":
		w.Receipt, w.Offered = p.written.Receipt, w.Offered && !p.leaves
	case w.Conflict == sdk.UserDeleted:
		w.Receipt = nil // so that undoing the deletion makes the event anew
	}
	if p.filing != nil {
		p.filing.File = p.filing.NextFile
		if err := tx.SaveFiling(*p.filing); err != nil {
			return err
		}
	}
	return tx.SaveWrite(w, p.series.Revision)
}
