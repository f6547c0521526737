package ledger

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Scope says how many dates of a series a change reaches.
type Scope string

// The scopes.
const (
	ThisDate   Scope = "this"
	LaterDates Scope = "later" // this one too
	AllDates   Scope = "all"
)

// Dates are what the user means of an event. The zero Dates is all of it.
type Dates struct {
	// On is the day, or the start, of an occurrence, as an [Edit] spells it.
	On    string
	Scope Scope
	// Revision, if not zero, is the [Entry.Revision] that the user saw.
	Revision int
}

// pick returns the part of a series that dates name, and how far a change to it reaches.
func (l *Ledger) pick(s series, dates Dates) (sdk.Event, Scope, error) {
	current := s.current()
	switch {
	case dates.Revision != 0 && dates.Revision != s.Revision:
		return sdk.Event{}, "", fmt.Errorf("event %d: %w", s.ID, ErrStale)
	case len(current) == 0:
		return sdk.Event{}, "", fmt.Errorf("%w: event %d is not on the calendar", ErrInvalid, s.ID)
	}
	shown, scope := current[0], AllDates
	if dates.On != "" {
		var err error
		if shown, err = l.OccurrenceOn(current, dates.On); err != nil {
			return shown, "", err
		}
		scope = cmp.Or(dates.Scope, ThisDate)
	}
	if shown.RecurrenceID.IsZero() {
		return shown, AllDates, nil
	}
	if !calendar.Repeats(current[0]) { // the sender told of these dates alone
		return shown, ThisDate, nil
	}
	if before, _ := calendar.Split(current, shown.RecurrenceID); scope == LaterDates && len(before) == 0 {
		scope = AllDates
	}
	return shown, scope, nil
}

// OccurrenceOn returns the occurrence that takes place on a day, or starts at a time.
func (l *Ledger) OccurrenceOn(events []sdk.Event, on string) (sdk.Event, error) {
	return l.occurrenceOn(events, on, false)
}

func (l *Ledger) occurrenceOn(events []sdk.Event, on string, cancelled bool) (sdk.Event, error) {
	zone := l.Now().Location()
	at, err := parseTime(on, sdk.Zone{}, l.Now())
	if err != nil {
		return sdk.Event{}, fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	found := slices.DeleteFunc(calendar.Between(events, calendar.Day(at), calendar.Day(at), zone), func(o sdk.Event) bool {
		start, _ := Times(o, zone)
		asked, _ := Times(sdk.Event{Start: at, AllDay: calendar.IsDate(at)}, zone)
		return (o.Status == sdk.Cancelled) != cancelled || !strings.HasPrefix(start, asked)
	})
	if i := slices.IndexFunc(found, func(o sdk.Event) bool { return o.AllDay }); i >= 0 {
		return found[i], nil
	}
	switch {
	case len(found) == 0 && cancelled:
		return sdk.Event{}, fmt.Errorf("%w: no date of it on %s was cancelled", ErrInvalid, on)
	case len(found) == 0:
		return sdk.Event{}, fmt.Errorf("%w: it does not take place on %s", ErrInvalid, on)
	case len(found) > 1 && calendar.IsDate(at):
		return sdk.Event{}, fmt.Errorf("%w: it takes place more than once on %s; add the time of day", ErrInvalid, on)
	}
	return found[0], nil
}

// Edit corrects all of an event. Mail can then change it only through review.
func (l *Ledger) Edit(ctx context.Context, id int64, edit Edit) error {
	return l.do(ctx, func(st *Step) error {
		_, err := st.Edit(id, Dates{}, edit)
		return err
	})
}

// Edit corrects some dates of an event, and returns where the edited one now is.
// [LaterDates] become an event of their own.
func (st *Step) Edit(id int64, dates Dates, edit Edit) (edited Occurrence, err error) {
	now := st.ledger.Now()
	err = st.change(id, "edited by the user", func(s series) error {
		shown, scope, err := st.ledger.pick(s, dates)
		if err != nil {
			return err
		}
		edited.ID = id
		if edited.Event, err = edit.apply(shown, now); err != nil {
			return err
		}
		if calendar.Same(edited.Event, shown) && !edit.changesRepeat() {
			st.say("Nothing has changed in", shown)
			return nil
		}
		var wanted []sdk.Event
		switch st.sayWhen("Saved", edited.Event); scope {
		case ThisDate:
			if edit.changesRepeat() {
				return FieldError{RepeatField, "one date cannot repeat by itself; change the later dates too, or all"}
			}
			if head := s.current()[0]; calendar.Repeats(head) && head.AllDay != edited.Event.AllDay {
				edited.ID, err = st.detach(s, shown, edited.Event)
				return err
			}
			edited.Event.ThisAndFuture = false
			wanted = calendar.With(s.current(), edited.Event)
		case LaterDates:
			st.Summary += ", and later dates"
			edited.ID, err = st.editOnward(s, shown, edit)
			return err
		default:
			if wanted, err = edit.applyToAll(s.current(), shown, now); err != nil {
				return err
			}
			if calendar.Repeats(wanted[0]) {
				st.say("Saved all dates of", edited.Event)
			}
		}
		return st.rewrite(s, wanted, store.Version{Change: s.nextChange()})
	})
	return edited, err
}

// editOnward splits a series, as calendars do: few of them follow a "this and future" change.
func (st *Step) editOnward(s series, shown sdk.Event, edit Edit) (int64, error) {
	before, rest := calendar.Split(calendar.Plain(s.current()), shown.RecurrenceID)
	if len(before) == 0 || len(rest) == 0 {
		return 0, fmt.Errorf("%w: the series cannot be parted at that date", ErrInvalid)
	}
	if own, ok := calendar.Occurrence(rest, shown.RecurrenceID); ok {
		shown.ThisAndFuture = own.ThisAndFuture
	}
	rest, err := edit.applyToAll(rest, shown, st.ledger.Now())
	if err != nil {
		return 0, err
	}
	return st.part(s, before, rest)
}

// detach makes one date an event of its own. Some calendars show a date twice if only it, or only its series, is all-day.
func (st *Step) detach(s series, shown, edited sdk.Event) (int64, error) {
	shown.Status, shown.ThisAndFuture = sdk.Cancelled, false
	edited.RecurrenceID, edited.ThisAndFuture = sdk.Time{}, false
	return st.part(s, calendar.With(s.current(), shown), []sdk.Event{edited})
}

// part keeps some of a series, and makes a new event of the rest. The user's
// versions of the two halves name each other, so that they are undone together.
func (st *Step) part(s series, kept, rest []sdk.Event) (int64, error) {
	id, err := st.create(NewKey()+uidSuffix, Describe(s.Series).Mail, rest, []int64{s.ID})
	if err != nil {
		return 0, err
	}
	return id, st.rewrite(s, kept, store.Version{Change: s.nextChange(), Others: []int64{id}})
}

// rewrite adds the versions, of the user's and otherwise like model, that make a series fold to wanted.
func (st *Step) rewrite(s series, wanted []sdk.Event, model store.Version) error {
	model.State, model.ByUser, model.Epoch = store.Accepted, true, topEpoch(s.accepted())+1
	var err error
	add := func(e sdk.Event) {
		model.Event = e
		model.Event.Stamp, model.Event.Review = st.ledger.Now(), ""
		err = errors.Join(err, st.tx.AddVersion(s.Series, model))
	}
	want, have := byOccurrence(wanted), byOccurrence(s.current())
	isLeftOver := func(e sdk.Event) bool {
		_, ok := want[calendar.OccurrenceKey(e)]
		return !ok
	}
	if head := wanted[0]; head.RecurrenceID.IsZero() && (!calendar.Same(head, have[calendar.WholeSeries]) || slices.ContainsFunc(s.current(), isLeftOver)) {
		add(head)
	}
	standing := s.current()
	have = byOccurrence(standing)
	for _, e := range wanted {
		if !e.RecurrenceID.IsZero() && !calendar.Same(e, have[calendar.OccurrenceKey(e)]) {
			add(e)
		}
	}
	// No version is ever removed, so a change that is no longer wanted is overruled by the plain date.
	for _, e := range standing {
		if !isLeftOver(e) {
			continue
		}
		plain, planned := calendar.Occurrence(wanted, e.RecurrenceID)
		if !planned || calendar.OccurrenceKey(plain) != calendar.OccurrenceKey(e) {
			plain = e
			plain.Status, plain.ThisAndFuture = sdk.Cancelled, false
		}
		if !calendar.Same(plain, e) {
			add(plain)
		}
	}
	return err
}

func byOccurrence(events []sdk.Event) map[int64]sdk.Event {
	parts := make(map[int64]sdk.Event, len(events))
	for _, e := range events {
		parts[calendar.OccurrenceKey(e)] = e
	}
	return parts
}

const uidSuffix = "@emaildrop"

// NewKey returns a key for a [Draft].
func NewKey() string { return "own-" + strings.ToLower(rand.Text()) }

// A Draft is what a new event begins from.
type Draft struct {
	// Key makes a form that is sent twice add one event.
	Key string
	// Mail, if not zero, told of the event. Its sender's later mail can then find it.
	Mail  int64
	Event sdk.Event
}

// Add puts an event of the user's on the calendar.
func (st *Step) Add(draft Draft, edit Edit) (added Occurrence, err error) {
	e, now := draft.Event, st.ledger.Now()
	e.UID, e.Origin, e.Review, e.Confidence = draft.Key+uidSuffix, sdk.FromProse, "", 0
	edit.Title = cmp.Or(edit.Title, &e.Title)
	if e, err = edit.apply(e, now); err != nil {
		return added, err
	}
	events, err := Edit{Repeat: edit.Repeat, Days: edit.Days, Until: edit.Until}.applyToAll([]sdk.Event{e}, e, now)
	if err != nil {
		return added, err
	}
	added.Event = calendar.Nearest(events, now)
	st.sayWhen("Added", added.Event)
	added.ID, err = st.create(e.UID, draft.Mail, events, nil)
	return added, err
}

// create puts events on the calendar under a UID, unless that is there already.
func (st *Step) create(uid string, mail int64, events []sdk.Event, others []int64) (int64, error) {
	ids, err := st.tx.IDsWithUID(uid)
	if err != nil {
		return 0, err
	}
	if len(ids) == 0 {
		stored, err := st.tx.NewSeries(uid)
		if err != nil {
			return 0, err
		}
		ids = []int64{stored.ID}
	}
	for i := range events {
		events[i].UID, events[i].Origin = uid, sdk.FromProse
	}
	return ids[0], st.change(ids[0], "added by the user", func(s series) error {
		if len(s.current()) > 0 {
			return nil
		}
		v := store.Version{State: store.Accepted, Change: s.nextChange(), Others: others}
		if err := st.rewrite(s, events, v); err != nil || mail == 0 {
			return err
		}
		// Under the user's version lies the same as the mail's, by which the event has a sender.
		from, err := st.tx.Mail(mail)
		if err != nil {
			return err
		}
		v.Event, v.Others, v.Mail, v.Sender, v.Subject, v.Trace = events[0], nil, mail, from.Sender, from.Subject, from.Trace
		v.Event.Stamp = from.Received
		return st.tx.AddVersion(s.Series, v)
	})
}

// Delete takes all of an event off the calendar. No mail brings it back.
func (l *Ledger) Delete(ctx context.Context, id int64) error {
	return l.do(ctx, func(st *Step) error { return st.Delete(id, Dates{}) })
}

// Delete takes some dates of an event off the calendar.
func (st *Step) Delete(id int64, dates Dates) error {
	return st.change(id, "deleted by the user", func(s series) error {
		current := s.current()
		if len(current) == 0 && dates.On == "" {
			st.say("Deleted", s.lastShown())
			return nil
		}
		shown, scope, err := st.ledger.pick(s, dates)
		if err != nil {
			return err
		}
		if dates.On == "" || len(current) == 1 && !calendar.Repeats(current[0]) {
			scope = AllDates
		}
		st.say("Deleted", shown)
		on, wanted := calendar.Moment(shown.Start, st.ledger.Now().Location()), current[:1]
		switch scope {
		case ThisDate:
			st.Summary += " on " + on
			shown.Status, shown.ThisAndFuture = sdk.Cancelled, false
			wanted = calendar.With(current, shown)
		case LaterDates:
			st.Summary += " from " + on + " on"
			wanted, _ = calendar.Split(current, shown.RecurrenceID)
		default:
			wanted[0].Status, wanted[0].RecurrenceID = sdk.Cancelled, sdk.Time{}
		}
		return st.rewrite(s, wanted, store.Version{Change: s.nextChange()})
	})
}

// Restore puts a cancelled date of a series back on.
func (st *Step) Restore(id int64, on string) error {
	return st.change(id, "restored by the user", func(s series) error {
		current := s.current()
		o, err := st.ledger.occurrenceOn(current, on, true)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(current, func(e sdk.Event) bool {
			return e.ThisAndFuture && e.Status == sdk.Cancelled && calendar.OccurrenceKey(e) <= calendar.OccurrenceKey(o)
		}) {
			return fmt.Errorf("%w: the series has ended by %s; give it a later last date", ErrInvalid, on)
		}
		wanted := slices.DeleteFunc(current, func(e sdk.Event) bool { return calendar.OccurrenceKey(e) == calendar.OccurrenceKey(o) })
		o.Title = wanted[0].Title
		st.sayWhen("Put back", o)
		return st.rewrite(s, wanted, store.Version{Change: s.nextChange()})
	})
}

// Undo takes back the last change that made a difference to an event.
func (l *Ledger) Undo(ctx context.Context, id int64) error {
	return l.do(ctx, func(st *Step) error { return st.Undo(id, 0) })
}

// Undo is [Ledger.Undo], for the revision that the user saw if that is not zero.
func (st *Step) Undo(id int64, revision int) error {
	return st.change(id, "undone by the user", func(s series) error {
		if revision != 0 && revision != s.Revision {
			return fmt.Errorf("event %d: %w", id, ErrStale)
		}
		st.say("Took back the last change to", s.lastShown())
		for before := s.current(); calendar.SameSeries(before, s.current()); {
			half, err := s.undoLast(st.tx)
			if err != nil {
				return err
			}
			if half != 0 {
				return st.undoOtherHalf(half, id)
			}
		}
		return nil
	})
}

func (st *Step) undoOtherHalf(id, of int64) error {
	return st.change(id, "undone by the user", func(s series) error {
		half, err := s.undoLast(st.tx)
		if err == nil && half != of {
			err = fmt.Errorf("%w: the series was parted in two, and its other half, event %d, has changed since; undo that first", ErrInvalid, id)
		}
		return err
	})
}

// undoLast takes back the newest change. If that parted a series, it returns the other half.
func (s series) undoLast(tx store.Tx) (half int64, _ error) {
	var mailed, own []store.Version
	newest := s.lastChange()
	for _, v := range s.Versions {
		switch {
		case v.State != store.Accepted || v.Change != newest:
		case !v.ByUser:
			mailed = append(mailed, v)
		default:
			if own = append(own, v); len(v.Others) > 0 {
				half = v.Others[0]
			}
		}
	}
	if len(mailed)+len(own) == 0 {
		return 0, fmt.Errorf("%w: event %d has no change to undo", ErrInvalid, s.ID)
	}
	if half != 0 { // no mail asked for it, so there is nothing to accept after all
		own, mailed = append(own, mailed...), nil
	}
	return half, errors.Join(s.setState(tx, mailed, store.Rejected), s.setState(tx, own, store.Moot))
}
