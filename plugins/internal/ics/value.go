package ics

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
)

// The layouts of RFC 5545, 3.3.4 and 3.3.5.
const (
	dateLayout  = "20060102"
	localLayout = "20060102T150405"
	utcLayout   = "20060102T150405Z"
)

const day = 24 * time.Hour

// A reading is a DATE or DATE-TIME as written, before any TZID is applied.
type reading struct {
	wall   time.Time
	isDate bool
	// hasOffset is set by a Z, or by an offset such as ISO 8601 allows.
	hasOffset bool
	offset    int
	// repaired is set if a digit had to be supplied.
	repaired bool
}

// looseTime matches ISO 8601 in any mix of its two forms.
var looseTime = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d{4})(?:[-/.](\d\d?)[-/.](\d\d?)|-?(\d\d)-?(\d\d)|(\d{3}|[2-9]\d|1[3-9]))` +
		`(?:[T ]?(\d\d):?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)?|T)? ?(Z+|UTC|GMT|[+-]\d\d(?::?\d\d)?)?$`)
})

// parseReading accepts every spelling that has only one meaning.
func parseReading(s string) (reading, error) {
	s = strings.ToUpper(strings.TrimSpace(s))
	for _, layout := range [...]string{localLayout, utcLayout, dateLayout} {
		if len(s) != len(layout) {
			continue
		}
		if wall, err := time.Parse(layout, s); err == nil && inRange(wall) {
			return reading{wall: wall, isDate: layout == dateLayout, hasOffset: layout == utcLayout}, nil
		}
	}
	match := looseTime().FindStringSubmatch(s)
	if match == nil {
		return reading{}, fmt.Errorf("%s is not a date", quote(s))
	}
	year, short := number(match[1]), match[6]
	date, ok := civilDate(year, number(match[2]+match[4]), number(match[3]+match[5]))
	if short != "" {
		// The month, the day or both lost a leading zero. Two digits that could be a month alone are not taken for that.
		early, earlyOK := civilDate(year, number(short[:1]), number(short[1:]))
		late, lateOK := civilDate(year, number(short[:2]), number(short[2:]))
		if earlyOK && lateOK {
			return reading{}, fmt.Errorf("%s could be %s or %s", quote(s), early.Format("2 January"), late.Format("2 January"))
		}
		if date, ok = early, earlyOK; lateOK {
			date, ok = late, true
		}
	}
	hour, minute, second := number(match[7]), number(match[8]), number(match[9])
	clock := time.Duration(hour*3600+minute*60+min(second, 59)) * time.Second
	if !ok || minute > 59 || second > 60 || clock > day || !inRange(date.Add(clock)) {
		return reading{}, fmt.Errorf("there is no such time as %s", quote(s))
	}
	r := reading{wall: date.Add(clock), isDate: match[7] == "", repaired: short != ""}
	if r.hasOffset = match[10] != "" && !r.isDate; r.hasOffset {
		r.offset, _ = parseOffset(match[10])
	}
	return r, nil
}

func civilDate(year, month, dayOfMonth int) (time.Time, bool) {
	date := time.Date(year, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
	return date, int(date.Month()) == month && date.Day() == dayOfMonth
}

// inRange leaves out the first and last year, which programs use to mean "none".
// It also keeps any time that is derived from t within four digits.
func inRange(t time.Time) bool { return 1 < t.Year() && t.Year() < 9999 }

// number returns the value of a run of digits, and 0 for anything else.
func number(digits string) int {
	n, err := strconv.Atoi(digits)
	if err != nil {
		return 0
	}
	return n
}

// parseOffset reads "+0530", "-05:00", "+1" or "+005328" as seconds east of UTC.
func parseOffset(s string) (int, bool) {
	s = strings.ReplaceAll(strings.TrimSpace(s), ":", "")
	digits, west := strings.CutPrefix(s, "-")
	digits = strings.TrimPrefix(digits, "+")
	if digits == "" || len(digits) > 6 || strings.Trim(digits, "0123456789") != "" {
		return 0, false
	}
	if len(digits)%2 == 1 {
		digits = "0" + digits
	}
	digits += "0000"
	hours, minutes, seconds := number(digits[:2]), number(digits[2:4]), number(digits[4:6])
	if hours > 17 || minutes > 59 || seconds > 59 {
		return 0, false
	}
	offset := hours*3600 + minutes*60 + seconds
	if west {
		return -offset, true
	}
	return offset, true
}

func formatOffset(offset int) string {
	sign := '+'
	if offset < 0 {
		sign, offset = '-', -offset
	}
	s := fmt.Sprintf("%c%02d%02d", sign, offset/3600, offset/60%60)
	if offset%60 != 0 {
		s += fmt.Sprintf("%02d", offset%60)
	}
	return s
}

// A duration keeps days apart, since a day on the calendar is not always 24 hours.
type duration struct {
	days  int
	exact time.Duration
}

// parseDuration reads RFC 5545, 3.3.6, with the T anywhere or missing.
func parseDuration(value string) (duration, error) {
	bad := func() (duration, error) { return duration{}, fmt.Errorf("%s is not a length of time", quote(value)) }
	s, ok := strings.CutPrefix(strings.TrimPrefix(strings.ToUpper(strings.TrimSpace(value)), "+"), "P")
	if !ok || len(s) > 40 {
		return bad()
	}
	var d duration
	inClock := false
	for s != "" {
		if s[0] == 'T' {
			s, inClock = s[1:], true
			continue
		}
		unit := strings.TrimLeft(s, "0123456789")
		digits := s[:len(s)-len(unit)]
		if digits == "" || unit == "" || len(digits) > 9 {
			return bad()
		}
		n := number(digits)
		switch {
		case unit[0] == 'W':
			d.days += 7 * n
		case unit[0] == 'D':
			d.days += n
		case unit[0] == 'H' && n < 1e5:
			d.exact, inClock = d.exact+time.Duration(n)*time.Hour, true
		case unit[0] == 'M' && inClock && n < 1e7: // before the T it would be months
			d.exact += time.Duration(n) * time.Minute
		case unit[0] == 'S':
			d.exact += time.Duration(n) * time.Second
		default:
			return bad()
		}
		s = unit[1:]
	}
	return d, nil
}
