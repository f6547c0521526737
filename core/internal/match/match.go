// Package match finds the known event that a mail speaks of. It is pure: the
// ledger hands it one mail and a bounded list of events, and decides what to do
// with the answer.
//
// [Mentions] puts all that a mail says in one form. For each mention and known
// event, evidence.go gathers the facts, and weigh.go makes a verdict of them.
package match

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/core/internal/plain"
	"github.com/emaildrop/emaildrop/core/internal/words"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Mail is the one that is being read.
type Mail struct {
	ID                    int64
	Sender, Subject, Text string
	// Thread lists the earlier mails that it answers, or shares a thread with.
	Thread []int64
}

// Known is what the ledger knows of one event or series.
type Known struct {
	ID int64
	// Events are as calendar.Fold gives them or, if that is nothing, the event as cancelled.
	Events []sdk.Event
	// Earlier are its other versions, which a late mail may still speak of.
	Earlier []sdk.Event
	// Owner is the address of the sender that it belongs to.
	Owner   string
	Sources []Source
	// Unwanted marks one that the user turned down or replaced, or that only a
	// doubted sender told of. It draws only a mail that plainly tells of it again.
	Unwanted bool
}

// A Source is a mail that told of a known event.
type Source struct {
	Mail    int64
	Subject string
}

// A Verdict is how a mention stands to a known event.
type Verdict int

// The verdicts, from the weakest.
const (
	// Apart is another event.
	Apart Verdict = iota
	// MayReplace is another event, which may have taken the known one's place.
	MayReplace
	// MayRepeat is someone else's mail about what may be the same event.
	MayRepeat
	// Unsure is likely the same event, but only the user can tell.
	Unsure
	// Repeats is the same event in other words, which are no ground for changing it.
	Repeats
	// Sure is the same event.
	Sure
)

// A Fit is a known event that a mention may be about.
type Fit struct {
	*Candidate
	// Event is the occurrence that is meant, or the whole.
	Event   sdk.Event
	Verdict Verdict
	Score   float64
}

// A Matcher matches the mentions of one mail.
type Matcher struct {
	mail     Mail
	squashed string
	words    func() words.Set
	now      time.Time
}

// maxText bounds how much of a mail is searched for a sender's name.
const maxText = 32 << 10

// New returns the matcher for a mail that was written at now, in the user's zone.
func New(mail Mail, now time.Time) *Matcher {
	return &Matcher{
		mail: mail, now: now,
		squashed: words.Squash(mail.Subject + " " + plain.Clip(mail.Text, maxText)),
		words:    sync.OnceValue(func() words.Set { return words.Of(mail.Subject, mail.Text) }),
	}
}

// Find returns the candidates that a mention may be about, the likeliest first.
// Of a change's fits at most the first is sure, unless it spans several days.
func (m *Matcher) Find(mention sdk.Change, candidates []*Candidate) (fits []Fit) {
	clues := m.clues(mention)
	var found []evidence
	own := 0
	for _, c := range candidates {
		if e, ok := m.gather(clues, c); ok {
			if found = append(found, e); c.tie >= colleague {
				own++
			}
		}
	}
	singleOut(found)
	for _, e := range found {
		fit := Fit{Candidate: e.Candidate, Event: e.event, Score: e.score(own)}
		if Announces(mention) {
			fit.Verdict = e.sameness()
		} else if fit.Score >= worthAsking {
			fit.Verdict = e.aim(own)
		}
		if fit.Verdict != Apart {
			fits = append(fits, fit)
		}
	}
	slices.SortStableFunc(fits, func(a, b Fit) int {
		if Announces(mention) {
			return Compare(b, a)
		}
		return cmp.Or(cmp.Compare(b.Score, a.Score), a.Event.Start.Instant().Compare(b.Event.Start.Instant()))
	})
	if !Announces(mention) {
		doubtRivals(mention, fits)
	}
	return fits
}

// Recalls returns what is cancelled of a known event and still to come, if the mail is from its owner and speaks of that.
// Of a series that goes on, only an answer to the latest mail about it can be told from its usual mail.
func (m *Matcher) Recalls(c *Candidate) (off sdk.Event, ok bool) {
	at := slices.IndexFunc(c.Events, func(e sdk.Event) bool {
		return e.Status == sdk.Cancelled && (calendar.Repeats(e) || !calendar.IsOver(e, m.now))
	})
	if at < 0 || c.tie != owner || c.again || c.Unwanted || calendar.Structured(c.Events[0]) || len(c.Sources) == 0 {
		return off, false
	}
	named := c.title.Share(m.words()) > 0.3 || c.reference != "" && strings.Contains(m.squashed, c.reference)
	return c.Events[at], answers(m.mail.Subject, c.Sources[len(c.Sources)-1].Subject) || at == 0 && (named || c.inThread)
}

// IsReply reports whether the mail answers another, and so may only be repeating it.
func (m *Matcher) IsReply() bool { return replyPrefix.MatchString(m.mail.Subject) }

// Compare orders fits from the worst to the best.
func Compare(a, b Fit) int {
	return cmp.Or(cmp.Compare(a.Verdict, b.Verdict), cmp.Compare(a.Score, b.Score))
}

// Winners returns the fits that a change applies to: the first, and for one
// that calls off several days, all that fit about as well.
func Winners(change sdk.Change, fits []Fit) []Fit {
	count := min(len(fits), 1)
	spans := !change.Target.Through.IsZero() && (change.Intent == sdk.Cancel || change.Intent == sdk.Skip)
	for spans && count < len(fits) && fits[0].Score-fits[count].Score < asGood {
		count++
	}
	return fits[:count]
}

// doubtRivals leaves sure only the winners, and those only if they lead clearly.
func doubtRivals(change sdk.Change, fits []Fit) {
	winners := len(Winners(change, fits))
	contested := winners < len(fits) && fits[0].Score-fits[winners].Score < clearLead
	for i := range fits {
		if i >= winners || contested {
			fits[i].Verdict = min(fits[i].Verdict, Unsure)
		}
	}
}
