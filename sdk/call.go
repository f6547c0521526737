package sdk

import (
	"bytes"
	"encoding/json"
	"fmt"
	"time"
)

// A Call is all that a tool is told.
type Call struct {
	// Trace joins the log and audit lines of one mail.
	Trace string
	// Hook is empty for `emaildrop call` and for a proposed call.
	Hook Hook
	// Argv has passed the tool's allowlist.
	Argv     []string
	Settings Settings
	// Now is the clock to assume. Prefer it to time.Now: the user can set it.
	Now time.Time
	// Zone is the user's IANA time zone.
	Zone      string
	DateOrder DateOrder

	// Cursor is what the tool last returned on [HookPoll].
	Cursor []byte
	// NoWait, on [HookPoll], asks for a result as soon as the mailbox has
	// answered, with mail or without. It is set on the first call and after a
	// failure, when only a result shows that the mailbox works.
	NoWait bool
	// Raw is the mail as it arrived, on [HookMail].
	Raw []byte
	// Mail is the mail as it was read, on [HookText].
	Mail Mail
	// Events are those found so far on [HookText]. On [HookEvent] it holds the
	// event, but only if the hook has input = "event". On [HookDigest] they are
	// the occurrences of today and the next seven days, in order.
	Events []Event
	// Series are the changes to make, on [HookWrite].
	Series []Series

	// Callable lists the tools that this one may propose to call.
	Callable []Callable
	// Answers holds the outcome of each call proposed in earlier rounds.
	Answers []Answer

	// KeepsState says that the tool has state = true. State is then what its last
	// call left. Assign to it, and up to [MaxState] bytes are saved for the next
	// call, even if this one returns an error or panics.
	KeepsState bool
	State      State

	// Stdin is the standard input of `emaildrop call`.
	Stdin []byte
	// Links are those that the mail shows, on [HookText].
	Links []Link
	// Suggestions are the dates that were weighed and left out so far, on [HookText].
	Suggestions []Event

	// Notices are the news on [HookNotify], oldest first. On [HookDigest] they are
	// what waits and what fails. Omitted counts those left out for their number.
	Notices []Notice
	Omitted int
	// Page is the address of the user's page on those two hooks, or empty if
	// `emaildrop serve` has never run. It holds the page's secret.
	Page string

	// WantsParts, on [HookMail], says that a tool is on [HookPart]. Without it,
	// [Result.Parts] need no Data.
	WantsParts bool
	// Part is what to read, on [HookPart].
	Part Part
	// Documents are what the part tools made of the mail's parts. With them the
	// tools on [HookMail] are called a second time, and that result counts.
	Documents []Document
}

// MaxState is the most that a tool may keep between its calls, in bytes.
const MaxState = 64 << 10

// State is what a tool keeps between its calls. It may hold secrets.
type State []byte

// String keeps secrets out of logs.
func (State) String() string { return "(state)" }

// A Link is an http, https or webcal address in a mail.
type Link struct {
	URL string
	// Text is what the mail shows in its place, if anything.
	Text string
}

// Location returns the user's time zone, or UTC if Zone names none.
func (c *Call) Location() *time.Location {
	location, err := locate(c.Zone)
	if err != nil {
		return time.UTC
	}
	return location
}

// A Hook is a point on a mail's way at which tools are called.
type Hook string

// The hooks, in the order in which a mail meets them.
const (
	HookPoll  Hook = "poll"  // fetches mail: returns Mails and Cursor
	HookMail  Hook = "mail"  // reads a mail: returns Mail, Links, Events, Changes and Parts
	HookPart  Hook = "part"  // reads a part that was left unread: returns a Document
	HookText  Hook = "text"  // reads its text again: returns more Events and Changes, and Amendments
	HookEvent Hook = "event" // adds to an event: returns Notes
	HookWrite Hook = "write" // writes calendars: returns Written

	HookNotify Hook = "notify" // tells the user the news: returns nothing
	HookDigest Hook = "digest" // tells the user of the days ahead: returns nothing
)

// DateOrder says how the user reads 3/4.
type DateOrder string

// The two readings.
const (
	MonthFirst DateOrder = "mdy"
	DayFirst   DateOrder = "dmy"
)

// Settings is the tool's settings object from emaildrop.hcl, as JSON.
// It may hold secrets.
type Settings []byte

// Decode fills the struct that into points to, as encoding/json does. A setting
// with no field is an error, so that the user learns of a typo.
func (s Settings) Decode(into any) error {
	if len(s) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(s))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return fmt.Errorf("settings in emaildrop.hcl: %w", err)
	}
	return nil
}

// String keeps secrets out of logs.
func (Settings) String() string { return "(settings)" }

// A Mail is what a person would see of a message.
type Mail struct {
	MessageID string
	// From is a bare address, and only a claim: emaildrop never bases trust on it.
	From     string
	FromName string
	Subject  string
	// Sent has the offset of the sender's clock.
	Sent time.Time
	// Text is the visible text.
	Text string
	// InReplyTo and References place the mail in its thread. Each holds message
	// ids, spelt as MessageID is and parted by spaces, oldest first.
	InReplyTo, References string
}

// A Series is all that belongs on the calendar under one UID.
type Series struct {
	UID string
	// Events is the event itself and its changed occurrences.
	// None means that the UID is to be taken off the calendar.
	Events []Event
	// Receipt is what this tool returned when it last wrote the UID.
	Receipt []byte
	// Edited is the file in the calendar folder, if the user has changed it and
	// the tool can reach no host. See [Written.Merged].
	Edited []byte
	// Overrule says that the user has chosen Events over their own edits, where the two clash.
	Overrule bool
}

// A Callable is a tool named in may_call.
type Callable struct {
	Tool string
	// Forms shows each argv that its allowlist accepts, for a person or a model.
	Forms []string
}

// An Answer is the outcome of a [Proposal].
type Answer struct {
	Proposal Proposal
	// Text is what the tool printed.
	Text string
	// Error says why the call was refused or failed.
	Error string
}
