package reader

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/emaildrop/emaildrop/sdk"
)

// The limits of one call. Those of a single format are in its own package.
const (
	maxMessage = 64 << 20
	// maxAttachedDepth bounds mail within mail, and maxFiles the parts of all of them.
	maxAttachedDepth = 8
	maxFiles         = 2000
	// maxDecoded bounds the parts that are read, which nesting could multiply.
	maxDecoded = 2 * maxMessage
	// maxSource bounds one body or calendar before it is parsed.
	maxSource = 16 << 20

	// Together these keep a result under the 8 MiB that emaildrop accepts.
	maxText      = 1 << 20
	maxEvents    = 500
	maxEventData = 5 << 20
	maxWarnings  = 50
	maxLine      = 500
)

var errTooDeep = errors.New("mail is attached to mail more than 8 deep, which is the limit")

// admit returns as much of text as still fits in the result.
func (r *reading) admit(text string) string {
	if room := maxText - r.textSize; len(text) > room {
		r.warn(fmt.Sprintf("only the first %d MiB of text was read, which is the limit", maxText>>20))
		r.textSize = maxText
		// Between words, since half a number is another number.
		return text[:max(strings.LastIndexAny(text[:room], " \n"), 0)]
	}
	r.textSize += len(text)
	return text
}

// bounded returns as many events as fit in the result. It keeps or drops a
// series whole: without its changed occurrences it would be wrong.
func (r *reading) bounded(events []sdk.Event) []sdk.Event {
	fit, size := 0, 0
	for _, event := range events[:min(len(events), maxEvents)] {
		if size += sizeOf(event); size > maxEventData {
			break
		}
		fit++
	}
	if fit == len(events) {
		return events
	}
	cutOff := make(map[string]bool)
	for _, event := range events[fit:] {
		cutOff[event.UID] = true
	}
	var kept []sdk.Event
	for _, event := range events[:fit] {
		if !cutOff[event.UID] {
			kept = append(kept, event)
		}
	}
	r.warn(fmt.Sprintf("only %d events were kept, as the limit for one mail is %d events or %d MiB; split the file",
		len(kept), maxEvents, maxEventData>>20))
	return kept
}

// sizeOf errs on the high side of an event's size on the wire.
func sizeOf(e sdk.Event) int {
	const fixed, perRule = 256, 64
	size := fixed
	for _, text := range [...]string{e.UID, e.Organizer, e.Title, e.Location, e.Description, e.URL, e.RRule, e.Evidence, e.Review} {
		size += len(text)
	}
	for _, times := range [...][]sdk.Time{{e.Start, e.End, e.RecurrenceID}, e.RDates, e.ExDates} {
		for _, t := range times {
			size += len(t.Zone.Name) + perRule*(1+len(t.Zone.Rules))
		}
	}
	return size
}

// cut shortens text to at most size bytes, between two characters.
func cut(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
