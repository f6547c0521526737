//go:build interop && linux

package serve

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

// programme is a mail whose calendar part has entries with these properties.
func programme(from, subject string, entries ...string) string {
	text := "BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:-//test//EN\n"
	for i, entry := range entries {
		if !strings.Contains(entry, "UID:") {
			entry += fmt.Sprintf("\nUID:%s-%d", from, i)
		}
		text += "BEGIN:VEVENT\nDTSTAMP:20260101T090000Z\n" + entry + "\nEND:VEVENT\n"
	}
	return header(from, subject, "pass") + strings.ReplaceAll("Content-Type: text/calendar; charset=utf-8\n\n"+text+"END:VCALENDAR\n", "\n", "\r\n")
}

// entry is an hour in London, some days from now.
func entry(title, place string, days int, clock string) string {
	return fmt.Sprintf("SUMMARY:%s\nLOCATION:%s\nDTSTART;TZID=Europe/London:%sT%s00\nDURATION:PT1H", title, place, day(days-20).Format("20060102"), clock)
}

func TestSixtyItemsAreClearedInAFewTaps(t *testing.T) {
	h := newHome(t, behindMTA, senders).start()
	for sender := range 12 {
		var entries []string
		for i := range 5 {
			entries = append(entries, entry(fmt.Sprintf("Match %d of club %d", i, sender), "Riverside Park", 2+sender*5+i, "1500"))
		}
		h.send(programme(fmt.Sprintf("coach@club-%02d.example", sender), "Fixtures", entries...))
	}
	h.settle()
	p := newHandset(t)
	p.open(h.where("page"))
	p.see("60 waiting")
	screens := value[float64](p, "document.documentElement.scrollHeight / innerHeight")

	for left := 55; left >= 0; left -= 5 {
		button, words := "header [name=accept]", fmt.Sprint(left, " waiting")
		if left%20 == 15 {
			button = "header [name=reject]"
		}
		if left == 0 {
			words = "Nothing needs a decision"
		}
		p.tap(button, words)
	}
	t.Logf("60 items from 12 senders: %d taps, on a page of %.1f screens", p.taps, screens)
	if events := len(h.list("events")); p.taps > 15 || events != 45 || len(h.list("review")) > 0 {
		t.Errorf("%d taps left %d events", p.taps, events)
	}
}

// family fills a home with a fortnight of a family's mail.
func (h *home) family() {
	h.send(
		programme(office, "Spring term dates",
			entry("Swimming", "Hillside Pool", 3, "1600")+"\nRRULE:FREQ=WEEKLY;COUNT=10",
			entry("Parents' Evening", "Main hall", 10, "1630"), entry("Spring Concert", "Gym", 5, "1830"),
			"SUMMARY:Trip money\nX-EMAILDROP-KIND:deadline\nDTSTART;VALUE=DATE:"+day(-18).Format("20060102")),
		programme("coach@riverside-fc.example", "Under 9s: the next fixtures",
			entry("Home match: Tornadoes", "Riverside Park", 8, "1000"), entry("Away match: Oakfield", "Oakfield Rec", 15, "1030"),
			entry("Training", "Riverside Park", 4, "1700")+"\nRRULE:FREQ=WEEKLY;COUNT=8"),
		programme("maya@family.example", "Leo is turning seven!", entry("Leo's party", "Jump Zone", 9, "1400")),
		letter(office, "Bake sale", "Dear families,\n\nOur bake sale falls on the feast of St Swithin. Please bring a cake, with no nuts.\n\nHillside Primary"))
	h.settle()
}

func TestPuttingThingsRightOnAPhone(t *testing.T) {
	h := newHome(t, behindMTA, senders).start()
	h.family()
	p, page := newHandset(t), h.where("page")
	field := func(name string) string { return value[string](p, `document.querySelector("[name=%s]").value`, name) }
	date := func(days int) string { return day(days - 20).Format(time.DateOnly) }

	p.open(page)
	contains(t, p.text("#review"), "is not a trusted sender", "Accept all 3")
	p.look("inbox")

	p.tap("#card-3 [data-key=e]", "Fix it first")
	p.fill("title", "Leo turns seven")
	p.fill("time", "14:15")
	if end := field("end_time"); end != "15:15" {
		t.Errorf("the end has followed to %q", end)
	}
	p.look("item")
	p.tap("#fix .main", "Accepted “Leo turns seven”")
	p.look("receipt")
	p.tap("#receipt button", "Undone")
	contains(t, p.text("#card-3"), "Leo turns seven", "14:15-15:15")

	p.do(chromedp.KeyEvent("j"), chromedp.KeyEvent("j"))
	focused := p.text(".item:focus strong")
	p.do(chromedp.KeyEvent("r"))
	p.see("Rejected “" + focused)
	if next := p.text(".item:focus strong"); next == "" || next == focused {
		t.Errorf("after %q the keys are on %q", focused, next)
	}

	// A missed event is added from its mail.
	p.tap("nav [href$=history]", "Rejected or undone")
	p.look("history")
	p.tap("#mails a.row", "Please bring a cake")
	p.look("mail")
	p.fill("date", date(6))
	p.fill("time", "15:30")
	p.fill("end_time", "15:00")
	p.tap("#add .main", "It ends before it starts.")
	p.look("error")
	p.fill("end_time", "16:30")
	p.tap("#add .main", "Added “Bake sale”")
	contains(t, p.text("#given"), "Bake sale", "15:30-16:30", "on the calendar")

	p.tap("nav [href$=calendar]", "Clashes with Parents' Evening")
	p.look("calendar")
	value[bool](p, `document.querySelector("#agenda").scrollIntoView(), true`)
	p.look("agenda")
	p.tap("#agenda [href*='on="+date(10)+"']", "This and later")
	p.look("event")
	p.fill("date", date(11))
	p.tap("[value=later]", "Save")
	p.tap("#edit .main", "and later dates")
	contains(t, p.text("#agenda"), "Every "+day(-9).Format("Monday"))

	p.tap("nav [href$=senders]", "@school.example")
	p.look("senders")
	p.tap("nav [href$=new]", "Add an event")
	p.fill("repeat", "weekly")
	p.look("new")
	p.open(page + "calendar?q=swim")
	p.look("search")

	chosen := filepath.Join(h.dir, "chosen.eml")
	write(t, chosen, letter(stranger, "Hello", "Thank you for the flowers."))
	p.open(page)
	p.do(chromedp.SetUploadFiles("#upload input", []string{chosen}))
	p.see("No event was found in it")
}

func TestADoubleTapCountsOnce(t *testing.T) {
	h := newHome(t, behindMTA, senders).start()
	h.family()
	p := newHandset(t)
	p.open(h.where("page"))
	waiting := func(want int) {
		t.Helper()
		if got := len(h.list("review")); got != want {
			t.Fatalf("%d items wait, want %d", got, want)
		}
	}
	// The second tap comes at the worst moment: just as the next card has taken the first one's place.
	again := `new MutationObserver((_, o) => (o.disconnect(), document.querySelector(%q).click())).observe(document.body, {childList: true}), true`
	x, y := p.aim("#card-1 [name=accept]")
	value[bool](p, again, "#card-1 [name=accept]")
	top := value[float64](p, "scrollY")
	p.do(chromedp.MouseClickXY(x, y), chromedp.MouseClickXY(x, y))
	p.see("Accepted")
	if waiting(3); value[float64](p, "scrollY") != top {
		t.Error("the page has lost its place")
	}
	value[bool](p, again, "#card-1 [name=accept]")
	p.tap("#receipt button", "Undone")
	waiting(4)
}

func TestThePageWorksWithoutItsScript(t *testing.T) {
	h := newHome(t, behindMTA, senders).start()
	h.family()
	p := newHandset(t)
	_, err := chromedp.Call(p.browser, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	must(t, err)
	p.open(h.where("page"))
	p.tap("#card-2 [name=reject]", "Rejected “Away match")
	if place := value[string](p, "location.hash + document.documentElement.className"); place != "#card-2" {
		t.Errorf("the page is at %q", place)
	}
	time.Sleep(time.Second) // any sooner would be a double tap
	p.tap("#receipt button", "Undone")
	p.tap("nav [href$=new]", "Add an event")
	p.fill("title", "Dentist")
	p.fill("date", day(0).Format(time.DateOnly))
	p.tap("#add .main", "Added “Dentist”")
}
