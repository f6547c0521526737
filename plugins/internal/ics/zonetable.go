package ics

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

// maxZoneLookups bounds the zones of one calendar, each year of use counting anew.
const maxZoneLookups = 1000

// A zoneTable says what the TZIDs of one VCALENDAR mean.
type zoneTable struct {
	// floating is the zone of a time that names none.
	floating sdk.Zone
	defined  map[string]*definition
	// ids lists the defined zones in the file's order.
	ids      []string
	known    map[zoneUse]meaning
	expander *expander
}

// A definition is a VTIMEZONE. Its rules are read when they are first needed.
type definition struct {
	*ical.Component
	rules []sdk.ZoneRule
	read  bool
}

// A zoneUse has a year because a definition is often true only for some years.
type zoneUse struct {
	id   string
	year int
}

type meaning struct {
	zone sdk.Zone
	// doubt, if any, is for the user.
	doubt string
}

func newZoneTable(root *ical.Component, user sdk.Zone, x *expander) *zoneTable {
	t := &zoneTable{floating: user, defined: map[string]*definition{}, known: map[zoneUse]meaning{}, expander: x}
	if zone, ok := namedZone(zoneID(text(root, "X-WR-TIMEZONE"))); ok {
		t.floating = zone
	} else if zone, ok := vCalendarZone(root); ok {
		t.floating = zone
	}
	for _, child := range root.Children {
		id := zoneID(text(child, ical.PropTimezoneID))
		if key := strings.ToLower(id); child.Name == ical.CompTimezone && t.defined[key] == nil {
			t.defined[key] = &definition{Component: child}
			t.ids = append(t.ids, id)
		}
	}
	return t
}

// zoneID strips what differs between a TZID's definition and its use.
func zoneID(s string) string {
	return strings.Trim(oneLine(unescape(clip(s, maxZoneName))), `"': `)
}

// lookUp returns the meaning of a TZID for an event that begins in year.
func (t *zoneTable) lookUp(id string, year int) meaning {
	use := zoneUse{id, year}
	m, ok := t.known[use]
	if !ok {
		if len(t.known) == maxZoneLookups {
			return meaning{t.floating, "the file has too many time zones to read, so " + t.floating.Name + " was assumed"}
		}
		m = t.resolve(zoneID(id), year)
		t.known[use] = m
	}
	return m
}

// resolve prefers an IANA zone, which every client knows and keeps up to date,
// to the file's own rules wherever the two come to the same.
func (t *zoneTable) resolve(id string, year int) meaning {
	own := sdk.Zone{Name: cmp.Or(id, "Custom"), Rules: t.rules(id)}
	if zone, ok := ownZone(own); ok {
		return meaning{zone: zone}
	}
	own.Rules = rulesAround(own.Rules, year)
	named, isNamed := namedZone(id)
	if len(own.Rules) == 0 {
		switch guess, ok := guessedZone(id); {
		case isNamed:
			return meaning{zone: named}
		case id == "":
			return meaning{zone: t.floating}
		case ok:
			return meaning{guess, fmt.Sprintf("the time zone %s is not defined, so %s was assumed", quote(id), guess.Name)}
		}
		return meaning{t.floating, fmt.Sprintf("the time zone %s is unknown, so %s was assumed", quote(id), t.floating.Name)}
	}
	// A place's name outranks its definition, which is often stale or partial.
	// A name such as "EST" or "GMT" is too often used loosely for that.
	if isNamed && named.Name == id && (strings.Contains(id, "/") || id == utcName) {
		return meaning{zone: named}
	}
	if !isNamed {
		named, isNamed = ianaZone(zoneID(text(t.defined[strings.ToLower(id)].Component, "X-LIC-LOCATION")))
	}
	if isNamed && agree(own, named, year) {
		return meaning{zone: named}
	}
	return meaning{zone: own}
}

func (t *zoneTable) rules(id string) []sdk.ZoneRule {
	d := t.defined[strings.ToLower(id)]
	if d == nil {
		return nil
	}
	if !d.read {
		d.rules, d.read = zoneRules(d.Component, t.expander), true
	}
	return d.rules
}

// agree reports whether two zones show the same time in year and the next two.
func agree(own, named sdk.Zone, year int) bool {
	const step = 32 * day
	location, err := time.LoadLocation(named.Name)
	if err != nil {
		location = time.UTC // a fixed offset, which never changes either
	}
	at := time.Date(year, time.January, 1, 12, 0, 0, 0, time.UTC)
	for end := at.AddDate(3, 0, 0); at.Before(end); at = at.Add(step) {
		samples := []time.Time{at}
		if _, change := at.In(location).ZoneBounds(); !change.IsZero() && change.Sub(at) <= step {
			samples = append(samples, change.UTC().Add(-day), change.UTC().Add(day))
		}
		for _, wall := range samples {
			if offsetAt(own, wall) != offsetAt(named, wall) {
				return false
			}
		}
	}
	return true
}

// localDate returns the day that a time in UTC stands for in an all-day series.
// Exchange writes the organiser's midnight there, often on the day before.
func (t *zoneTable) localDate(utc time.Time) sdk.Time {
	for _, id := range t.ids[:min(len(t.ids), 4)] {
		if local := In(t.lookUp(id, utc.Year()).zone, utc); timeOfDay(local.Wall) == 0 {
			return dateOf(local)
		}
	}
	return sdk.Date(utc.Date())
}
