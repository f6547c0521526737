// Package prose finds the events that a mail announces in words, by rules alone.
//
// Package layout divides the text into messages and lines, lang into tokens
// with cues, and when finds and resolves the dates. Here each date becomes a
// draft, which gathers a time, a title and a place from the words around it, is
// judged to be an event or not, and is merged with its repeats. Last, each
// message of a thread answers the one before.
package prose

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/layout"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
	"github.com/emaildrop/emaildrop/sdk"
)

// Limits on one mail. Passing one gives a warning.
const (
	maxText   = 1 << 20
	maxDrafts = 600
	maxEvents = 200

	tooLong = "only the first MiB of the text was searched for events"
	tooMany = "the text names too many dates, so the later ones were left out"
)

// A Reader is the person for whom a mail is read.
type Reader struct {
	// Zone places every time that names no zone of its own.
	Zone *time.Location
	// DateOrder says how to read 3/4.
	DateOrder sdk.DateOrder
}

// Read returns the events that mail announces, and a warning for each that it
// seems to announce but that could not be dated. mail.Sent must not be zero.
func Read(mail sdk.Mail, reader Reader) (events []sdk.Event, warnings []string) {
	if len(mail.Text) > maxText {
		mail.Text, warnings = strings.ToValidUTF8(mail.Text[:maxText], ""), append(warnings, tooLong)
	}
	t := newThread(mail, reader)
	var drafts []*draft
	var newest *page
	var undated string
	messages := layout.Split(t.text, t.subject.To+1, mail.Subject)
	if pasted := mail.From == "" && mail.Subject == "" && len(messages) > 1 && len(messages[0].Lines) == 0; pasted {
		messages = messages[1:] // the headers at the top are the mail's own
	}
	for _, message := range slices.Backward(messages) {
		p := t.page(message)
		p.replying = len(drafts) > 0
		own := p.read()
		drafts = p.answer(own, drafts[:min(len(drafts), maxEvents+1)], newest != nil && newest.forwarded)
		if newest == nil || !newest.forwarded {
			undated = ""
		}
		if undated == "" && len(drafts) == 0 {
			undated = p.undated()
		}
		newest, warnings = p, append(warnings, p.warnings...)
	}
	seen := make(map[string]bool, len(drafts))
	for _, d := range drafts {
		if len(events) == maxEvents {
			warnings = append(warnings, tooMany)
			break
		}
		d.nameSender()
		if e := d.event(t.reader, len(drafts)); !over(e, newest.sent) && !seen[e.UID] {
			events, seen[e.UID] = append(events, e), true
		}
	}
	if len(drafts) == 0 && undated != "" {
		warnings = append(warnings, fmt.Sprintf("the mail seems to announce an event, but its date could not be worked out: %q", undated))
	}
	warnings = slices.Compact(warnings)
	return events, warnings[:min(len(warnings), 10)]
}

// undated returns a sentence that announces something without a day, if there is one.
func (p *page) undated() string {
	if p.subject().cues.Has(lang.AutoReply) {
		return ""
	}
	for _, s := range p.sentences[1:] {
		const excuses = paperwork | lang.Past | lang.Routine | lang.Condition
		if s.routine || s.cues.Has(excuses) || s.has(when.Dates) || s.has(when.Repeat) || p.dated && !s.cues.Has(lang.Announce|lang.Begin) {
			continue
		}
		timed := s.has(when.Times) && s.cues.Has(lang.Announce|lang.Begin|lang.Occasion)
		vague := s.has(when.Week) && s.cues.Has(lang.Announce) || s.label == lang.LabelWhen && s.value < len(s.tokens) && !p.dated
		if (timed || vague) && (s.cues | p.subject().cues).Has(lang.Occasion) {
			return p.spell(s.tokens)
		}
	}
	return ""
}

// Date returns the Start, End, AllDay, RRule and any Review that the words of
// quote stand for, whether or not Read would call them an event. They count
// from when the message that holds them was written.
func Date(quote string, mail sdk.Mail, reader Reader) (sdk.Event, bool) {
	t := newThread(mail, reader)
	source := layout.Message{}
	if at := strings.Index(t.text, quote); at > t.subject.To {
		for _, m := range layout.Split(t.text, t.subject.To+1, mail.Subject) {
			if slices.ContainsFunc(m.Lines, func(line layout.Span) bool { return line.From <= at && at < line.To }) {
				source = m
			}
		}
	}
	written := t.page(source).sent
	t = newThread(sdk.Mail{Sent: written, Text: quote[:min(len(quote), maxText)]}, reader)
	var lines layout.Message
	for _, m := range layout.Split(t.text, 1, "") {
		lines.Lines = append(lines.Lines, m.Lines...)
	}
	p := t.page(lines)
	drafts := p.gather(1, len(p.sentences))
	p.joinSeries(drafts)
	joinEnds(drafts)
	p.joinMoves(drafts)
	drafts = append(drafts, p.undatedSeries()...)
	drafts = slices.DeleteFunc(drafts, func(d *draft) bool { return d.dropped || d.date.IsZero() })
	if len(drafts) == 0 {
		return sdk.Event{}, false
	}
	d := drafts[0]
	for at := 1; at < len(p.sentences); at++ {
		if s := &p.sentences[at]; !s.has(when.Dates) {
			d.readClocks(s, 0, len(s.tokens))
		}
	}
	e := d.times(t.reader)
	if e.Review == "" && slices.ContainsFunc(drafts, func(other *draft) bool { return !other.date.Equal(d.date.Time) }) {
		e.Review = "The words name more than one day."
	}
	return e, true
}

// Outdoor reports whether the weather matters to an event. The place decides,
// then the title, then the words around them.
func Outdoor(title, location, context string) bool {
	text := location + "\n" + title + "\n" + context[:min(len(context), 2000)]
	var room [128]lang.Token
	ts := lang.Tokenize(room[:0], text, 0, len(text))
	lang.Detect(ts).Language().Mark(ts)
	for _, end := range []int{len(location), len(location) + 1 + len(title), len(text)} {
		var cues lang.Cue
		for i := 0; i < len(ts) && ts[i].End <= end; i++ {
			street := ts.At(i + 1).Is(lang.Street) // Orchard Street is no orchard
			if !street && (ts[i].Start < len(text)-len(context) || !ts[i].Is(lang.Venue|lang.Occasion)) {
				cues |= ts[i].Cues
			}
		}
		if cues.Has(lang.Indoor | lang.Outdoor) {
			return !cues.Has(lang.Indoor)
		}
	}
	return false
}
