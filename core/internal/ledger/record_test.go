package ledger_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/sdk"
)

func TestInvitationsUpdateAndCancel(t *testing.T) {
	r := newRig(t)
	r.mail(school, daily(invitation(0, "Standup", march(8, 9))))
	r.mail(school, instead(march(9, 9), invitation(1, "Standup", march(9, 11))))
	r.mail(school, instead(march(10, 9), cancelled(invitation(1, "Standup", march(10, 9)))))
	r.wantCalendar("Standup 8 09:00 + Standup 9 11:00 + no Standup 10 09:00")

	r.mail(school, daily(invitation(2, "Sync", march(8, 9))))
	r.wantCalendar("Sync 8 09:00 + Standup 9 11:00 + no Standup 10 09:00")

	r.mail(school, daily(invitation(3, "Sync", march(8, 14))))
	r.wantCalendar("Sync 8 14:00") // the changed occurrences were of the old plan

	r.mail(school, cancelled(invitation(4, "", sdk.Time{})))
	r.wantCalendar()
	r.wantWaiting()
}

func TestOrderAndRepeatsDoNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	r := newRig(t)
	for round := range 40 {
		versions := make([]sdk.Event, 2+random.IntN(5))
		for i := range versions {
			e := daily(invitation(random.IntN(3), fmt.Sprint("T", random.IntN(2)), march(8, 9+random.IntN(2))))
			if random.IntN(2) == 0 {
				day := 9 + random.IntN(2)
				e.RRule, e.RecurrenceID, e.Start = "", march(day, 9), march(day, 9+random.IntN(2))
			}
			if random.IntN(4) == 0 {
				e.Status = sdk.Cancelled
			}
			e.Stamp = now.Add(time.Duration(random.IntN(3)) * time.Hour)
			versions[i] = e
		}
		var results []string
		for order := range 3 {
			uid := fmt.Sprint(round, "/", order)
			arrivals := append(slices.Clone(versions), versions[:random.IntN(len(versions))]...)
			random.Shuffle(len(arrivals), func(i, j int) { arrivals[i], arrivals[j] = arrivals[j], arrivals[i] })
			for _, e := range arrivals {
				e.UID = uid
				r.mail(school, e)
			}
			results = append(results, r.series(uid))
		}
		if len(slices.Compact(slices.Clone(results))) != 1 {
			t.Fatalf("round %d: three orders gave %q", round, results)
		}
	}
	r.wantWaiting()
}

func TestProseMakesNoDuplicate(t *testing.T) {
	r := newRig(t)
	r.mail(school, at("Gym", prose("Spring Concert", march(12, 18))))
	r.mail(school, prose("The spring concert", march(12, 18)))
	r.mail(school, prose("Concert", sdk.Date(2027, time.March, 12)))
	r.mail(teacher, prose("An evening of song", march(12, 18)))
	r.read(user, forward(at("the school gym", prose("Spring Concert", march(12, 18)))))
	r.read(stranger, forward(prose("Spring Concert", march(12, 18))))
	r.wantCalendar("Spring Concert 12 18:00 @Gym")
	r.wantWaiting()
}

func TestProseKeepsDifferentEventsApart(t *testing.T) {
	r := newRig(t)
	r.mail(school, prose("Conference", march(12, 15)), prose("Conference", march(12, 16)))
	r.mail(school, prose("Conference", march(12, 16)), prose("Conference", march(12, 17)), prose("Conference", march(12, 15)))
	r.mail(school, prose("Grade 3 play", march(13, 9)))
	r.mail(school, prose("Grade 4 play", march(13, 9)))
	r.mail(club, prose("Soccer", march(14, 9)))
	r.mail(club, prose("Soccer photos", march(14, 11)))
	r.wantCalendar("Conference 12 15:00", "Conference 12 16:00", "Conference 12 17:00",
		"Grade 3 play 13 09:00", "Grade 4 play 13 09:00", "Soccer 14 09:00", "Soccer photos 14 11:00")
}

func TestProseMovesAndCancels(t *testing.T) {
	first := at("Hall", prose("Piano recital", march(6, 15)))
	moved := movedFrom(march(6, 15), prose("Recital", march(13, 16)))
	first.Stamp, moved.Stamp = now.Add(-2*time.Hour), now.Add(-time.Hour)

	r := newRig(t)
	r.mail(school, first)
	r.mail(school, moved)
	r.read(user, forward(first))
	r.wantCalendar("Piano recital 13 16:00 @Hall")
	r.mail(school, prose("Piano recital", march(13, 17)))
	r.must(r.Accept(t.Context(), r.wantWaiting("cancel Piano recital 13 16:00 @Hall: replaced")[0].ID, ledger.Edit{}))
	r.wantCalendar("Piano recital 13 17:00")
	r.mail(school, cancelled(prose("Recital", sdk.Date(2027, time.March, 13))))
	r.wantCalendar()

	r = newRig(t)
	r.mail(school, moved)
	r.mail(school, first)
	r.wantCalendar("Recital 13 16:00")
}

func TestProseAboutASeriesMeansOneOccurrence(t *testing.T) {
	r := newRig(t)
	r.mail(school, daily(invitation(0, "Swim lesson", march(8, 16))))
	r.mail(school, prose("Swim lesson", march(9, 16)))
	r.wantCalendar("Swim lesson 8 16:00")
	r.mail(school, cancelled(prose("Swim lesson", march(10, 16))))
	r.wantCalendar("Swim lesson 8 16:00 + no Swim lesson 10 16:00")
}

func TestAnInvitationTakesOverItsAnnouncement(t *testing.T) {
	r := newRig(t)
	r.mail(school, prose("Budget meeting", march(9, 10)))
	r.mail(school, at("Room 4", invitation(0, "Budget meeting 2027", march(9, 10))))
	r.mail(school, invitation(1, "Budget meeting 2027", march(11, 10)))
	r.wantCalendar("Budget meeting 2027 11 10:00")
}

func TestAReservationIsCancelledByItsNumber(t *testing.T) {
	leg := func(uid, title string, start sdk.Time) sdk.Event {
		return sdk.Event{UID: uid, Origin: sdk.FromBooking, Title: title, Start: start}
	}
	r := newRig(t)
	r.mail(school, leg("r1-out", "Out", march(5, 7)), leg("r1-back", "Back", march(9, 19)), leg("r10-out", "Other", march(20, 7)))
	r.mail(school, cancelled(leg("r1-none", "", sdk.Time{})))
	r.wantCalendar("Other 20 07:00")
}

func TestPolledMailAddsNothingThatIsOver(t *testing.T) {
	past := sdk.Time{Wall: now.AddDate(0, 0, -3), Zone: sdk.Zone{Name: "UTC"}}
	r := newRig(t)
	r.mail(school, prose("Old", past), daily(invitation(0, "Still running", past)))
	r.mail(stranger, prose("Older", past))
	r.mail(user, prose("Handed over", past))
	r.wantCalendar("Handed over 26 12:00", "Still running 26 12:00")
	r.wantWaiting()
}
