// Package document gives a mail's text the shape that its writer meant:
// messages, their sentences and lines, and the dates and times that those name.
package document

import (
	"slices"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/layout"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
	"github.com/emaildrop/emaildrop/sdk"
)

// A Document is one mail, with the messages that it quotes or forwards.
type Document struct {
	// Text is what the tokens point into: the sender's name, the subject and the body.
	Text string
	// Sender is the name in the mail's From header.
	Sender lang.Tokens
	// Messages go from the newest to the oldest, and Sentences follow them.
	Messages  []Message
	Sentences []Sentence

	zone *time.Location
}

// A Message is the words of one writer at one time.
type Message struct {
	// Its sentences run from Subject up to End.
	Subject, End int
	Sent         time.Time
	// Forwarded says that it was passed on, and Prefixed that its subject began with "Re:" or the like.
	Forwarded, Prefixed bool
	Language            *lang.Language
	Calendar            when.Calendar

	finder *when.Finder
}

// Parse reads a mail for someone in a zone, who writes dates in that order.
func Parse(mail sdk.Mail, zone *time.Location, order sdk.DateOrder) *Document {
	if _, offset := mail.Sent.Zone(); offset == 0 {
		mail.Sent = mail.Sent.In(zone) // a server's clock tells nothing of the writer's day
	}
	doc := &Document{Text: mail.FromName + "\n" + mail.Subject + "\n" + mail.Text, zone: zone}
	p := parser{doc: doc, sent: mail.Sent, order: order}
	p.subject = layout.Span{From: len(mail.FromName) + 1, To: len(doc.Text) - len(mail.Text) - 1}
	messages := layout.Split(doc.Text, p.subject.To+1, mail.Subject)
	if headless := mail.From == "" && mail.Subject == ""; headless && len(messages) > 1 && len(messages[0].Lines) == 0 {
		messages = messages[1:] // pasted text, whose headers are the mail's own
	}
	for _, m := range messages {
		p.add(m)
	}
	doc.Sender = p.header(layout.Span{To: len(mail.FromName)})
	doc.Messages[0].Language.Mark(doc.Sender)
	return doc
}

// Today returns the day on which the newest message was written.
func (d *Document) Today() time.Time { return d.Messages[0].Calendar.Today }

// MessageOf returns the message that holds the at'th sentence.
func (d *Document) MessageOf(at int) *Message { return &d.Messages[d.Sentences[at].Message] }

// News returns the number of sentences that bring the mail's own news: those of its writer, and of a message passed on.
func (d *Document) News() int {
	if len(d.Messages) > 1 && d.Messages[1].Forwarded {
		return d.Messages[1].End
	}
	return d.Messages[0].End
}

// Amounts returns the amounts of time in the at'th sentence.
func (d *Document) Amounts(at int) []when.Mention {
	return d.MessageOf(at).finder.Amounts(d.Sentences[at].Tokens)
}

// LaterMonth returns the first day of a coming month that the at'th sentence names with no day, or zero.
func (d *Document) LaterMonth(at int) time.Time {
	const furthest = 6
	m := d.MessageOf(at)
	year, now, _ := m.Calendar.Today.Date()
	for _, t := range d.Sentences[at].Tokens {
		month := m.finder.Month(t)
		if ahead := (month - int(now) + 12) % 12; month != 0 && !t.Is(lang.Dated) && 0 < ahead && ahead <= furthest {
			return time.Date(year, now+time.Month(ahead), 1, 0, 0, 0, 0, time.UTC)
		}
	}
	return time.Time{}
}

// Around returns the bounds of the sentences near the at'th, within the body of its message.
func (d *Document) Around(at, before, after int) (from, to int) {
	m := d.MessageOf(at)
	return min(max(at-before, m.Subject+1), at), min(at+after+1, m.End)
}

// Zone returns the zone that a clock states, or else the reader's. To a reader
// in Dublin, IST is Irish time; in Brisbane, AEST has no summer time.
func (d *Document) Zone(clock *when.Mention) sdk.Zone {
	namesakes := [][2]string{{"Asia/Kolkata", "Europe/Dublin"}, {"Australia/Sydney", "Australia/Brisbane"}, {"America/Denver", "America/Phoenix"}}
	own := d.zone.String()
	if clock.Zone == "" || clock.ZoneShared && slices.Contains(namesakes, [2]string{clock.Zone, own}) {
		return sdk.Zone{Name: own}
	}
	return sdk.Zone{Name: clock.Zone}
}

type parser struct {
	doc     *Document
	subject layout.Span
	sent    time.Time
	order   sdk.DateOrder
	finders [lang.Count]*when.Finder
}

func (p *parser) finder(id lang.ID) *when.Finder {
	if p.finders[id] == nil {
		p.finders[id] = when.NewFinder(id)
	}
	return p.finders[id]
}

func (p *parser) header(span layout.Span) lang.Tokens {
	const longest = 500
	return lang.Tokenize(nil, p.doc.Text, span.From, min(span.To, span.From+longest))
}

func (p *parser) add(source layout.Message) {
	lines, id := layout.Lines(p.doc.Text, source, p.finder)
	if source.Subject == (layout.Span{}) {
		source.Subject = p.subject
	}
	whole := p.header(source.Subject)
	if len(lines) == 0 {
		id = lang.Detect(whole)
	}
	subject := withoutPrefixes(whole)
	id.Language().Mark(subject)

	c := cutter{finder: p.finder(id), sentences: p.doc.Sentences, message: len(p.doc.Messages)}
	m := Message{Subject: len(c.sentences), Sent: p.sentAt(source.Sent, id), Forwarded: source.Forwarded, Prefixed: len(subject) < len(whole), Language: id.Language(), finder: c.finder}
	c.cut(subject, lines)
	p.doc.Sentences, m.End = c.sentences, len(c.sentences)
	m.Calendar = when.Calendar{Today: when.Midnight(m.Sent), DayFirst: p.dayFirst(m), Ahead: true}
	p.doc.Messages = append(p.doc.Messages, m)
}

func withoutPrefixes(subject lang.Tokens) lang.Tokens {
	prefixes := []string{"re", "fw", "fwd", "aw", "wg", "tr", "rv"}
	for subject.At(1).Word == ":" && slices.Contains(prefixes, subject[0].Word) {
		subject = subject[2:]
	}
	return subject
}

// sentAt reads the date in a quoted header, which a mail program wrote in its
// own user's language. One that is later than the mail itself is not believed.
func (p *parser) sentAt(span layout.Span, likely lang.ID) time.Time {
	if span == (layout.Span{}) {
		return p.sent
	}
	ts, today := p.header(span), when.Midnight(p.sent)
	for n := range lang.Count {
		id := (likely + n) % lang.Count
		s := Sentence{Mentions: p.finder(id).Find(ts)}
		day := s.Find(when.Dates)
		if day == nil || day.Days[0].Year == 0 {
			continue
		}
		usual := p.order == sdk.DayFirst || id.Language().DayFirst
		for _, dayFirst := range []bool{usual, !usual} {
			date := when.Calendar{Today: today, DayFirst: dayFirst}.Date(day.Days[0])
			if date.IsZero() || date.After(today.AddDate(0, 0, 1)) {
				continue
			}
			var clock time.Duration
			if m := s.Find(when.Times); m != nil {
				clock = m.Span(when.Morning, true).Start
			}
			return time.Date(date.Year(), date.Month(), date.Day(), 0, int(clock.Minutes()), 0, 0, p.sent.Location())
		}
	}
	return p.sent
}

// dayFirst says how a message writes 3/4: as its own unmistakable dates show, or else as the reader does.
func (p *parser) dayFirst(m Message) bool {
	votes := 0
	for at := m.Subject; at < m.End; at++ {
		for mention := range p.doc.Sentences[at].All(when.Dates) {
			switch day := mention.Days[0]; {
			case !day.Swappable || mention.Weak:
			case day.Month > 12:
				votes++
			case day.Day > 12:
				votes--
			}
		}
	}
	if votes == 0 && p.order == sdk.DayFirst {
		votes++
	}
	return m.Language.DayFirst || votes > 0
}
