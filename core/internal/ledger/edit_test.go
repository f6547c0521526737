package ledger_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/ledger"
	"github.com/emaildrop/emaildrop/sdk"
)

// inBerlin is a rig whose user lives where the events are.
func inBerlin(t *testing.T) *rig {
	t.Helper()
	r := newRig(t)
	berlin, err := time.LoadLocation("Europe/Berlin")
	r.must(err)
	r.Now = func() time.Time { return now.In(berlin) }
	return r
}

func (r *rig) step(act func(*ledger.Step) error) int64 {
	r.t.Helper()
	id, err := r.Do(r.t.Context(), act)
	r.must(err)
	return id
}

// edit edits the first event.
func (r *rig) edit(dates ledger.Dates, edit ledger.Edit) (step int64, err error) {
	return r.Do(r.t.Context(), func(st *ledger.Step) error {
		_, err := st.Edit(1, dates, edit)
		return err
	})
}

func ruled(rule string, e sdk.Event) sdk.Event {
	e.RRule = rule
	return e
}

// swimming is on Wednesdays, less the 10th and the 24th, and once on a Friday.
func (r *rig) swimming() {
	r.t.Helper()
	series := ruled("FREQ=WEEKLY;BYDAY=WE;UNTIL=20270331T140000Z", invitation(0, "Swim", march(3, 16)))
	series.ExDates = []sdk.Time{march(24, 16)}
	r.mail(school, series, instead(march(10, 16), cancelled(invitation(0, "Swim", march(10, 16)))), instead(march(17, 16), invitation(0, "Swim", march(19, 9))))
	r.wantDates(swimmingDates)
}

const swimmingDates = "Swim 3 16:00, Swim 19 09:00, Swim 31 16:00"

func TestEditingASeries(t *testing.T) {
	on := func(day string, scope ledger.Scope) ledger.Dates {
		return ledger.Dates{On: "2027-03-" + day, Scope: scope}
	}
	start := func(text string) ledger.Edit { return ledger.Edit{Start: new("2027-" + text)} }
	for name, c := range map[string]struct {
		dates ledger.Dates
		edit  ledger.Edit
		want  string
	}{
		"a new weekday":        {ledger.Dates{}, start("03-04 16:00"), "Swim 4 16:00, Swim 19 09:00, Swim 1 16:00"},
		"a new time":           {ledger.Dates{}, start("03-03 17:00"), "Swim 3 17:00, Swim 19 09:00, Swim 31 17:00"},
		"a week later":         {ledger.Dates{}, start("03-10 16:00"), "Swim 10 16:00, Swim 19 09:00, Swim 7 16:00"},
		"all, from the last":   {on("31", ledger.AllDates), start("03-30 15:00"), "Swim 2 15:00, Swim 19 09:00, Swim 30 15:00"},
		"all, from the moved":  {on("19", ledger.AllDates), start("03-19 10:00"), "Swim 3 10:00, Swim 19 10:00, Swim 31 10:00"},
		"all day":              {ledger.Dates{}, start("03-03"), "Swim 3, Swim 19, Swim 31"},
		"one date all day":     {on("03", ""), start("03-03"), "Swim 3, Swim 19 09:00, Swim 31 16:00"},
		"a new title":          {ledger.Dates{}, ledger.Edit{Title: new("Pool")}, "Pool 3 16:00, Pool 19 09:00, Pool 31 16:00"},
		"one date":             {on("03", ""), start("03-05 08:00"), "Swim 5 08:00, Swim 19 09:00, Swim 31 16:00"},
		"later dates":          {on("19", ledger.LaterDates), ledger.Edit{Location: new("Lido")}, "Swim 3 16:00, Swim 19 09:00 @Lido, Swim 31 16:00 @Lido"},
		"later from the first": {on("03", ledger.LaterDates), start("03-03 17:00"), "Swim 3 17:00, Swim 19 09:00, Swim 31 17:00"},
		"a later end":          {ledger.Dates{}, ledger.Edit{Until: new("2027-04-08")}, swimmingDates + ", Swim 7 16:00"},
		"an earlier end":       {ledger.Dates{}, ledger.Edit{Until: new("2027-03-20")}, "Swim 3 16:00, Swim 19 09:00"},
		"no repeat":            {ledger.Dates{}, ledger.Edit{Repeat: new("none")}, "Swim 3 16:00"},
		"another pattern":      {ledger.Dates{}, ledger.Edit{Repeat: new("monthly")}, "Swim 3 16:00, Swim 19 09:00"},
	} {
		t.Run(name, func(t *testing.T) {
			r := inBerlin(t)
			r.swimming()
			step, err := r.edit(c.dates, c.edit)
			r.must(err)
			r.wantDates(c.want)
			r.must(r.Revert(t.Context(), step))
			r.wantDates(swimmingDates)
			_, err = r.edit(c.dates, c.edit)
			r.must(errors.Join(err, r.Undo(t.Context(), 1)))
			r.wantDates(swimmingDates)
			r.wantWaiting()
		})
	}
}

func TestTheRuleFollowsTheDate(t *testing.T) {
	for _, c := range []struct{ rule, start, want string }{ // from Wednesday 3 March
		{"FREQ=WEEKLY;BYDAY=WE", "03-04", "Every Thursday"},
		{"FREQ=WEEKLY;BYDAY=MO,WE", "03-04", "Every Monday and Thursday"},
		{"FREQ=WEEKLY;INTERVAL=2;COUNT=3", "03-02", "Every 2 weeks on Tuesday, until 30 Mar 2027"},
		{"FREQ=DAILY;BYDAY=MO,TU,WE,TH,FR", "03-04", "Every weekday"},
		{"FREQ=MONTHLY;BYDAY=1WE", "03-11", "Every month on the 2nd Thursday"},
		{"FREQ=MONTHLY;BYDAY=WE;BYSETPOS=1", "03-30", "Every month on the last Tuesday"},
		{"FREQ=MONTHLY;BYMONTHDAY=3;UNTIL=20270503T235959Z", "03-20", "Every month on the 20th, until 20 May 2027"},
		{"FREQ=YEARLY;BYMONTH=3;BYMONTHDAY=3", "04-05", "Every year on the 5th of April"},
		{"FREQ=MONTHLY;BYMONTHDAY=3,17", "03-04", "choose anew how it repeats"},
	} {
		r := inBerlin(t)
		r.mail(school, ruled(c.rule, invitation(0, "Club", march(3, 16))))
		_, err := r.edit(ledger.Dates{}, ledger.Edit{Start: new("2027-" + c.start + " 16:00")})
		entry := r.entries()[0]
		got := calendar.RepeatWords(entry.Events, r.Now().Location())
		if err != nil {
			got = err.Error()
		} else if first := entry.Next.Start.Wall.Format("01-02"); first != c.start {
			t.Errorf("%s begins on %s, want %s", c.rule, first, c.start)
		}
		if !strings.HasSuffix(got, c.want) {
			t.Errorf("%s moved to %s: %q, want %q", c.rule, c.start, got, c.want)
		}
	}
}

func TestDeletingSomeDatesLeavesMailItsSay(t *testing.T) {
	r := inBerlin(t)
	r.mail(school, weekly(invitation(0, "Swim", march(3, 16))))
	r.step(func(st *ledger.Step) error { return st.Delete(1, ledger.Dates{On: "2027-03-10"}) })
	r.wantDates("Swim 3 16:00, Swim 17 16:00, Swim 24 16:00")
	r.mail(school, instead(march(17, 16), invitation(1, "Swim", march(17, 18))))
	r.wantWaiting("update Swim 17 18:00: edited")

	r.step(func(st *ledger.Step) error {
		return st.Delete(1, ledger.Dates{On: "2027-03-24", Scope: ledger.LaterDates})
	})
	r.step(func(st *ledger.Step) error { return st.Restore(1, "2027-03-10") })
	r.wantDates("Swim 3 16:00, Swim 10 16:00, Swim 17 16:00")
}

func TestEditsBuildOnAMailsChangeFromNowOn(t *testing.T) {
	r := inBerlin(t)
	later := instead(march(10, 16), invitation(0, "Swim", march(10, 18)))
	later.ThisAndFuture = true
	r.mail(school, weekly(invitation(0, "Swim", march(3, 16))), later)
	_, err := r.edit(ledger.Dates{On: "2027-03-10"}, ledger.Edit{Start: new("2027-03-10 12:00")})
	r.must(err)
	r.wantDates("Swim 3 16:00, Swim 10 12:00, Swim 17 18:00, Swim 24 18:00")
	_, err = r.edit(ledger.Dates{On: "2027-03-24", Scope: ledger.LaterDates}, ledger.Edit{Title: new("Gala")})
	r.must(err)
	r.wantDates("Swim 3 16:00, Swim 10 12:00, Swim 17 18:00, Gala 24 18:00")
}

func TestSlipsAreRefusedByField(t *testing.T) {
	r := inBerlin(t)
	r.mail(school, invitation(0, "Fair", march(6, 10)))
	for _, c := range []struct {
		edit  ledger.Edit
		field ledger.Field
	}{
		{ledger.Edit{Title: new(" ")}, ledger.TitleField},
		{ledger.Edit{Start: new("0027-03-06 10:00")}, ledger.StartField},
		{ledger.Edit{Start: new("2207-03-06")}, ledger.StartField},
		{ledger.Edit{Start: new("")}, ledger.StartField},
		{ledger.Edit{End: new("2027-03-06 09:00")}, ledger.EndField},
		{ledger.Edit{End: new("9027-03-06 11:00")}, ledger.EndField},
		{ledger.Edit{Repeat: new("often")}, ledger.RepeatField},
		{ledger.Edit{Until: new("2027-04-01")}, ledger.UntilField},
		{ledger.Edit{Repeat: new("weekly"), Until: new("2027-03-01")}, ledger.UntilField},
	} {
		err := r.Edit(t.Context(), 1, c.edit)
		if wrong, _ := errors.AsType[ledger.FieldError](err); wrong.Field != c.field {
			t.Errorf("got %v, want an error in %s", err, c.field)
		}
	}
	r.wantDates("Fair 6 10:00")
}

func TestUndoingAnAcceptanceKeepsItsCorrections(t *testing.T) {
	r := inBerlin(t)
	r.mail(stranger, prose("Party", march(6, 14)))
	accepted := r.step(func(st *ledger.Step) error {
		return st.Accept(1, ledger.Edit{Title: new("Leo"), Start: new("2027-03-07 15:00")})
	})
	r.must(r.Revert(t.Context(), accepted))
	r.wantWaiting("add Leo 7 15:00: sender_doubt")
	r.must(r.Accept(t.Context(), 1, ledger.Edit{Location: new("Zoo")}))
	r.must(r.Undo(t.Context(), 1))
	r.wantDates("")
	r.must(r.Accept(t.Context(), 1, ledger.Edit{}))
	r.wantDates("Leo 7 15:00 @Zoo")
}

func TestAStepIsTakenBackOnceAndNeverOverANewerChange(t *testing.T) {
	r := inBerlin(t)
	r.mail(school, invitation(0, "Fair", march(6, 10)))
	first, _ := r.edit(ledger.Dates{}, ledger.Edit{Title: new("Fete")})
	second, _ := r.edit(ledger.Dates{}, ledger.Edit{Title: new("Gala")})
	if err := r.Revert(t.Context(), first); !errors.Is(err, ledger.ErrStale) {
		t.Errorf("under a newer change: %v", err)
	}
	r.must(errors.Join(r.Revert(t.Context(), second), r.Revert(t.Context(), second)))
	r.wantDates("Fete 6 10:00")
}

func TestListsShowTheDateThatIsMeant(t *testing.T) {
	r := inBerlin(t)
	since := sdk.Time{Wall: time.Date(2026, time.September, 2, 16, 0, 0, 0, time.UTC), Zone: march(1, 0).Zone}
	day := func(e sdk.Event) string { return e.Start.Wall.Format("2 Jan") }
	waitsFor := func(want string) int64 {
		t.Helper()
		items, err := r.Waiting(t.Context())
		if r.must(err); len(items) != 1 || day(items[0].Date) != want {
			t.Fatalf("waiting: %+v, want one on %s", items, want)
		}
		return items[0].ID
	}
	r.mail(stranger, ruled("FREQ=WEEKLY", invitation(0, "Choir", since)))
	r.must(r.Accept(t.Context(), waitsFor("3 Mar"), ledger.Edit{}))
	r.mail(stranger, instead(march(17, 16), cancelled(invitation(1, "Choir", since))))
	r.must(r.Reject(t.Context(), waitsFor("17 Mar")))
	r.mail(stranger, cancelled(invitation(2, "", sdk.Time{})))
	r.must(r.Accept(t.Context(), waitsFor("3 Mar"), ledger.Edit{}))

	r.mail(school, prose("Fair", march(6, 10)))
	r.change(school, move(about("fair", date(6)), sdk.Revision{Start: march(13, 10)}))
	r.must(errors.Join(r.Undo(t.Context(), 2), r.Delete(t.Context(), 2)))
	removed, err := r.Removed(t.Context(), 10)
	if r.must(err); len(removed) != 2 || day(removed[0].Next) != "3 Mar" || day(removed[1].Next) != "6 Mar" {
		t.Errorf("removed: %+v", removed)
	}
}

func TestLaterMailFindsWhatTheUserAdded(t *testing.T) {
	r := inBerlin(t)
	r.mail(school)
	add := func(key string, mail int64, title, start string) {
		r.step(func(st *ledger.Step) error {
			_, err := st.Add(ledger.Draft{Key: key, Mail: mail}, ledger.Edit{Title: &title, Start: &start})
			return err
		})
	}
	add("sale", 1, "Bake sale", "2027-03-05 15:00")
	add("sale", 1, "Bake sale", "2027-03-05 15:00")
	r.mail(school, prose("Bake sale", march(5, 15)))
	r.wantDates("Bake sale 5 15:00")
	r.change(school, move(about("bake sale", date(5)), sdk.Revision{Start: march(12, 15)}))
	r.wantWaiting("update Bake sale 12 15:00: edited")

	add("dentist", 0, "Dentist", "2027-03-09 08:00")
	r.mail(club, prose("Dentist", march(9, 8)))
	r.wantDates("Bake sale 5 15:00, Dentist 9 08:00")
}

func TestMailFindsBothHalvesOfAPartedSeries(t *testing.T) {
	r := inBerlin(t)
	choir := weekly(prose("Choir", march(3, 16)))
	r.mail(school, choir)
	_, err := r.edit(ledger.Dates{On: "2027-03-17", Scope: ledger.LaterDates}, ledger.Edit{Start: new("2027-03-18 16:00")})
	r.must(err)
	r.mail(school, choir)
	r.reread(1, school, ledger.Reading{Events: []sdk.Event{choir}})
	r.change(school, intent(sdk.Skip, about("choir", date(25))))
	r.must(r.Accept(t.Context(), r.wantWaiting("cancel Choir 25 16:00: edited")[0].ID, ledger.Edit{}))
	r.wantDates("Choir 3 16:00, Choir 10 16:00, Choir 18 16:00")
}
