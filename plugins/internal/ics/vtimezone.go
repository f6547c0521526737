package ics

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

// usedZones holds, by TZID, each zone that a file refers to.
type usedZones map[string]usedZone

type usedZone struct {
	sdk.Zone
	firstYear int
}

// add gives c a property for each time that is not zero.
func (u usedZones) add(c *ical.Component, name string, times ...sdk.Time) {
	var last sdk.Zone
	var id string
	for _, t := range times {
		prop := ical.NewProp(name)
		switch {
		case t.IsZero():
			continue
		case isDate(t):
			prop.Params.Set(ical.ParamValue, string(ical.ValueDate))
			prop.Value = t.Wall.Format(dateLayout)
		case t.Zone.Name == utcName && len(t.Zone.Rules) == 0:
			prop.Value = t.Wall.Format(utcLayout)
		default:
			if !sameZone(t.Zone, last) {
				last, id = t.Zone, writtenID(t.Zone)
			}
			if known, ok := u[id]; !ok || t.Wall.Year() < known.firstYear {
				u[id] = usedZone{t.Zone, t.Wall.Year()}
			}
			prop.Params.Set(ical.ParamTimezoneID, id)
			prop.Value = t.Wall.Format(localLayout)
		}
		c.Props.Add(prop)
	}
}

func (u usedZones) definitions() (definitions []*ical.Component, err error) {
	for _, id := range slices.Sorted(maps.Keys(u)) {
		c := ical.NewComponent(ical.CompTimezone)
		set(c, ical.PropTimezoneID, id)
		if zone := u[id]; len(zone.Rules) > 0 {
			c.Children = customObservances(zone.Rules)
		} else if c.Children, err = ianaObservances(zone.Name, zone.firstYear); err != nil {
			return nil, err
		}
		definitions = append(definitions, c)
	}
	return definitions, nil
}

func checkZone(t sdk.Time) error {
	if isDate(t) {
		return nil
	}
	for _, z := range t.Zone.Rules {
		if z.Weekday < time.Sunday || z.Weekday > time.Saturday || z.Month < 0 || z.Month > time.December ||
			max(z.Week, -z.Week) > 5 || max(z.From, -z.From, z.To, -z.To) >= 24*3600 {
			return fmt.Errorf("the time zone %s has an impossible rule", quote(t.Zone.Name))
		}
	}
	return t.Zone.Check()
}

// writtenID returns a zone's TZID. That of a custom zone ends in a hash of its
// definition, so that it clashes with no IANA zone and no other sender's zone.
func writtenID(zone sdk.Zone) string {
	if len(zone.Rules) == 0 {
		return zone.Name
	}
	name := strings.Map(func(r rune) rune {
		if r < 0x80 && (isDigit(byte(r)) || 'a' <= r|0x20 && r|0x20 <= 'z' || strings.ContainsRune("+-._", r)) {
			return r
		}
		return ' '
	}, zone.Name)
	hash := sha256.New()
	for _, c := range customObservances(zone.Rules) {
		fmt.Fprintln(hash, c.Name, text(c, ical.PropDateTimeStart), text(c, ical.PropRecurrenceRule),
			text(c, ical.PropTimezoneOffsetFrom), text(c, ical.PropTimezoneOffsetTo))
	}
	return fmt.Sprintf("%s-%x", cmp.Or(clip(oneLine(name), 60), "Custom"), hash.Sum(nil)[:6])
}

// ownZone undoes [writtenID] for a zone that was written here.
func ownZone(read sdk.Zone) (sdk.Zone, bool) {
	i := strings.LastIndexByte(read.Name, '-')
	if i < 0 || len(read.Name)-i != 13 || len(read.Rules) == 0 || len(read.Rules) > maxZoneRules {
		return sdk.Zone{}, false
	}
	zone := sdk.Zone{Name: read.Name[:i], Rules: read.Rules}
	return zone, writtenID(zone) == read.Name
}

func customObservances(rules []sdk.ZoneRule) (observances []*ical.Component) {
	// Readers need a standard time to measure summer time from.
	hasStandard := slices.ContainsFunc(rules, func(z sdk.ZoneRule) bool { return !z.Daylight })
	for _, z := range rules {
		z.Daylight = z.Daylight && hasStandard
		if z.Start.Before(dawn()) {
			z.Start = z.Start.AddDate(dawn().Year()-z.Start.Year(), 0, 0)
		}
		recurrence := ""
		if z.Month != 0 {
			z.Start = firstChange(z)
			recurrence = fmt.Sprintf("FREQ=YEARLY;BYMONTH=%d", z.Month)
			if z.Week != 0 {
				recurrence += fmt.Sprintf(";BYDAY=%d%s", z.Week, weekdayName(z.Weekday))
			}
			if z.LastYear != 0 {
				// Not UNTIL, on which python-icalendar 4, and so khal, fails in a custom zone.
				recurrence += fmt.Sprintf(";COUNT=%d", max(z.LastYear-z.Start.Year(), 0)+1)
			}
		}
		observances = append(observances, observance(z, recurrence))
	}
	return observances
}

func observance(z sdk.ZoneRule, recurrence string) *ical.Component {
	c := ical.NewComponent(ical.CompTimezoneStandard)
	if z.Daylight {
		c.Name = ical.CompTimezoneDaylight
	}
	set(c, ical.PropDateTimeStart, z.Start.Format(localLayout))
	set(c, ical.PropTimezoneOffsetFrom, formatOffset(z.From))
	set(c, ical.PropTimezoneOffsetTo, formatOffset(z.To))
	set(c, ical.PropRecurrenceRule, recurrence)
	return c
}
