package ledger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/audit"
	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

var now = time.Date(2027, time.March, 1, 12, 0, 0, 0, time.UTC)

// A rig is a ledger on a new store.
type rig struct {
	*ledger.Ledger
	Store *store.Store
	t     *testing.T
	mails int
}

func newRig(t *testing.T) *rig {
	t.Helper()
	dir := t.TempDir()
	db, err := store.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	log, err := audit.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close(); log.Close() })
	return &rig{Ledger: ledger.New(db, log, func() time.Time { return now }), Store: db, t: t}
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// A sender says who a mail is from and how it came.
type sender struct {
	address string
	way     store.Way
	doubt   string
}

var (
	school   = sender{"office@school.example", store.Polled, ""}
	club     = sender{"coach@club.example", store.Polled, ""}
	stranger = sender{"x@evil.example", store.Polled, "not trusted"}
	forger   = sender{school.address, store.Polled, "not confirmed"}
	user     = sender{"me@home.example", store.Handed, ""}
)

// mail records a new mail. Events without a Stamp are newer than all before them.
func (r *rig) mail(from sender, events ...sdk.Event) {
	r.t.Helper()
	r.mails++
	mail := store.Mail{Trace: "t", Digest: fmt.Sprint(r.mails), Way: from.way, Sender: from.address, Received: now, Due: now}
	events = slices.Clone(events)
	for i, event := range events {
		if event.Stamp.IsZero() {
			event.Stamp = now.Add(time.Duration(r.mails) * time.Minute)
		}
		var err error
		events[i], err = calendar.Admit(event)
		r.must(err)
	}
	r.must(r.Store.Update(r.t.Context(), func(tx store.Tx) (err error) {
		if err = tx.Enqueue(&mail, nil); err == nil {
			_, err = r.Record(tx, mail, events, from.doubt)
		}
		return err
	}))
}

func spell(e sdk.Event) string {
	text := e.Title + " " + e.Start.Wall.Format("2 15:04")
	if e.AllDay {
		text = e.Title + " " + e.Start.Wall.Format("2")
	}
	if e.Location != "" {
		text += " @" + e.Location
	}
	if e.Status == sdk.Cancelled {
		text = "no " + text
	}
	return text
}

func (r *rig) entries() []ledger.Entry {
	r.t.Helper()
	entries, err := r.Entries(r.t.Context())
	r.must(err)
	return entries
}

// calendar spells each series as "Title DAY HH:MM", with its changes after a "+".
func (r *rig) calendar() (lines []string) {
	r.t.Helper()
	for _, entry := range r.entries() {
		var parts []string
		for _, event := range entry.Events {
			parts = append(parts, spell(event))
		}
		if parts != nil {
			lines = append(lines, strings.Join(parts, " + "))
		}
	}
	slices.Sort(lines)
	return lines
}

func (r *rig) wantCalendar(want ...string) {
	r.t.Helper()
	if got := r.calendar(); !slices.Equal(got, want) {
		r.t.Fatalf("the calendar has %q, want %q", got, want)
	}
}

// wantWaiting checks the review list against "verb Title DAY HH:MM: reason".
func (r *rig) wantWaiting(want ...string) []ledger.Item {
	r.t.Helper()
	items, err := r.Waiting(r.t.Context())
	r.must(err)
	var got []string
	for _, item := range items {
		got = append(got, fmt.Sprintf("%s %s: %s", item.Verb(), strings.TrimPrefix(spell(item.Event), "no "), item.Reason))
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("waiting: %q, want %q", got, want)
	}
	return items
}

// march returns a time on a day of March 2027, in Berlin.
func march(day, hour int) sdk.Time {
	return sdk.Time{Wall: time.Date(2027, time.March, day, hour, 0, 0, 0, time.UTC), Zone: sdk.Zone{Name: "Europe/Berlin"}}
}

func invitation(sequence int, title string, start sdk.Time) sdk.Event {
	return sdk.Event{UID: "meeting", Origin: sdk.FromInvitation, Sequence: sequence, Title: title, Start: start}
}

func prose(title string, start sdk.Time) sdk.Event {
	return sdk.Event{UID: title + start.Wall.String(), Title: title, Start: start, AllDay: calendar.IsDate(start)}
}

func cancelled(e sdk.Event) sdk.Event {
	e.Status = sdk.Cancelled
	return e
}

func daily(e sdk.Event) sdk.Event {
	e.RRule = "FREQ=DAILY;COUNT=10"
	return e
}

func instead(of sdk.Time, e sdk.Event) sdk.Event {
	e.RecurrenceID = of
	return e
}

func at(place string, e sdk.Event) sdk.Event {
	e.Location = place
	return e
}

func movedFrom(former sdk.Time, e sdk.Event) sdk.Event {
	e.MovedFrom = former
	return e
}

// series spells what stands under one UID.
func (r *rig) series(uid string) (text string) {
	r.t.Helper()
	found, err := r.Store.Read(r.t.Context()).SeriesWithUID(uid)
	r.must(err)
	for _, event := range ledger.Describe(found[0]).Events {
		if event.Status == sdk.Cancelled {
			event = sdk.Event{Status: sdk.Cancelled, Start: event.RecurrenceID}
		}
		text += spell(event) + "; "
	}
	return text
}
