package sdk

// A Result is what a tool hands back. emaildrop checks all of it, and drops and
// audits whatever does not belong to the call's hook.
type Result struct {
	// Text is printed by `emaildrop call`, and is the answer to a proposed call.
	Text string
	// Stderr and ExitCode are for tools that behave as programs. On a hook, an
	// ExitCode other than zero counts as a failure.
	Stderr   string
	ExitCode int
	// Warnings tell the user what was left out, and why.
	Warnings []string

	// Mails are raw messages, on [HookPoll]. They and Cursor are stored
	// together or not at all.
	Mails  [][]byte
	Cursor []byte
	// Mail is the message as read, on [HookMail].
	Mail Mail
	// Events were found on [HookMail] or [HookText].
	Events []Event
	// Notes are short lines to add to the event, on [HookEvent].
	Notes []string
	// Written has an entry for each [Series] that was dealt with, on [HookWrite].
	// One that is left out is offered again later.
	Written []Written

	// Proposals ask emaildrop to call other tools. It then calls this tool
	// again, in a new chamber, with the Answers; the last Result counts.
	Proposals []Proposal

	// Changes to events of earlier mails were found on [HookMail] or [HookText].
	Changes []Change

	// Missed are the mails that could not be fetched, on [HookPoll]. They are
	// stored together with Cursor, and listed by `emaildrop mails --problems`.
	Missed []Missed

	// Suggestions are the dates that were weighed and left out of Events, on
	// [HookMail] or [HookText], the likeliest first. They need no UID. The first
	// ten are offered beside the mail's text, and none is added unless the user picks it.
	Suggestions []Event

	// Links are those that the mail shows, on [HookMail], for the text tools.
	Links []Link
	// Amendments change the events found so far, on [HookText].
	Amendments []Amendment

	// State carries a changed [Call.State] to emaildrop; [Plugin.Call] fills it
	// in. Nil leaves the tool's state as it is.
	State State

	// Parts are the attachments and links that were not read, on [HookMail].
	Parts []Part
	// Document is what was made of the part, on [HookPart]. The zero Document
	// leaves the part to the next tool.
	Document Document
}

// An Amendment changes the events in [Call.Events] that have its UID. An empty
// field changes nothing.
type Amendment struct {
	UID             string
	Title, Location string
	// Hold makes the event wait for the user, and tells them why.
	Hold string
}

// Missed is a mail that a poll tool knows of and had to step over.
type Missed struct {
	// ID is the tool's own name for the mail. A later report with the same ID
	// replaces this one.
	ID string
	// From and Subject, if known, help the user to find the mail.
	From, Subject string
	// Reason is shown to the user. An empty one takes the report back, as when
	// the mail has been fetched after all.
	Reason string
}

// Written is the outcome for one [Series].
type Written struct {
	UID string
	// File is an iCalendar file for the calendar folder. emaildrop names it.
	File []byte
	// Receipt comes back with the next change to the UID, such as an ETag.
	Receipt []byte
	// Conflict is set when the user changed the event in their own calendar,
	// and nothing was written.
	Conflict Conflict
	// Refusal says why the series can never be written as it is. It is shown as
	// that event's problem, and the series is not offered again until it changes.
	Refusal string
	// Merged says that File, or its absence, takes [Series.Edited] into account.
	// Without it, a file that the user has edited is left as it is.
	Merged bool
	// Clash, with [UserEdited], names a part such as "title" that both the user
	// and the change have altered. The change then waits for review.
	Clash string
}

// A Conflict is what the user did to an event since the tool last wrote it.
type Conflict string

// emaildrop leaves such an event as the user made it.
const (
	UserEdited  Conflict = "edited"
	UserDeleted Conflict = "deleted"
)

// A Proposal is a call that a tool would like made. It is run only if may_call
// names Tool and that tool's allowlist accepts Argv.
type Proposal struct {
	Tool string
	Argv []string
}
