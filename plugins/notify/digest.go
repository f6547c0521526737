package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// usualLength is how long an event with no end is taken to last, to find clashes.
const usualLength = time.Hour

// digest is the message with today, the week's deadlines and clashes, and what needs the user.
func digest(call *sdk.Call) message {
	now := call.Now.In(call.Location())
	tomorrow := time.Date(now.Year(), now.Month(), now.Day()+1, 0, 0, 0, 0, now.Location())
	var today, deadlines, waiting, failing []string
	for _, e := range call.Events {
		switch start := startOf(e, now.Location()); {
		case e.Kind == sdk.KindDeadline:
			deadlines = append(deadlines, when(e, call)+"  "+titleOf(e))
		case !start.Before(tomorrow):
		case e.AllDay || start.YearDay() != now.YearDay():
			today = append(today, "all day  "+titleAndPlace(e))
		default:
			today = append(today, start.Format(clockLayout)+"  "+titleAndPlace(e))
		}
	}
	for _, n := range call.Notices {
		if n.Kind == sdk.NoticeWaiting {
			waiting = append(waiting, strings.TrimSpace(fmt.Sprintf("%s (%s) %s", headline(n), when(n.Event, call), n.URL)))
		} else {
			failing = append(failing, headline(n)+": "+inline(n.Reason, 200))
		}
	}

	m := message{link: call.Page}
	var parts []string
	section := func(heading string, lines []string, total int, one, many string) {
		if total == 0 {
			return
		}
		parts, m.lines = append(parts, count(total, one, many)), append(m.lines, heading)
		listed := lines[:min(len(lines), 2*maxListed)]
		for _, line := range listed {
			m.lines = append(m.lines, "- "+line)
		}
		if total > len(listed) {
			m.lines = append(m.lines, fmt.Sprintf("- and %d more", total-len(listed)))
		}
		m.lines = append(m.lines, "")
	}
	if len(today) == 0 {
		parts, m.lines = []string{"nothing today"}, []string{"Nothing is on today.", ""}
	}
	clashing := clashes(call)
	section("Today", today, len(today), "event today", "events today")
	section("Failing", failing, len(failing), "failure", "failures")
	section("Deadlines this week", deadlines, len(deadlines), "deadline", "deadlines")
	section("Clashes this week", clashing, len(clashing), "clash", "clashes")
	section("Waiting for you", waiting, len(waiting)+call.Omitted, "item waits", "items wait")
	m.title, m.lines = now.Format(dayLayout)+": "+strings.Join(parts, ", "), append(m.lines, call.Page)
	return m
}

// clashes finds the pairs of events that overlap. A stay or a trip of a day or more clashes with nothing.
func clashes(call *sdk.Call) (lines []string) {
	end := func(e sdk.Event) time.Time {
		if e.End.IsZero() {
			return e.Start.Instant().Add(usualLength)
		}
		return e.End.Instant()
	}
	timed := slices.DeleteFunc(slices.Clone(call.Events), func(e sdk.Event) bool {
		return e.AllDay || end(e).Sub(e.Start.Instant()) >= 24*time.Hour
	})
	slices.SortStableFunc(timed, func(a, b sdk.Event) int { return a.Start.Instant().Compare(b.Start.Instant()) })
	for i, first := range timed {
		for _, second := range timed[i+1:] {
			if !second.Start.Instant().Before(end(first)) {
				break
			}
			lines = append(lines, fmt.Sprintf("%s %s, and %s %s",
				when(first, call), titleOf(first), startOf(second, call.Location()).Format(clockLayout), titleOf(second)))
		}
	}
	return lines
}
