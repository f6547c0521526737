package prose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// misgiving returns the reason for a person to check d, if there is one.
func (d *draft) misgiving(c company) string {
	if d.cancelled {
		return d.doubtOfTitle()
	}
	return cmp.Or(d.doubtOfTitle(), d.doubtOfTime(c), d.doubtOfDay(c), d.doubtOfEvent(c))
}

const guessedTitle = "The mail does not plainly name the event, so the title is a guess."

func (d *draft) doubtOfTitle() string {
	switch {
	case d.title.paraphrased && d.title.rank < named, d.title.rank == fallback:
		return guessedTitle
	case d.title.rank == unnamed:
		return "The mail does not say what happens at this time."
	case d.title.loose && d.title.rank == named:
		return "The title comes from words that may be about something else."
	}
	return ""
}

func (d *draft) doubtOfTime(c company) string {
	s := d.sentence()
	switch {
	case d.clock == nil:
		if d.last.IsZero() && d.timeNearby(c.size == 1) {
			return "The mail gives a time of day that may belong to this event."
		}
	case d.bare && d.words != nil && s.prose && !s.has(when.Times) && !d.cues.Has(lang.Announce) && d.former == nil:
		return "The day and the time come from different sentences, and may not belong together."
	case d.cues.Has(lang.Aside) && !d.title.cues.Has(lang.Aside) && !d.clock.Ranged:
		return "The mail gives a time to arrive or to leave, but none for the start."
	case d != c.first && d.clock.Zone == "" && d.flies():
		return "A flight's times are those of its airport, which may be in another time zone."
	case d.ending():
		return "The mail says that something ends at this time."
	}
	return ""
}

func (d *draft) doubtOfDay(c company) string {
	announced := d.cues.Has(lang.Announce)
	yearless := d.words != nil && d.words.Days != nil && d.words.Days[0].Year == 0 && d.words.Days[0].Weekday == 0
	switch {
	case d.bare && d.clock == nil && !announced && (d.inProse() || c.size < 3 && !d.cues.Has(lang.Future)):
		return "The mail names only a weekday, and no time."
	case d.bare && !d.sentence().prose && d.sentence().label == 0 && d.title.borrowed && c.size > 1:
		return "The mail gives only a weekday and a time, which may be regular hours."
	case d.clock == nil && d.last.Sub(d.date.Time) > 21*oneDay && !d.title.cues.Has(lang.Occasion):
		return "These dates span weeks, so they may be those of a season rather than an event."
	case !d.bare && d.words != nil && d.series == nil && d.last.IsZero() && d.date.Equal(d.page.calendar.Today) && !d.words.Days[0].Relative && !announced && !d.selfNamed():
		return "This is the day on which the mail was sent, so it may only be the mail's own date."
	case yearless && d.date.Sub(d.page.calendar.Today) > 270*oneDay && c.size < 5:
		return "The mail gives no year, and may mean a day that has passed."
	}
	return ""
}

func (d *draft) doubtOfEvent(c company) string {
	p := d.page
	unchanged := d.former == nil && d.series == nil && !d.cues.Has(lang.Move)
	switch {
	case unchanged && c.size == 1 && p.said().Has(lang.Cancel|lang.Delay):
		return "The mail speaks of cancelling or putting off, which may be meant of this event."
	case d.unannounced(c):
		return "The mail names this date, but not plainly as that of an event."
	case p.businesslike() && d.title.rank < named && !p.cues.Has(lang.Announce):
		return "The mail is mostly about an account or an order, so this may be no event."
	case p.selling > 0 && d.clock == nil && c.size < 3 && !d.cues.Has(lang.Announce):
		return "The mail also offers something for sale, so this may be no event."
	case d.title.rank < named && d.title.rank != bland && c.size < 3 && !d.title.borrowed:
		return guessedTitle
	case d.title.borrowed && c.size > 2 && !d.sentence().only() && d.sentence().label == 0 && d.title.text == p.subjectTitle(true).text:
		return guessedTitle // one subject cannot name each of many events
	case d.slightTitle(c):
		return guessedTitle
	case d.title.borrowed && !d.title.cues.Has(lang.Occasion) && d.sentence().prose && c.size > 1:
		return guessedTitle
	case d.bare && d.cues.Has(lang.Others) && !p.cues.Has(lang.Announce|lang.Presents) && !p.subject().cues.Has(lang.Occasion):
		return "This may be someone else's plan."
	}
	return ""
}

// slightTitle reports whether nothing bears d's title out: no label, no word for
// an event or too few words, not the subject, and no long list of its like.
func (d *draft) slightTitle(c company) bool {
	p := d.page
	oneWord, known := !strings.Contains(d.title.text, " "), d.title.cues.Has(lang.Occasion|lang.Joins) || d.selfNamed() && d.cues.Has(lang.Presents)
	slight := oneWord && (!known || c.size == 1 && d.title.borrowed) || !known && d.place == "" && c.size < 5
	return slight && d.title.rank != labelled && d.title.rank != bland && !similar(d.title.text, p.spell(p.subject().tokens))
}

// inProse reports whether d is a remark, rather than an entry or a new date.
func (d *draft) inProse() bool { return !d.listed && d.former == nil }

// unannounced reports whether neither d's name nor the words around it show it to be an event.
func (d *draft) unannounced(c company) bool {
	announced, allDay := d.cues.Has(lang.Announce), d.clock == nil
	switch {
	case allDay && d.inProse() && !announced && !d.cues.Has(lang.Future):
		return true
	case d.title.rank >= named:
		return false
	case allDay && d.title.borrowed && c.size > 1:
		return true
	case allDay && d.listed:
		return d.title.rank == guessed && !capitalised(d.title.text) // "Report cards", unlike "Muffins with Mom"
	}
	return d.title.rank != bland && d.inProse() && !announced
}

// capitalised reports whether the last of a title's several words begins with a capital, as that of a proper name does.
func capitalised(title string) bool {
	last := title[strings.LastIndexByte(title, ' ')+1:]
	return last != title && last != strings.ToLower(last)
}

// ending reports whether d's time is when something stops.
func (d *draft) ending() bool {
	return d.clock != nil && !d.clock.Ranged && d.lead.Has(lang.End) && d.lead.Has(lang.Verb) && !d.title.cues.Has(lang.End) && d.former == nil && d.series == nil
}

// timeNearby reports whether d's paragraph, or anywhere in a message about d alone, has a time of day that no date claims.
func (d *draft) timeNearby(alone bool) bool {
	p, own := d.page, d.sentence()
	unclaimed := func(s sentence) bool {
		return s.has(when.Times) && !s.has(when.Dates) && !s.routine && !s.cues.Has(lang.Routine|lang.Deadline)
	}
	if alone {
		return slices.ContainsFunc(p.sentences, unclaimed)
	}
	for _, s := range p.sentences[d.at+1 : min(d.at+reach, len(p.sentences))] {
		if s.has(when.Dates) || s.taken || own.prose && s.paragraph != own.paragraph || !own.prose && (s.prose || s.line.Heading || s.paragraph > own.paragraph+1) {
			break
		}
		if unclaimed(s) {
			return true
		}
	}
	return false
}
