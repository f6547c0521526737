//go:build interop && linux

package serve

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
)

var seriesSeed = flag.Uint64("series-seed", 1, "the seed of TestEditedSeriesExpandAsThePageShows")

// The days that are compared take in the changes to summer time in America and in Europe.
var firstCompared = time.Date(2031, time.January, 20, 0, 0, 0, 0, time.UTC)

const rounds, pagesCompared, daysOnPage = 5, 6, 31

func TestEditedSeriesExpandAsThePageShows(t *testing.T) {
	random := rand.New(rand.NewPCG(*seriesSeed, 14))
	h := newHome(t, behindMTA, senders).start()
	var entries []string
	for i := range 40 {
		entries = append(entries, randomSeries(random, i)...)
	}
	h.send(programme(office, "Timetable", entries...))

	saved, refused, compared := 0, 0, 0
	for round := 0; ; round++ {
		h.settle()
		shown, links := h.agenda()
		expanded := slices.Sorted(strings.Lines(khalIn(t, h.calendar(), "Europe/London", firstCompared.Format(time.DateOnly), pagesCompared*daysOnPage)))
		if !slices.Equal(shown, expanded) {
			h.explain(round, shown, expanded)
		}
		compared += len(shown)
		if round == rounds {
			break
		}
		for _, dates := range links { // one edit to each series, however many dates it has
			if h.editAtRandom(random, dates[random.IntN(len(dates))]) {
				saved++
			} else {
				refused++
			}
		}
	}
	t.Logf("%d edits were saved and %d refused; %d occurrences were compared", saved, refused, compared)
	if refused > saved/5 || compared < 1000 {
		t.Error("that is too little to show anything")
	}
}

func (h *home) explain(round int, shown, expanded []string) {
	h.Helper()
	only := func(these, those []string) []string {
		return slices.DeleteFunc(slices.Clone(these), func(line string) bool { return slices.Contains(those, line) })
	}
	page, khal := only(shown, expanded), only(expanded, shown)
	for _, file := range calendarFiles(h.calendar()) {
		text := read(file)
		if slices.ContainsFunc(slices.Concat(page, khal), func(line string) bool {
			return strings.Contains(text, ":"+line[strings.LastIndexByte(line, ' ')+1:len(line)-1]+"\r")
		}) {
			_, entries, _ := strings.Cut(text, "BEGIN:VEVENT")
			h.Log(entries)
		}
	}
	h.Fatalf("after %d rounds the page has %d dates and khal %d; only the page has\n%sand only khal has\n%s",
		round, len(shown), len(expanded), strings.Join(page, ""), strings.Join(khal, ""))
}

func pick[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

// randomSeries returns the entries of a series, which may have a cancelled, a moved and an extra date.
func randomSeries(random *rand.Rand, number int) []string {
	start := time.Date(2031, time.February, 1+random.IntN(28), 9+random.IntN(4), 0, 0, 0, time.UTC)
	code := func(days int) string { return strings.ToUpper(start.AddDate(0, 0, days).Weekday().String()[:2]) }
	zone := pick(random, "Europe/London", "Europe/London", "America/New_York", "Asia/Tokyo", "UTC", "")
	if zone == "Asia/Tokyo" {
		start = start.Add(-3 * time.Hour) // the evening before, in London
	}
	at := func(name string, days, hours int) string {
		t := start.AddDate(0, 0, days).Add(time.Duration(hours) * time.Hour)
		switch zone {
		case "":
			return name + ";VALUE=DATE:" + t.Format("20060102")
		case "UTC":
			return name + t.Format(":20060102T150405Z")
		}
		return name + ";TZID=" + zone + t.Format(":20060102T150405")
	}
	rule := pick(random, "DAILY", "DAILY;INTERVAL=2", "WEEKLY", "WEEKLY;BYDAY="+code(0), "WEEKLY;BYDAY="+code(0)+","+code(2),
		"WEEKLY;INTERVAL=2;BYDAY="+code(0)+","+code(3), "MONTHLY", fmt.Sprint("MONTHLY;BYMONTHDAY=", start.Day()),
		fmt.Sprint("MONTHLY;BYDAY=", (start.Day()+6)/7, code(0)), "YEARLY")
	ending := pick(random, "", ";COUNT=32", ";UNTIL=20310520T235959Z")
	if zone == "" {
		ending = strings.TrimSuffix(ending, "T235959Z")
	}
	common := fmt.Sprintf("UID:series-%d\nSUMMARY:S%[1]d\n", number)
	entries := []string{common + at("DTSTART", 0, 0) + "\nRRULE:FREQ=" + rule + ending}
	if zone != "" && random.IntN(4) > 0 {
		entries[0] += "\nDURATION:PT45M"
	}
	if random.IntN(5) == 0 && rule != "DAILY" {
		entries[0] += "\n" + at("RDATE", 5, 0)
	}
	if rule[0] == 'D' || rule[0] == 'W' { // each of these has a date every 14 days
		if random.IntN(2) == 0 {
			entries[0] += "\n" + at("EXDATE", 14, 0)
		}
		if random.IntN(2) == 0 {
			entries = append(entries, common+at("RECURRENCE-ID", 28, 0)+"\n"+at("DTSTART", 29, 2))
		}
		if rule[0] == 'W' && zone != "" && random.IntN(2) == 0 {
			entries = append(entries, common+at("RECURRENCE-ID;RANGE=THISANDFUTURE", 42, 0)+"\n"+at("DTSTART", 42, 1))
		}
	}
	return entries
}

func (h *home) page(address string) *html.Node {
	h.Helper()
	got := h.get(address)
	page, err := html.Parse(strings.NewReader(got.body))
	if must(h.T, err); got.status != http.StatusOK {
		h.Fatalf("%s: %+v", address, got)
	}
	return page
}

func find(n *html.Node, selector string) []*html.Node {
	return cascadia.QueryAll(n, cascadia.MustCompile(selector))
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}

// agenda returns the dates on the page as khal spells them, and the links to them by event.
func (h *home) agenda() (lines []string, links [][]string) {
	h.Helper()
	index := map[string]int{}
	for i := range pagesCompared {
		from := firstCompared.AddDate(0, 0, i*daysOnPage).Format(time.DateOnly)
		for next := []string{h.where("page") + "calendar?from=" + from}; len(next) > 0; next = next[1:] {
			page, date := h.page(next[0]), ""
			for _, n := range find(page, "#agenda h2, #agenda a.row") {
				if n.Data == "h2" {
					date = attribute(n, "data-day")
					continue
				}
				start, link := date, attribute(n, "href")
				if hours := find(n, "time"); len(hours) > 0 {
					start += " " + hours[0].FirstChild.Data
				} else if len(find(n, ".span")) > 0 {
					continue // it began the night before
				}
				lines = append(lines, start+" "+find(n, "strong")[0].FirstChild.Data+"\n")
				event, _, _ := strings.Cut(link, "?")
				if _, ok := index[event]; !ok {
					index[event], links = len(links), append(links, nil)
				}
				links[index[event]] = append(links[index[event]], link)
			}
			for _, n := range find(page, "#agenda a:contains('Next page')") {
				next = append(next, h.origin()+attribute(n, "href"))
			}
		}
	}
	slices.Sort(lines)
	return lines, links
}

// editAtRandom fills in an event's form, and reports whether that was taken.
func (h *home) editAtRandom(random *rand.Rand, link string) bool {
	h.Helper()
	page, form := h.page(h.origin()+link), url.Values{}
	if len(find(page, "#edit")) == 0 {
		return false // an undo has joined it to its other half
	}
	for _, n := range find(page, "#edit input:not([type=checkbox]):not([type=radio])") {
		form.Set(attribute(n, "name"), attribute(n, "value"))
	}
	for _, n := range find(page, "#edit [type=checkbox][checked]") {
		form.Set(attribute(n, "name"), "on")
	}
	date, err := time.Parse(time.DateOnly, form.Get("date"))
	must(h.T, err)
	action := attribute(find(page, "#edit")[0], "action")
	form.Set("scope", pick(random, "this", "later", "all", "all"))
	for range 1 + random.IntN(2) {
		switch random.IntN(12) {
		case 0, 1, 2, 3:
			form.Set("date", date.AddDate(0, 0, pick(random, -3, -1, 1, 1, 2, 7)).Format(time.DateOnly))
		case 4, 5, 6:
			hour := 7 + random.IntN(10)
			form.Del("all_day")
			form.Set("time", fmt.Sprintf("%02d:15", hour))
			form.Set("end_time", fmt.Sprintf("%02d:50", hour))
		case 7:
			form.Set("title", form.Get("title")+"x")
		case 8:
			form.Set("all_day", "on")
		case 9:
			form.Set("repeat", pick(random, "daily", "weekly", "fortnightly", "monthly", "monthly-weekday", "yearly", "none"))
			form["day"] = pick(random, nil, []string{"Mon", "Thu"})
			form.Set("scope", pick(random, "later", "all"))
		case 10:
			form.Set("until", date.AddDate(0, 0, 10+random.IntN(60)).Format(time.DateOnly))
			form.Set("scope", "all")
		default:
			action = strings.Replace(action, "/edit", pick(random, "/delete", "/delete", "/undo"), 1)
			form.Set("scope", pick(random, "this", "this", "later"))
		}
	}
	got := h.request("POST", h.origin()+action, nil, form.Encode())
	if got.status != http.StatusSeeOther && got.status != http.StatusBadRequest {
		h.Fatalf("%s with %v: %+v", action, form, got)
	}
	return got.status == http.StatusSeeOther
}
