package ledger_test

import (
	"slices"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

// readOfOld records the school's next mail as the first release did, whose events had no kind.
func (r *rig) readOfOld(events ...sdk.Event) {
	r.t.Helper()
	r.mails++
	r.must(r.Store.Update(r.t.Context(), func(tx store.Tx) error {
		mail, reading := r.admit(tx, r.mails, school, ledger.Reading{Events: events})
		for i := range reading.Events {
			reading.Events[i].Kind = ""
		}
		_, err := r.Record(tx, mail, reading, "")
		return err
	}))
}

func deadline(e sdk.Event) sdk.Event {
	e.Kind = sdk.KindDeadline
	return e
}

func doubted(e sdk.Event) sdk.Event {
	e.Review = "no title"
	return e
}

func TestAnotherReaderAddsNoDuplicate(t *testing.T) {
	const quote = "Join us on Friday the 5th at six"
	type events = []sdk.Event
	for name, c := range map[string]struct {
		old, anew   events
		want, waits string
	}{
		"other titles": {
			events{prose("Dear parents", date(4)), at("Gym", prose("Join us", march(5, 18)))},
			events{prose("Book fair", date(4)), at("Hall", prose("Concert", march(5, 18)))},
			"Dear parents 4, Join us 5 18:00 @Gym", "",
		},
		"a series":           {events{weekly(prose("Weekly", march(22, 16)))}, events{weekly(prose("Choir", march(22, 16)))}, "Weekly 22 16:00, Weekly 29 16:00, Weekly 5 16:00, Weekly 12 16:00", ""},
		"no longer doubted":  {events{doubted(prose("Tuesday", march(16, 9)))}, events{prose("Trip", march(16, 9))}, "Trip 16 09:00", ""},
		"still doubted":      {events{doubted(prose("Tuesday", march(16, 9)))}, events{doubted(prose("Trip", march(16, 9)))}, "", "add Tuesday 16 09:00: reader_doubt"},
		"doubted only now":   {events{prose("Trip", march(16, 9))}, events{doubted(prose("Museum trip", march(16, 9)))}, "Trip 16 09:00", ""},
		"a time at last":     {events{prose("Concert", date(5))}, events{prose("Spring concert", march(5, 18))}, "Concert 5 18:00", ""},
		"a time and a title": {events{prose("Join us", date(5))}, events{prose("Concert", march(5, 18))}, "Join us 5", ""},
		"a deadline":         {events{prose("Slips", march(4, 15))}, events{deadline(prose("Return the form", date(4)))}, "Slips 4 15:00", ""},
		"an event and its deadline": {
			events{prose("Outing", date(4))}, events{deadline(prose("Pay", date(4))), prose("Trip", date(4))}, "Outing 4, Pay 4", "",
		},
		"dates as a series": {
			events{prose("Choir", march(8, 16)), prose("Choir", march(15, 16))}, events{weekly(prose("Choir", march(8, 16)))},
			"Choir 8 16:00, Choir 15 16:00", "",
		},
		"one that was missed": {
			events{saying(quote, prose("Talk", march(5, 15)))}, events{saying(quote, prose("Talk", march(5, 16))), saying(quote, prose("Talk", march(5, 15)))},
			"Talk 5 15:00, Talk 5 16:00", "",
		},
		"another hour": {
			events{saying(quote, prose("Join us", march(5, 6)))}, events{saying(quote+".", prose("Concert", march(5, 18)))},
			"Join us 5 06:00", "update Join us 5 18:00: unsure",
		},
		"another day": {
			events{saying(quote, prose("Join us", march(12, 18)))}, events{saying(quote, prose("Concert", march(5, 18)))},
			"Join us 12 18:00", "update Join us 5 18:00: unsure",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.readOfOld(c.old...)
			for range 2 {
				r.reread(1, school, ledger.Reading{Events: c.anew})
				r.wantDates(c.want)
				r.wantWaiting(slices.DeleteFunc([]string{c.waits}, func(s string) bool { return s == "" })...)
			}
		})
	}
}

func TestAnotherReaderKeepsWhatHasHappenedSince(t *testing.T) {
	r := newRig(t)
	r.readOfOld(prose("Deleted", march(4, 9)), doubted(prose("Rejected", date(5))), prose("Moved", march(6, 9)), prose("Cancelled", march(7, 9)), prose("Edited", march(8, 9)))
	r.must(r.Reject(t.Context(), r.wantWaiting("add Rejected 5: reader_doubt")[0].ID))
	entries := r.entries()
	r.must(r.Delete(t.Context(), entries[0].ID))
	r.must(r.Edit(t.Context(), entries[3].ID, ledger.Edit{Start: new("2027-03-18 09:00")}))
	r.readOfOld(movedFrom(date(6), prose("Moved", march(16, 9))), cancelled(prose("Cancelled", march(7, 9))))

	r.reread(1, school, ledger.Reading{Events: []sdk.Event{
		prose("Fair", march(4, 9)), prose("Trip", march(5, 9)), prose("Play", march(6, 9)), prose("Quiz", march(7, 9)), prose("Talk", march(8, 9)),
	}})
	r.reread(2, school, ledger.Reading{Changes: []sdk.Change{
		move(about("play", date(6)), sdk.Revision{Start: march(16, 9)}), intent(sdk.Cancel, about("quiz", date(7))),
	}})
	r.wantDates("Moved 16 09:00, Edited 18 10:00")
	r.wantWaiting()
}

func TestAChangeSparesWhatItsOwnMailAdded(t *testing.T) {
	r := newRig(t)
	reading := ledger.Reading{
		Events:  []sdk.Event{prose("Choir", march(8, 17))},
		Changes: []sdk.Change{move(about("choir", date(8)), sdk.Revision{Shift: time.Hour})},
	}
	r.read(school, reading)
	r.reread(1, school, reading)
	r.wantDates("Choir 8 17:00")
}

func TestAQuestionStaysOneWhenItsMailIsReadAgain(t *testing.T) {
	r := newRig(t)
	r.mail(school, prose("Choir", march(8, 17)), prose("Choir", march(15, 17)))
	reading := ledger.Reading{Changes: []sdk.Change{move(about("choir", undated), sdk.Revision{Shift: time.Hour})}}
	r.read(school, reading)
	first := r.wantWaiting("update Choir 8 18:00: unsure")[0]
	if outcomes := r.reread(2, school, reading); len(outcomes) != 1 || outcomes[0].Action != ledger.Held {
		t.Errorf("outcomes: %+v", outcomes)
	}
	if r.wantWaiting("update Choir 8 18:00: unsure")[0].ID != first.ID {
		t.Error("the item has another id")
	}
}

func TestAnInvitationThatWaitsIsKnownAgain(t *testing.T) {
	r := newRig(t)
	r.mail(school, prose("Budget meeting", march(9, 10)))
	for range 2 {
		r.mail(club, at("Hall", invitation(0, "Budget meeting", march(9, 10))))
		r.wantDates("Budget meeting 9 10:00")
		r.wantWaiting("update Budget meeting 9 10:00 @Hall: not_owner")
	}
}
