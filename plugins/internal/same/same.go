// Package same says whether two events that were found in one mail by different
// means, such as its text and its flyer, or the reader and a model, are one.
package same

import (
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/sdk"
)

// Event reports whether a and b are one event. Two tellings may word the title
// quite unlike each other, so a time of day counts for more.
func Event(a, b sdk.Event) bool {
	if (a.Kind == sdk.KindDeadline) != (b.Kind == sdk.KindDeadline) {
		return false
	}
	if !a.AllDay && Start(a, b) {
		elsewhere := a.Location != "" && b.Location != "" && !Name(a.Location, b.Location)
		return !elsewhere || Name(a.Title, b.Title)
	}
	oneUntimed := Day(a.Start, b.Start) && (a.AllDay || b.AllDay)
	return (oneUntimed || leadsTo(a, b) || leadsTo(b, a)) && Name(a.Title, b.Title)
}

// leadsTo reports whether b falls on the day that a was moved from, or while a repeats.
func leadsTo(a, b sdk.Event) bool {
	repeats := a.RRule != "" || len(a.RDates) > 0
	return !a.MovedFrom.IsZero() && Day(a.MovedFrom, b.Start) || repeats && DayNumber(b.Start) >= DayNumber(a.Start)
}

// Start reports whether two events begin at one instant, or are both all of one day.
func Start(a, b sdk.Event) bool {
	// Comparing the walls first spares most pairs the work of placing them in time.
	near := a.Start.Wall.Sub(b.Start.Wall).Abs() <= 26*time.Hour
	return a.AllDay == b.AllDay && near && a.Start.Instant().Equal(b.Start.Instant())
}

// Day reports whether two clocks show one date.
func Day(a, b sdk.Time) bool { return DayNumber(a) == DayNumber(b) }

// DayNumber counts the days from 1970 to the date that a clock shows.
func DayNumber(t sdk.Time) int64 { return t.Wall.Unix() / (24 * 60 * 60) }

// Name reports whether the shorter of two titles or places has more than half its words in the longer.
func Name(a, b string) bool { return lang.KeysOf(a).Within(lang.KeysOf(b)) > 0.5 }
