package when

import (
	"strings"
	"testing"

	"github.com/emaildrop/emaildrop/plugins/internal/prose/lang"
)

// meaning says what text means on Wednesday 14 April 2027. A doubt is "?".
func meaning(id lang.ID, text string) string {
	ts := lang.Tokenize(nil, text, 0, len(text))
	id.Language().Mark(ts)
	c := Calendar{Today: date(2027, 4, 14), DayFirst: id.Language().DayFirst, Ahead: true}
	var out []string
	doubt := func(doubt string) string { return "?"[:min(len(doubt), 1)] }
	for _, m := range NewFinder(id).Find(ts) {
		switch m.Kind {
		case Dates:
			for _, d := range c.Dates(m) {
				out = append(out, strings.TrimPrefix(d.Format("2006-01-02"), "2027-")+doubt(d.Doubt))
			}
		case Times:
			span := m.Span(0, id.Language().Clock24)
			out = append(out, c.Today.Add(span.Start).Format("15:04")+doubt(span.Doubt))
			if m.Ranged {
				out = append(out, c.Today.Add(span.End).Format("15:04"))
			}
			out = append(out, strings.Fields(m.Zone)...)
		case Repeat:
			out = append(out, m.Rule.RRule(c.Today))
		}
	}
	return strings.Join(out, " ")
}

func TestMeaning(t *testing.T) {
	for id, examples := range map[lang.ID]map[string]string{
		lang.English: {
			"Sat., May 1st": "05-01", "the 3rd of June, 2028": "2028-06-03", "3-Mar-28": "2028-03-03", "2027-05-04T09:30": "05-04 09:30",
			"5/4": "05-04", "25/12": "12-25", "Fri 7/5": "05-07", "April 2": "04-02", "January 5": "2028-01-05",
			"June 21–25": "06-21 06-25", "Dec 23 - Jan 1": "12-23 2028-01-01", "3, 10 and 17 May": "05-03 05-10 05-17",
			"May 4 – 6:30 p.m.": "05-04 18:30", "Sunday the 2nd": "05-02", "Thursday, May 7": "05-07?",
			"tomorrow night": "04-15", "a week from tomorrow": "04-22", "Monday": "04-19", "next Monday": "04-19", "next Friday": "04-23?",
			"Friday next week": "04-23", "from the 27th onwards": "04-27", "the last Friday in May": "05-28",
			"at 8 p.m.": "20:00", "11-1pm": "11:00 13:00", "8:30pm until 1am": "20:30 01:00", "between 8 and noon": "08:00 12:00",
			"at 4": "16:00", "at 7": "19:00?", "quarter to six": "17:45", "9.15am": "09:15", "15:00 Berlin time": "15:00 Europe/Berlin",
			"3pm (GMT+2)": "15:00 Etc/GMT-2", "Tuesdays and Thursdays": "FREQ=WEEKLY;BYDAY=TU,TH",
			"1st and 3rd Monday of the month": "FREQ=MONTHLY;BYDAY=1MO,3MO",
			"you may march":                   "", "call 555-0122": "", "$4.30": "", "at 19 Bramble Close": "", "ages 7-11": "", "version 1.2.3": "",
		},
		lang.German: {
			"Dienstag, den 04.05.2027": "05-04", "vom 3. bis 5. Juni": "06-03 06-05", "übermorgen": "04-16", "19.30 bis 21 Uhr": "19:30 21:00",
			"halb vier": "15:30", "um eine Stunde": "", "jeden ersten Montag im Monat": "FREQ=MONTHLY;BYDAY=1MO",
		},
		lang.French: {
			"le 1er mai": "05-01", "du 3 au 5 juin": "06-03 06-05", "de 14h30 à 17h": "14:30 17:00", "lundi prochain": "04-19",
			"tous les mardis": "FREQ=WEEKLY;BYDAY=TU", "à midi": "12:00", "l'après-midi, à 14h": "14:00",
		},
		lang.Spanish: {
			"lunes 3 de mayo de 2027": "05-03", "del 3 al 5 de junio": "06-03 06-05", "mañana a las 9 de la mañana": "04-15 09:00",
			"a las cinco y media": "17:30", "todos los martes": "FREQ=WEEKLY;BYDAY=TU",
		},
	} {
		for text, want := range examples {
			if got := meaning(id, text); got != want {
				t.Errorf("%q: got %q, want %q", text, got, want)
			}
		}
	}
}

func TestGrammarsAreWhole(t *testing.T) {
	for id := range lang.Count {
		for name, r := range grammars[id]().rules {
			if len(r.patterns) == 0 {
				t.Errorf("language %d uses <%s> but does not give it", id, name)
			}
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("Fri 3-5 May '27, 1:00pm-2:30 ET, every other Monday, le 1er mai à 14h")
	f.Fuzz(func(_ *testing.T, text string) {
		for id := range lang.Count {
			meaning(id, text)
		}
	})
}

func BenchmarkFirstUse(b *testing.B) {
	for b.Loop() {
		compile(lang.English.Language())
	}
}
