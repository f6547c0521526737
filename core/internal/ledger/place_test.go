package ledger_test

import (
	"slices"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/sdk"
)

func TestAStrangerCannotSteerTrustedMail(t *testing.T) {
	dentist, club := prose("Dentist", march(4, 9)), prose("Book club", march(11, 19))
	borrowed := invitation(0, "Dentist", march(4, 9))
	borrowed.UID = club.UID
	everyDay := daily(invitation(0, "Club Dentist Book", sdk.Date(2027, time.March, 3)))
	everyDay.AllDay = true
	for name, bait := range map[string]sdk.Event{
		"by a borrowed UID": borrowed,
		"by a daily series": everyDay,
		"by a forged move":  movedFrom(march(4, 9), prose("Dentist book club", march(11, 19))),
	} {
		for _, early := range []bool{true, false} {
			t.Run(name, func(t *testing.T) {
				r := newRig(t)
				if early {
					r.mail(forger, bait)
				}
				r.mail(school, dentist)
				r.mail(forger, bait)
				r.mail(school, club)
				r.wantCalendar("Book club 11 19:00", "Dentist 4 09:00")
			})
		}
	}
}

func TestACancellationFindsTheBestMatchOrAsks(t *testing.T) {
	saturday := sdk.Date(2027, time.March, 13)
	r := newRig(t)
	r.mail(club, prose("Soccer game", march(13, 10)), prose("Soccer pizza party", march(13, 18)), prose("Emma's birthday party", march(13, 14)))
	r.mail(club, cancelled(prose("The soccer pizza party", saturday)))
	r.wantCalendar("Emma's birthday party 13 14:00", "Soccer game 13 10:00")

	r.mail(user, cancelled(prose("Birthday party", saturday)))
	r.wantCalendar("Emma's birthday party 13 14:00", "Soccer game 13 10:00")
	r.wantWaiting(`cancel Emma's birthday party 13 14:00: unsure not_owner`)
}

func TestAnInvitationInUTCMeetsItsReminders(t *testing.T) {
	newYork, _ := time.LoadLocation("America/New_York")
	evening := time.Date(2027, time.March, 12, 19, 0, 0, 0, newYork)
	r := newRig(t)
	r.Now = func() time.Time { return now.In(newYork) }
	r.mail(school, invitation(0, "Concert", sdk.At(evening.UTC())))
	r.mail(school, prose("Concert", sdk.At(evening)))
	r.mail(school, prose("Concert", sdk.Date(2027, time.March, 12)))
	r.wantCalendar("Concert 13 00:00")
}

func TestACancellationMayOvertakeItsSeries(t *testing.T) {
	for _, day := range []int{8, 9} {
		practice := daily(prose("Practice", march(8, 16)))
		practice.Stamp = now.Add(-time.Hour)
		r := newRig(t)
		r.mail(club, cancelled(prose("Practice", march(day, 16))))
		r.mail(club, practice)
		r.wantCalendar("Practice 8 16:00")
		entries := slices.DeleteFunc(r.entries(), func(e ledger.Entry) bool { return !calendar.Repeats(e.Event) })
		if off := entries[0].Event.ExDates; len(off) != 1 || !off[0].Wall.Equal(march(day, 16).Wall) {
			t.Errorf("with day %d called off, it skips %v", day, off)
		}
	}
}

func TestAResendDoesNotUndoAnEdit(t *testing.T) {
	lessons := daily(invitation(0, "Piano", march(8, 16)))
	r := newRig(t)
	r.mail(school, lessons)
	r.must(r.Edit(t.Context(), r.entries()[0].ID, ledger.Edit{Title: new("Mia's piano")}))
	r.mail(school, instead(march(9, 16), invitation(1, "Piano", march(9, 17))))
	r.must(r.Accept(t.Context(), r.wantWaiting("update Piano 9 17:00: edited")[0].ID, ledger.Edit{}))
	r.mail(school, lessons)
	r.wantCalendar("Mia's piano 8 16:00 + Piano 9 17:00")
}

func TestRebookingWhatWasDeletedAsks(t *testing.T) {
	r := newRig(t)
	r.mail(club, prose("Swim lesson", march(14, 15)))
	r.must(r.Delete(t.Context(), r.entries()[0].ID))
	r.mail(club, at("Pool", prose("Swim lesson", march(14, 15))))
	r.wantWaiting()
	r.mail(club, prose("Swim lesson", march(14, 17)))
	r.wantWaiting("add Swim lesson 14 17:00: deleted_before")
}
