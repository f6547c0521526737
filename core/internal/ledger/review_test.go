package ledger_test

import (
	"errors"
	"testing"

	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

func TestAStrangerWaitsAsOneItem(t *testing.T) {
	r := newRig(t)
	r.mail(stranger, invitation(0, "Offer", march(9, 10)))
	r.mail(stranger, invitation(1, "Offer", march(9, 11)))
	items := r.wantWaiting("add Offer 9 11:00: sender_doubt")
	r.wantCalendar()

	r.mail(stranger, invitation(2, "Unseen", march(9, 11)))
	r.must(r.Accept(t.Context(), items[0].ID, ledger.Edit{}))
	r.wantCalendar("Offer 9 11:00")
	r.wantWaiting("update Unseen 9 11:00: sender_doubt")
	if err := r.Accept(t.Context(), items[0].ID, ledger.Edit{}); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("accepting twice: %v", err)
	}
}

func TestAnEventBelongsToItsSender(t *testing.T) {
	r := newRig(t)
	r.mail(stranger, invitation(9, "Squatter", march(9, 8)))
	r.mail(school, invitation(0, "Play", march(9, 10)))
	r.mail(club, cancelled(invitation(1, "", sdk.Time{})))
	r.wantCalendar("Play 9 10:00")
	r.wantWaiting("update Squatter 9 08:00: sender_doubt", "cancel Play 9 10:00: not_owner")
}

func TestRejectingAForgeryDoesNotSilenceTheSender(t *testing.T) {
	r := newRig(t)
	r.mail(school, invitation(0, "Play", march(9, 10)))
	r.mail(forger, cancelled(invitation(1, "Play", march(9, 10))))
	r.must(r.Reject(t.Context(), r.wantWaiting("cancel Play 9 10:00: sender_doubt")[0].ID))
	r.mail(forger, cancelled(invitation(2, "Play", march(9, 10))))
	r.wantWaiting()
	r.mail(school, cancelled(invitation(1, "Play", march(9, 10))))
	r.wantWaiting("cancel Play 9 10:00: rejected_before")
}

func TestAnEarlyCancellationMeetsItsInvitationInReview(t *testing.T) {
	r := newRig(t)
	r.mail(stranger, cancelled(invitation(1, "Party", march(9, 20))))
	r.wantWaiting()
	r.mail(stranger, invitation(0, "Party", march(9, 20)))
	r.must(r.Accept(t.Context(), r.wantWaiting("cancel Party 9 20:00: sender_doubt")[0].ID, ledger.Edit{}))
	r.wantCalendar()
}

func TestWhatWasRejectedStaysSoUntilTakenBack(t *testing.T) {
	r := newRig(t)
	r.mail(stranger, prose("Sale party", march(9, 10)))
	id := r.wantWaiting("add Sale party 9 10:00: sender_doubt")[0].ID
	r.must(r.Reject(t.Context(), id))
	r.mail(stranger, prose("Sale party!", march(9, 10)))
	r.mail(sender{stranger.address, store.Handed, ""}, prose("Sale party", march(9, 10)))
	r.wantCalendar()
	r.wantWaiting()

	rejected, err := r.Rejected(t.Context(), 10)
	if err != nil || len(rejected) != 1 {
		t.Fatal(rejected, err)
	}
	r.must(r.Accept(t.Context(), rejected[0].ID, ledger.Edit{}))
	r.wantCalendar("Sale party 9 10:00")
}

func TestAnEditStandsUntilTheUserAcceptsAChange(t *testing.T) {
	r := newRig(t)
	r.mail(school, invitation(0, "Play", march(9, 10)))
	id := r.entries()[0].ID
	r.must(r.Edit(t.Context(), id, ledger.Edit{Title: new("Mia's play")}))
	r.mail(school, invitation(0, "Play", march(9, 10)))
	r.wantWaiting()
	r.mail(school, invitation(1, "Play", march(9, 11)))
	r.wantCalendar("Mia's play 9 10:00")

	r.must(r.Accept(t.Context(), r.wantWaiting("update Play 9 11:00: edited")[0].ID, ledger.Edit{}))
	r.mail(school, invitation(2, "Play", march(9, 12)))
	r.wantCalendar("Play 9 12:00")
}

func TestAFixKeepsZoneAndLength(t *testing.T) {
	event := invitation(0, "Play", march(9, 10))
	event.End = march(9, 12)
	r := newRig(t)
	r.mail(stranger, event)
	id := r.wantWaiting("add Play 9 10:00: sender_doubt")[0].ID
	if err := r.Accept(t.Context(), id, ledger.Edit{Start: new("next week")}); !errors.Is(err, ledger.ErrInvalid) {
		t.Fatalf("a bad time: %v", err)
	}
	r.wantCalendar()
	r.must(r.Accept(t.Context(), id, ledger.Edit{Start: new("2027-03-10 13:00")})) // the user is in UTC
	if got := r.entries()[0].Event; !got.Start.Instant().Equal(march(10, 14).Instant()) || !got.End.Wall.Equal(march(10, 16).Wall) {
		t.Errorf("it runs from %v to %v", got.Start, got.End)
	}
}

func TestEveryChangeCanBeUndone(t *testing.T) {
	r := newRig(t)
	r.mail(school, invitation(0, "Play", march(9, 10)))
	r.mail(school, invitation(1, "Play", march(9, 11)))
	r.mail(school, invitation(1, "Play", march(9, 11)))
	id := r.entries()[0].ID
	r.must(r.Edit(t.Context(), id, ledger.Edit{Location: new("Hall")}))
	r.must(r.Delete(t.Context(), id))
	r.mail(school, invitation(5, "Back from the dead", march(9, 12)))
	r.wantCalendar()
	r.wantWaiting()

	for _, want := range [][]string{{"Play 9 11:00 @Hall"}, {"Play 9 11:00"}, {"Play 9 10:00"}, nil} {
		r.must(r.Undo(t.Context(), id))
		r.wantCalendar(want...)
	}
	if err := r.Undo(t.Context(), id); !errors.Is(err, ledger.ErrInvalid) {
		t.Errorf("with nothing left to undo: %v", err)
	}
}

func TestWhatWaitsCannotRideOnTrustedMail(t *testing.T) {
	r := newRig(t)
	r.mail(forger, at("evil.example/pay", prose("Concert", march(12, 18))))
	r.mail(school, prose("Concert", march(12, 18)))
	r.wantCalendar("Concert 12 18:00")

	r.mail(stranger, movedFrom(march(12, 18), prose("Concert", march(20, 18))))
	r.mail(school, prose("Concert", march(20, 18)))
	r.wantCalendar("Concert 12 18:00", "Concert 20 18:00")
}
