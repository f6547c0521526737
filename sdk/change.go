package sdk

import "time"

// A Change is what a mail says of an event that was announced before, such as
// "not tomorrow, sorry". A tool never sees the calendar, so it gives clues, and
// emaildrop finds the event or asks the user. Only Intent is required.
//
// A change that is denied, conditional or merely proposed is no Change. If a
// result has a Change and an [Event] that say the same, they act once.
type Change struct {
	Intent Intent
	Target Target
	// New is what a [Move] changes, and for [EndSeries] the last day.
	New Revision
	// Otherwise, if it has a Start, is added when no event fits Target.
	Otherwise Event

	// Stamp is when the mail was written; zero means [Mail.Sent]. Origin,
	// Evidence, Confidence and Review are as in an [Event].
	Stamp      time.Time
	Origin     Origin
	Evidence   string
	Confidence float64
	Review     string
}

// An Intent is what a [Change] does.
type Intent string

// The intents.
const (
	// Move gives an event a new time or place. With nothing new, as in
	// "postponed until further notice", the user is asked whether to take it off.
	Move Intent = "move"
	// Cancel calls an event off. Of a series it calls off the occurrences on the
	// target's days or, if no day is given, the whole.
	Cancel Intent = "cancel"
	// Skip calls off the occurrences on the target's days, or else the next one.
	Skip Intent = "skip"
	// EndSeries calls off all that comes after the day of New.Start. Without
	// that it begins at the target's day, or else at once.
	EndSeries Intent = "end"
	// Reinstate takes back a cancellation: the event is on after all.
	Reinstate Intent = "reinstate"
	// Remind speaks of an event again, and changes nothing.
	Remind Intent = "remind"
)

// A Target is the clues to the event that a [Change] means, as that event stood
// before the change. Each may be left out. The sender and the thread, which are
// clues too, come from the [Mail].
type Target struct {
	// Start is a plain date when no time of day is named.
	Start Time
	// Through is the last of several days that begin with Start. Days that do not
	// follow each other take a Change each.
	Through Time
	// Clock is a time of day that is named without a day.
	Clock Clock
	// Words are what the mail calls the event, such as "your check-up".
	Words  string
	Place  string
	People []string
	// Reference is a booking or order number.
	Reference string
}

// A Revision is what is new about an event. What is left out stays as it was.
// The time is given by at most one of Start, Clock and the shift.
type Revision struct {
	// Start is a whole time, or a plain date for "on Friday, same time".
	Start Time
	// End goes with Start. Without it the event keeps its length.
	End Time
	// Clock is a new time of day on the same day.
	Clock Clock
	// ShiftDays and Shift move the event from where it is, earlier if negative.
	// Whole days keep the time of day across a change to or from summer time.
	ShiftDays int
	Shift     time.Duration
	// Onward changes a series from the target's day, or from now, to its end.
	// Otherwise one occurrence changes.
	Onward   bool
	Location string
}

// A Clock is a time of day on no day in particular. The zero Clock means "not given".
type Clock struct {
	Hour, Minute int
	// Zone is an IANA name, and is required.
	Zone string
}

// IsZero reports whether c was not given.
func (c Clock) IsZero() bool { return c == Clock{} }
