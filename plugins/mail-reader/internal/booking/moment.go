package booking

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/sdk"
)

// A moment is a time from markup, and how sure it is.
type moment struct {
	sdk.Time
	// written is the clock reading in the markup, whichever zone Time is in.
	written time.Time
	// floating is set if the markup gave no offset and the user's zone stands in.
	floating bool
	doubt    string
}

func (m moment) isDate() bool { return m.Zone.Name == "" }

// momentPattern matches ISO 8601, and a date with its year last.
var momentPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(\d{4})[-/]?(\d\d)[-/]?(\d\d)|(\d\d?)([-/.])(\d\d?)[-/.](\d{4}))` +
		`(?:[T ]+(\d\d?):?(\d\d)(?::?(\d\d)(?:[.,]\d+)?)? ?([AP]M)?)? ?(?:(Z|UTC|GMT)|(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?)?$`)
})

// parseMoment reads a Date or DateTime. zoneName is an IANA zone, if the markup names one.
func parseMoment(s, zoneName string, user *time.Location) (moment, error) {
	if s == "" {
		return moment{}, nil
	}
	match := momentPattern().FindStringSubmatch(strings.ToUpper(s))
	if match == nil {
		return moment{}, fmt.Errorf("%q is not a date", s)
	}
	number := func(group int) int {
		n, _ := strconv.Atoi(match[group]) // digits, or absent and so 0
		return n
	}
	var m moment
	year, month, day := number(1), number(2), number(3)
	if match[1] == "" {
		year, month, day = number(7), number(4), number(6)
		if month > 12 || match[5] == "." {
			month, day = day, month
		} else if day <= 12 && day != month {
			m.doubt = fmt.Sprintf("the date %q was read with the month first", s)
		}
	}
	hour := number(8)
	if half := match[11]; half != "" && hour <= 12 {
		if hour %= 12; half == "PM" {
			hour += 12
		}
	}
	date := sdk.Date(year, time.Month(month), day).Wall
	if year < 1900 || year > 9000 || int(date.Month()) != month || date.Day() != day ||
		hour > 24 || number(9) > 59 || number(10) > 59 || number(14) > 14 || number(15) > 59 {
		return moment{}, fmt.Errorf("there is no such time as %q", s)
	}
	m.Wall = date.Add(time.Duration(hour*3600+number(9)*60+number(10)) * time.Second)
	m.written = m.Wall
	if match[8] == "" {
		return m, nil
	}

	zone := sdk.Zone{Name: zoneName}
	named := zone.Check() == nil
	if !named {
		zone = ics.UserZone(user)
	}
	if match[12] == "" && match[13] == "" {
		m.Zone, m.floating = zone, !named
		return m, nil
	}
	offset := number(14)*3600 + number(15)*60
	if match[13] == "-" {
		offset = -offset
	}
	// An offset is no zone. It is shown as a real one where that keeps the clock
	// reading, and UTC says nothing about the place at all.
	m.Zone = ics.FixedZone(offset)
	if local := ics.In(zone, m.Instant()); named || match[12] != "" || local.Wall.Equal(m.Wall) {
		m.Time = local
	}
	return m, nil
}
