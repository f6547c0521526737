package ledger_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

func berlinClock(hour int) sdk.Clock { return sdk.Clock{Hour: hour, Zone: "Europe/Berlin"} }

func about(words string, start sdk.Time) sdk.Target { return sdk.Target{Words: words, Start: start} }

func move(target sdk.Target, to sdk.Revision) sdk.Change {
	return sdk.Change{Intent: sdk.Move, Target: target, New: to}
}

func intent(what sdk.Intent, target sdk.Target) sdk.Change {
	return sdk.Change{Intent: what, Target: target}
}

var undated sdk.Time

// termRig has two single events of the school's, and a weekly one.
func termRig(t *testing.T) *rig {
	t.Helper()
	r := newRig(t)
	r.mail(school, prose("Concert", march(5, 18)), prose("Quiz", march(12, 19)), weekly(prose("Choir", march(8, 16))))
	return r
}

const term = "Concert 5 18:00, Choir 8 16:00, Quiz 12 19:00, Choir 15 16:00, Choir 22 16:00, Choir 29 16:00"

// termWith is term with some parts replaced.
func termWith(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(term) }

func TestClearChangesAreAppliedOnceAndCanBeUndone(t *testing.T) {
	for name, c := range map[string]struct {
		changes []sdk.Change
		want    string
	}{
		"a day alone":          {[]sdk.Change{intent(sdk.Cancel, about("", date(5)))}, termWith("Concert 5 18:00, ", "")},
		"a clock alone":        {[]sdk.Change{intent(sdk.Cancel, sdk.Target{Clock: berlinClock(19)})}, termWith("Quiz 12 19:00, ", "")},
		"no old date":          {[]sdk.Change{move(about("our concert", undated), sdk.Revision{Start: march(6, 17)})}, termWith("5 18", "6 17")},
		"same time":            {[]sdk.Change{move(about("", date(5)), sdk.Revision{Start: date(6)})}, termWith("5 18", "6 18")},
		"an hour later":        {[]sdk.Change{move(about("quiz", undated), sdk.Revision{Shift: time.Hour})}, termWith("12 19", "12 20")},
		"a day earlier":        {[]sdk.Change{move(about("quiz", undated), sdk.Revision{ShiftDays: -1})}, termWith("12 19", "11 19")},
		"a new place":          {[]sdk.Change{move(about("quiz", undated), sdk.Revision{Location: "Gym"})}, termWith("19:00", "19:00 @Gym")},
		"one date skipped":     {[]sdk.Change{intent(sdk.Skip, about("choir", date(15)))}, termWith("Choir 15 16:00, ", "")},
		"one date moved":       {[]sdk.Change{move(about("choir", date(15)), sdk.Revision{Clock: berlinClock(17)})}, termWith("15 16", "15 17")},
		"a new time from then": {[]sdk.Change{move(about("choir", date(20)), sdk.Revision{Clock: berlinClock(17), Onward: true})}, termWith("22 16", "22 17", "29 16", "29 17")},
		"a new weekday":        {[]sdk.Change{move(about("choir", undated), sdk.Revision{Start: date(24), Onward: true})}, termWith("22 16", "24 16", "29 16", "31 16")},
		"an early end":         {[]sdk.Change{{Intent: sdk.EndSeries, New: sdk.Revision{Start: date(15)}}}, termWith(", Choir 22 16:00, Choir 29 16:00", "")},
		"a course called off":  {[]sdk.Change{intent(sdk.Cancel, about("choir", undated))}, "Concert 5 18:00, Quiz 12 19:00"},
		"a holiday": {
			[]sdk.Change{intent(sdk.Skip, sdk.Target{Words: "choir", Start: date(13), Through: date(26)})},
			termWith("Choir 15 16:00, Choir 22 16:00, ", ""),
		},
		"a swap": {
			[]sdk.Change{move(about("concert", undated), sdk.Revision{Start: date(12)}), move(about("quiz", undated), sdk.Revision{Start: date(5)})},
			termWith("Concert 5 18:00", "Quiz 5 19:00", "Quiz 12 19:00", "Concert 12 18:00"),
		},
		"off, and at another time": {
			[]sdk.Change{intent(sdk.Cancel, about("concert", date(5))), move(about("concert", undated), sdk.Revision{Start: date(6)})},
			termWith("5 18", "6 18"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := termRig(t)
			r.change(teacher, c.changes...)
			r.wantDates(c.want)
			r.reread(r.mails, teacher, ledger.Reading{Changes: c.changes})
			r.wantDates(c.want)
			r.wantWaiting()
			for _, entry := range r.entries() {
				if stored, _ := r.Store.Read(t.Context()).Series(entry.ID); stored.Revision > 1 {
					r.must(r.Undo(t.Context(), entry.ID))
				}
			}
			r.wantDates(term)
		})
	}
}

func TestAChangeAndItsEventActOnce(t *testing.T) {
	for name, c := range map[string]struct {
		change sdk.Change
		event  sdk.Event
		want   string
	}{
		"cancelled":    {intent(sdk.Cancel, about("", date(5))), cancelled(prose("Concert", march(5, 18))), termWith("Concert 5 18:00, ", "")},
		"moved":        {move(about("it", undated), sdk.Revision{Start: march(6, 18)}), movedFrom(date(5), prose("Concert", march(6, 18))), termWith("5 18", "6 18")},
		"the new time": {move(about("concert", undated), sdk.Revision{Shift: time.Hour}), prose("Later start", march(5, 19)), termWith("5 18", "5 19")},
		"the old time": {move(about("concert", undated), sdk.Revision{ShiftDays: 1}), prose("Concert", march(5, 18)), termWith("5 18", "6 18")},
	} {
		t.Run(name, func(t *testing.T) {
			r := termRig(t)
			reading := ledger.Reading{Events: []sdk.Event{c.event}, Changes: []sdk.Change{c.change}}
			if outcomes := r.read(school, reading); len(outcomes) != 1 {
				t.Errorf("outcomes: %+v", outcomes)
			}
			r.wantDates(c.want)
			r.reread(r.mails, school, reading)
			r.wantDates(c.want)
			r.wantWaiting()
		})
	}
}

func TestChangesBuildOnEachOther(t *testing.T) {
	r := termRig(t)
	r.change(school, move(about("choir", date(15)), sdk.Revision{Clock: berlinClock(17), Onward: true}))
	r.change(school, intent(sdk.Skip, about("choir", date(15))))
	r.change(school, move(about("choir", march(29, 17)), sdk.Revision{Start: date(30)}))
	r.wantDates(termWith("Choir 15 16:00, ", "", "22 16", "22 17", "29 16", "30 17"))

	r.change(school, intent(sdk.Cancel, about("concert", undated)))
	r.change(school, intent(sdk.Reinstate, about("concert", undated)), intent(sdk.Reinstate, about("choir", date(15))))
	r.change(school, intent(sdk.Reinstate, about("quiz", undated)), intent(sdk.Remind, about("", date(5))))
	r.wantDates(termWith("15 16", "15 17", "22 16", "22 17", "29 16", "30 17"))
	r.wantWaiting()
}

func TestASeriesMayComeWithItsOwnException(t *testing.T) {
	r := newRig(t)
	r.read(school, ledger.Reading{Events: []sdk.Event{weekly(prose("Choir", march(8, 16)))}, Changes: []sdk.Change{intent(sdk.Skip, about("choir", date(15)))}})
	r.wantDates("Choir 8 16:00, Choir 22 16:00, Choir 29 16:00")
	r.wantWaiting()
}

func TestWhatTakesAGuessWaits(t *testing.T) {
	for want, change := range map[string]sdk.Change{
		"cancel Concert 5 18:00: unsure":     intent(sdk.Cancel, about("swimming", date(5))),
		"cancel Quiz 12 19:00: unsure":       move(about("quiz", undated), sdk.Revision{}),
		"cancel Choir 8 16:00: unsure":       intent(sdk.Skip, about("choir", undated)),
		"cancel Choir 15 16:00: unsure":      intent(sdk.Skip, sdk.Target{Words: "choir lessons", Start: date(15), People: []string{"Harmon"}}),
		"cancel Quiz 12 19:00: model":        {Intent: sdk.Cancel, Target: about("quiz", date(12)), Origin: sdk.FromModel},
		"cancel Quiz 12 19:00: reader_doubt": {Intent: sdk.Cancel, Target: about("quiz", date(12)), Review: "perhaps"},
		"check Fair 20: unmatched":           intent(sdk.Cancel, about("Fair", date(20))),
	} {
		t.Run(want, func(t *testing.T) {
			r := termRig(t)
			if outcomes := r.change(school, change); len(outcomes) != 1 || outcomes[0].Action != ledger.Held {
				t.Errorf("outcomes: %+v", outcomes)
			}
			r.reread(r.mails, school, ledger.Reading{Changes: []sdk.Change{change}})
			r.wantDates(term)
			r.must(r.Reject(t.Context(), r.wantWaiting(want)[0].ID))
			r.reread(r.mails, school, ledger.Reading{Changes: []sdk.Change{change}})
			r.wantWaiting()
			r.change(school, change)
			if items, _ := r.Waiting(t.Context()); len(items) != 1 {
				t.Errorf("after a no, another mail leaves %d items", len(items))
			}
		})
	}
}

func TestASecondShiftAsks(t *testing.T) {
	r := termRig(t)
	later := move(about("quiz", undated), sdk.Revision{Shift: time.Hour})
	r.change(school, later)
	r.change(school, later)
	r.wantWaiting("update Quiz 12 21:00: unsure")
}

func TestEachAnswerToAMove(t *testing.T) {
	for want, answer := range map[string]func(*rig, ledger.Item) error{
		"Physio 9 08:00, Physio 11 17:00":                 func(r *rig, i ledger.Item) error { return r.Accept(t.Context(), i.ID, ledger.Edit{}) },
		"Physio 2 08:00, Physio 11 17:00":                 func(r *rig, i ledger.Item) error { return r.AcceptFor(t.Context(), i.ID, i.Others[0].ID) },
		"Physio 2 08:00, Physio 9 08:00, Physio 11 17:00": func(r *rig, i ledger.Item) error { return r.KeepBoth(t.Context(), i.ID) },
		"Physio 2 08:00, Physio 9 08:00":                  func(r *rig, i ledger.Item) error { return r.Reject(t.Context(), i.ID) },
	} {
		r := newRig(t)
		r.mail(club, prose("Physio", march(9, 8)), prose("Physio", march(2, 8)))
		r.change(club, move(about("your physio", undated), sdk.Revision{Start: march(11, 17)}))
		item := r.wantWaiting("update Physio 11 17:00: unsure")[0]
		if !strings.HasPrefix(item.Reason, `This may move "Physio" from Tue 2 Mar 2027, 07:00 to Thu 11 Mar 2027, 16:00`) || !item.KeepsBoth || len(item.Others) != 1 {
			t.Fatalf("the item is %+v", item)
		}
		r.must(answer(r, item))
		r.wantDates(want)
		r.wantWaiting()
	}
}

func TestAChangeThatFindsNothing(t *testing.T) {
	r := termRig(t)
	off := intent(sdk.Cancel, about("Fair", date(20)))
	for _, outcomes := range [][]ledger.Outcome{r.change(club, off), r.mail(club, cancelled(prose("Fair", date(21))))} {
		if len(outcomes) != 1 || outcomes[0].Action != ledger.NotFound {
			t.Errorf("from a sender with no events: %+v", outcomes)
		}
	}
	r.wantWaiting()

	r.change(school, off)
	item := r.wantWaiting("check Fair 20: unmatched")[0]
	if err := r.KeepBoth(t.Context(), item.ID); !errors.Is(err, ledger.ErrInvalid) {
		t.Errorf("keeping both: %v", err)
	}
	r.must(r.Accept(t.Context(), item.ID, ledger.Edit{}))
	r.wantDates(term)

	r.change(school, off)
	item = r.wantWaiting("check Fair 20: unmatched")[0]
	r.must(r.AcceptFor(t.Context(), item.ID, item.Others[0].ID))
	r.wantDates(termWith("Concert 5 18:00, ", ""))

	r.mail(school, movedFrom(date(2), prose("Fair", date(4))))
	r.wantDates(termWith("Concert 5 18:00", "Fair 4"))
	r.wantWaiting("check Fair 4: unmatched")
}

func TestADoubtedMoveThatFindsNothingHoldsOnlyWhatRestsOnIt(t *testing.T) {
	r := newRig(t)
	fair, quiz := move(about("fair", undated), sdk.Revision{Start: date(4)}), move(about("quiz", undated), sdk.Revision{Start: date(5)})
	fair.Review, quiz.Review, quiz.Otherwise = "perhaps", "perhaps", prose("Quiz", date(5))
	r.read(school, ledger.Reading{Events: []sdk.Event{prose("Fair", date(4))}, Changes: []sdk.Change{fair, quiz}})
	r.wantDates("Fair 4")
	r.wantWaiting("add Quiz 5: reader_doubt")
}

func TestEachOccurrenceIsAnItem(t *testing.T) {
	r := newRig(t)
	r.mail(school, daily(invitation(0, "Standup", march(8, 9))))
	r.mail(forger, instead(march(10, 9), cancelled(invitation(1, "", undated))), instead(march(11, 9), invitation(1, "Standup", march(11, 12))))
	items := r.wantWaiting("cancel Standup 10 09:00: sender_doubt", "update Standup 11 12:00: sender_doubt")
	if now := spell(*items[1].Current); now != "Standup 11 09:00" {
		t.Errorf("it is shown against %s", now)
	}
	r.must(r.Accept(t.Context(), items[1].ID, ledger.Edit{}))
	r.wantWaiting("cancel Standup 10 09:00: sender_doubt")
}

func TestThreadsAndReferencesFindTheEvent(t *testing.T) {
	table := func(reference string, start sdk.Time) sdk.Event {
		e := prose("Dinner", start)
		e.Reference = reference
		return e
	}
	r := newRig(t)
	r.read(club, ledger.Reading{Mail: sdk.Mail{MessageID: "<a@x>"}, Events: []sdk.Event{table("TN-4XK92", march(5, 19))}})
	r.read(club, ledger.Reading{Mail: sdk.Mail{MessageID: "b@x"}, Events: []sdk.Event{table("TN-7BD15", march(6, 19))}})
	r.read(club, ledger.Reading{Mail: sdk.Mail{References: "z@x <b@x>"}, Changes: []sdk.Change{move(about("dinner", undated), sdk.Revision{Clock: berlinClock(20)})}})
	r.wantDates("Dinner 5 19:00, Dinner 6 20:00")
	r.change(club, intent(sdk.Cancel, sdk.Target{Reference: "tn 7bd15"}))
	r.wantDates("Dinner 5 19:00")

	r.change(school, move(sdk.Target{Reference: "TN-4XK92"}, sdk.Revision{Start: date(9)}))
	r.wantWaiting("update Dinner 9 19:00: unsure not_owner")
}

func TestLookAlikesStayApart(t *testing.T) {
	handed := func(address string) sender { return sender{address, store.Handed, ""} }
	lincoln, alder := handed("office@lincoln.example"), handed("office@alder.example")
	due := prose("Field trip", date(9))
	due.Kind = sdk.KindDeadline
	for name, c := range map[string]struct {
		first, second sender
		known, told   sdk.Event
		want, waits   string
	}{
		"a second child": {
			lincoln, lincoln, saying("A lesson for Mason Novak.", prose("Swim", march(9, 10))), saying("A lesson for Harper Novak.", prose("Swim", march(9, 11))),
			"Swim 9 10:00, Swim 9 11:00", "",
		},
		"twins": {
			school, teacher, saying("The conference for Ava is on Tuesday.", prose("Conference", march(9, 15))), saying("Noah's conference", prose("Conference", march(9, 15))),
			"Conference 9 15:00, Conference 9 15:00", "",
		},
		"two schools":      {lincoln, alder, prose("Picture Day", date(9)), prose("Picture Day", date(9)), "Picture Day 9, Picture Day 9", ""},
		"two mailboxes":    {handed("a@gmail.com"), handed("b@gmail.com"), prose("Ann's party", march(9, 15)), prose("Football", march(9, 15)), "Ann's party 9 15:00, Football 9 15:00", ""},
		"a deadline":       {school, school, prose("Field trip", date(9)), due, "Field trip 9, Field trip 9", ""},
		"at the same time": {lincoln, alder, prose("Picture Day", march(9, 9)), prose("Picture Day", march(9, 9)), "Picture Day 9 09:00", "add Picture Day 9 09:00: repeated"},
		"another's meeting": {
			lincoln, alder, prose("Board meeting", march(9, 19)), cancelled(prose("Board meeting", march(9, 19))),
			"Board meeting 9 19:00", "cancel Board meeting 9 19:00: unsure not_owner",
		},
		"another's move": {
			lincoln, alder, prose("Kickoff", march(9, 11)), movedFrom(date(9), prose("Kickoff", march(10, 11))),
			"Kickoff 9 11:00, Kickoff 10 11:00", "cancel Kickoff 9 11:00: replaced not_owner",
		},
		"another's invitation": {lincoln, alder, invitation(0, "Play", march(9, 10)), invitation(1, "Play", march(9, 11)), "Play 9 10:00", "update Play 9 11:00: not_owner"},
		"another age group": {
			club, club, prose("U9 match", march(9, 10)), cancelled(prose("U11 match", march(9, 10))),
			"U9 match 9 10:00", "cancel U9 match 9 10:00: unsure",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.mail(c.first, c.known)
			r.mail(c.second, c.told)
			r.reread(r.mails, c.second, ledger.Reading{Events: []sdk.Event{c.told}})
			r.wantDates(c.want)
			r.wantWaiting(slices.DeleteFunc([]string{c.waits}, func(s string) bool { return s == "" })...)
		})
	}
}

func TestAMailAboutACancelledEventAsksIfItIsBackOn(t *testing.T) {
	writes := func(text string, changes ...sdk.Change) ledger.Reading {
		return ledger.Reading{Mail: sdk.Mail{Subject: "News", Text: text}, Changes: changes}
	}
	off := intent(sdk.Cancel, about("concert", date(5)))
	r := termRig(t)
	r.read(school, writes("The concert is off.", off))
	r.reread(r.mails, school, writes("The concert is off."))
	r.read(school, writes("Remember that the concert is off.", off))
	r.read(school, writes("Lost property is overflowing."))
	r.read(club, writes("What a concert!"))
	r.read(forger, writes("The concert is saved!"))
	r.wantWaiting()

	r.read(school, writes("The concert is saved!"))
	r.wantDates(termWith("Concert 5 18:00, ", ""))
	items, err := r.Waiting(t.Context())
	if err != nil || len(items) != 1 || !strings.Contains(items[0].Reason, `may put "Concert" back on`) {
		t.Fatalf("got %+v, %v", items, err)
	}
}

func TestACancellationForAnotherGroupWaits(t *testing.T) {
	r := newRig(t)
	r.mail(club, prose("Under 9s match", march(6, 9)))
	off := intent(sdk.Cancel, about("match", date(6)))
	off.Evidence = "The Under 13s match on Saturday is cancelled."
	r.change(club, off)
	r.wantWaiting("cancel Under 9s match 6 09:00: unsure")
}

func TestASeriesAndOneOfItsDatesCanComeBack(t *testing.T) {
	r := termRig(t)
	r.read(school, ledger.Reading{Mail: sdk.Mail{Subject: "No choir"}, Changes: []sdk.Change{intent(sdk.Cancel, about("choir", date(15)))}})
	r.read(school, ledger.Reading{Mail: sdk.Mail{Subject: "Choir folders"}})
	r.wantWaiting()
	r.read(school, ledger.Reading{Mail: sdk.Mail{Subject: "Re: No choir", Text: "Scratch that."}})
	if items, err := r.Waiting(t.Context()); err != nil || len(items) != 1 || !strings.Contains(items[0].Reason, "back on Mon 15 Mar") {
		t.Fatalf("got %+v, %v", items, err)
	}

	r = termRig(t)
	r.change(school, intent(sdk.EndSeries, about("choir", undated)))
	r.wantDates("Concert 5 18:00, Quiz 12 19:00")
	r.change(school, intent(sdk.Reinstate, about("choir", undated)))
	r.wantDates(term)
}

func TestAMoveToTheOtherHalfOfTheDayWaits(t *testing.T) {
	r := termRig(t)
	r.change(school, move(about("concert", date(5)), sdk.Revision{Clock: berlinClock(7)}))
	r.wantDates(term)
	if items, err := r.Waiting(t.Context()); err != nil || len(items) != 1 {
		t.Fatalf("got %+v, %v", items, err)
	}
}
