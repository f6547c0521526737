package sdk

import "time"

// An Event is one entry of a calendar: a single event, a series, or a changed
// occurrence of a series. Only UID, Title and Start are required.
type Event struct {
	// UID names the event, or the series, across mails. In a booking's UID, what
	// comes before the first hyphen names the reservation: a cancellation with no
	// Start cancels every leg that shares it.
	UID string
	// Sequence, and then Stamp, tell a newer version from an older one.
	Sequence int
	Stamp    time.Time
	// RecurrenceID, if set, makes this a change to the occurrence of the series
	// that was to start then; with ThisAndFuture, to the later ones too.
	RecurrenceID  Time
	ThisAndFuture bool
	// Origin says how the event was found, and so how far its UID can be relied on.
	Origin Origin
	// Organizer is a mail address.
	Organizer string

	Title       string
	Location    string
	Description string
	// URL is the meeting link or the event's page, http or https.
	URL string

	// End is exclusive, and zero when unknown. An all-day event has plain
	// dates, End being the day after the last.
	Start, End Time
	AllDay     bool
	// RRule is an RFC 5545 recurrence rule, such as "FREQ=WEEKLY;BYDAY=TU".
	// It is expanded in Start's zone.
	RRule   string
	RDates  []Time
	ExDates []Time

	Status Status
	// MovedFrom is the start that prose says the event had before. It is a
	// plain date when the old time of day was not repeated.
	MovedFrom Time
	// Outdoor marks an event for which the weather matters.
	Outdoor bool

	// Evidence is the words of the mail that the event came from.
	Evidence string
	// Review, if not empty, tells the user why they should check the event.
	// It then waits for them instead of going on the calendar.
	Review string

	// Notes, Sender and Subject are filled in by emaildrop for the write hook:
	// what event tools added, and the mail that brought the event.
	Notes   []string
	Sender  string
	Subject string

	Kind Kind
	// Confidence is how likely the event is to be right, above 0 and up to 1.
	// Zero states none, and is shown as 1. It is Review that holds an event.
	Confidence float64
	// Reference is a booking or order number, and People are those whom the event
	// is for or with. They tell look-alikes apart, and help a [Change] to find it.
	Reference string
	People    []string

	// Label is filled in by emaildrop, from the user's rules. On the write, notify
	// and digest hooks, Title already begins with it: "Leo: Picture Day".
	Label string

	// FoundIn is the [Document.Source] of the document that Evidence is from, if any.
	FoundIn string
}

// Kind says what sort of entry an event is. Empty means [KindEvent].
type Kind string

// A deadline is the day by which something is due. It is always all-day, and is
// never taken for an event on the same day.
const (
	KindEvent    Kind = "event"
	KindDeadline Kind = "deadline"
)

// Status says whether an event will take place. Empty means [Confirmed].
type Status string

// The statuses of RFC 5545, 3.8.1.11.
const (
	Confirmed Status = "confirmed"
	Tentative Status = "tentative"
	Cancelled Status = "cancelled"
)

// Origin says how an event was found. Empty means [FromProse].
type Origin string

// Events from an invitation or a booking are told apart by UID. The others are
// also compared by title and date, since two mails rarely word an event alike.
const (
	FromInvitation Origin = "invitation"
	FromBooking    Origin = "booking"
	FromProse      Origin = "prose"
	FromModel      Origin = "model"
)
