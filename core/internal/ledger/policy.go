package ledger

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/match"
	"github.com/emaildrop/emaildrop/core/internal/store"
	"github.com/emaildrop/emaildrop/core/internal/trust"
	"github.com/emaildrop/emaildrop/sdk"
)

// Why a version waits.
const (
	ReaderDoubt    store.Code = "reader_doubt"
	ByModel        store.Code = "model"
	SenderDoubt    store.Code = "sender_doubt"
	NotOwner       store.Code = "not_owner"
	Unsure         store.Code = "unsure"   // of which event is meant, or of what is to become of it
	Replaced       store.Code = "replaced" // by an event that the same mail added
	Repeated       store.Code = "repeated" // someone else has told of what may be the same
	Unmatched      store.Code = "unmatched"
	Unclear        store.Code = "unclear"
	Pending        store.Code = "pending"
	Edited         store.Code = "edited"
	RejectedBefore store.Code = "rejected_before"
	DeletedBefore  store.Code = "deleted_before"
	RuleHold       store.Code = "rule_hold"
	ToolHold       store.Code = "tool_hold" // by a text tool's amendment
)

// Why a version is ignored.
const (
	Known    store.Code = "known"
	Over     store.Code = "over"
	Rejected store.Code = "rejected"
	Deleted  store.Code = "deleted"
	RuleDrop store.Code = "rule_drop"
)

// ModelReason is why what a model found waits, unless its tool gives a reason.
const ModelReason = "a language model found it"

// sentences are for the codes that bring no words of their own.
var sentences = map[store.Code]string{
	ByModel:        ModelReason,
	NotOwner:       "the event came from someone else",
	Unsure:         "the mail does not make that certain",
	Replaced:       "the new time is an event of its own, so accepting only takes off the old",
	Unmatched:      "the mail speaks of a change, but none of its sender's events fits",
	Unclear:        "the mail may change an event, but was not understood, so read it yourself; the best guess is",
	Pending:        "the event itself still waits",
	Edited:         "you have edited the event",
	RejectedBefore: "you rejected it before",
	DeletedBefore:  "you deleted an event like it",
	Over:           "it is over",
	Rejected:       "you rejected it",
	Deleted:        "you deleted it",
}

// A decision is what the policy makes of a version, and why. Programs go by the codes.
type decision struct {
	state   store.VersionState
	codes   []store.Code
	reasons []string
}

// because adds a reason, in its code's sentence unless there are other words.
func (d *decision) because(code store.Code, words string) {
	d.codes = append(d.codes, code)
	if words = cmp.Or(words, sentences[code]); words != "" && !slices.Contains(d.reasons, words) {
		d.reasons = append(d.reasons, words)
	}
}

// asClauses mends the joints, as a tool's reason may be a whole sentence.
var asClauses = strings.NewReplacer(".; ", "; ", "; The ", "; the ", "; This ", "; this ")

func (d *decision) reason() string { return asClauses.Replace(strings.Join(d.reasons, "; ")) }

func ignore(code store.Code) (d decision) {
	d.because(code, "")
	d.state = store.Moot
	return d
}

func dropped(reason string) decision {
	return decision{state: store.Moot, codes: []store.Code{RuleDrop}, reasons: []string{reason}}
}

// A proposal is a version that a mail asks for, and how it was come by.
type proposal struct {
	event   sdk.Event
	mention sdk.Change
	// guess, if not empty, is why the matcher would not vouch for it. words may say more.
	guess store.Code
	words string
	// others are the series that the mention may have meant instead.
	others []int64
	// restates says that the series has all that the mail says.
	restates bool
}

// inferred reports whether the host worked the version out from a change.
func (p proposal) inferred() bool { return !match.Announces(p.mention) }

// decide is the one policy for what is written, held or ignored.
func (r *recorder) decide(s *opened, p proposal, v calendar.Version) decision {
	if p.restates {
		return ignore(Known)
	}
	d := r.doubts(s, p)
	// An event that is on the calendar must not go stale unseen, so a rule only holds its owner's changes.
	vouched := len(s.before) > 0 && r.doubt == "" && r.mayChange(s, p.event)
	switch action, reason := r.rule(described(p.event, s.before)); {
	case action == config.Drop && !vouched:
		return dropped(reason)
	case action == config.Drop:
		d.because(RuleHold, reason+", but the event is on your calendar")
	case action == config.Hold:
		d.because(RuleHold, reason)
	}
	if rejection, ok := s.rejectionOf(v.Event, r.mail.Sender); ok {
		// A no to one guess must not silence the next mail that speaks of a change.
		asksAgain := len(d.codes) > 0 && (r.doubt != "" || !p.inferred() || rejection.Mail == r.mail.ID)
		if asksAgain || rejection.Sender == r.mail.Sender && (rejection.Mail == r.mail.ID || !s.announced) {
			return ignore(Rejected)
		}
		d.because(RejectedBefore, "")
	}
	if r.mail.Way == store.Polled && !s.announced && r.isOver(v.Event) && (v.Event.RecurrenceID.IsZero() || len(s.mailed) == 0) {
		return ignore(Over)
	}

	news := sync.OnceValue(func() bool { return s.mailed.changedBy(v) })
	switch {
	case s.deleted():
		// Prose at another time may be a new booking of the same thing.
		if calendar.Structured(v.Event) || !news() || v.Event.Start.Instant().Equal(s.edit.Event.Start.Instant()) {
			return ignore(Deleted)
		}
		d.because(DeletedBefore, "")
	case s.edit != nil && news():
		d.because(Edited, "")
	}
	switch {
	case len(d.codes) == 0:
		d.state = store.Accepted // even with no news: it may outrank an older version that is yet to come
	case s.announced && !news():
		return ignore(Known)
	default:
		d.state = store.Waiting
	}
	return d
}

// doubts gives the reasons to wait that lie in the mail itself.
func (r *recorder) doubts(s *opened, p proposal) (d decision) {
	if p.guess != "" {
		d.because(p.guess, p.words)
	}
	if p.mention.Origin == sdk.FromModel {
		d.because(ByModel, p.mention.Review)
	} else if p.mention.Review != "" {
		d.because(ReaderDoubt, p.mention.Review)
	}
	for _, hold := range r.holds {
		if hold.UID == p.mention.Otherwise.UID {
			d.because(hold.Code, hold.Reason)
		}
	}
	if r.doubt != "" {
		d.because(SenderDoubt, r.doubt)
	}
	if s.owned && !r.mayChange(s, p.event) {
		d.because(NotOwner, "")
	}
	// What waits may be wrong, and so may all that is built on it.
	if !s.owned && p.inferred() && len(s.Versions) > 0 && p.event.Status != sdk.Cancelled && len(d.codes) == 0 {
		d.because(Pending, "")
	}
	return d
}

// mayChange reports whether the mail's sender has a say over a series. An
// organisation has over its prose, but an invitation is one person's (RFC 5546, 6.1).
func (r *recorder) mayChange(s *opened, e sdk.Event) bool {
	sender, handed := r.mail.Sender, r.mail.Way == store.Handed
	switch {
	case sender == s.Owner:
		return true
	case calendar.Structured(e) && !handed:
		return false
	case calendar.Structured(e) && (sender == "" || len(s.before) > 0 && strings.EqualFold(sender, s.before[0].Organizer)):
		return true // a calendar file that the user saved, which names at most its organiser
	}
	return trust.Organisation(sender) == trust.Organisation(s.Owner)
}

func (r *recorder) isOver(event sdk.Event) bool {
	_, coming := calendar.Next([]sdk.Event{event}, r.Now())
	return !coming && event.Status != sdk.Cancelled
}
