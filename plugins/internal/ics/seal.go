package ics

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

const propSeal = "X-EMAILDROP-DIGEST"

// Seal writes the digest of a file from [Render] into each of its events, so
// that [Inspect] can tell, with nothing else to go by, whether it was edited.
func Seal(file []byte) (sealed []byte, digest string) {
	const begin = "\r\nBEGIN:VEVENT\r\n"
	digest, _ = Inspect(file)
	return bytes.ReplaceAll(file, []byte(begin), []byte(begin+propSeal+":"+digest+"\r\n")), digest
}

// Inspect returns a digest of all that a person can set in a calendar file, and
// reports whether the file was sealed with that digest. What a server changes
// when it stores a file does not count: order, folding, escapes, white space,
// stamps, the spelling of zones and properties of its own.
func Inspect(file []byte) (digest string, intact bool) {
	roots, err := decode(file)
	if err != nil {
		return fmt.Sprintf("%x", sha256.Sum256(file)), false
	}
	var facts, seals []string
	r := reader{user: FixedZone(0)}
	for _, root := range roots {
		r.calendar(root)
		for _, c := range root.Children {
			if c.Name == ical.CompEvent {
				facts = append(facts, additions(c)...)
				seals = append(seals, text(c, propSeal))
			}
		}
	}
	for _, e := range r.Events {
		facts = append(facts, fmt.Sprintf("%q %q", []string{
			e.UID, e.Title, oneLine(e.Location), oneLine(e.Description), e.URL, string(e.Status),
			instants(e.Start), instants(impliedEnd(e)), instants(e.RecurrenceID), instants(e.RDates...), instants(e.ExDates...),
		}, ruleParts(e.RRule)))
	}
	slices.Sort(facts)
	sum := sha256.Sum256([]byte(strings.Join(facts, "\n")))
	digest = fmt.Sprintf("%x", sum[:16])
	return digest, slices.Contains(seals, digest)
}

// additions lists what a person can add to an event that [sdk.Event] has no field for.
func additions(event *ical.Component) (facts []string) {
	for _, name := range [...]string{ical.PropAttendee, ical.PropAttach, ical.PropCategories, ical.PropColor} {
		for _, prop := range event.Props[name] {
			facts = append(facts, name+":"+prop.Value)
		}
	}
	if keyword(event, ical.PropTransparency) == "TRANSPARENT" {
		facts = append(facts, ical.PropTransparency)
	}
	if class := keyword(event, ical.PropClass); class == "PRIVATE" || class == "CONFIDENTIAL" {
		facts = append(facts, class)
	}
	return append(facts, alarms(event)...)
}

func ruleParts(rule string) []string {
	parts := slices.DeleteFunc(strings.Split(rule, ";"), func(p string) bool { return p == "INTERVAL=1" || p == "WKST=MO" })
	slices.Sort(parts)
	return parts
}

func alarms(event *ical.Component) (facts []string) {
	for _, alarm := range event.Children {
		// A phone adds alarms by itself: its default one, and one at a fixed time to snooze.
		d, err := parseDuration(strings.TrimPrefix(text(alarm, ical.PropTrigger), "-"))
		if err == nil && keyword(alarm, "X-APPLE-DEFAULT-ALARM") != "TRUE" {
			facts = append(facts, fmt.Sprint(ical.CompAlarm, time.Duration(d.days)*day+d.exact))
		}
	}
	return facts
}

// impliedEnd is the end that RFC 5545, 3.6.1 gives an event, which a server may write out.
func impliedEnd(e sdk.Event) sdk.Time {
	if e.AllDay && e.End.IsZero() {
		return after(e.Start, duration{days: 1})
	}
	return e.End
}

func instants(times ...sdk.Time) string {
	var s strings.Builder
	for _, t := range times {
		fmt.Fprintln(&s, isDate(t), t.Instant().Unix())
	}
	return s.String()
}
