package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// An Edit is the user's correction of an event. A nil field stays as it is.
type Edit struct {
	Title, Location *string
	// Start and End are "2027-01-30 15:00" in the user's zone, or plain dates
	// for an all-day event, End being its last day. An empty End is none.
	Start, End *string
}

// ErrInvalid is wrapped by the error for an [Edit] or a step that cannot be made.
var ErrInvalid = errors.New("that cannot be done")

// Times returns an event's start and end as an [Edit] spells them.
func Times(e sdk.Event, zone *time.Location) (start, end string) {
	spell := func(t sdk.Time, daysBack int) string {
		switch {
		case t.IsZero():
			return ""
		case e.AllDay:
			return t.Wall.AddDate(0, 0, -daysBack).Format(time.DateOnly)
		}
		return t.Instant().In(zone).Format(minuteLayout)
	}
	return spell(e.Start, 0), spell(e.End, 1)
}

const minuteLayout = "2006-01-02 15:04"

func (edit Edit) apply(e sdk.Event, zone *time.Location) (_ sdk.Event, err error) {
	e.Title, e.Location = *cmp.Or(edit.Title, &e.Title), *cmp.Or(edit.Location, &e.Location)
	oldStart, oldEnd := Times(e, zone)
	start, end := *cmp.Or(edit.Start, &oldStart), *cmp.Or(edit.End, &oldEnd)
	if start == oldStart && end == oldEnd {
		return calendar.Admit(e)
	}
	old := e
	if e.Start, err = parseTime(start, old.Start.Zone, zone); err != nil {
		return e, err
	}
	e.AllDay, e.End = calendar.IsDate(e.Start), sdk.Time{}
	switch {
	case end == "", end == oldEnd && e.AllDay != old.AllDay:
	case end == oldEnd && (edit.End == nil || !e.Start.Instant().Before(old.End.Instant())): // keep the length
		e.End = sdk.Time{Wall: e.Start.Wall.Add(old.End.Instant().Sub(old.Start.Instant())), Zone: e.Start.Zone}
	default:
		if e.End, err = parseTime(end, e.Start.Zone, zone); err != nil {
			return e, err
		}
		if calendar.IsDate(e.End) != e.AllDay {
			return e, errors.New("give both start and end a time of day, or neither")
		}
		if e.AllDay {
			e.End.Wall = e.End.Wall.AddDate(0, 0, 1)
		}
	}
	return calendar.Admit(e)
}

// parseTime reads text on the user's clock, and keeps the event in its own zone if it can.
func parseTime(text string, own sdk.Zone, user *time.Location) (sdk.Time, error) {
	text = strings.Replace(strings.TrimSpace(text), "T", " ", 1)
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		return sdk.Time{Wall: date}, nil
	}
	at, err := time.ParseInLocation(minuteLayout, text, user)
	if err != nil {
		return sdk.Time{}, fmt.Errorf(`%q is not a time such as "2027-01-30 15:00" or a date such as "2027-01-30"`, text)
	}
	if location, err := time.LoadLocation(own.Name); err == nil && own.Name != "" && own.Name != "UTC" && len(own.Rules) == 0 {
		at = at.In(location)
	}
	return sdk.At(at), nil
}

// edit adds the user's version of event, unless the edit changes nothing.
func (l *Ledger) edit(tx store.Tx, s series, event sdk.Event, edit Edit, change int) error {
	edited, err := edit.apply(event, l.Now().Location())
	if err != nil {
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	if calendar.Same(edited, event) {
		return nil
	}
	return l.overrule(tx, s, edited, change)
}

func (l *Ledger) overrule(tx store.Tx, s series, event sdk.Event, change int) error {
	event.Stamp, event.Review = l.Now(), ""
	return tx.AddVersion(s.Series, store.Version{
		Version: calendar.Version{Event: event, Epoch: topEpoch(s.accepted()) + 1, ByUser: true},
		State:   store.Accepted, Change: change,
	})
}

// Edit corrects an event on the calendar. Mail can then change it only through review.
func (l *Ledger) Edit(ctx context.Context, id int64, edit Edit) error {
	return l.change(ctx, id, "edited by the user", func(tx store.Tx, s series) error {
		current := s.current()
		if len(current) == 0 {
			return fmt.Errorf("%w: event %d is not on the calendar", ErrInvalid, id)
		}
		return l.edit(tx, s, current[0], edit, s.nextChange())
	})
}

// Delete takes an event off the calendar. No mail brings it back.
func (l *Ledger) Delete(ctx context.Context, id int64) error {
	return l.change(ctx, id, "deleted by the user", func(tx store.Tx, s series) error {
		current := s.current()
		if len(current) == 0 {
			return nil
		}
		deleted := current[0]
		deleted.Status, deleted.RecurrenceID = sdk.Cancelled, sdk.Time{}
		return l.overrule(tx, s, deleted, s.nextChange())
	})
}

// Undo takes back the last change that made a difference to an event.
func (l *Ledger) Undo(ctx context.Context, id int64) error {
	return l.change(ctx, id, "undone by the user", func(tx store.Tx, s series) error {
		for before := s.current(); calendar.SameSeries(before, s.current()); {
			last := slices.DeleteFunc(slices.Clone(s.Versions), func(v store.Version) bool { return v.State != store.Accepted })
			if len(last) == 0 {
				return fmt.Errorf("%w: event %d has no change to undo", ErrInvalid, id)
			}
			newest := slices.MaxFunc(last, func(a, b store.Version) int { return cmp.Compare(a.Change, b.Change) }).Change
			var mailed, own []store.Version
			for _, v := range last {
				if v.Change == newest && v.ByUser {
					own = append(own, v)
				} else if v.Change == newest {
					mailed = append(mailed, v)
				}
			}
			if err := errors.Join(s.setState(tx, mailed, store.Rejected), s.setState(tx, own, store.Moot)); err != nil {
				return err
			}
		}
		return nil
	})
}

func (l *Ledger) change(ctx context.Context, id int64, cause string, apply func(store.Tx, series) error) error {
	return l.store.Update(ctx, func(tx store.Tx) error {
		stored, err := tx.Series(id)
		if err != nil {
			return err
		}
		s := series{stored}
		before, trace := s.current(), Describe(stored).Trace
		if err := apply(tx, s); err != nil {
			return err
		}
		_, err = l.commit(tx, s, before, trace, cause)
		return err
	})
}
