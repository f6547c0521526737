package prose

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
	"github.com/emaildrop/emaildrop/sdk"
)

// span works out the hours of a draft that has a clock.
func (d *draft) span() when.Span {
	part := cmp.Or(d.part, d.partBeside())
	for _, cues := range []lang.Cue{d.cues, d.sentence().tokens.Between(d.from, d.to).Cues(), d.title.cues} {
		switch {
		case part != 0:
		case cues.Has(lang.Morning) && d.clock.Start.Hour > 5:
			part = when.Morning
		case cues.Has(lang.Evening) && d.clock.Start.Hour != 10 && d.clock.Start.Hour != 11:
			part = when.Evening
		}
	}
	span := d.clock.Span(part, d.page.language.Clock24 || d.cues.Has(lang.Depart) && d.clock.Start.Hour > 5)
	switch {
	case d.end != nil && (d.last.After(d.date.Time) || d.end.Zone != d.clock.Zone && d.end.Zone != ""):
		span.End = d.end.Span(0, true).Start
	case d.end != nil:
		span.End = d.end.Start.After(span.Start)
	case span.End == 0 && d.length > 0:
		span.End = span.Start + d.length
	}
	return span
}

// partBeside returns the part of the day that the word just before d's time suggests: "dinner at 6".
func (d *draft) partBeside() when.Part {
	s := d.sentence()
	if d.clock == s.find(when.Times) && s.tokens.Between(d.clock.From-2, d.clock.From).Cues()&(lang.Evening|lang.Morning) == lang.Evening {
		return when.Evening
	}
	return 0
}

// times sets all that says when an event is.
func (d *draft) times(reader Reader) sdk.Event {
	e := sdk.Event{Review: d.date.Doubt}
	last := cmp.Or(d.last, d.date.Time)
	if d.clock == nil {
		e.AllDay, e.Start = true, sdk.Time{Wall: d.date.Time}
		if last.After(d.date.Time) {
			e.End = sdk.Time{Wall: last.Add(oneDay)}
		}
	} else {
		span, zone := d.span(), reader.zone(d.clock)
		e.Start, e.Review = sdk.Time{Wall: d.date.Add(span.Start), Zone: zone}, cmp.Or(e.Review, span.Doubt)
		if d.end != nil && d.end.Zone != "" {
			zone = reader.zone(d.end)
		}
		if d.end == nil && d.clock.Ranged && last.After(d.date.Time) && d.series == nil && span.End <= oneDay {
			// The same hours on each of several days.
			e.RRule, last = "FREQ=DAILY;COUNT="+strconv.Itoa(int(last.Sub(d.date.Time)/oneDay)+1), d.date.Time
		}
		if end := (sdk.Time{Wall: last.Add(span.End), Zone: zone}); span.End > 0 && end.Instant().After(e.Start.Instant()) {
			e.End = end
		} else if last.After(d.date.Time) {
			e.End = sdk.Time{Wall: last.Add(oneDay), Zone: zone}
		}
	}
	if d.series != nil {
		d.series.write(&e, d.date.Time)
	}
	return e
}

func (s *series) write(e *sdk.Event, first time.Time) {
	e.RRule = s.rule.RRule(first)
	switch {
	case s.until.After(first) && e.AllDay:
		e.RRule += ";UNTIL=" + s.until.Format("20060102")
	case s.until.After(first):
		end := sdk.Time{Wall: s.until.Add(oneDay - time.Second), Zone: e.Start.Zone}
		e.RRule += ";UNTIL=" + end.Instant().UTC().Format("20060102T150405Z")
	case s.count > 0:
		e.RRule += ";COUNT=" + strconv.Itoa(s.count+len(s.except))
	}
	for _, day := range s.except {
		e.ExDates = append(e.ExDates, sdk.Time{Wall: day.Add(e.Start.Wall.Sub(first)), Zone: e.Start.Zone})
	}
}

// zone returns the zone that a mail states, or else the reader's. To a reader
// in Dublin, IST is Irish time; in Brisbane, AEST has no summer time.
func (r Reader) zone(clock *when.Mention) sdk.Zone {
	namesakes := [][2]string{{"Asia/Kolkata", "Europe/Dublin"}, {"Australia/Sydney", "Australia/Brisbane"}, {"America/Denver", "America/Phoenix"}}
	if own := r.Zone.String(); clock.Zone == "" || clock.ZoneShared && slices.Contains(namesakes, [2]string{clock.Zone, own}) {
		return sdk.Zone{Name: own}
	}
	return sdk.Zone{Name: clock.Zone}
}

func (d *draft) event(reader Reader, of int) sdk.Event {
	e := d.times(reader)
	e.Origin, e.Status, e.Stamp = sdk.FromProse, sdk.Confirmed, cmp.Or(d.stamp, d.page.sent)
	e.Title, e.Location, e.URL = strings.ToValidUTF8(d.title.text, ""), d.place, d.link
	e.Evidence = d.page.text[d.evidence.From:d.evidence.To]
	e.Outdoor = Outdoor(e.Title, e.Location, e.Evidence)
	e.Review = cmp.Or(e.Review, d.doubt)
	switch {
	case d.cancelled:
		e.Status = sdk.Cancelled
	case d.proposed && of > 1:
		e.Status, e.Review = sdk.Tentative, cmp.Or(e.Review, "This is one of several times on offer, and none is agreed yet.")
	case d.proposed:
		e.Status, e.Review = sdk.Tentative, cmp.Or(e.Review, "This time is only suggested, and not agreed yet.")
	case d.cues.Has(lang.Tentative):
		e.Status = sdk.Tentative
	}
	if d.former != nil && !d.former.date.IsZero() {
		e.MovedFrom = d.former.times(reader).Start
	}
	start := e.Start.Wall.Format(time.DateOnly)
	if !e.AllDay {
		start = e.Start.Instant().UTC().Format(time.RFC3339)
	}
	sum := sha256.Sum256([]byte(strings.Join(keywords(e.Title), " ") + "\n" + start))
	e.UID = hex.EncodeToString(sum[:12]) + "@emaildrop"
	return e
}

// over reports whether e had passed when the mail was sent. A start at that very minute is a time stamp.
func over(e sdk.Event, sent time.Time) bool {
	if e.RRule != "" {
		return false
	}
	if e.AllDay {
		return e.Start.Wall.Before(when.Midnight(sent)) && !e.End.Wall.After(when.Midnight(sent))
	}
	if !e.End.IsZero() {
		return !e.End.Instant().After(sent)
	}
	return !e.Start.Instant().After(sent.Add(time.Minute))
}
