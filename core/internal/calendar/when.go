package calendar

import (
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// When words an event's time for a person in zone.
func When(e sdk.Event, zone *time.Location) string {
	const date, clock = "Mon 2 Jan 2006", "15:04"
	if e.Start.IsZero() {
		return "no date"
	}
	if e.AllDay {
		if last := e.End.Wall.Add(-day); last.After(e.Start.Wall) {
			return e.Start.Wall.Format(date) + " to " + last.Format(date)
		}
		return e.Start.Wall.Format(date) + ", all day"
	}
	start, end := e.Start.Instant().In(zone), e.End.Instant().In(zone)
	text := start.Format(date + ", " + clock)
	switch {
	case e.End.IsZero() || end.Equal(start):
		return text
	case end.Sub(start) < day:
		return text + "-" + end.Format(clock)
	}
	return text + " to " + end.Format(date+", "+clock)
}

// A Listing is an event in the JSON that commands print.
type Listing struct {
	UID          string `json:"uid"`
	Title        string `json:"title"`
	Location     string `json:"location"`
	Start        string `json:"start"`
	End          string `json:"end"`
	Zone         string `json:"zone"`
	RRule        string `json:"rrule"`
	Status       string `json:"status"`
	Review       bool   `json:"review"`
	ReviewReason string `json:"review_reason"`
	Evidence     string `json:"evidence"`

	AllDay       bool     `json:"all_day"`
	Outdoor      bool     `json:"outdoor"`
	URL          string   `json:"url,omitempty"`
	RecurrenceID string   `json:"recurrence_id,omitempty"`
	Notes        []string `json:"notes,omitempty"`
}

// List returns e as a Listing.
func List(e sdk.Event) Listing {
	if e.AllDay && e.End.IsZero() && !e.Start.IsZero() {
		e.End.Wall = e.Start.Wall.Add(day)
	}
	return Listing{
		UID: e.UID, Title: e.Title, Location: e.Location, Start: stamp(e.Start), End: stamp(e.End), Zone: e.Start.Zone.Name,
		RRule: e.RRule, Status: string(e.Status), Review: e.Review != "", ReviewReason: e.Review, Evidence: e.Evidence,
		AllDay: e.AllDay, Outdoor: e.Outdoor, URL: e.URL, RecurrenceID: stamp(e.RecurrenceID), Notes: e.Notes,
	}
}

func stamp(t sdk.Time) string {
	switch {
	case t.IsZero():
		return ""
	case IsDate(t):
		return t.Wall.Format(time.DateOnly)
	}
	return t.Instant().Format(time.RFC3339)
}
