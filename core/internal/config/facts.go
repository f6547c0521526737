package config

import (
	"cmp"
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/emaildrop/emaildrop/core/internal/calendar"
	"github.com/emaildrop/emaildrop/sdk"
)

// Facts are what the expressions of hooks and rules can ask about.
type Facts struct {
	Mail   Mail
	Event  Event
	Notice Notice
	Part   Part
}

// Part is what expressions know as `part`. An attachment has a Type and a Size, and a link a URL.
type Part struct {
	Type, URL string
	Size      int
}

// Mail is what expressions know as `mail`.
type Mail struct{ From, Subject string }

// Event is what expressions know as `event`.
type Event struct {
	Title, Location string
	// Date and Time are those of the next occurrence, on the user's clock.
	// Time is empty for an all-day event.
	Date, Time string
	DaysAway   int
	Outdoor    bool
	Kind       sdk.Kind
	Label      string
	Confidence float64
}

// Notice is what expressions know as `notice`.
type Notice struct {
	Kind              sdk.NoticeKind
	Part, Reason, URL string
	ByUser            bool
}

// FactsOf returns the facts of one occurrence, and of the mail that it names.
// now is in the user's zone.
func FactsOf(e sdk.Event, now time.Time) Facts {
	event := Event{
		Title: e.Title, Location: e.Location, Outdoor: e.Outdoor,
		Kind: calendar.KindOf(e), Label: e.Label, Confidence: cmp.Or(e.Confidence, 1),
	}
	if start := e.Start; !start.IsZero() {
		if !e.AllDay {
			start = sdk.At(start.Instant().In(now.Location()))
			event.Time = start.Wall.Format("15:04")
		}
		event.Date = start.Wall.Format(time.DateOnly)
		event.DaysAway = int(calendar.Day(start).Sub(calendar.Day(sdk.At(now))) / (24 * time.Hour))
	}
	return Facts{Mail: Mail{From: e.Sender, Subject: e.Subject}, Event: event}
}

// FactsOfNotice is [FactsOf] for a notice and its event.
func FactsOfNotice(n sdk.Notice, now time.Time) Facts {
	facts := FactsOf(n.Event, now)
	facts.Notice = Notice{Kind: n.Kind, Part: n.Part, Reason: n.Reason, URL: n.URL, ByUser: n.ByUser}
	return facts
}

// The variables that Facts give.
const (
	mailVariable   = "mail"
	eventVariable  = "event"
	noticeVariable = "notice"
	partVariable   = "part"
)

func (f Facts) value(variable string) cty.Value {
	text := cty.StringVal
	switch m, e, n := f.Mail, f.Event, f.Notice; variable {
	case mailVariable:
		return cty.ObjectVal(map[string]cty.Value{"from": text(m.From), "subject": text(m.Subject)})
	case partVariable:
		return cty.ObjectVal(map[string]cty.Value{"type": text(f.Part.Type), "url": text(f.Part.URL), "size": cty.NumberIntVal(int64(f.Part.Size))})
	case eventVariable:
		return cty.ObjectVal(map[string]cty.Value{
			"title": text(e.Title), "location": text(e.Location),
			"date": text(e.Date), "time": text(e.Time), "all_day": cty.BoolVal(e.Time == ""),
			"days_away": cty.NumberIntVal(int64(e.DaysAway)), "outdoor": cty.BoolVal(e.Outdoor),
			"sender": text(m.From), "kind": text(string(e.Kind)), "label": text(e.Label), "confidence": cty.NumberFloatVal(e.Confidence),
		})
	default:
		return cty.ObjectVal(map[string]cty.Value{
			"kind": text(string(n.Kind)), "part": text(n.Part), "reason": text(n.Reason), "url": text(n.URL), "by_user": cty.BoolVal(n.ByUser),
		})
	}
}
