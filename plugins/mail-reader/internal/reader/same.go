package reader

import (
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/same"
	"github.com/emaildrop/emaildrop/sdk"
)

// isCopy reports whether an invitation and a booking of one mail are the same event.
func isCopy(a, b sdk.Event) bool {
	a.Location = "" // an airline's calendar and its markup name a flight's place in their own ways
	return same.Event(a, b) || same.Day(a.Start, b.Start) && (a.AllDay != b.AllDay || same.Name(a.Title, b.Title))
}

// covers reports whether an event told in prose only speaks of an invitation or a booking.
func covers(authority, told sdk.Event, ownsDay bool, home *time.Location) bool {
	start := authority.Start
	sameClock := !authority.AllDay && !told.AllDay && (start.Wall.Equal(told.Start.Wall) || same.Start(authority, told))
	first, last := same.DayNumber(start), same.DayNumber(authority.End)
	if authority.AllDay {
		last--
	}
	day := same.DayNumber(told.Start)
	during := first <= day && day <= max(first, last) || !authority.AllDay && same.Day(sdk.At(start.Instant().In(home)), told.Start)
	// What else falls on a day that the event owns is its boarding, doors or check-out.
	return sameClock || same.Event(authority, told) || during && (ownsDay || same.Name(authority.Title, told.Title))
}
