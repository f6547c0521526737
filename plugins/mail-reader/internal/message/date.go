package message

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Sent returns when the message was sent: by its Date field, else by the Sent
// field of a mail that Outlook saved as text, else by its last hop. A time with
// no zone is in home, and dayFirst says how to read 3/4/2027.
func (h Header) Sent(home *time.Location, dayFirst bool) (time.Time, bool) {
	for _, name := range [...]string{"Date", "Sent", "Received", "Delivery-Date"} {
		value := h.Get(name)
		if sent, ok := parseDate(value[strings.LastIndexByte(value, ';')+1:], home, dayFirst); ok {
			return sent, true
		}
	}
	return time.Time{}, false
}

// dateFields gathers the words of a date, which may come in any order.
type dateFields struct {
	numbers   []int
	month     int
	dotted    bool
	clock     [3]int
	hasClock  bool
	offset    int
	hasOffset bool
}

// parseDate reads RFC 5322 dates and what programs write instead: asctime,
// ISO 8601, numeric dates, a 12-hour clock, and months in other languages.
func parseDate(value string, home *time.Location, dayFirst bool) (time.Time, bool) {
	var f dateFields
	value, _, _ = strings.Cut(strings.ToLower(value), "(")
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		for word != "" {
			word = f.take(word)
		}
	}
	year, month, day, ok := f.date(dayFirst)
	if !ok || f.clock[0] > 24 || f.clock[1] > 59 || f.clock[2] > 61 {
		return time.Time{}, false
	}
	if f.hasOffset {
		home = time.FixedZone("", f.offset)
	}
	return time.Date(year, month, day, f.clock[0], f.clock[1], f.clock[2], 0, home), true
}

// take reads one item from the start of word and returns the rest.
func (f *dateFields) take(word string) string {
	if rest := strings.TrimLeftFunc(word, func(r rune) bool { return r >= 'a' }); rest != word {
		f.takeName(word[:len(word)-len(rest)])
		return rest
	}
	if f.hasClock && (word[0] == '+' || word[0] == '-') {
		hours, digits, rest := cutNumber(word[1:])
		minutes := 0
		if digits > 2 {
			hours, minutes = hours/100, hours%100
		} else if after, ok := strings.CutPrefix(rest, ":"); ok {
			minutes, _, rest = cutNumber(after)
		}
		if digits > 0 && hours <= 14 && minutes < 60 {
			f.offset, f.hasOffset = hours*3600+minutes*60, true
			if word[0] == '-' {
				f.offset = -f.offset
			}
		}
		return rest
	}
	number, digits, rest := cutNumber(word)
	switch {
	case digits == 0:
		f.dotted = f.dotted || word[0] == '.' && len(f.numbers) == 1
		return word[1:]
	case !f.hasClock && (strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, ".") && f.isFull()):
		f.clock[0], f.hasClock = number, true
		for i := 1; i < 3 && rest != "" && (rest[0] == ':' || rest[0] == '.'); i++ {
			f.clock[i], _, rest = cutNumber(rest[1:])
		}
	case !f.isFull():
		f.numbers = append(f.numbers, number)
	}
	return rest
}

func (f *dateFields) isFull() bool { return len(f.numbers) == 3 || len(f.numbers) == 2 && f.month != 0 }

func (f *dateFields) takeName(name string) {
	if hours, ok := zoneHours(name); ok && f.hasClock && !f.hasOffset {
		f.offset, f.hasOffset = int(hours*3600), true
	} else if name == "pm" || name == "p" {
		f.clock[0] = f.clock[0]%12 + 12
	} else if (name == "am" || name == "a") && f.clock[0] == 12 {
		f.clock[0] = 0
	} else if month := monthNumber(name); month != 0 && !f.isFull() {
		f.month = month // the last one, as "mar." is also Tuesday in French and Spanish
	}
}

func (f *dateFields) date(dayFirst bool) (year int, month time.Month, day int, ok bool) {
	n, m := f.numbers, f.month
	switch {
	case !f.isFull():
		return 0, 0, 0, false
	case len(n) == 2 && n[0] > 31:
		year, day = n[0], n[1]
	case len(n) == 2:
		day, year = n[0], n[1]
	case n[0] > 31:
		year, m, day = n[0], n[1], n[2]
	case n[0] > 12 || n[1] <= 12 && (dayFirst || f.dotted):
		day, m, year = n[0], n[1], n[2]
	default:
		m, day, year = n[0], n[1], n[2]
	}
	if year < 50 { // RFC 5322, 4.3
		year += 2000
	} else if year < 1000 {
		year += 1900
	}
	month = time.Month(m)
	exists := m >= 1 && m <= 12 && time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Day() == day
	return year, month, day, exists && year > 1970 && year < 2200
}

func cutNumber(text string) (number, digits int, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	digits = len(text) - len(rest)
	if digits > 0 {
		number, _ = strconv.Atoi(text[:min(digits, 9)])
	}
	return number, digits, rest
}

// monthNumber knows English, German, French and Spanish.
func monthNumber(name string) int {
	for i, prefixes := range [...][]string{
		{"jan", "ene"}, {"feb", "fév", "fev"}, {"mar", "mär", "mrz"}, {"apr", "avr", "abr"},
		{"may", "mai"}, {"jun", "juin"}, {"jul", "juil"}, {"aug", "aoû", "aou", "ago"},
		{"sep"}, {"oct", "okt"}, {"nov"}, {"dec", "dez", "déc", "dic"},
	} {
		for _, prefix := range prefixes {
			if strings.HasPrefix(name, prefix) {
				return i + 1
			}
		}
	}
	return 0
}

// zoneHours knows the names of RFC 5322, 4.3, and other common ones that have one meaning.
func zoneHours(name string) (float64, bool) {
	for _, zone := range [...]struct {
		name  string
		hours float64
	}{
		{"gmt", 0}, {"ut", 0}, {"utc", 0}, {"z", 0}, {"est", -5}, {"edt", -4}, {"cst", -6}, {"cdt", -5},
		{"mst", -7}, {"mdt", -6}, {"pst", -8}, {"pdt", -7}, {"akst", -9}, {"akdt", -8}, {"hst", -10},
		{"wet", 0}, {"west", 1}, {"bst", 1}, {"cet", 1}, {"cest", 2}, {"met", 1}, {"mest", 2}, {"mez", 1},
		{"mesz", 2}, {"eet", 2}, {"eest", 3}, {"msk", 3}, {"jst", 9}, {"kst", 9}, {"awst", 8},
		{"acst", 9.5}, {"acdt", 10.5}, {"aest", 10}, {"aedt", 11}, {"nzst", 12}, {"nzdt", 13},
	} {
		if zone.name == name {
			return zone.hours, true
		}
	}
	return 0, false
}
