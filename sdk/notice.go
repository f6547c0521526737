package sdk

import "time"

// A Notice is one piece of news for the user. All its text but URL may come
// from a stranger's mail, so escape it for wherever it goes.
type Notice struct {
	// ID counts up on [HookNotify]. A call that fails, or that a crash cuts off,
	// is made again with the same IDs.
	ID   int64
	Kind NoticeKind
	Time time.Time

	// Event is what the notice is about, with Sender and Subject, and with no
	// Description or lists of dates. Was is how the calendar had it, if it did.
	Event, Was Event
	// Verb is what accepting would do, on [NoticeWaiting]: "add", "update",
	// "cancel", or "check" for a change that fits no event.
	Verb string
	// Part names what fails or has recovered: a tool, a listener, or "mail" for
	// one mail that was set aside, whose Sender and Subject are in Event.
	Part string
	// Reason says why something waits or fails.
	Reason string
	// ByUser marks what the user did themselves, such as accepting an event.
	ByUser bool
	// URL leads to the item on the user's page. See [Call.Page].
	URL string
}

// A NoticeKind says what happened. Later versions may add more.
type NoticeKind string

// The kinds of notice.
const (
	NoticeWaiting   NoticeKind = "waiting"
	NoticeAdded     NoticeKind = "added"
	NoticeChanged   NoticeKind = "changed"
	NoticeCancelled NoticeKind = "cancelled"
	NoticeFailing   NoticeKind = "failing"
	NoticeRecovered NoticeKind = "recovered"
)
