package delivery

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/tool"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	day = 24 * time.Hour
	// soon is how far ahead an event is shown to the event tools daily.
	soon           = 15 * day
	notesRetry     = time.Hour
	annotateAtOnce = 4
	// namedFailures bounds the events that a failing tool's warnings name.
	namedFailures = 3
)

// An annotation is one series on its way through the event tools.
type annotation struct {
	series *store.Series
	trace  string
	next   sdk.Event
	coming bool
	notes  map[string][]string
	budget tool.Budget
	failed bool
}

// annotate runs the event tools on what is new, changed or soon due, unless
// another process is doing so.
func (c *Courier) annotate(ctx context.Context) error {
	lane := c.lane("notes")
	defer lane.Close()
	patience, cancel := context.WithTimeout(ctx, notesPatience)
	defer cancel()
	if _, err := lane.TryLockContext(patience, lockPoll); patience.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		return err
	}

	now := c.Now()
	jobs, err := c.notesDue(ctx, now)
	if err != nil || len(jobs) == 0 {
		return err
	}
	for _, hook := range c.Config.On(sdk.HookEvent) {
		c.askEventTool(ctx, hook, jobs, now)
	}
	return c.Store.Update(ctx, func(tx store.Tx) error {
		for _, job := range jobs {
			if err := job.save(tx, now); err != nil {
				return err
			}
		}
		return nil
	})
}

// notesDue returns what is nearest to now first, as time may run out before the rest.
func (c *Courier) notesDue(ctx context.Context, now time.Time) ([]*annotation, error) {
	due, err := c.Store.Read(ctx).SeriesWithNotesDue(now)
	jobs := make([]*annotation, len(due))
	for i, s := range due {
		entry := c.Ledger.Labelled(s)
		job := &annotation{series: s, trace: entry.Trace, notes: map[string][]string{}}
		if job.next, job.coming = calendar.Next(entry.Events, now); !job.coming {
			job.next = entry.Event
		}
		maps.Copy(job.notes, s.Notes)
		jobs[i] = job
	}
	distance := func(job *annotation) time.Duration { return job.next.Start.Instant().Sub(now).Abs() }
	slices.SortStableFunc(jobs, func(a, b *annotation) int { return cmp.Compare(distance(a), distance(b)) })
	return jobs, err
}

// askEventTool gives all the events one time-out between them, so that a tool
// that hangs costs that time once, not once for each event.
func (c *Courier) askEventTool(ctx context.Context, hook *config.Hook, jobs []*annotation, now time.Time) {
	limit := hook.Tool.Timeout
	limited, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w after %v", tool.ErrTimeout, limit))
	defer cancel()
	failures := make([]error, len(jobs))
	var calls errgroup.Group
	calls.SetLimit(annotateAtOnce)
	for i, job := range jobs {
		if job.next.Status != sdk.Cancelled {
			calls.Go(func() error {
				failures[i] = c.ask(limited, hook, job, now)
				return nil
			})
		}
	}
	if _ = calls.Wait(); ctx.Err() != nil {
		return
	}
	failed := 0
	for i, err := range failures {
		if err == nil {
			continue
		}
		jobs[i].failed = true
		if failed++; failed <= namedFailures {
			c.warn(fmt.Sprintf("%q has no note for now: %v", jobs[i].next.Title, err))
		}
	}
	if failed > namedFailures {
		c.warn(fmt.Sprintf("%d more events have no note from tool %q for now", failed-namedFailures, hook.Tool.Name))
	}
}

func (c *Courier) ask(ctx context.Context, hook *config.Hook, job *annotation, now time.Time) error {
	argv, wanted, err := hook.Argv(config.FactsOf(job.next, now))
	switch {
	case err != nil:
		return err
	case !wanted:
		delete(job.notes, hook.Tool.Name)
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	call := sdk.Call{Trace: job.trace, Hook: hook.Name, Argv: argv}
	if hook.ShowEvent {
		call.Events = []sdk.Event{job.next}
	}
	result, err := c.Tools.Call(ctx, hook.Tool, call, &job.budget)
	if err != nil {
		return err
	}
	if job.notes[hook.Tool.Name] = result.Notes; len(result.Notes) == 0 {
		delete(job.notes, hook.Tool.Name)
	}
	c.warn(result.Warnings...)
	return nil
}

func (job *annotation) save(tx store.Tx, now time.Time) error {
	s, err := tx.Series(job.series.ID)
	if err != nil || s.Revision != job.series.Revision {
		return err // changed meanwhile, and so due again
	}
	changed := !maps.EqualFunc(s.Notes, job.notes, slices.Equal)
	s.Notes, s.NotesDue = job.notes, job.dueAgain(now)
	if err := tx.SaveSeries(s); err != nil || !changed {
		return err
	}
	return tx.Touch(s, true)
}

// dueAgain asks more often as the day nears, and never once the last
// occurrence has begun.
func (job *annotation) dueAgain(now time.Time) time.Time {
	switch until := job.next.Start.Instant().Sub(now); {
	case !job.coming:
		return time.Time{}
	case job.failed:
		return now.Add(notesRetry)
	case until > soon+day:
		return now.Add(until - soon)
	case until > 2*day:
		return now.Add(day)
	case until > 6*time.Hour:
		return now.Add(6 * time.Hour)
	case job.next.RecurrenceID.IsZero():
		return time.Time{}
	}
	return now.Add(12 * time.Hour)
}
