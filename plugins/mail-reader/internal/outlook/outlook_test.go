package outlook

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/fixture"
	"github.com/emaildrop/emaildrop/sdk"
)

func property(id id, value any) fixture.Property {
	return fixture.Property{Set: [...]string{"", fixture.Appointment, fixture.Meeting}[id>>16], ID: uint16(id), Value: value}
}

func utc(text string) time.Time {
	t, err := time.Parse("2006-01-02 15:04", text)
	if err != nil {
		panic(err)
	}
	return t
}

func minutes(text string) uint32 { return uint32((utc(text).Unix() + 11_644_473_600) / 60) }

func namedZone(name string) []byte {
	return fixture.Bytes([3]uint16{}, uint16(len(name)), fixture.UTF16(name), uint16(0))
}

// sydney is +10, and +11 from October's first Sunday to April's.
func sydney() []byte {
	return fixture.Bytes([]int32{-600, 0, -60}, []uint16{0, 0, 4, 0, 1, 3, 0, 0, 0}, []uint16{0, 0, 10, 0, 1, 2, 0, 0, 0})
}

func globalID(date string) []byte {
	return fixture.Bytes([16]byte{}, date, [20]byte{}, "vCal-Uid\x01\x00\x00\x00choir@example.com\x00")
}

// meeting is on Tuesday 2 March 2027 at 8:00 in Sydney, when it is Monday in UTC.
func meeting(class string, more ...fixture.Property) fixture.Item {
	properties := []fixture.Property{
		property(tagClass, class), property(tagSubject, "FW: Choir"), property(tagBareSubject, "Choir"),
		property(lidStart, utc("2027-03-01 21:00")), property(lidEnd, utc("2027-03-01 22:00")), property(lidLocation, "Hall"),
	}
	if !slices.ContainsFunc(more, func(p fixture.Property) bool { return p.Set == fixture.Meeting && p.ID == 3 }) {
		properties = append(properties, property(lidGlobalID, globalID("\x00\x00\x00\x00")))
	}
	return fixture.Item{Properties: append(properties, more...)}
}

// weekly lasts until 27 April, skips 9 March, and moves 16 March to the 17th under another name.
func weekly() fixture.Item {
	times := []uint32{minutes("2027-03-17 09:00"), minutes("2027-03-17 10:00"), minutes("2027-03-16 08:00")}
	recurrence := fixture.Bytes([]uint16{0x3004, 0x3004, 0x200b, byWeek, 0}, []uint32{0, 1, 0, 1 << 2, endsOnDate, 9, 1},
		[]uint32{2, minutes("2027-03-09 00:00"), minutes("2027-03-16 00:00"), 1, minutes("2027-03-17 00:00")},
		[]uint32{minutes("2027-03-02 00:00"), minutes("2027-04-27 00:00"), 0x3006, 0x3009, 8 * 60, 9 * 60},
		uint16(1), times, []uint16{changedSubject | 0x20, 2, 1}, "?", uint32(2),
		[]uint32{0, 4, 0, 0}, times, uint16(1), fixture.UTF16("歌"), []uint32{0, 0})
	return meeting("IPM.Schedule.Meeting.Request", property(lidZoneRule, sydney()), property(lidRecurrence, recurrence))
}

func show(events []sdk.Event) string {
	stamp := func(t sdk.Time) string {
		if t.Zone.Name == "" {
			return t.Wall.Format(time.DateOnly)
		}
		return t.Instant().Format("01-02T15:04Z07")
	}
	var words []string
	for _, e := range events {
		words = append(words, e.UID, e.Title, e.Location, stamp(e.Start), stamp(e.End), string(e.Status), e.RRule, e.Review)
		for _, t := range e.ExDates {
			words = append(words, "not", stamp(t))
		}
		if !e.RecurrenceID.IsZero() {
			words = append(words, "for", stamp(e.RecurrenceID))
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func parse(t *testing.T, data []byte) *Item {
	t.Helper()
	item, err := Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return item
}

func TestMeetings(t *testing.T) {
	const request, choir = "IPM.Schedule.Meeting.Request", "choir@example.com Choir Hall "
	for _, c := range []struct {
		name string
		item fixture.Item
		want string
	}{
		{"no zone", meeting(request), choir + "03-01T21:00Z 03-01T22:00Z confirmed"},
		{"a Windows zone", meeting(request, property(lidStartZone, namedZone("Tokyo Standard Time"))), choir + "03-02T06:00+09 03-02T07:00+09 confirmed"},
		{"all day", meeting(request, property(lidAllDay, true), property(lidZoneRule, fixture.Bytes(int32(-180), [44]byte{}))),
			choir + "2027-03-02 2027-03-03 confirmed"},
		{"in the hour that the clocks show twice", fixture.Item{Properties: []fixture.Property{
			property(tagClass, request), property(lidGlobalID, globalID("\x00\x00\x00\x00")), property(lidZoneRule, sydney()),
			property(lidStart, utc("2027-04-03 15:30")), property(lidEnd, utc("2027-04-03 16:30")),
		}}, "choir@example.com Meeting 04-04T02:30+11 04-03T16:30Z confirmed"},
		{"an answer", meeting("IPM.Schedule.Meeting.Resp.Pos"), ""},
		{"one occurrence cancelled", meeting("IPM.Schedule.Meeting.Canceled", property(lidZoneRule, sydney()), property(lidGlobalID, globalID("\x07\xeb\x03\x02"))),
			choir + "03-02T08:00+11 03-02T09:00+11 cancelled for 03-02T08:00+11"},
		{"a series in the organiser's zone", weekly(),
			choir + "03-02T08:00+11 03-02T09:00+11 confirmed FREQ=WEEKLY;BYDAY=TU;WKST=MO;UNTIL=20270426T220000Z not 03-09T08:00+11 " +
				"choir@example.com 歌 Hall 03-17T09:00+11 03-17T10:00+11 confirmed for 03-16T08:00+11"},
		{"a damaged rule", meeting(request, property(lidRecurrence, []byte("junk"))),
			choir + "03-01T21:00Z 03-01T22:00Z confirmed it repeats by a rule that could not be read, so this is only its first date"},
	} {
		for format, data := range map[string][]byte{"msg": c.item.MSG(), "tnef": c.item.TNEF()} {
			events, err := parse(t, data).Events("", time.UTC)
			if got := show(events); err != nil || got != c.want {
				t.Errorf("%s, as %s: %v\n got %s\nwant %s", c.name, format, err, got, c.want)
			}
		}
	}
}

func TestRules(t *testing.T) {
	for want, p := range map[string]pattern{
		"FREQ=DAILY;INTERVAL=3":                         {kind: byDay, period: 3 * minutesPerDay},
		"FREQ=WEEKLY;INTERVAL=2;BYDAY=SU,SA;WKST=SU":    {kind: byWeek, period: 2, weekdays: 0x41},
		"FREQ=MONTHLY;BYMONTHDAY=15":                    {kind: byMonthDay, period: 1, day: 15},
		"FREQ=MONTHLY;BYMONTHDAY=28,29,30;BYSETPOS=-1":  {kind: byMonthDay, period: 1, day: 30},
		"FREQ=MONTHLY;BYMONTHDAY=-1":                    {kind: byMonthEnd, period: 1},
		"FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=-1": {kind: byNthWeekday, period: 1, weekdays: 0x3e, day: 5},
		"FREQ=YEARLY;BYMONTH=3;BYDAY=2TH":               {kind: byNthWeekday, frequency: yearly, period: 12, weekdays: 0x10, day: 2},
		"":                                              {kind: byMonthDay, period: 1, day: 1, calendar: 8},
	} {
		if got, _ := p.rule(time.March); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAttachments(t *testing.T) {
	large, inner := bytes.Repeat([]byte("0123456789"), 4000), weekly()
	mail := fixture.Item{
		Properties:  []fixture.Property{property(tagSubject, "Outer")},
		Attachments: []fixture.Attachment{{Name: "März.txt", Data: large}, {Item: &inner}},
	}
	for _, data := range [][]byte{mail.MSG(), mail.TNEF()} {
		attached := parse(t, data).Attachments
		if len(attached) != 2 || attached[0].Name != "März.txt" || !bytes.Equal(attached[0].Load(), large) {
			t.Fatalf("the file did not come back, among %d attachments", len(attached))
		}
		if item, err := attached[1].Open(); err != nil || !item.IsMeeting() {
			t.Errorf("the meeting did not come back: %v", err)
		}
		if _, err := Parse(data[:len(data)-600]); err == nil {
			t.Error("a file that is cut short gave no error")
		}
	}
}

// packedRTF refers to the preset, has two literals, repeats them over its own output, and ends.
const packedRTF = "\x00\x00\x00\x00\x00\x00\x00\x00LZFu\x00\x00\x00\x00\x19\x00\x04ab\x0d\x52\x0d\xb0"

func TestCompressedRTF(t *testing.T) {
	if got, err := decompressRTF([]byte(packedRTF)); err != nil || string(got) != `{\rtf1ababab` {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzParse(f *testing.F) {
	inner := meeting("IPM.Appointment", property(tagRTF, []byte(packedRTF)), property(lidStartZone, namedZone("UTC")))
	item := weekly()
	item.Attachments = []fixture.Attachment{{Data: []byte("a")}, {Item: &inner}}
	for _, seed := range [][]byte{item.MSG(), item.TNEF(), inner.TNEF()} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		item, err := Parse(data)
		if err != nil {
			return
		}
		_, _ = item.RTF()
		for _, a := range item.Attachments {
			if a.Open != nil {
				_, _ = a.Open()
			} else if len(a.Load()) > len(data) {
				t.Error("an attachment is larger than its file")
			}
		}
		events, _ := item.Events(item.HTML(), time.UTC)
		for _, event := range events {
			if event.UID == "" || event.Start.IsZero() {
				t.Errorf("incomplete event %v", event)
			}
		}
	})
}
