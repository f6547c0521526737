package audit

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/plain"
)

// A Kind says what an [Entry] is about.
type Kind string

// The kinds.
const (
	KindMail     Kind = "mail"     // a mail was accepted
	KindArgv     Kind = "argv"     // an argv was vetted or refused
	KindChamber  Kind = "chamber"  // a chamber was used
	KindEgress   Kind = "egress"   // the broker decided
	KindTunnel   Kind = "tunnel"   // a dial failed, or its tunnel ended
	KindKey      Kind = "key"      // a key chamber decided, or a tool was handed an access token
	KindDropped  Kind = "dropped"  // a tool returned what its hook may not
	KindWarning  Kind = "warning"  // a tool left something out, and said so
	KindProposal Kind = "proposal" // a tool proposed a call
	KindCalendar Kind = "calendar" // the calendar changed
	KindBatch    Kind = "batch"    // a mail's events went into a call that has a trace of its own
	KindReview   Kind = "review"   // an event was held, accepted or rejected
)

// An Entry is one line of the log. It has no place for a mail's body, a
// tunnel's bytes or a secret.
type Entry struct {
	Time  time.Time `json:"time"`
	Trace string    `json:"trace"`
	Kind  Kind      `json:"kind"`
	Tool  string    `json:"tool"`

	Hook    string   `json:"hook,omitempty"`
	Argv    []string `json:"argv,omitempty"`
	Backend string   `json:"backend,omitempty"`
	Source  string   `json:"source,omitempty"`
	Digest  string   `json:"digest,omitempty"`
	Size    int64    `json:"size,omitempty"`
	UID     string   `json:"uid,omitempty"`
	Action  string   `json:"action,omitempty"`
	// Batch is the trace of the call, on a line of [KindBatch].
	Batch string `json:"batch,omitempty"`

	Credential string `json:"credential,omitempty"`
	Method     string `json:"method,omitempty"`
	Path       string `json:"path,omitempty"`

	Target     string `json:"target,omitempty"`
	Address    string `json:"address,omitempty"`
	Allowed    *bool  `json:"allowed,omitempty"`
	Reason     string `json:"reason,omitempty"`
	Sent       int64  `json:"sent,omitempty"`
	Received   int64  `json:"received,omitempty"`
	DurationMS int64  `json:"duration_ms,omitempty"`

	// Torn is the length of a half-written line that was cut off before this one.
	Torn int64 `json:"torn,omitempty"`
	// Prev is the Hash of the line before, and Hash the SHA-256 of this line's
	// stored bytes up to that field.
	Prev string `json:"prev,omitempty"`
	Hash string `json:"hash,omitempty"`
}

// Denied reports whether e records a refusal.
func (e Entry) Denied() bool { return e.Allowed != nil && !*e.Allowed }

// MarshalJSON keeps, even when they are zero, the fields that a script may
// count on in an egress or a tunnel line.
func (e Entry) MarshalJSON() ([]byte, error) {
	type fields Entry // without this method
	switch e.Kind {
	case KindEgress:
		return json.Marshal(struct {
			fields
			Target  string `json:"target"`
			Allowed bool   `json:"allowed"`
			Reason  string `json:"reason"`
		}{fields(e), e.Target, e.Allowed != nil && *e.Allowed, e.Reason})
	case KindTunnel:
		return json.Marshal(struct {
			fields
			Sent       int64 `json:"sent"`
			Received   int64 `json:"received"`
			DurationMS int64 `json:"duration_ms"`
		}{fields(e), e.Sent, e.Received, e.DurationMS})
	default:
		return json.Marshal(fields(e))
	}
}

// Summary returns a short phrase of what is particular to e. It is not escaped.
func (e Entry) Summary() string {
	var words []string
	add := func(format, value string) {
		if value != "" {
			words = append(words, fmt.Sprintf(format, value))
		}
	}
	if e.Denied() {
		words = append(words, "denied")
	} else if e.Allowed != nil {
		words = append(words, "allowed")
	}
	for _, word := range []string{e.Action, e.UID, e.Backend, e.Source, e.Method, e.Target + e.Path} {
		add("%s", word)
	}
	add("with %s", e.Credential)
	add("goes on as trace %s", e.Batch)
	add("at %s", e.Address)
	for _, token := range e.Argv {
		if token == "" || strings.ContainsAny(token, " \"") {
			token = strconv.Quote(token)
		}
		words = append(words, token)
	}
	add("on %s", e.Hook)
	if e.Size != 0 {
		words = append(words, fmt.Sprintf("%d bytes", e.Size))
	}
	if e.Kind == KindTunnel {
		words = append(words, fmt.Sprintf("sent %d and received %d bytes", e.Sent, e.Received))
	}
	if e.Kind == KindTunnel || e.DurationMS != 0 {
		add("in %s", (time.Duration(e.DurationMS) * time.Millisecond).String())
	}
	add("(%s)", e.Reason)
	return cmp.Or(strings.Join(words, " "), e.Digest)
}

// Much of an entry comes from a mail or a chamber, so its size is bounded.
const (
	maxField  = 1024
	maxTokens = 64
	maxArgv   = 4096 // bytes in all, past which no further token is kept
)

func (e Entry) bounded() Entry {
	for _, field := range []*string{
		&e.Trace, (*string)(&e.Kind), &e.Tool, &e.Hook, &e.Backend, &e.Source, &e.Digest,
		&e.UID, &e.Action, &e.Batch, &e.Target, &e.Address, &e.Reason, &e.Credential, &e.Method, &e.Path,
	} {
		*field = plain.Clip(*field, maxField)
	}
	var kept []string
	size := 0
	for i, token := range e.Argv {
		if i == maxTokens || size >= maxArgv {
			kept = append(kept, fmt.Sprintf("… and %d more", len(e.Argv)-i))
			break
		}
		kept = append(kept, plain.Clip(token, maxField))
		size += len(kept[i])
	}
	e.Argv = kept
	return e
}
