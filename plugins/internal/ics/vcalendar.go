package ics

import (
	"strings"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

// vCalendarRule translates a rule of vCalendar 1.0, such as "W2 MO TH #10" or
// "MP1 1- FR 20271231T000000". The result has yet to be validated.
func vCalendarRule(s string) string {
	head, rest, _ := strings.Cut(s, " ")
	kind := strings.TrimRight(head, "0123456789")
	var frequency, by string
	switch kind {
	case "D":
		frequency, by = "DAILY", "BYHOUR"
	case "W":
		frequency, by = "WEEKLY", "BYDAY"
	case "MP":
		frequency, by = "MONTHLY", "BYDAY"
	case "MD":
		frequency, by = "MONTHLY", "BYMONTHDAY"
	case "YM":
		frequency, by = "YEARLY", "BYMONTH"
	case "YD":
		frequency, by = "YEARLY", "BYYEARDAY"
	default:
		return s
	}
	end := "COUNT=2" // what the format assumes
	var items []string
	week := ""
	for field := range strings.FieldsSeq(rest) {
		signed := strings.TrimRight(field, "+-")
		if strings.HasSuffix(field, "-") {
			signed = "-" + signed
		}
		switch {
		case field[0] == '#':
			end = "COUNT=" + field[1:]
		case len(field) >= len(dateLayout):
			end = "UNTIL=" + field
		case field == "LD":
			items = append(items, "-1")
		case kind == "MP" && isDigit(field[0]):
			week = signed
		default:
			items = append(items, week+signed)
		}
	}
	return "FREQ=" + frequency + ";INTERVAL=" + head[len(kind):] + ";" + by + "=" + strings.Join(items, ",") + ";" + end
}

// vCalendarZone reads the one zone that such a file can have: "TZ:-05", and a
// "DAYLIGHT:TRUE;-04;START;END" for each summer.
func vCalendarZone(root *ical.Component) (sdk.Zone, bool) {
	standard, ok := parseOffset(text(root, "TZ"))
	if !ok {
		return sdk.Zone{}, false
	}
	zone := FixedZone(standard)
	for _, prop := range root.Props["DAYLIGHT"] {
		fields := strings.SplitN(prop.Value, ";", 5)
		if len(fields) < 4 || len(zone.Rules)+2 > maxZoneRules {
			continue
		}
		summer, ok := parseOffset(fields[1])
		start, startErr := parseReading(fields[2])
		end, endErr := parseReading(fields[3])
		if !ok || startErr != nil || endErr != nil {
			continue
		}
		if start.hasOffset {
			start.wall, end.wall = In(FixedZone(standard), start.wall).Wall, In(FixedZone(summer), end.wall).Wall
		}
		zone.Name = "Custom"
		zone.Rules = append(zone.Rules,
			sdk.ZoneRule{Start: start.wall, From: standard, To: summer, Daylight: true},
			sdk.ZoneRule{Start: end.wall, From: summer, To: standard})
	}
	return zone, true
}
