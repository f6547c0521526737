package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

func TestAGroupIsDecidedAsItWasSeenAndUndoneAsOne(t *testing.T) {
	r := newRig(t)
	r.fromKim(hour("Match", 6, 10), hour("Final", 13, 10))
	seen := r.get("")
	r.fromKim(hour("Unseen", 20, 10))
	done := seen.press("header [name=accept]").wants("#receipt", "Accepted 2 items").wants("#review", "Unseen")
	r.wantCalendar("Match Sat 6, 10:00-11:00; Final Sat 13, 10:00-11:00")
	seen.press("header [name=reject]").wants("#receipt", "settled already")
	done.press("#receipt button").wants("#receipt", "Undone").wants("h1", "3 waiting")
	r.wantCalendar("")
}

func TestASecondTapDoesNothing(t *testing.T) {
	r := newRig(t)
	r.fromKim(hour("Match", 6, 10), hour("Final", 13, 10))
	next := r.get("").press("#card-0 [name=accept]")
	shown := attribute(next.all("#review [name=shown]")[0], "value")
	if at := time.UnixMilli(number(shown)); time.Since(at) > time.Minute {
		t.Errorf("the page was shown at %v", at)
	}
	// On a busy machine even the next line may come too late to count as a double tap.
	for range 10 {
		tapped := time.Now()
		reply := r.post("review", fmt.Sprint("accept=99&shown=", tapped.UnixMilli()))
		if time.Since(tapped) < doubleTap {
			reply.wants("#receipt", "double tap")
			break
		}
	}

	r.get("events/1").press("#edit .main", "title=Derby")
	saved := r.get("events/1").press("#edit .main", "title=Cup")
	saved.press("#receipt button")
	saved.press("#receipt button")
	r.wantCalendar("Derby Sat 6, 10:00-11:00")
	event := r.get("events/1")
	event.press("[action$=undo] button")
	event.press("[action$=undo] button").wants("#failure", "changed in the meantime")
	r.wantCalendar("Match Sat 6, 10:00-11:00")
}

func TestTrustAndIgnoreSettleASendersOtherItems(t *testing.T) {
	r := newRig(t)
	doubted := hour("Doubted", 8, 10)
	doubted.Review = "the weekday does not fit"
	r.fromKim(hour("Match", 6, 10), hour("Final", 7, 10), doubted)
	r.deliver(kim, "fail", &sdk.Result{Events: []sdk.Event{hour("Forged", 9, 10)}})
	r.post("review/1/trust", "sender="+kim).wants("#receipt", "Trusting "+kim+", and accepted 2 items").wants("#review", "Doubted", "Forged")
	r.wantCalendar("Match Sat 6, 10:00-11:00; Final Sun 7, 10:00-11:00")

	// The card is stale, so nothing is done, and the page says so.
	r.post("review/1/ignore", "sender="+kim).wants("h1", "Not done")
	r.get("").wants("h1", "2 waiting").press("[name=ignore]").wants("#receipt", "rejected 2 items").press("#receipt button").wants("h1", "2 waiting")
	senders := r.get("senders").wants("form:first-of-type", kim).press("[action$=forget] button").wants("#receipt", "Forgot "+kim)
	if len(senders.all("[action$=forget] button")) > 0 {
		t.Errorf("still listed: %s", senders.text("main"))
	}
}

func TestAnItemsAddressStaysGood(t *testing.T) {
	r := newRig(t)
	moved := hour("Match", 7, 10)
	moved.Sequence = 1
	r.fromKim(hour("Match", 6, 10))
	r.fromKim(moved)
	r.get("review/1").wants(".item", "Sun 7 Mar").press("[name=reject]")
	r.get("review/2").wants("main", "You rejected it").press("main .list button")
	r.get("review/1").wants("main", "This is settled", "Sun 7 Mar")
}

func TestTheFormKeepsAnEventsLength(t *testing.T) {
	camp := hour("Camp", 12, 17)
	camp.End.Wall = camp.End.Wall.AddDate(0, 0, 2)
	for _, c := range []struct {
		event   sdk.Event
		changes []string
		want    string
	}{
		{hour("Fair", 6, 10), []string{"date=2027-03-04"}, "Fair Thu 4, 10:00-11:00"},
		{hour("Fair", 6, 10), []string{"time=15:00"}, "Fair Sat 6, 15:00-16:00"},
		{hour("Fair", 6, 10), []string{"time=09:00"}, "Fair Sat 6, 09:00-11:00"},
		{hour("Fair", 6, 10), []string{"time=22:00", "end_time=01:00"}, "Fair Sat 6, 22:00-01:00"},
		{hour("Fair", 6, 10), []string{"deadline=on"}, "Fair Sat 6, all day"},
		{camp, []string{"date=2027-03-05"}, "Camp Fri 5, 17:00 to Sun 7, 18:00"},
		{camp, []string{"date=2027-03-11", "ends_as_shown=on"}, "Camp Thu 11, 17:00 to Sun 14, 18:00"},
	} {
		r := newRig(t)
		r.handIn(c.event)
		r.get("events/1").press("#edit .main", c.changes...)
		r.wantCalendar(c.want)
	}
	r := newRig(t)
	r.handIn(hour("Fair", 6, 10))
	r.post("events/1/edit", "start=2027-03-04+10:00&end=2027-03-06+11:00")
	r.wantCalendar("Fair Thu 4, 10:00-11:00")
}

func TestErrorsStandBesideTheirField(t *testing.T) {
	r := newRig(t)
	r.handIn(hour("Fair", 6, 10))
	r.fromKim(hour("Match", 7, 10))
	for _, path := range []string{"events/1", "review/2", "events/new", "mails/1"} {
		form := r.get(path).press(".fields .main", "title= ", "date=2027-03-09", "location=Hall").wants("#title-error", "needs a title")
		if form.status != http.StatusBadRequest || attribute(form.all("[name=location]")[0], "value") != "Hall" {
			t.Errorf("%s: status %d, or the place is lost", path, form.status)
		}
		form.press(".fields .main", "title=Fete", "date=0027-03-09").wants("#start-error", "The year 27")
	}
	r.wantCalendar("Fair Sat 6, 10:00-11:00")
}

func TestAnOldFormRevertsNothing(t *testing.T) {
	r := newRig(t)
	r.handIn(hour("Fair", 6, 10))
	old := r.get("events/1")
	r.get("events/1").press("#edit .main", "date=2027-03-13")
	old.press("#edit .no").wants(".alert", "has changed since")
	old.press("#edit .main", "title=Fete").wants(".alert", "has changed since").press("#edit .main")
	r.wantCalendar("Fete Sat 13, 10:00-11:00")
}

func TestAWrongYearStaysInReach(t *testing.T) {
	r := newRig(t)
	r.handIn(hour("Café fair", 6, 10))
	r.get("events/1").press("#edit .main", "date=2017-03-06").wants("#receipt", "in the past").wants("h1", "Mar 2017").wants("#agenda", "Café fair")
	r.get("calendar?q=CAFE+school").press("#found a").wants("h1", "Café fair")
}

func TestTheCalendarShowsEachDate(t *testing.T) {
	r := newRig(t)
	swim, camp := hour("Swim", -4, 16), hour("Camp", -1, 9)
	swim.RRule, camp.End.Wall = "FREQ=WEEKLY;COUNT=3", camp.End.Wall.AddDate(0, 0, 3)
	r.handIn(swim, camp, hour("Dentist", 10, 16), hour("Tea", 10, 17),
		sdk.Event{UID: "fees", Title: "Fees", Kind: sdk.KindDeadline, Start: sdk.Date(2027, 3, 5), AllDay: true})
	page := r.get("calendar").wants("#agenda", "Today, Monday 1 March All day Camp", "Wednesday 3 March 16:00 17:00 Swim ↻ Every Wednesday, until 10 Mar 2027", "due Fees")
	if clashes := page.text("#agenda .error"); clashes != "Clashes with Dentist Clashes with Swim" {
		t.Errorf("the clashes are %q", clashes)
	}
	page.wants(".month .clash b", "10").wants(".month .due b", "5").press("[aria-label='The month before']").wants("#agenda", "Wednesday 24 February")
}

func TestLongListsHavePages(t *testing.T) {
	r := newRig(t)
	var events []sdk.Event
	for i := range 101 {
		events = append(events, hour(fmt.Sprint("Lesson-", i), 2+i, 10))
	}
	r.fromKim(events...)
	r.get("").press("a:contains('Next page')").wants("#review", "Lesson-100").press("footer [name=trust]").wants("#receipt", "accepted 101 items")
	for _, path := range []string{"calendar?q=lesson", "mails/1"} {
		r.get(path).press("a:contains('Next page')").press("a:contains('Next page')").wants("main", "Lesson-100")
	}
}

func TestASuggestionIsAddedWithOneTap(t *testing.T) {
	r := newRig(t)
	r.deliver(kim, "", &sdk.Result{Mail: sdk.Mail{Text: "Cakes on Friday?"}, Suggestions: []sdk.Event{hour("Bake sale", 5, 15)}})
	mail := r.get("?read=1").wants("#progress", "No event was found").press("#progress a")
	added := mail.press("#suggestions button").wants("#given", "Bake sale", "on the calendar")
	mail.press("#suggestions button").wants("#receipt", "settled already")
	r.wantCalendar("Bake sale Fri 5, 15:00-16:00")
	added.press("#receipt button").press("#suggestions button")
	r.wantCalendar("Bake sale Fri 5, 15:00-16:00")
}

func TestANewSeriesIsAddedOnce(t *testing.T) {
	r := newRig(t)
	form := r.get("events/new?date=2027-03-02")
	for range 2 {
		form.press("#add .main", "title=Judo", "time=17:00", "repeat=fortnightly", "day=Thu", "until=2027-03-20")
	}
	r.wantCalendar("Judo Thu 4, 17:00; Judo Thu 18, 17:00")
}

func TestFailedMailIsNamedAndNoReasonToKeepAsking(t *testing.T) {
	r := newRig(t)
	r.deliver(kim, "pass", nil)
	page := r.get("").wants("#troubled", kim, "Mail 1", "out of order", "it will be tried again")
	if len(page.all("[data-busy]")) > 0 {
		t.Error("the page keeps asking during a retry")
	}
	if page = page.press("#troubled button:contains('Dismiss')"); page.text("#troubled") != "" {
		t.Errorf("still there: %s", page.text("#troubled"))
	}
	page.press("#receipt button").wants("#troubled", kim)
}

func TestBehindAProxy(t *testing.T) {
	r := newRig(t, `web { url = "https://Home.example:443/" }`)
	for _, c := range []struct {
		host, origin string
		status       int
	}{
		{"home.example", "https://home.example", http.StatusSeeOther},
		{"127.0.0.1:8725", "https://home.example", http.StatusSeeOther},
		{"home.example", "https://other.example", http.StatusForbidden},
		{"127.0.0.1:8725", "http://home.example", http.StatusForbidden},
		{"home.example.other.example", "https://home.example", http.StatusForbidden},
	} {
		request, reply := httptest.NewRequest("POST", "http://"+c.host+"/token/review", strings.NewReader("")), httptest.NewRecorder()
		request.Header.Set("Origin", c.origin)
		if r.handler.ServeHTTP(reply, request); reply.Code != c.status {
			t.Errorf("%s from %s: %d, want %d", c.host, c.origin, reply.Code, c.status)
		}
	}
}

func TestAFormLeadsBackOnlyToThePage(t *testing.T) {
	s := &site{Page: &Page{Token: "token"}}
	for _, back := range []string{"//other.example/x", "https://other.example", `../\other.example`, "../../x", "%zz"} {
		if got := s.address(back, nil); !strings.HasPrefix(got, "/token/") || strings.ContainsAny(got, `.\`) {
			t.Errorf("%q leads to %q", back, got)
		}
	}
}
