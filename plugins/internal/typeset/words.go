package typeset

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
	"github.com/emaildrop/emaildrop/plugins/internal/prose/when"
)

// names are how a language writes a date. Weekdays begin with Sunday, as [time.Weekday] does.
type names struct {
	weekdays, months string
	// format takes the weekday, the day, the month and the year.
	format string
	// through joins the ends of a range.
	through string
	// head is that of a table of entries.
	head string
}

var languages = [lang.Count]names{
	lang.English: {"Sunday Monday Tuesday Wednesday Thursday Friday Saturday",
		"January February March April May June July August September October November December", "%[1]s, %[3]s %[2]d, %[4]d", " - ",
		"Date | Time | Event | Location"},
	lang.German: {"Sonntag Montag Dienstag Mittwoch Donnerstag Freitag Samstag",
		"Januar Februar März April Mai Juni Juli August September Oktober November Dezember", "%s, %d. %s %d", " bis ",
		"Datum | Uhrzeit | Veranstaltung | Ort"},
	lang.French: {"dimanche lundi mardi mercredi jeudi vendredi samedi",
		"janvier février mars avril mai juin juillet août septembre octobre novembre décembre", "%s %d %s %d", " au ",
		"Date | Heure | Événement | Lieu"},
	lang.Spanish: {"domingo lunes martes miércoles jueves viernes sábado",
		"enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre", "%s %d de %s de %d", " al ",
		"Fecha | Hora | Evento | Lugar"},
}

func (n names) spell(day time.Time) string {
	return fmt.Sprintf(n.format, strings.Fields(n.weekdays)[day.Weekday()], day.Day(), strings.Fields(n.months)[day.Month()-1], day.Year())
}

// weekdaysIn returns, as a bit for each, the weekdays that text names or abbreviates.
func (n names) weekdaysIn(text string) (days uint8) {
	const longest = len("miércoles.")
	if len(text) > longest+1 {
		return 0
	}
	text = lang.Fold(strings.TrimRight(text, ".,"))
	for day, name := range strings.Fields(n.weekdays) {
		if name = lang.Fold(name); text != "" && strings.HasPrefix(name, text) || text == "x" && name == "miercoles" || text == "weds" && name == "wednesday" {
			days |= 1 << day
		}
	}
	return days
}

// The facts of a short text.
type facts struct {
	hasDay, hasTime bool
	// isWhen is set for a day or a time with hardly another word.
	isWhen bool
	// isSeveral is set for more than one day, or more than one time.
	isSeveral bool
	// beginsWithTime and isPlace tell the lines of a calendar's entry apart.
	beginsWithTime, isPlace bool
	isOccasion              bool
	// timeFrom and timeTo are the offsets of its first time of day, with any word that leads to it.
	timeFrom, timeTo int
}

// calendarWords finds days and times in any of the languages, as a cell has too few words to tell which.
type calendarWords struct {
	finders [lang.Count]*when.Finder
	known   map[string]facts
}

func (c *calendarWords) finder(id lang.ID) *when.Finder {
	if c.finders[id] == nil {
		c.finders[id] = when.NewFinder(id)
	}
	return c.finders[id]
}

func (c *calendarWords) study(text string) facts {
	const longest = 200
	if known, ok := c.known[text]; ok || len(text) > longest {
		return known
	}
	tokens := lang.Tokenize(nil, text, 0, len(text))
	var best facts
	most := -1
	for id := range lang.Count {
		found, covered := c.studyIn(id, slices.Clone(tokens))
		isPlace, isOccasion := best.isPlace || found.isPlace, best.isOccasion || found.isOccasion
		if covered > most {
			best, most = found, covered
		}
		best.isPlace, best.isOccasion = isPlace, isOccasion
		if most == len(tokens) {
			break
		}
	}
	if c.known == nil {
		c.known = map[string]facts{}
	}
	c.known[text] = best
	return best
}

// studyIn also counts the tokens that speak of time.
func (c *calendarWords) studyIn(id lang.ID, tokens lang.Tokens) (f facts, covered int) {
	id.Language().Mark(tokens)
	others := slices.Clone(tokens)
	for _, m := range c.finder(id).Find(tokens) {
		if isWhole := m.To-m.From == len(tokens); m.Kind != when.Dates && m.Kind != when.Times || m.Weak && !isWhole {
			continue
		}
		f.isSeveral = f.isSeveral || len(m.Days) > 1 || m.Kind == when.Dates && f.hasDay || m.Kind == when.Times && f.hasTime
		if m.Kind == when.Times && !f.hasTime {
			f.timeFrom, f.timeTo = tokens[m.From].Start, tokens[m.To-1].End
			if lead := tokens.At(m.From - 1); lead.Is(lang.At|lang.Prep) || lead.Word == "@" {
				f.timeFrom = lead.Start
				covered++
			}
		}
		f.hasDay, f.hasTime = f.hasDay || m.Kind == when.Dates, f.hasTime || m.Kind == when.Times
		f.beginsWithTime = f.beginsWithTime || m.Kind == when.Times && m.From == 0
		covered += m.To - m.From
		clear(others[m.From:m.To])
	}
	others = slices.DeleteFunc(others, func(t lang.Token) bool { return t.Word == "" || t.Kind != lang.Word && t.Kind != lang.Number })
	f.isWhen = covered > 0 && (len(others) == 0 || len(others) == 1 && others.Has(lang.Function))
	f.isPlace = tokens.At(0).Word == "@" || tokens.At(0).Is(lang.At) || tokens.At(0).Is(lang.Venue|lang.Numbered) && len(tokens) <= 2 && !tokens.Has(lang.Occasion) ||
		tokens.At(len(tokens)-1).Is(lang.Venue) && len(tokens) <= 3 && tokens[0].Case != lang.Lower
	f.isOccasion = tokens.Has(lang.Occasion | lang.None)
	return f, covered
}
