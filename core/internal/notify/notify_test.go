package notify

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/sdk"
)

const stranger = "kim@else.example"

func TestEachChangeIsToldOnceWithItsLink(t *testing.T) {
	r := newRig(t, on("notify", "")+"rule \"leo\" {\nwhen = event.title == \"Swim\"\nlabel = \"Leo\"\n}")
	weekly := invitation("Choir", 2)
	weekly.RRule = "FREQ=WEEKLY"
	r.mail(school, invitation("Swim", 9), weekly)
	r.want(r.after(time.Minute), "added Leo: Swim, added Choir")

	moved := invitation("Swim", 10)
	r.mail(school, moved, sdk.Event{UID: "Choir", RecurrenceID: march(9, 9), Status: sdk.Cancelled, Origin: sdk.FromInvitation})
	r.mail(school, moved)
	check(t, r.Ledger.Delete(t.Context(), 1))
	r.mail(stranger, invitation("Party", 20))
	calls := r.after(time.Minute)
	r.want(calls, "changed Leo: Swim, cancelled Choir, cancelled Leo: Swim", "waiting Party")
	var got []string
	for _, n := range slices.Concat(calls[0].Notices, calls[1].Notices) {
		got = append(got, fmt.Sprint(n.Was.Start.Wall.Day(), n.Event.Start.Wall.Day(), n.ByUser, " ", n.Event.Sender, " ", n.URL))
	}
	items, err := r.Ledger.Waiting(t.Context())
	check(t, err)
	if want := []string{
		"9 10 false " + school + " " + pageURL + "events/1", "9 9 false " + school + " " + pageURL + "events/2",
		"10 10 true " + school + " " + pageURL + "events/1", fmt.Sprint("1 20 false ", stranger, " ", pageURL, "review/", items[0].ID),
	}; !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	r.want(r.after(time.Hour))
}

func TestANewToolHasNoBacklog(t *testing.T) {
	r := newRig(t, "")
	r.mail(school, invitation("Before", 9))
	r.restart(on("notify", ""))
	r.mail(school, invitation("Unsent", 10))
	r.restart("")
	r.restart(on("notify", ""))
	r.mail(school, invitation("After", 11))
	r.want(r.after(time.Minute), "added After")
}

func TestANoticeOutlastsFailureAndRestartButNotItsItem(t *testing.T) {
	r := newRig(t, on("notify", ""))
	r.mail(stranger, invitation("Party", 9), invitation("Fair", 10))
	r.failure = errors.New("503")
	first := r.after(time.Minute)[0].Notices[0]
	listener, err := r.Store.Read(t.Context()).Listener("push", sdk.HookNotify)
	if err != nil || listener.Error != "503" || listener.Due.IsZero() {
		t.Errorf("got %+v, %v", listener, err)
	}
	items, err := r.Ledger.Waiting(t.Context())
	check(t, errors.Join(err, r.Ledger.Reject(t.Context(), items[1].ID)))

	r.failure = nil
	r.restart(on("notify", ""))
	calls := r.after(time.Minute)
	if r.want(calls, "waiting Party"); calls[0].Notices[0].ID != first.ID {
		t.Errorf("it was %d, and is now %d", first.ID, calls[0].Notices[0].ID)
	}
	r.want(r.after(time.Minute))
}

func TestStrangersCannotFlood(t *testing.T) {
	r := newRig(t, on("notify", ""))
	flood := func() { r.mail(stranger, invitation(fmt.Sprint("Spam ", r.mails), 9)) }
	var calls []sdk.Call
	for range 23 {
		flood()
		calls = append(calls, r.after(time.Minute)...)
	}
	r.want(calls, "waiting Spam 0", "waiting Spam 1", "waiting Spam 2")

	r.mail("aunt@family.example", invitation("Lunch", 20))
	r.mail(school, invitation("Choir", 21))
	r.want(r.after(time.Minute), "added Choir")
	r.want(r.after(40*time.Minute), "waiting Spam 3, waiting Spam 4, waiting Spam 5, waiting Spam 6, waiting Lunch, +16")

	calls = nil
	for range 24 * 3 {
		flood()
		calls = append(calls, r.after(20*time.Minute)...)
	}
	if len(calls) != 24 {
		t.Errorf("got %d calls in a day", len(calls))
	}
}

func TestWhenChoosesAndAHostileArgvHoldsUpNothing(t *testing.T) {
	r := newRig(t, on("notify", "when = notice.kind == \"waiting\"\nargv = [event.title]"))
	r.mail(school, invitation("Choir", 8))
	r.mail(stranger, invitation("--help", 9), invitation("Party", 10), invitation("Fair", 11))
	r.want(r.after(time.Minute), "waiting Party", "waiting Fair")
	if r.want(r.after(time.Minute)); len(r.warnings) != 1 {
		t.Errorf("got the warnings %q", r.warnings)
	}
}

func TestOnlyLastingFailureAndRecoveryAreNews(t *testing.T) {
	r, since := newRig(t, on("notify", "")), map[string]time.Time{}
	see := func(wait time.Duration, parts ...string) {
		var failing []store.Alarm
		for _, part := range parts {
			failing = append(failing, store.Alarm{Part: part, Detail: "down"})
		}
		r.ahead += wait
		check(t, r.compare(t.Context(), failing, since))
	}
	see(0, "caldav")
	see(time.Second)
	see(grace, "caldav", "imap", "push")
	see(grace, "imap", "push")
	r.want(r.after(time.Minute), "failing imap")

	clear(since) // a restart
	see(0)
	see(time.Second, "imap")
	see(time.Hour, "imap")
	r.want(r.after(time.Minute))
	see(0)
	see(grace)
	r.want(r.after(time.Minute), "recovered imap")
}

func TestADigestIsSentOnceADayAndMadeUpForOnlyThatDay(t *testing.T) {
	r := newRig(t, "")
	set := func(day, hour, minute int) {
		r.ahead = time.Until(time.Date(2027, time.March, day, hour, minute, 0, 0, r.Config.Zone))
	}
	set(26, 9, 0)
	r.restart(on("digest", `at = "02:30"`))
	for _, step := range []struct {
		day, hour, minute int
		failing           bool
		calls             int
	}{
		{26, 9, 1, false, 0}, // its time had passed when it was set up
		{27, 2, 29, false, 0},
		{27, 2, 31, true, 1},
		{27, 2, 40, false, 1},
		{27, 23, 0, false, 0},
		{28, 4, 0, false, 1}, // the clocks skip 02:30
		{28, 5, 0, false, 0},
		{31, 1, 0, false, 0}, // after two days off
		{31, 22, 0, false, 1},
	} {
		if r.failure = nil; step.failing {
			r.failure = errors.New("down")
		}
		if set(step.day, step.hour, step.minute); len(r.after(0)) != step.calls {
			t.Errorf("%+v: got %d calls", step, len(r.calls))
		}
	}
}

func TestADigestHasTheWeekAndWhatWaits(t *testing.T) {
	r := newRig(t, on("digest", "at = \"07:00\"\nwhen = event.title != \"Private\""))
	weekly, camp := invitation("Choir", -6), invitation("Camp", -3)
	weekly.RRule, camp.End = "FREQ=WEEKLY", march(3, 9)
	r.mail(school, weekly, camp, invitation("Far", 9), invitation("Swim", 4), invitation("Private", 4))
	r.mail(stranger, invitation("Party", 20))
	check(t, r.Store.Update(t.Context(), func(tx store.Tx) error { return tx.RaiseAlarm(store.Alarm{Part: "imap"}) }))
	call, err := r.Digest(t.Context(), r.hooks()[0])
	check(t, err)
	r.want([]sdk.Call{call}, "failing imap, waiting Party")
	var got []string
	for _, e := range call.Events {
		got = append(got, e.Title+e.Start.Wall.Format(" 2"))
	}
	if strings.Join(got, ", ") != "Camp 25, Choir 1, Swim 4, Choir 8" || call.Page != pageURL {
		t.Errorf("got %q and %q", got, call.Page)
	}
}
