package ics

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/emaildrop/emaildrop/sdk"
)

// file makes a calendar of lines that are separated by "|".
func file(lines ...string) []byte {
	return []byte(strings.ReplaceAll("BEGIN:VCALENDAR|"+strings.Join(lines, "|")+"|END:VCALENDAR|", "|", "\r\n"))
}

func vevent(lines string) string { return "BEGIN:VEVENT|UID:u|SUMMARY:T|" + lines + "|END:VEVENT" }

func vtimezone(id, observances string) string {
	return "BEGIN:VTIMEZONE|TZID:" + id + "|" + observances + "|END:VTIMEZONE"
}

const european = "BEGIN:STANDARD|DTSTART:16010101T030000|TZOFFSETFROM:+0200|TZOFFSETTO:+0100|RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=10|END:STANDARD|" +
	"BEGIN:DAYLIGHT|DTSTART:16010101T020000|TZOFFSETFROM:+0100|TZOFFSETTO:+0200|RRULE:FREQ=YEARLY;BYDAY=-1SU;BYMONTH=3|END:DAYLIGHT"

func fixed(offset string) string {
	return "BEGIN:STANDARD|DTSTART:00010101T000000|TZOFFSETFROM:" + offset + "|TZOFFSETTO:" + offset + "|END:STANDARD"
}

func parse(tb testing.TB, data []byte) Calendar {
	tb.Helper()
	chicago, err := time.LoadLocation("America/Chicago")
	if err != nil {
		tb.Fatal(err)
	}
	calendar, err := Parse(data, chicago)
	if err != nil {
		tb.Fatal(err)
	}
	return calendar
}

func when(t sdk.Time) string {
	if isDate(t) {
		return t.Wall.Format("2006-01-02")
	}
	return t.Instant().Format("2006-01-02T15:04Z07:00")
}

// brief shows when events are, with "?" for one that needs review.
func brief(events []sdk.Event) string {
	var all []string
	for _, e := range events {
		words := []string{when(e.Start)}
		add := func(condition bool, word string) {
			if condition {
				words = append(words, word)
			}
		}
		add(!e.End.IsZero(), "to "+when(e.End))
		add(e.RRule != "", e.RRule)
		for _, t := range e.RDates {
			add(true, "+"+when(t))
		}
		for _, t := range e.ExDates {
			add(true, "-"+when(t))
		}
		add(!e.RecurrenceID.IsZero(), "for "+when(e.RecurrenceID))
		add(e.Status != sdk.Confirmed, string(e.Status))
		add(e.Review != "", "?")
		all = append(all, strings.Join(words, " "))
	}
	return strings.Join(all, " & ")
}

func TestTimes(t *testing.T) {
	for lines, want := range map[string]string{
		"DTSTART:20270309T074500Z":                                      "2027-03-09T07:45Z",
		"DTSTART:20270309T074500":                                       "2027-03-09T07:45-06:00",
		"DTSTART;TZID=Europe/Berlin:2027-03-09T074500":                  "2027-03-09T07:45+01:00",
		"DTSTART:20270210T09:00:00":                                     "2027-02-10T09:00-06:00",
		"DTSTART:2027-02-10 09:00:00.000+05:30":                         "2027-02-10T09:00+05:30",
		"dtstart:20270309t2400z":                                        "2027-03-10T00:00Z",
		"DTSTART:2027717T080000Z":                                       "2027-07-17T08:00Z ?",
		"DTSTART:20270603|DTEND:20270606":                               "2027-06-03 to 2027-06-06",
		"DTSTART;VALUE=DATE:20270603|DTEND;VALUE=DATE:20270603":         "2027-06-03",
		"DTSTART;VALUE=DATE:20270603T000000|DTEND:20270604T235959":      "2027-06-03 to 2027-06-05",
		"DTSTART;VALUE=DATE:20270603|DURATION:P1W":                      "2027-06-03 to 2027-06-10",
		"DTSTART;TZID=Europe/Berlin:20270327T120000|DURATION:P1D":       "2027-03-27T12:00+01:00 to 2027-03-28T12:00+02:00",
		"DTSTART;TZID=Europe/Berlin:20270327T120000|DURATION:PT24H":     "2027-03-27T12:00+01:00 to 2027-03-28T13:00+02:00",
		"DTSTART;TZID=Europe/Berlin:20271031T013000|DURATION:PT2H":      "2027-10-31T01:30+02:00 to 2027-10-31T01:30Z",
		"DTSTART;TZID=Asia/Tokyo:20270309T090000|DTEND:20270309T100000": "2027-03-09T09:00+09:00 to 2027-03-09T10:00+09:00",
		"DTSTART:20270309T090000Z|DTEND:20270309T080000Z":               "2027-03-09T09:00Z ?",
		"DTSTART:20270309T090000Z|DURATION:soon":                        "2027-03-09T09:00Z ?",
		"DTSTART:20270309T090000Z|ATTENDEE;CN=Bob|X;CN=\"Bob\"x:":       "2027-03-09T09:00Z",
		"DTSTART;TZID=Tokyo Standard Time:20270309T000000|DTEND;TZID=Tokyo Standard Time:20270311T000000|" +
			"X-MICROSOFT-CDO-ALLDAYEVENT:TRUE": "2027-03-09 to 2027-03-11",
	} {
		if got := brief(parse(t, file(vevent(lines))).Events); got != want {
			t.Errorf("%s\n got %s\nwant %s", lines, got, want)
		}
	}
}

func TestZoneNames(t *testing.T) {
	for id, want := range map[string]string{
		"Eastern Standard Time":                                "America/New_York",
		`"(UTC-05:00) Eastern Time (US and Canada)"`:           "America/New_York",
		"(GMT+01:00) Brussels, Copenhagen, Madrid, Paris":      "Europe/Paris",
		`"(UTC+01:00) Amsterdam, Berlin, Bern, Rom, Wien"`:     "Europe/Berlin?",
		"/mozilla.org/20050126_1/America/Argentina/Cordoba":    "America/Argentina/Cordoba",
		"/freeassociation.sourceforge.net/Tzfile/Europe/Paris": "Europe/Paris",
		"america/new york":                                     "America/New_York",
		"tzone://Microsoft/Utc":                                "UTC",
		"UTC+05:30":                                            "UTC+0530",
		"GMT-0400":                                             "UTC-0400",
		"PDT":                                                  "America/Los_Angeles?",
		"Narnia":                                               "America/Chicago?",
		"../../etc/localtime":                                  "America/Chicago?",
		"Local":                                                "America/Chicago?",
		"":                                                     "America/Chicago",
	} {
		e := parse(t, file(vevent("DTSTART;TZID="+id+":20270914T140000"))).Events[0]
		got := e.Start.Zone.Name
		if e.Review != "" {
			got += "?"
		}
		if got != want || e.Start.Wall.Hour() != 14 {
			t.Errorf("TZID=%s: got %s at %v, want %s", id, got, e.Start.Wall, want)
		}
	}
}

func TestEveryWindowsZoneIsKnown(t *testing.T) {
	for _, w := range append(windowsZones[:], otherWindowsZones[:]...) {
		if iana, ok := WindowsZone(strings.ToUpper(w.name)); !ok || (sdk.Zone{Name: iana}).Check() != nil {
			t.Errorf("WindowsZone(%q) = %q, %v", w.name, iana, ok)
		}
	}
}

func TestDefinedZones(t *testing.T) {
	summer := func(start, rule string) string {
		return "BEGIN:DAYLIGHT|DTSTART:" + start + "T020000|TZOFFSETFROM:-0500|TZOFFSETTO:-0400|RRULE:FREQ=YEARLY;" + rule + "|END:DAYLIGHT|"
	}
	winter := "BEGIN:STANDARD|DTSTART:19671029T020000|TZOFFSETFROM:-0400|TZOFFSETTO:-0500|RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU|END:STANDARD"
	eras := summer("19870405", "BYMONTH=4;BYDAY=1SU;UNTIL=20060402T070000Z") + summer("20070311", "BYMONTH=3;BYDAY=2SU") + winter
	for _, test := range []struct{ id, rules, date, name, offset string }{
		{"Mine", fixed("+1100"), "20270701", "Mine", "+11:00"},
		{"W. Europe Standard Time", european, "20270701", "Europe/Berlin", "+02:00"},
		{"Eastern Standard Time", fixed("+1000"), "20270701", "Eastern Standard Time", "+10:00"},
		{"Europe/Berlin", fixed("+0100"), "20270701", "Europe/Berlin", "+02:00"},
		{"GMT", european, "20270701", "GMT", "+02:00"},
		{"Eras", eras, "20060320", "Eras", "-05:00"},
		{"Eras", eras, "20070320", "Eras", "-04:00"},
		{"Days", summer("20000101", "BYMONTH=3;BYDAY=SU;BYMONTHDAY=8,9,10,11,12,13,14") + winter, "20270313", "Days", "-05:00"},
		{"Position", summer("20000101", "BYMONTH=3;BYDAY=SU;BYSETPOS=2") + winter, "20270314", "Position", "-04:00"},
		{"Odd", summer("20000324", "BYMONTH=3;BYDAY=FR;BYMONTHDAY=23,24,25,26,27,28,29") + winter, "20270325", "Odd", "-05:00"},
		{"Odd", summer("20000324", "BYMONTH=3;BYDAY=FR;BYMONTHDAY=23,24,25,26,27,28,29") + winter, "20270326", "Odd", "-04:00"},
	} {
		// The definition comes after its use.
		e := parse(t, file(vevent("DTSTART;TZID="+test.id+":"+test.date+"T120000"), vtimezone(test.id, test.rules))).Events[0]
		if e.Start.Zone.Name != test.name || !strings.HasSuffix(when(e.Start), test.offset) || e.Review != "" {
			t.Errorf("%s on %s: got %s in %q (%s), want %s in %q", test.id, test.date, when(e.Start), e.Start.Zone.Name, e.Review, test.offset, test.name)
		}
	}
}

func TestRecurrence(t *testing.T) {
	const timed, start = "DTSTART;TZID=Europe/Berlin:20270301T090000|", "2027-03-01T09:00+01:00 "
	for lines, want := range map[string]string{
		timed + "RRULE:byday=mo, tu;freq=weekly;X-A=b;":                      start + "FREQ=WEEKLY;BYDAY=MO,TU",
		timed + "RRULE:FREQ=DAILY;UNTIL=20270401":                            start + "FREQ=DAILY;UNTIL=20270401T215959Z",
		timed + "RRULE:FREQ=DAILY;COUNT=-1;UNTIL=20270401T070000Z":           start + "FREQ=DAILY;UNTIL=20270401T070000Z",
		timed + "RRULE:FREQ=DAILY;COUNT=3;UNTIL=20270401T070000Z":            start + "FREQ=DAILY;COUNT=3",
		timed + "RRULE:FREQ=DAILY;COUNT=300;UNTIL=20270401T070000Z":          start + "FREQ=DAILY;UNTIL=20270401T070000Z",
		timed + "RRULE:FREQ=MINUTELY;COUNT=6":                                start + "FREQ=MINUTELY;COUNT=6",
		timed + "RRULE:FREQ=SECONDLY":                                        start + "?",
		timed + "RRULE:FREQ=YEARLY;RSCALE=HEBREW":                            start + "?",
		timed + "RRULE:FREQ=DAILY;BYMONTH=13":                                start + "?",
		timed + "RRULE:W2 MO TH #4":                                          start + "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TH;COUNT=4",
		timed + "RRULE:MP1 1- FR #0":                                         start + "FREQ=MONTHLY;INTERVAL=1;BYDAY=-1FR",
		timed + "RRULE:FREQ=DAILY|RRULE:FREQ=DAILY":                          start + "FREQ=DAILY",
		timed + "RRULE:FREQ=YEARLY|RRULE:FREQ=MONTHLY;COUNT=2":               start + "FREQ=YEARLY +2027-04-01T09:00+02:00",
		timed + "RRULE:FREQ=DAILY|EXRULE:FREQ=WEEKLY;BYDAY=SA;COUNT=1":       start + "FREQ=DAILY -2027-03-06T09:00+01:00",
		timed + "RRULE:FREQ=DAILY|EXRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30": start + "FREQ=DAILY",
		timed + "RRULE:FREQ=DAILY|EXDATE:20270402T070000Z,20270303":          start + "FREQ=DAILY -2027-03-03T09:00+01:00 -2027-04-02T09:00+02:00",
		timed + "RDATE:20270305T100000,20270301T090000":                      start + "+2027-03-05T10:00+01:00",
		timed + "RDATE;VALUE=PERIOD:20270305T100000Z/PT2H": start + "+2027-03-05T11:00+01:00 & " +
			"2027-03-05T11:00+01:00 to 2027-03-05T13:00+01:00 for 2027-03-05T11:00+01:00",
		"DTSTART:20270301|RRULE:FREQ=DAILY;UNTIL=20270309T230000Z|EXDATE:20270303T230000Z": "2027-03-01 FREQ=DAILY;UNTIL=20270310 -2027-03-04",
	} {
		if got := brief(parse(t, file(vtimezone("Home", european), vevent(lines))).Events); got != want {
			t.Errorf("%s\n got %s\nwant %s", lines, got, want)
		}
	}
}

func TestWholeFiles(t *testing.T) {
	nine, ten := "DTSTART:20270301T090000Z", "DTSTART:20270302T100000Z"
	for _, test := range []struct {
		name          string
		data          []byte
		want, warning string
	}{
		{"newest version", file(vevent(ten+"|SEQUENCE:2"), vevent(nine+"|SEQUENCE:1")), "2027-03-02T10:00Z", ""},
		{"two calendars", append(file(vevent(nine)), file("METHOD:CANCEL", vevent(nine+"|SEQUENCE:1"))...), "2027-03-01T09:00Z cancelled", ""},
		{"override alone", file(vevent(ten + "|RECURRENCE-ID:20270302T090000Z|RRULE:FREQ=DAILY")), "2027-03-02T10:00Z for 2027-03-02T09:00Z", ""},
		{"override of a day", file(vevent("DTSTART:20270303|RECURRENCE-ID;TZID=Asia/Tokyo:20270302T000000"), vevent("DTSTART:20270301")),
			"2027-03-03 for 2027-03-02 & 2027-03-01", ""},
		{"bare cancellation", file("METHOD:CANCEL|BEGIN:VEVENT|UID:u|END:VEVENT"), "0001-01-01 cancelled", ""},
		{"bare cancellation of one", file("METHOD:CANCEL", vevent("RECURRENCE-ID:20270302T090000Z")), "2027-03-02T09:00Z for 2027-03-02T09:00Z cancelled", ""},
		{"cancellation of an unreadable one", file("METHOD:CANCEL", vevent("RECURRENCE-ID:soon")), "", "one occurrence"},
		{"calendar's zone", file("X-WR-TIMEZONE:Asia/Tokyo", vevent("DTSTART:20270301T090000")), "2027-03-01T09:00+09:00", ""},
		{"vCalendar's zone", file("VERSION:1.0|TZ:+01|DAYLIGHT:TRUE;+02;20270328T020000;20271031T030000;;", vevent("DTSTART:20270701T090000")), "2027-07-01T09:00+02:00", ""},
		{"cut off", []byte("BEGIN:VEVENT\n" + nine), "2027-03-01T09:00Z ?", ""},
		{"reply", file("METHOD:REPLY", vevent(nine)), "", "answers an invitation"},
		{"task", file("BEGIN:VTODO|SUMMARY:Tax|" + nine + "|END:VTODO"), "", `task "Tax"`},
		{"two readings", file(vevent("DTSTART:2027111T090000Z"), vevent(ten)), "2027-03-02T10:00Z", "11 January or 1 November"},
		{"no such day", file(vevent("DTSTART:20270230")), "", "no such time"},
		{"empty", file("VERSION:2.0"), "", "no event"},
	} {
		calendar := parse(t, test.data)
		warnings := strings.Join(calendar.Warnings, "\n")
		if got := brief(calendar.Events); got != test.want || !strings.Contains(warnings, test.warning) || (warnings == "") != (test.warning == "") {
			t.Errorf("%s: got %q with %q, want %q with %q", test.name, got, warnings, test.want, test.warning)
		}
	}
}

func TestEveryEventHasAStableUIDOfItsOwn(t *testing.T) {
	data := file(vevent("DTSTART:20270301"), vevent("DTSTART:20270308"),
		"BEGIN:VEVENT|DTSTART:20270301|END:VEVENT", "BEGIN:VEVENT|DTSTART:20270308|UID:"+strings.Repeat("u", 2000)+"|END:VEVENT")
	events := parse(t, data).Events
	uids := make(map[string]bool)
	for _, e := range events {
		uids[e.UID] = true
		checkBounds(t, e)
	}
	if len(uids) != 4 || !cmp.Equal(events, parse(t, data).Events) {
		t.Errorf("UIDs: %v", uids)
	}
}

func TestDamagedFilesReadLikeCleanOnes(t *testing.T) {
	clean := string(file("BEGIN:VEVENT|UID:u|DTSTART;TZID=Europe/Paris:20270301T090000|SUMMARY:Café\\, crème|" +
		"DESCRIPTION:One\\nRoom: 4\\nhttps://example.org/|ORGANIZER;CN=\"A: B\":MAILTO:A@example.org|END:VEVENT"))
	want := parse(t, []byte(clean)).Events
	if e := want[0]; e.Title != "Café, crème" || e.Description != "One\nRoom: 4\nhttps://example.org/" || e.Organizer != "a@example.org" {
		t.Fatalf("clean file: %+v", e)
	}
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, damaged := range map[string]string{
		"LF":                  replace("\r\n", "\n"),
		"CR":                  replace("\r\n", "\r"),
		"blank lines":         replace("\r\n", "\r\r\n\r\n"),
		"BOM and junk":        byteOrderMark + replace("UID", "<br>\r\nUID") + "-- \r\nSent by: me",
		"indented":            "  " + replace("\r\n", "\r\n  "),
		"fold in a character": replace("é", "\xc3\r\n\t\xa9"),
		"Latin-1":             replace("é", "\xe9", "è", "\xe8"),
		"nothing escaped":     replace(`\n`, "\r\n", `\,`, ","),
		"quoted-printable":    replace("SUMMARY:Café", "SUMMARY;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Caf=C3=\r\n=A9"),
		"misplaced quote":     replace("Europe/Paris:20270301T090000", `"Europe/Paris:20270301T090000"`),
		"no END:VEVENT":       replace("END:VEVENT\r\n", ""),
		"alarm":               replace("UID:u", "BEGIN:VALARM\r\nSUMMARY:Ring\r\nUID:a\r\nEND:VALARM\r\nUID:u"),
	} {
		if diff := cmp.Diff(want, parse(t, []byte(damaged)).Events); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestMeetingLink(t *testing.T) {
	for lines, want := range map[string]string{
		"URL:https://a.example/|X-GOOGLE-CONFERENCE:https://meet.google.com/abc-def":                 "https://meet.google.com/abc-def",
		`DESCRIPTION:Get https://zoom.us/download\nJoin<https://us02web.zoom.us/j/1?pwd=2>.`:         "https://us02web.zoom.us/j/1?pwd=2",
		"LOCATION:Online (https://talk.example/room)":                                                "https://talk.example/room",
		"URL:https://a.example/|DESCRIPTION:https://evilzoom.us/j/1 https://zoom.us.example.org/j/1": "https://a.example/",
		"URL:javascript:alert(1)": "",
		"DESCRIPTION:https://eur01.safelinks.protection.outlook.com/?url=https%3A%2F%2Fzoom.us%2Fj%2F1&data=2": "https://zoom.us/j/1",
	} {
		if got := parse(t, file(vevent("DTSTART:20270301|"+lines))).Events[0].URL; got != want {
			t.Errorf("%s: got %q, want %q", lines, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for want, data := range map[string][]byte{
		"no BEGIN:VCALENDAR": []byte("Dear all"),
		"16 MiB":             make([]byte, maxFile+1),
		"50000 events":       file(strings.Repeat(vevent("DTSTART:20270301T100000Z|RDATE;VALUE=PERIOD:20270302T100000Z/PT2H")+"|", maxEvents/2+1)),
		"100000 listed":      file(vevent("EXDATE:" + strings.Repeat("20270301,", maxListedDates))),
		"50000 parts":        file(strings.Repeat("BEGIN:X|", maxComponents+1)),
	} {
		if _, err := Parse(data, time.UTC); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}

	var dates, changes strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&dates, "%d0101T000000,", 2000+i)
		fmt.Fprintf(&changes, "RDATE:%d0101T000000|", 1700+i)
	}
	long := strings.Repeat("é", 100_000)
	e := parse(t, file(vtimezone("Z", strings.Replace(fixed("+0100"), "END:", changes.String()+"END:", 1)),
		"BEGIN:VEVENT|DTSTART;TZID=Z:20270301T090000|EXDATE:"+dates.String(),
		"SUMMARY:"+long, "LOCATION:"+long, "DESCRIPTION;X="+long+":"+long, "URL:https://a.example/"+long, "END:VEVENT")).Events[0]
	checkBounds(t, e)
	if !strings.Contains(e.Review, "only 2000") {
		t.Errorf("Review = %q", e.Review)
	}
}

func TestOfTooManyDatesThoseToComeAreKept(t *testing.T) {
	first := time.Date(2010, time.January, 1, 9, 0, 0, 0, time.UTC)
	day := func(n int) string { return first.AddDate(0, 0, n).Format(utcLayout) }
	const listed = 3 * maxDates
	var periods []string
	for n := 1; n <= listed; n++ {
		periods = append(periods, day(n)+"/PT2H")
	}
	for stampedOn, keptFrom := range map[int]int{0: 1, 1000: 998, listed - 100: listed - maxDates + 1} {
		events := parse(t, file(vevent("DTSTAMP:"+day(stampedOn)+"|DTSTART:"+day(0)+"|DURATION:PT1H|RDATE;VALUE=PERIOD:"+strings.Join(periods, ",")))).Events
		dates := events[0].RDates
		if len(dates) != maxDates || len(events) != 1+maxDates || !strings.Contains(events[0].Review, "the limit") {
			t.Fatalf("stamped on day %d: %d dates, %d events, for review: %q", stampedOn, len(dates), len(events), events[0].Review)
		}
		if got := dates[0].Wall.Format(utcLayout); got != day(keptFrom) {
			t.Errorf("stamped on day %d: kept from %s, want %s", stampedOn, got, day(keptFrom))
		}
	}
}
