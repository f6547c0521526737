package main

import (
	"cmp"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/emaildrop/emaildrop/sdk"
)

// A message is plain text, whatever carries it. All that came from a mail has
// been through [inline], so only we begin its lines.
type message struct {
	title string
	lines []string
	// link is where a tap on it leads.
	link   string
	urgent bool
}

// body leaves out whole lines to stay within limit bytes.
func (m message) body(limit int) string {
	const more = "… and more on the page"
	var text strings.Builder
	for _, line := range m.lines {
		if text.Len()+len(line)+1+len(more) > limit {
			return text.String() + more
		}
		text.WriteString(line + "\n")
	}
	return strings.TrimSpace(text.String())
}

// inline makes one line of at most limit characters, with nothing that steers a terminal or turns text round.
func inline(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Bidi_Control) })
	if line := []rune(strings.Join(words, " ")); len(line) > limit {
		return string(line[:limit-1]) + "…"
	}
	return strings.Join(words, " ")
}

// headerText keeps a receiver from taking a mail's words for an encoded word (RFC 2047), and decoding them.
func headerText(text string) string { return strings.ReplaceAll(text, "=?", "= ?") }

func titleOf(e sdk.Event) string { return cmp.Or(inline(e.Title, 100), "(no title)") }

func titleAndPlace(e sdk.Event) string {
	if place := inline(e.Location, 80); place != "" {
		return titleOf(e) + ", " + place
	}
	return titleOf(e)
}

const (
	dayLayout   = "Mon 2 Jan"
	clockLayout = "15:04"
)

// startOf puts an event's start on the user's clock. An all-day event starts at midnight there.
func startOf(e sdk.Event, zone *time.Location) time.Time {
	if !e.AllDay {
		return e.Start.Instant().In(zone)
	}
	year, month, day := e.Start.Wall.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, zone)
}

// when names the year only if it is not the present one.
func when(e sdk.Event, call *sdk.Call) string {
	if e.Start.IsZero() {
		return "no date"
	}
	start, layout := startOf(e, call.Location()), dayLayout
	if start.Year() != call.Now.In(call.Location()).Year() {
		layout += " 2006"
	}
	if !e.AllDay {
		layout += ", " + clockLayout
	}
	return start.Format(layout)
}

func count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}
