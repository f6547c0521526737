package prose

import (
	"slices"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// reasons are the labels that may give the purpose of an appointment, or else the cause of a change.
var reasons = []string{"reason", "grund", "motif", "motivo"}

// readLabel notes the label that begins a line such as "Date: May 4".
func (s *sentence) readLabel() {
	ts := s.tokens
	if s.line.Pinned {
		s.label = lang.LabelWhere
	}
	n, label := 0, lang.Label
	for ; n < len(ts) && ts[n].Cues.Has(label) && (n == 0 || ts[n].Gap != lang.Wide); n++ {
		label &= ts[n].Cues
	}
	value := s.pastMarks(n)
	if n > 0 && (value > n && (ts[n].Word != "-" || ts[n].Gap != lang.Joined) || ts.At(n).Gap == lang.Wide && !ts[0].Is(lang.Venue|lang.Occasion)) {
		s.label, s.value = label, value
	} else if key := s.key(); len(key) == 2 && key[0].Is(lang.Label|lang.Occasion) {
		// In "Meeting times" and "Service address", the last word decides.
		if label := key[1].Cues & (lang.LabelWhen | lang.LabelWhere); label != 0 && !key[1].Is(lang.Occasion|lang.Venue) {
			s.label, s.value = label, s.pastMarks(2)
		}
	} else if len(key) == 3 && key[1].Is(lang.Joins) && key[0].Is(lang.LabelWhen|lang.LabelWhere) && key[2].Is(lang.Occasion) && !key[0].Is(lang.Occasion) {
		s.label, s.value = key[0].Cues&(lang.LabelWhen|lang.LabelWhere), s.pastMarks(3) // "Date of procedure"
	}
}

func (s *sentence) pastMarks(i int) int {
	for s.tokens.At(i).OneOf(":.|-*?") {
		i++
	}
	return i
}

// key returns the few words that stand before a colon, a bar or a wide gap at the start of s.
func (s *sentence) key() lang.Tokens {
	ts := s.tokens
	n := 0
	for n < min(len(ts), 3) && ts[n].Kind == lang.Word && !ts[n].Is(lang.Dated) && (n == 0 || ts[n].Gap != lang.Wide) {
		n++
	}
	if !s.first || !ts.At(n).OneOf(":|") && ts.At(n).Gap != lang.Wide {
		return nil
	}
	return ts[:n]
}

// markFields takes a line such as "Shirt size: M" for a field if it stands among
// fields, although no table knows its label.
func (p *page) markFields() {
	p.markStacked()
	for at := 1; at < len(p.sentences); {
		end := at
		for end < len(p.sentences) && p.sentences[end].paragraph == p.sentences[at].paragraph && p.sentences[end].keyed() {
			end++
		}
		if run := p.sentences[at:end]; len(run) > 2 || slices.ContainsFunc(run, func(s sentence) bool { return s.label != 0 }) {
			for i := range run {
				run[i].guessLabel(i == 0)
			}
		}
		at = max(end, at+1)
	}
	if p.subject().cues.Has(lang.Move|lang.Cancel) || slices.ContainsFunc(p.sentences, func(s sentence) bool { return s.cues.Has(lang.Former) }) {
		for i := range p.sentences {
			if s := &p.sentences[i]; s.label.Has(lang.LabelWhat) && slices.Contains(reasons, s.tokens[0].Word) {
				s.label = lang.LabelOther // the reason for a change, not for a visit
			}
		}
	}
}

func (s *sentence) keyed() bool {
	return s.label != 0 || len(s.key()) > 0 && s.pastMarks(len(s.key())) < len(s.tokens) && !s.line.Bullet && (!s.line.Heading || s.tokens[0].Case == lang.Upper)
}

// guessLabel leaves alone a key that may be the name of an event: one before a date or a time, or at the top of the fields.
func (s *sentence) guessLabel(top bool) {
	key := s.key()
	if s.label != 0 || s.has(when.Dates) || s.has(when.Times) || s.bars() > 1 || key.Has(lang.LabelFrom|lang.LabelTo|lang.Depart|lang.Arrive) {
		return
	}
	if value := s.pastMarks(len(key)); top && key.Has(lang.Occasion) {
		if len(key) == 1 && (key[0].Is(lang.LabelWhat) || s.tokens[value:].Has(lang.Occasion)) {
			s.label, s.value = lang.LabelWhat, value
		}
		return
	}
	s.label, s.value = lang.LabelOther, s.pastMarks(len(key))
	if key[len(key)-1].Is(lang.Venue) || isAddress(s.tokens[s.value:]) || key[0].Is(lang.At) {
		s.label = lang.LabelWhere
	}
}

// markStacked takes "Venue" or "Course", alone on a line, for a label if another stands two lines off.
func (p *page) markStacked() {
	lone := func(at int) bool {
		return at > 0 && at < len(p.sentences) && p.sentences[at].value == len(p.sentences[at].tokens)
	}
	for at := 1; at < len(p.sentences); at++ {
		if s := &p.sentences[at]; len(s.tokens) == 1 && s.label == 0 && s.cues.Has(lang.Label) && (lone(at-2) || lone(at+2)) {
			s.label, s.value = s.cues&lang.Label, 1
		}
	}
}
