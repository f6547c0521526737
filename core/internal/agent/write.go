package agent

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
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/core/internal/vdir"
	"github.com/emaildrop/emaildrop/sdk"
)

// A delivery is one series on its way through one write tool.
type delivery struct {
	store.Write
	series *store.Series
	entry  ledger.Entry

	written sdk.Written
	filing  bool // the calendar folder is to change
	err     error
}

// write brings one tool up to date, in batches, and stops at the first that fails.
func (a *Agent) write(ctx context.Context, hook *config.Hook) (warnings []string, err error) {
	for limit := maxBatch; ctx.Err() == nil; {
		batch, call, err := a.nextBatch(ctx, hook.Tool.Name, limit)
		if err != nil || len(batch) == 0 {
			return warnings, err
		}
		result, err := a.call(ctx, hook, config.Event{}, call, &tool.Budget{})
		if _, wanted, _ := hook.Argv(config.Event{}); !wanted || ctx.Err() != nil {
			break
		}
		if errors.Is(err, tool.ErrChamber) && len(batch) > 1 {
			limit = len(batch) / 2 // a series that crashes the tool must not hold back the others
			continue
		}
		for _, d := range batch {
			d.take(hook.Tool.Name, result, err)
		}
		if err == nil {
			warnings = append(warnings, result.Warnings...)
		}
		if err := a.file(ctx, batch); err != nil {
			return warnings, err
		}
		more, err := a.finish(ctx, batch)
		if warnings = append(warnings, more...); err != nil {
			return warnings, err
		}
	}
	return warnings, ctx.Err()
}

func (a *Agent) nextBatch(ctx context.Context, name string, limit int) (batch []*delivery, call sdk.Call, _ error) {
	read := a.Store.Read(ctx)
	writes, err := read.WritesDue(name, time.Now(), limit)
	if err != nil || len(writes) == 0 {
		return nil, call, err
	}
	for _, w := range writes {
		s, err := read.Series(w.Series)
		if err != nil {
			return nil, call, err
		}
		d := &delivery{Write: w, series: s, entry: ledger.Describe(s)}
		batch = append(batch, d)
		call.Series = append(call.Series, sdk.Series{UID: s.UID, Events: d.entry.Events, Receipt: w.Receipt})
	}
	size := batchSize(call.Series)
	batch, call.Series = batch[:size], call.Series[:size]
	// A call for several mails goes under the first one's trace.
	call.Trace = cmp.Or(batch[0].entry.Trace, tool.NewTrace())
	return batch, call, nil
}

// take finds d's part of a call's result.
func (d *delivery) take(name string, result *sdk.Result, err error) {
	if d.err = err; err != nil {
		return
	}
	i := slices.IndexFunc(result.Written, func(w sdk.Written) bool { return w.UID == d.series.UID })
	if i < 0 {
		d.err = fmt.Errorf("tool %q left out %q: %s", name, d.entry.Event.Title, strings.Join(result.Warnings[:min(len(result.Warnings), 3)], "; "))
		return
	}
	d.written = result.Written[i]
	if len(d.entry.Events) == 0 {
		d.written.File, d.filing = nil, true
	} else if len(d.written.File) > 0 {
		if err := vdir.Check(d.written.File); err != nil {
			d.err = fmt.Errorf("tool %q made a bad file: %w", name, err)
		}
		d.filing = d.err == nil
	}
}

// file changes the calendar folder, except where the user has. It stores what
// it is about to write first, so that after a crash our own file is not taken
// for the user's edit.
func (a *Agent) file(ctx context.Context, batch []*delivery) error {
	dir := a.Calendar()
	filing := slices.DeleteFunc(slices.Clone(batch), func(d *delivery) bool {
		if !d.filing {
			return true
		}
		s, next := d.series, vdir.Digest(d.written.File)
		found, err := dir.Digest(s.UID)
		switch {
		case err != nil:
			d.err = err
		case found == s.File || found == s.NextFile || found == next:
			s.File, s.NextFile = found, next
			return false
		case found == "" && a.calendarIsGone():
			d.err = errors.New("the calendar folder has gone") // for [Agent.Survey] to put right
		case found == "":
			d.written.Conflict = sdk.UserDeleted
		default:
			d.written.Conflict = sdk.UserEdited
		}
		d.filing = false
		return true
	})
	if len(filing) == 0 {
		return nil
	}
	err := a.Store.Update(ctx, func(tx store.Tx) (err error) {
		for _, d := range filing {
			err = errors.Join(err, tx.SaveFile(d.series))
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, d := range filing {
		if s := d.series; s.File != s.NextFile {
			d.err = dir.Write(s.UID, d.written.File)
		}
	}
	return dir.Sync()
}

// finish stores how each delivery went, and returns the first failure.
func (a *Agent) finish(ctx context.Context, batch []*delivery) (warnings []string, failure error) {
	for _, d := range batch {
		switch d.written.Conflict {
		case sdk.UserDeleted:
			if err := a.Ledger.Delete(ctx, d.series.ID); err != nil {
				return nil, err
			}
		case sdk.UserEdited:
			warnings = append(warnings, fmt.Sprintf("you edited %q in your calendar, so it was left as you made it", d.entry.Event.Title))
		}
		failure = cmp.Or(failure, d.err)
	}
	err := a.Store.Update(ctx, func(tx store.Tx) (err error) {
		for _, d := range batch {
			err = errors.Join(err, d.save(tx))
		}
		return err
	})
	return warnings, errors.Join(failure, err)
}

func (d *delivery) save(tx store.Tx) error {
	w := d.Write
	if d.err != nil {
		w.Attempts++
		w.Error, w.Due = d.err.Error(), time.Now().Add(backoff(w.Attempts))
		return tx.SaveWrite(w, d.series.Revision)
	}
	w.Attempts, w.Error, w.Due, w.Conflict = 0, "", time.Time{}, d.written.Conflict
	switch w.Conflict {
	case "":
		w.Receipt = d.written.Receipt
	case sdk.UserDeleted:
		w.Receipt = nil // so that undoing the deletion makes the event anew
	}
	if d.filing {
		d.series.File = d.series.NextFile
		if err := tx.SaveFile(d.series); err != nil {
			return err
		}
	}
	return tx.SaveWrite(w, d.series.Revision)
}
