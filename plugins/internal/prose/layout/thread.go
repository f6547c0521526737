// Package layout recovers the structure of a mail's text: the messages that it
// quotes or forwards, and the headings, items and paragraphs of each.
package layout

import (
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// A Span is a stretch of the text, in bytes.
type Span struct{ From, To int }

// A Message is the words of one writer at one time.
type Message struct {
	// Forwarded tells a message that was passed on from one that was answered.
	Forwarded bool
	// Subject, Sender and Sent are the words of its headers, where it has them.
	Subject, Sender, Sent Span
	// Lines are without their quotation marks.
	Lines []Span

	depth int
}

// maxMessages bounds a thread. Any more are read as part of the last.
const maxMessages = 50

// What mail programs write around a message, whatever language the message is in.
const (
	forwardMarks = "|forwarded message|begin forwarded message|weitergeleitete nachricht|anfang der weitergeleiteten nachricht" +
		"|message transfere|debut du message reexpedie|debut du message transfere|mensaje reenviado|inicio del mensaje reenviado|"
	replyMarks      = "|original message|ursprungliche nachricht|original-nachricht|message d'origine|message original|mensaje original|"
	forwardPrefixes = "|fw|fwd|wg|tr|rv|"
	attributions    = "|on|am|le|el|"
)

func among(list, word string) bool { return word != "" && strings.Contains(list, "|"+word+"|") }

type header int

const (
	noHeader header = iota
	fromHeader
	sentHeader
	dateHeader
	subjectHeader
	otherHeader
)

// headerOf returns the kind of header that line is, and where its value begins.
func headerOf(line string) (header, int) {
	colon := strings.IndexByte(line[:min(len(line), 16)], ':')
	if colon < 0 {
		return noHeader, 0
	}
	switch lang.Fold(strings.Trim(line[:colon], " \t*#")) {
	case "from", "von", "de":
		return fromHeader, colon + 1
	case "sent", "gesendet", "envoye", "enviado", "enviado el":
		return sentHeader, colon + 1
	case "date", "datum", "fecha":
		return dateHeader, colon + 1
	case "subject", "betreff", "objet", "asunto":
		return subjectHeader, colon + 1
	case "to", "cc", "bcc", "reply-to", "an", "kopie", "kopie (cc)", "antwort an", "a", "para", "importance", "attachments":
		return otherHeader, colon + 1
	}
	return noHeader, 0
}

type rawLine struct {
	Span
	depth int
}

type splitter struct {
	text     string
	lines    []rawLine
	messages []Message
	// open lists the messages to which a less deeply quoted line can return.
	open []int
}

// Split returns the messages in text[from:], newest first. The first is the
// sender's own, and may have no lines.
func Split(text string, from int, subject string) []Message {
	s := splitter{text: text, open: []int{0}}
	n := strings.Count(text[from:], "\n") + 1
	s.lines, s.messages = make([]rawLine, 0, n), []Message{{Lines: make([]Span, 0, n)}}
	for line := range strings.Lines(text[from:]) {
		s.lines = append(s.lines, unquote(line, from))
		from += len(line)
	}
	for i := 1; i+1 < len(s.lines); i++ {
		if s.lines[i].depth > 1 && s.lines[i-1].depth == 0 && s.lines[i+1].depth == 0 && s.line(i+1) != "" {
			s.lines[i].depth = 0 // ">> Book Fair" is a heading, as no quote begins two deep
		}
	}
	for i := 0; i < len(s.lines); {
		if len(s.messages) < maxMessages {
			if m, next := s.opening(i); next > i {
				s.begin(m)
				i = next
				continue
			}
		}
		s.add(s.lines[i])
		i++
	}
	if prefix, _, _ := strings.Cut(subject, ":"); len(s.messages) > 1 && among(forwardPrefixes, lang.Fold(strings.TrimSpace(prefix))) {
		s.messages[1].Forwarded = true
	}
	return s.messages
}

func unquote(line string, at int) rawLine {
	l := rawLine{Span: Span{at, at + len(strings.TrimRight(line, " \t\r\n"))}}
	for strings.HasPrefix(line, ">") {
		rest := strings.TrimPrefix(line[1:], " ")
		l.From, l.depth, line = min(l.From+len(line)-len(rest), l.To), l.depth+1, rest
	}
	return l
}

func (s *splitter) line(i int) string {
	if i >= len(s.lines) {
		return ""
	}
	return s.text[s.lines[i].From:s.lines[i].To]
}

func (s *splitter) begin(m Message) {
	m.depth = -1
	s.open = append(s.open, len(s.messages))
	s.messages = append(s.messages, m)
}

func (s *splitter) current() *Message { return &s.messages[s.open[len(s.open)-1]] }

func (s *splitter) add(l rawLine) {
	switch m := s.current(); {
	case l.From == l.To:
	case m.depth < 0:
		m.depth = l.depth
	case l.depth > m.depth && len(s.messages) < maxMessages:
		if known := slices.IndexFunc(s.messages, func(m Message) bool { return m.depth == l.depth }); known > 0 {
			s.open = append(s.open, known)
			break
		}
		s.begin(Message{})
		s.current().depth = l.depth
	default:
		for s.current().depth > l.depth || s.current().depth < 0 {
			s.open = s.open[:len(s.open)-1]
		}
	}
	s.current().Lines = append(s.current().Lines, l.Span)
}

// opening reads what introduces a message at line i, and returns the line after it.
func (s *splitter) opening(i int) (m Message, next int) {
	line := s.line(i)
	if !strings.Contains(line, ":") && !strings.Contains(line, "--") && !strings.ContainsAny(line[:min(len(line), 45)], "0123456789") {
		return m, i
	}
	if mark := strings.Trim(line, " \t-_:*#"); len(mark) < 45 && len(mark) > 14 && (len(mark) < len(line)-1 || strings.HasSuffix(line, ":")) {
		if mark = lang.Fold(mark); among(forwardMarks, mark) || among(replyMarks, mark) {
			for next = i + 1; next < i+3 && s.line(next) == ""; {
				next++
			}
			m, next, _ = s.headers(next)
			m.Forwarded = among(forwardMarks, mark)
			return m, next
		}
	}
	if m, ok := s.runTogether(i); ok {
		return m, i + 1
	}
	if m, next, plain := s.headers(i); plain {
		return m, next
	}
	return s.attribution(i)
}

// headers reads a block of headers. It is plainly one if it cannot be the From and Date of a ticket.
func (s *splitter) headers(i int) (m Message, next int, plain bool) {
	var seen [otherHeader + 1]bool
	for next = i; next < min(len(s.lines), i+12); next++ {
		kind, at := headerOf(s.line(next))
		if kind == noHeader && next > i && strings.Contains(s.line(next), "@") && strings.Contains(s.line(next), ">") {
			continue // a list of addresses runs on
		}
		if kind == noHeader || seen[kind] && kind != otherHeader {
			break
		}
		seen[kind] = true
		m.set(kind, Span{s.lines[next].From + at, s.lines[next].To})
	}
	addressed := strings.Contains(s.text[m.Sender.From:m.Sender.To], "@")
	return m, next, seen[fromHeader] && (seen[sentHeader] || seen[dateHeader] && (addressed || seen[subjectHeader]))
}

func (m *Message) set(kind header, value Span) {
	switch kind {
	case fromHeader:
		m.Sender = value
	case sentHeader, dateHeader:
		m.Sent = value
	case subjectHeader:
		m.Subject = value
	}
}

// runTogether reads a mark and its headers that lost their line ends, as Yahoo's do.
func (s *splitter) runTogether(i int) (m Message, ok bool) {
	line := s.line(i)
	mark, rest, _ := strings.Cut(line, " ----- ")
	if rest != "" && strings.Trim(mark, " \ufeff") == "" {
		mark, rest, _ = strings.Cut(rest, " ----- ")
	}
	if len(mark) > 50 || rest == "" || !among(forwardMarks, lang.Fold(strings.TrimLeft(mark, " -\ufeff"))) {
		return m, false
	}
	end := len(line)
	for _, name := range []string{"Subject:", "Betreff:", "Sent:", "Gesendet:"} {
		if at := strings.LastIndex(line[:end], name); at >= 0 {
			kind, _ := headerOf(name)
			m.set(kind, Span{s.lines[i].From + at + len(name), s.lines[i].From + end})
			end = at
		}
	}
	m.Forwarded = true
	return m, true
}

// attribution reads "On Monday, Ann wrote:", which may be wrapped.
func (s *splitter) attribution(i int) (m Message, next int) {
	first, _, _ := strings.Cut(strings.TrimLeft(s.line(i), " \ufeff"), " ")
	if len(first) != 2 || !among(attributions, strings.ToLower(first)) || !strings.ContainsAny(s.line(i), "0123456789") {
		return m, i
	}
	for next = i; next < min(i+2, len(s.lines)); next++ {
		m.Sent = Span{s.lines[i].From, s.lines[next].To}
		words := s.text[m.Sent.From:m.Sent.To]
		for _, verb := range []string{"wrote", "schrieb", "a écrit", "escribió"} {
			if strings.HasSuffix(words, ":") && strings.Contains(words, verb) {
				return m, next + 1
			}
		}
	}
	return Message{}, i
}
