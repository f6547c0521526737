package ledger_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/trust"
	"github.com/emaildrop/emaildrop/sdk"
)

// A writer makes up mail from so few titles, days and numbers that all of it collides.
type writer struct{ *rand.Rand }

func pick[T any](w writer, options ...T) T { return options[w.IntN(len(options))] }

func (w writer) start() sdk.Time {
	day := pick(w, 8, 9, 15)
	return pick(w, date(day), march(day, 16), march(day, 16), march(day, 17))
}

func (w writer) event() sdk.Event {
	e := prose(pick(w, "Choir", "Board meeting", "Choir meeting"), w.start())
	e.Reference, e.Location = pick(w, "", "", "REF-12345"), pick(w, "", "Hall")
	switch w.IntN(8) {
	case 0:
		e = cancelled(e)
	case 1:
		e = movedFrom(w.start(), e)
	case 2, 3:
		e = weekly(e)
	case 4:
		e.UID, e.Origin, e.Sequence = "meeting", sdk.FromInvitation, w.IntN(3)
	}
	return e
}

func (w writer) change() sdk.Change {
	c := sdk.Change{
		Intent: pick(w, sdk.Move, sdk.Move, sdk.Cancel, sdk.Skip, sdk.EndSeries, sdk.Reinstate, sdk.Remind),
		Target: sdk.Target{Words: pick(w, "", "choir", "board meeting"), Start: pick(w, undated, w.start()), Reference: pick(w, "", "", "REF-12345")},
	}
	if c.Intent == sdk.Move {
		c.New = pick(w, sdk.Revision{Start: w.start()}, sdk.Revision{Shift: time.Hour}, sdk.Revision{Clock: berlinClock(9), Onward: true})
	}
	return c
}

func (w writer) mail(number int) (sender, ledger.Reading) {
	from := sender{pick(w, school.address, school.address, teacher.address, club.address, "a@gmail.com", "b@gmail.com"), pick(w, store.Polled, store.Handed), ""}
	reading := ledger.Reading{Mail: sdk.Mail{
		MessageID: fmt.Sprint(number), InReplyTo: pick(w, "", fmt.Sprint(w.IntN(number+1))), Text: pick(w, "", school.address), Subject: pick(w, "Dates", "Re: Dates"),
	}}
	for range w.IntN(3) {
		reading.Events = append(reading.Events, w.event())
	}
	for range w.IntN(3) {
		reading.Changes = append(reading.Changes, w.change())
	}
	return from, reading
}

// byID returns every series that has been on the calendar.
func (r *rig) byID() map[int64]*store.Series {
	list, err := r.Store.Read(r.t.Context()).SeriesAccepted()
	r.must(err)
	all := map[int64]*store.Series{}
	for _, s := range list {
		all[s.ID] = s
	}
	return all
}

func shown(s *store.Series) []sdk.Event { return ledger.Describe(s).Events }

func TestNoMailChangesAnothersEventAndEveryChangeCanBeUndone(t *testing.T) {
	var changed, held int
	for seed := range uint64(20) {
		w, r := writer{rand.New(rand.NewPCG(12, seed))}, newRig(t)
		for number := range 25 {
			before := r.byID()
			from, reading := w.mail(number)
			r.read(from, reading)
			after := r.byID()
			for _, id := range slices.Sorted(maps.Keys(before)) {
				was := before[id]
				if calendar.SameSeries(shown(was), shown(after[id])) {
					continue
				}
				if changed++; was.Owner != "" && trust.Organisation(was.Owner) != trust.Organisation(from.address) {
					t.Fatalf("seed %d, mail %d: %s changed an event of %s", seed, number, from.address, was.Owner)
				}
				if w.IntN(2) == 0 {
					r.wantUndone(was)
				}
			}
			items, err := r.Waiting(t.Context())
			r.must(err)
			if held += len(items); len(items) > 0 {
				r.decideAndUndo(w, pick(w, items...))
			}
		}
	}
	if changed < 50 || held < 50 {
		t.Errorf("the mails made only %d changes and %d items", changed, held)
	}
}

func (r *rig) wantUndone(was *store.Series) {
	r.t.Helper()
	r.must(r.Undo(r.t.Context(), was.ID))
	if got := shown(r.byID()[was.ID]); !calendar.SameSeries(got, shown(was)) {
		r.t.Fatalf("undoing gave\n%+v, not\n%+v", got, shown(was))
	}
}

func (r *rig) decideAndUndo(w writer, item ledger.Item) {
	r.t.Helper()
	ctx, before := r.t.Context(), r.byID()
	switch answer := w.IntN(4); {
	case answer == 0:
		r.must(r.Reject(ctx, item.ID))
	case answer == 1 && item.KeepsBoth:
		r.must(r.KeepBoth(ctx, item.ID))
	case answer == 2 && len(item.Others) > 0:
		r.must(r.AcceptFor(ctx, item.ID, item.Others[0].ID))
	default:
		r.must(r.Accept(ctx, item.ID, ledger.Edit{}))
	}
	after := r.byID()
	for _, id := range slices.Sorted(maps.Keys(before)) {
		was := before[id]
		if !calendar.SameSeries(shown(was), shown(after[id])) {
			r.wantUndone(was)
		}
	}
}
