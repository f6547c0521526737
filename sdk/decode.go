package sdk

import (
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	"github.com/emaildrop/emaildrop/sdk/protocol"
)

func decodeCall(c *protocol.Call) *Call {
	return &Call{
		Trace: c.GetTrace(), Hook: Hook(c.GetHook()), Argv: c.GetArgv(), Settings: c.GetSettings(),
		Now: decodeInstant(c.GetNow()), Zone: c.GetZone(), DateOrder: DateOrder(c.GetDateOrder()),
		Cursor: c.GetCursor(), NoWait: c.GetNoWait(), Raw: c.GetRaw(), Mail: decodeMail(c.GetMail()), Events: each(c.GetEvents(), decodeEvent),
		Series: each(c.GetSeries(), func(s *protocol.Series) Series {
			return Series{UID: s.GetUid(), Events: each(s.GetEvents(), decodeEvent), Receipt: s.GetReceipt(), Edited: s.GetEdited(), Overrule: s.GetOverrule()}
		}),
		Suggestions: each(c.GetSuggestions(), decodeEvent),
		Callable: each(c.GetCallable(), func(c *protocol.Callable) Callable {
			return Callable{Tool: c.GetTool(), Forms: c.GetForms()}
		}),
		Answers: each(c.GetAnswers(), func(a *protocol.Answer) Answer {
			return Answer{Proposal: decodeProposal(a.GetProposal()), Text: a.GetText(), Error: a.GetError()}
		}),
		KeepsState: c.GetKeepsState(), State: c.GetState(), Stdin: c.GetStdin(), Links: each(c.GetLinks(), decodeLink),
		Notices: each(c.GetNotices(), decodeNotice), Omitted: int(c.GetOmitted()), Page: c.GetPage(),
		WantsParts: c.GetWantsParts(), Part: decodePart(c.GetPart()), Documents: each(c.GetDocuments(), decodeDocument),
	}
}

func decodeResult(r *protocol.Result) *Result {
	return &Result{
		Text: string(r.GetText()), Stderr: string(r.GetStderr()), ExitCode: int(r.GetExitCode()), Warnings: r.GetWarnings(),
		Mails: r.GetMails(), Cursor: r.GetCursor(), Mail: decodeMail(r.GetMail()), Events: each(r.GetEvents(), decodeEvent),
		Notes: r.GetNotes(), Proposals: each(r.GetProposals(), decodeProposal), Changes: each(r.GetChanges(), decodeChange),
		Suggestions: each(r.GetSuggestions(), decodeEvent),
		Written: each(r.GetWritten(), func(w *protocol.Written) Written {
			return Written{
				UID: w.GetUid(), File: w.GetFile(), Receipt: w.GetReceipt(), Conflict: Conflict(w.GetConflict()), Refusal: w.GetRefusal(),
				Merged: w.GetMerged(), Clash: w.GetClash(),
			}
		}),
		Missed: each(r.GetMissed(), func(m *protocol.Missed) Missed {
			return Missed{ID: m.GetId(), From: m.GetFrom(), Subject: m.GetSubject(), Reason: m.GetReason()}
		}),
		State: r.GetState(), Links: each(r.GetLinks(), decodeLink),
		Amendments: each(r.GetAmendments(), func(a *protocol.Amendment) Amendment {
			return Amendment{UID: a.GetUid(), Title: a.GetTitle(), Location: a.GetLocation(), Hold: a.GetHold()}
		}),
		Parts: each(r.GetParts(), decodePart), Document: decodeDocument(r.GetDocument()),
	}
}

func decodePart(p *protocol.Part) Part {
	return Part{
		ID: p.GetId(), Name: p.GetName(), Reason: p.GetReason(), Whole: p.GetWhole(),
		Type: p.GetType(), Data: p.GetData(), Pages: each(p.GetPages(), func(page int32) int { return int(page) }), URL: p.GetUrl(),
	}
}

func decodeDocument(d *protocol.Document) Document {
	return Document{Type: d.GetType(), Data: d.GetData(), Unsure: d.GetUnsure(), Part: d.GetPart(), Source: d.GetSource()}
}

func decodeLink(l *protocol.Link) Link { return Link{URL: l.GetUrl(), Text: l.GetText()} }

func decodeNotice(n *protocol.Notice) Notice {
	return Notice{
		ID: n.GetId(), Kind: NoticeKind(n.GetKind()), Time: decodeInstant(n.GetTime()),
		Event: decodeEvent(n.GetEvent()), Was: decodeEvent(n.GetWas()),
		Verb: n.GetVerb(), Part: n.GetPart(), Reason: n.GetReason(), ByUser: n.GetByUser(), URL: n.GetUrl(),
	}
}

func decodeManifest(m *protocol.Manifest) Manifest {
	return Manifest{
		Summary: m.GetSummary(), Suggestion: m.GetSuggestion(),
		Settings: each(m.GetSettings(), func(s *protocol.Setting) Setting {
			return Setting{Name: s.GetName(), Description: s.GetDescription(), Required: s.GetRequired()}
		}),
	}
}

func decodeProposal(p *protocol.Proposal) Proposal {
	return Proposal{Tool: p.GetTool(), Argv: p.GetArgv()}
}

func decodeMail(m *protocol.Mail) Mail {
	sent := decodeInstant(m.GetSent())
	if offset := int(m.GetSentOffset()); offset != 0 {
		sent = sent.In(time.FixedZone("", offset))
	}
	return Mail{
		MessageID: m.GetMessageId(), From: m.GetFrom(), FromName: m.GetFromName(), Subject: m.GetSubject(),
		Sent: sent, Text: m.GetText(), InReplyTo: m.GetInReplyTo(), References: m.GetReferences(),
	}
}

func decodeEvent(e *protocol.Event) Event {
	return Event{
		UID: e.GetUid(), Sequence: int(e.GetSequence()), Stamp: decodeInstant(e.GetStamp()),
		RecurrenceID: decodeTime(e.GetRecurrenceId()), ThisAndFuture: e.GetThisAndFuture(),
		Origin: Origin(e.GetOrigin()), Organizer: e.GetOrganizer(),
		Title: e.GetTitle(), Location: e.GetLocation(), Description: e.GetDescription(), URL: e.GetUrl(),
		Start: decodeTime(e.GetStart()), End: decodeTime(e.GetEnd()), AllDay: e.GetAllDay(),
		RRule: e.GetRrule(), RDates: each(e.GetRdates(), decodeTime), ExDates: each(e.GetExdates(), decodeTime),
		Status: Status(e.GetStatus()), MovedFrom: decodeTime(e.GetMovedFrom()), Outdoor: e.GetOutdoor(),
		Evidence: e.GetEvidence(), Review: e.GetReview(),
		Notes: e.GetNotes(), Sender: e.GetSender(), Subject: e.GetSubject(),
		Kind: Kind(e.GetKind()), Confidence: e.GetConfidence(), Reference: e.GetReference(), People: e.GetPeople(),
		Label: e.GetLabel(), FoundIn: e.GetFoundIn(),
	}
}

func decodeChange(c *protocol.Change) Change {
	t, n := c.GetTarget(), c.GetNew()
	return Change{
		Intent: Intent(c.GetIntent()),
		Target: Target{
			Start: decodeTime(t.GetStart()), Through: decodeTime(t.GetThrough()), Clock: decodeClock(t.GetClock()),
			Words: t.GetWords(), Place: t.GetPlace(), People: t.GetPeople(), Reference: t.GetReference(),
		},
		New: Revision{
			Start: decodeTime(n.GetStart()), End: decodeTime(n.GetEnd()), Clock: decodeClock(n.GetClock()),
			ShiftDays: int(n.GetShiftDays()), Shift: n.GetShift().AsDuration(), Onward: n.GetOnward(), Location: n.GetLocation(),
		},
		Otherwise: decodeEvent(c.GetOtherwise()), Stamp: decodeInstant(c.GetStamp()), Origin: Origin(c.GetOrigin()),
		Evidence: c.GetEvidence(), Confidence: c.GetConfidence(), Review: c.GetReview(),
	}
}

func decodeClock(c *protocol.Clock) Clock {
	return Clock{Hour: int(c.GetHour()), Minute: int(c.GetMinute()), Zone: c.GetZone()}
}

func decodeTime(t *protocol.Time) Time {
	rules := each(t.GetRules(), func(r *protocol.ZoneRule) ZoneRule {
		return ZoneRule{
			Start: decodeInstant(r.GetStart()), From: int(r.GetOffsetFrom()), To: int(r.GetOffsetTo()), Daylight: r.GetDaylight(),
			Month: time.Month(r.GetMonth()), Week: int(r.GetWeek()), Weekday: time.Weekday(r.GetWeekday()), LastYear: int(r.GetLastYear()),
		}
	})
	return Time{Wall: decodeInstant(t.GetWall()), Zone: Zone{Name: t.GetZone(), Rules: rules}}
}

func decodeInstant(t *timestamppb.Timestamp) time.Time {
	if t == nil {
		return time.Time{}
	}
	return t.AsTime()
}
