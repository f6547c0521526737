package calendar

import (
	"cmp"
	"fmt"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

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
	Kind         sdk.Kind `json:"kind"`
	Confidence   float64  `json:"confidence"`
	URL          string   `json:"url,omitempty"`
	RecurrenceID string   `json:"recurrence_id,omitempty"`
	Notes        []string `json:"notes,omitempty"`
	Reference    string   `json:"reference,omitempty"`
	People       []string `json:"people,omitempty"`
	Label        string   `json:"label,omitempty"`
	FoundIn      string   `json:"found_in,omitempty"`
}

// List returns e as a Listing.
func List(e sdk.Event) Listing {
	if e.AllDay && e.End.IsZero() && !e.Start.IsZero() {
		e.End.Wall = e.Start.Wall.Add(day)
	}
	return Listing{
		UID: e.UID, Title: e.Title, Location: e.Location, Start: stamp(e.Start), End: stamp(e.End), Zone: e.Start.Zone.Name,
		RRule: e.RRule, Status: string(e.Status), Review: e.Review != "", ReviewReason: e.Review, Evidence: e.Evidence,
		AllDay: e.AllDay, Outdoor: e.Outdoor, Kind: KindOf(e), Confidence: cmp.Or(e.Confidence, 1),
		URL: e.URL, RecurrenceID: stamp(e.RecurrenceID), Notes: e.Notes, Reference: e.Reference, People: e.People, Label: e.Label,
		FoundIn: e.FoundIn,
	}
}

// A ChangeListing is a change in the JSON that commands print.
type ChangeListing struct {
	Intent sdk.Intent `json:"intent"`
	Target struct {
		Start     string   `json:"start,omitempty"`
		Through   string   `json:"through,omitempty"`
		Clock     string   `json:"clock,omitempty"`
		Words     string   `json:"words,omitempty"`
		Place     string   `json:"place,omitempty"`
		People    []string `json:"people,omitempty"`
		Reference string   `json:"reference,omitempty"`
	} `json:"target"`
	New struct {
		Start        string `json:"start,omitempty"`
		End          string `json:"end,omitempty"`
		Clock        string `json:"clock,omitempty"`
		ShiftDays    int    `json:"shift_days,omitempty"`
		ShiftMinutes int    `json:"shift_minutes,omitempty"`
		Onward       bool   `json:"onward,omitempty"`
		Location     string `json:"location,omitempty"`
	} `json:"new"`
	Otherwise    *Listing `json:"otherwise,omitempty"`
	Evidence     string   `json:"evidence"`
	Confidence   float64  `json:"confidence"`
	Review       bool     `json:"review"`
	ReviewReason string   `json:"review_reason"`
}

// ListChange returns c as a ChangeListing.
func ListChange(c sdk.Change) ChangeListing {
	l := ChangeListing{Intent: c.Intent, Evidence: c.Evidence, Confidence: cmp.Or(c.Confidence, 1), Review: c.Review != "", ReviewReason: c.Review}
	t, n := &l.Target, &l.New
	t.Start, t.Through, t.Clock = stamp(c.Target.Start), stamp(c.Target.Through), clockText(c.Target.Clock)
	t.Words, t.Place, t.People, t.Reference = c.Target.Words, c.Target.Place, c.Target.People, c.Target.Reference
	n.Start, n.End, n.Clock = stamp(c.New.Start), stamp(c.New.End), clockText(c.New.Clock)
	n.ShiftDays, n.ShiftMinutes, n.Onward, n.Location = c.New.ShiftDays, int(c.New.Shift.Minutes()), c.New.Onward, c.New.Location
	if !c.Otherwise.Start.IsZero() {
		l.Otherwise = new(List(c.Otherwise))
	}
	return l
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

func clockText(c sdk.Clock) string {
	if c.IsZero() {
		return ""
	}
	return fmt.Sprintf("%02d:%02d %s", c.Hour, c.Minute, c.Zone)
}
