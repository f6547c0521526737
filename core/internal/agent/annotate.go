package agent

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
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
)

// An annotation is one series on its way through the event tools.
type annotation struct {
	series   *store.Series
	trace    string
	next     sdk.Event
	coming   bool
	notes    map[string][]string
	budget   tool.Budget
	failed   bool
	warnings []string
}

// annotate runs the event tools on what is new, changed or soon due.
func (a *Agent) annotate(ctx context.Context) (warnings []string, err error) {
	now := a.Now()
	due, err := a.Store.Read(ctx).SeriesWithNotesDue(now)
	if err != nil || len(due) == 0 {
		return nil, err
	}
	jobs := make([]*annotation, len(due))
	for i, s := range due {
		entry := ledger.Describe(s)
		job := &annotation{series: s, trace: entry.Trace, notes: map[string][]string{}}
		if job.next, job.coming = calendar.Next(entry.Events, now); !job.coming {
			job.next = entry.Event
		}
		maps.Copy(job.notes, s.Notes)
		jobs[i] = job
	}
	for _, hook := range a.Config.On(sdk.HookEvent) {
		a.askEventTool(ctx, hook, jobs, now)
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	err = a.Store.Update(ctx, func(tx store.Tx) error {
		for _, job := range jobs {
			warnings = append(warnings, job.warnings...)
			if err := job.save(tx, now); err != nil {
				return err
			}
		}
		return nil
	})
	return warnings, err
}

// askEventTool gives all the events one time-out between them, so that a tool
// that hangs delays the calendar once, not once for each event.
func (a *Agent) askEventTool(ctx context.Context, hook *config.Hook, jobs []*annotation, now time.Time) {
	limit := hook.Tool.Timeout
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w after %v", tool.ErrTimeout, limit))
	defer cancel()
	var calls errgroup.Group
	calls.SetLimit(annotateAtOnce)
	for _, job := range jobs {
		if job.next.Status == sdk.Cancelled {
			continue
		}
		call := sdk.Call{Trace: job.trace}
		if hook.ShowEvent {
			call.Events = []sdk.Event{job.next}
		}
		calls.Go(func() error {
			result, err := a.call(ctx, hook, variables(job.next, now), call, &job.budget)
			switch {
			case err != nil:
				job.failed = true
				result = &sdk.Result{Warnings: []string{fmt.Sprintf("%q has no note for now: %v", job.next.Title, err)}}
			case len(result.Notes) == 0:
				delete(job.notes, hook.Tool.Name)
			default:
				job.notes[hook.Tool.Name] = result.Notes
			}
			job.warnings = append(job.warnings, result.Warnings...)
			return nil
		})
	}
	_ = calls.Wait() // a failure is a warning
}

func variables(e sdk.Event, now time.Time) config.Event {
	start := e.Start
	if !e.AllDay {
		start = sdk.At(start.Instant().In(now.Location()))
	}
	event := config.Event{
		Title: e.Title, Location: e.Location, Outdoor: e.Outdoor, Date: start.Wall.Format(time.DateOnly),
		DaysAway: int(calendar.Day(start).Sub(calendar.Day(sdk.At(now))) / day),
	}
	if !e.AllDay {
		event.Time = start.Wall.Format("15:04")
	}
	return event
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
