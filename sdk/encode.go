package sdk

import (
	"math"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/emaildrop/emaildrop/sdk/protocol"
)

func encodeCall(c *Call) *protocol.Call {
	return &protocol.Call{
		Trace: text(c.Trace), Hook: text(c.Hook), Argv: each(c.Argv, text), Settings: c.Settings,
		Now: encodeInstant(c.Now), Zone: text(c.Zone), DateOrder: text(c.DateOrder),
		Cursor: c.Cursor, NoWait: c.NoWait, Raw: c.Raw, Mail: encodeMail(c.Mail), Events: each(c.Events, encodeEvent),
		Series: each(c.Series, func(s Series) *protocol.Series {
			return &protocol.Series{Uid: text(s.UID), Events: each(s.Events, encodeEvent), Receipt: s.Receipt, Edited: s.Edited, Overrule: s.Overrule}
		}),
		Suggestions: each(c.Suggestions, encodeEvent),
		Callable: each(c.Callable, func(c Callable) *protocol.Callable {
			return &protocol.Callable{Tool: text(c.Tool), Forms: each(c.Forms, text)}
		}),
		Answers: each(c.Answers, func(a Answer) *protocol.Answer {
			return &protocol.Answer{Proposal: encodeProposal(a.Proposal), Text: text(a.Text), Error: text(a.Error)}
		}),
		KeepsState: c.KeepsState, State: c.State, Stdin: c.Stdin, Links: each(c.Links, encodeLink),
		Notices: each(c.Notices, encodeNotice), Omitted: small(c.Omitted), Page: text(c.Page),
		WantsParts: c.WantsParts, Part: encodePart(c.Part), Documents: each(c.Documents, encodeDocument),
	}
}

func encodeResult(r *Result) *protocol.Result {
	return &protocol.Result{
		Text: []byte(r.Text), Stderr: []byte(r.Stderr), ExitCode: small(r.ExitCode), Warnings: each(r.Warnings, text),
		Mails: r.Mails, Cursor: r.Cursor, Mail: encodeMail(r.Mail), Events: each(r.Events, encodeEvent),
		Notes: each(r.Notes, text), Proposals: each(r.Proposals, encodeProposal), Changes: each(r.Changes, encodeChange),
		Suggestions: each(r.Suggestions, encodeEvent),
		Written: each(r.Written, func(w Written) *protocol.Written {
			return &protocol.Written{
				Uid: text(w.UID), File: w.File, Receipt: w.Receipt, Conflict: text(w.Conflict), Refusal: text(w.Refusal),
				Merged: w.Merged, Clash: text(w.Clash),
			}
		}),
		Missed: each(r.Missed, func(m Missed) *protocol.Missed {
			return &protocol.Missed{Id: text(m.ID), From: text(m.From), Subject: text(m.Subject), Reason: text(m.Reason)}
		}),
		State: r.State, Links: each(r.Links, encodeLink),
		Amendments: each(r.Amendments, func(a Amendment) *protocol.Amendment {
			return &protocol.Amendment{Uid: text(a.UID), Title: text(a.Title), Location: text(a.Location), Hold: text(a.Hold)}
		}),
		Parts: each(r.Parts, encodePart), Document: encodeDocument(r.Document),
	}
}

func encodePart(p Part) *protocol.Part {
	return &protocol.Part{
		Id: text(p.ID), Name: text(p.Name), Reason: text(p.Reason), Whole: p.Whole,
		Type: text(p.Type), Data: p.Data, Pages: each(p.Pages, small), Url: text(p.URL),
	}
}

func encodeDocument(d Document) *protocol.Document {
	return &protocol.Document{Type: text(d.Type), Data: d.Data, Unsure: each(d.Unsure, text), Part: text(d.Part), Source: text(d.Source)}
}

func encodeLink(l Link) *protocol.Link { return &protocol.Link{Url: text(l.URL), Text: text(l.Text)} }

func encodeNotice(n Notice) *protocol.Notice {
	return &protocol.Notice{
		Id: n.ID, Kind: text(n.Kind), Time: encodeInstant(n.Time), Event: encodeEvent(n.Event), Was: encodeEvent(n.Was),
		Verb: text(n.Verb), Part: text(n.Part), Reason: text(n.Reason), ByUser: n.ByUser, Url: text(n.URL),
	}
}

func encodeManifest(m Manifest) *protocol.Manifest {
	return &protocol.Manifest{
		Summary: text(m.Summary), Suggestion: text(m.Suggestion),
		Settings: each(m.Settings, func(s Setting) *protocol.Setting {
			return &protocol.Setting{Name: text(s.Name), Description: text(s.Description), Required: s.Required}
		}),
	}
}

func encodeProposal(p Proposal) *protocol.Proposal {
	return &protocol.Proposal{Tool: text(p.Tool), Argv: each(p.Argv, text)}
}

func encodeMail(m Mail) *protocol.Mail {
	if m == (Mail{}) {
		return nil
	}
	_, offset := m.Sent.Zone()
	return &protocol.Mail{
		MessageId: text(m.MessageID), From: text(m.From), FromName: text(m.FromName), Subject: text(m.Subject),
		Sent: encodeInstant(m.Sent), SentOffset: small(offset), Text: text(m.Text),
		InReplyTo: text(m.InReplyTo), References: text(m.References),
	}
}

func encodeEvent(e Event) *protocol.Event {
	return &protocol.Event{
		Uid: text(e.UID), Sequence: small(e.Sequence), Stamp: encodeInstant(e.Stamp),
		RecurrenceId: encodeTime(e.RecurrenceID), ThisAndFuture: e.ThisAndFuture,
		Origin: text(e.Origin), Organizer: text(e.Organizer),
		Title: text(e.Title), Location: text(e.Location), Description: text(e.Description), Url: text(e.URL),
		Start: encodeTime(e.Start), End: encodeTime(e.End), AllDay: e.AllDay,
		Rrule: text(e.RRule), Rdates: each(e.RDates, encodeTime), Exdates: each(e.ExDates, encodeTime),
		Status: text(e.Status), MovedFrom: encodeTime(e.MovedFrom), Outdoor: e.Outdoor,
		Evidence: text(e.Evidence), Review: text(e.Review),
		Notes: each(e.Notes, text), Sender: text(e.Sender), Subject: text(e.Subject),
		Kind: text(e.Kind), Confidence: e.Confidence, Reference: text(e.Reference), People: each(e.People, text),
		Label: text(e.Label), FoundIn: text(e.FoundIn),
	}
}

func encodeChange(c Change) *protocol.Change {
	t, n := c.Target, c.New
	return &protocol.Change{
		Intent: text(c.Intent),
		Target: &protocol.Target{
			Start: encodeTime(t.Start), Through: encodeTime(t.Through), Clock: encodeClock(t.Clock),
			Words: text(t.Words), Place: text(t.Place), People: each(t.People, text), Reference: text(t.Reference),
		},
		New: &protocol.Revision{
			Start: encodeTime(n.Start), End: encodeTime(n.End), Clock: encodeClock(n.Clock),
			ShiftDays: small(n.ShiftDays), Shift: durationpb.New(n.Shift), Onward: n.Onward, Location: text(n.Location),
		},
		Otherwise: encodeEvent(c.Otherwise), Stamp: encodeInstant(c.Stamp), Origin: text(c.Origin),
		Evidence: text(c.Evidence), Confidence: c.Confidence, Review: text(c.Review),
	}
}

func encodeClock(c Clock) *protocol.Clock {
	return &protocol.Clock{Hour: small(c.Hour), Minute: small(c.Minute), Zone: text(c.Zone)}
}

func encodeTime(t Time) *protocol.Time {
	if t.IsZero() {
		return nil
	}
	return &protocol.Time{
		Wall: encodeInstant(t.Wall), Zone: text(t.Zone.Name),
		Rules: each(t.Zone.Rules, func(r ZoneRule) *protocol.ZoneRule {
			return &protocol.ZoneRule{
				Start: encodeInstant(r.Start), OffsetFrom: small(r.From), OffsetTo: small(r.To), Daylight: r.Daylight,
				Month: small(r.Month), Week: small(r.Week), Weekday: small(r.Weekday), LastYear: small(r.LastYear),
			}
		}),
	}
}

func encodeInstant(t time.Time) *timestamppb.Timestamp {
	if t.IsZero() {
		return nil
	}
	return timestamppb.New(t)
}

// text mends what protobuf would refuse: one stray byte must not lose a result.
func text[S ~string](s S) string { return strings.ToValidUTF8(string(s), "\uFFFD") }

func small[N ~int](n N) int32 { return int32(max(min(n, math.MaxInt32), math.MinInt32)) }

func each[From, To any](list []From, convert func(From) To) []To {
	if len(list) == 0 {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
