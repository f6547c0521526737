package ledger_test

import (
	"cmp"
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
	t     testing.TB
	mails int
}

func newRig(tb testing.TB) *rig {
	tb.Helper()
	dir := tb.TempDir()
	db, err := store.Open(tb.Context(), dir)
	if err != nil {
		tb.Fatal(err)
	}
	log, err := audit.Open(dir)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { db.Close(); log.Close() })
	return &rig{Ledger: ledger.New(db, log, func() time.Time { return now }), Store: db, t: tb}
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
	teacher  = sender{"duarte@mail.school.example", store.Polled, ""}
	club     = sender{"coach@club.example", store.Polled, ""}
	stranger = sender{"x@evil.example", store.Polled, "not trusted"}
	forger   = sender{school.address, store.Polled, "not confirmed"}
	user     = sender{"me@home.example", store.Handed, ""}
)

// mail records a new mail. Events without a Stamp are newer than all before them.
func (r *rig) mail(from sender, events ...sdk.Event) []ledger.Outcome {
	r.t.Helper()
	return r.read(from, ledger.Reading{Events: events})
}

func (r *rig) change(from sender, changes ...sdk.Change) []ledger.Outcome {
	r.t.Helper()
	return r.read(from, ledger.Reading{Changes: changes})
}

func (r *rig) read(from sender, reading ledger.Reading) []ledger.Outcome {
	r.t.Helper()
	r.mails++
	return r.reread(r.mails, from, reading)
}

// reread records a reading of the mail with that number.
func (r *rig) reread(number int, from sender, reading ledger.Reading) (outcomes []ledger.Outcome) {
	r.t.Helper()
	r.must(r.Store.Update(r.t.Context(), func(tx store.Tx) (err error) {
		mail, reading := r.admit(tx, number, from, reading)
		outcomes, err = r.Record(tx, mail, reading, from.doubt)
		return err
	}))
	return outcomes
}

// admit stores a mail, and checks its reading as the host does.
func (r *rig) admit(tx store.Tx, number int, from sender, reading ledger.Reading) (store.Mail, ledger.Reading) {
	r.t.Helper()
	mail := store.Mail{Trace: "t", Digest: fmt.Sprint(number), Way: from.way, Sender: from.address, Subject: reading.Mail.Subject, Received: now, Due: now}
	reading.Mail.Sent = now.Add(time.Duration(number) * time.Minute)
	reading.Events, reading.Changes = slices.Clone(reading.Events), slices.Clone(reading.Changes)
	var err error
	for i, event := range reading.Events {
		event.Stamp = cmp.Or(event.Stamp, reading.Mail.Sent)
		reading.Events[i], err = calendar.Admit(event)
		r.must(err)
	}
	for i, change := range reading.Changes {
		reading.Changes[i], err = calendar.AdmitChange(change)
		r.must(err)
	}
	r.must(tx.Enqueue(&mail, nil))
	r.must(tx.SaveMail(mail))
	return mail, reading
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

// wantWaiting checks the review list against "verb Title DAY HH:MM: codes".
func (r *rig) wantWaiting(want ...string) []ledger.Item {
	r.t.Helper()
	items, err := r.Waiting(r.t.Context())
	r.must(err)
	var got []string
	for _, item := range items {
		got = append(got, fmt.Sprintf("%s %s: %s", item.Verb(), strings.TrimPrefix(spell(item.Event), "no "), strings.Trim(fmt.Sprint(item.Codes), "[]")))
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
	read := r.Store.Read(r.t.Context())
	ids, err := read.IDsWithUID(uid)
	r.must(err)
	found, err := read.Series(ids[0])
	r.must(err)
	for _, event := range ledger.Describe(found).Events {
		if event.Status == sdk.Cancelled {
			event = sdk.Event{Status: sdk.Cancelled, Start: event.RecurrenceID}
		}
		text += spell(event) + "; "
	}
	return text
}

// forward is a mail that passes on one of the school's.
func forward(events ...sdk.Event) ledger.Reading {
	return ledger.Reading{Mail: sdk.Mail{Text: "From: <" + school.address + ">"}, Events: events}
}

func date(day int) sdk.Time { return sdk.Date(2027, time.March, day) }

func weekly(e sdk.Event) sdk.Event {
	e.RRule = "FREQ=WEEKLY;COUNT=4"
	return e
}

func saying(quote string, e sdk.Event) sdk.Event {
	e.Evidence = quote
	return e
}

// dates spells every occurrence on the calendar, in order.
func (r *rig) dates() string {
	r.t.Helper()
	var all []sdk.Event
	for _, entry := range r.entries() {
		all = append(all, calendar.From(entry.Events, time.Time{}, 100)...)
	}
	slices.SortStableFunc(all, func(a, b sdk.Event) int {
		return cmp.Or(a.Start.Wall.Compare(b.Start.Wall), cmp.Compare(a.Title, b.Title))
	})
	var spelt []string
	for _, e := range all {
		if e.Status != sdk.Cancelled {
			spelt = append(spelt, spell(e))
		}
	}
	return strings.Join(spelt, ", ")
}

func (r *rig) wantDates(want string) {
	r.t.Helper()
	if got := r.dates(); got != want {
		r.t.Fatalf("the calendar has\n%s, want\n%s", got, want)
	}
}
