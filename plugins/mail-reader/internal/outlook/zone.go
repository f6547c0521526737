package outlook

import (
	"fmt"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/charset"
	"github.com/emaildrop/emaildrop/sdk"
)

// zone returns the zone of the first of those properties that the item has.
func (i *Item) zone(ids ...id) (sdk.Zone, bool) {
	for _, id := range ids {
		c := &cursor{data: i.properties[id].data}
		read := readDefinition
		if id == lidZoneRule {
			read = readZoneStruct
		}
		if zone := read(c); !c.short {
			return zone, true
		}
	}
	return sdk.Zone{}, false
}

// readDefinition reads a TZDEFINITION (MS-OXOCAL, 2.2.1.41): the zone's Windows
// name, then rules of which one is in effect.
func readDefinition(c *cursor) (zone sdk.Zone) {
	c.take(6)
	if name, ok := ics.WindowsZone(charset.Decode(c.take(2*c.uint16()), "utf-16le")); ok {
		return sdk.Zone{Name: name}
	}
	count := c.uint16()
	c.short = c.short || count == 0
	for ; count > 0 && !c.short; count-- {
		const inEffect = 2
		_, flags, _ := c.take(4), c.uint16(), c.take(16)
		zone = customZone(c, 0)
		if flags&inEffect != 0 {
			break
		}
	}
	return zone
}

// readZoneStruct reads the older PidLidTimeZoneStruct (2.2.1.39).
func readZoneStruct(c *cursor) sdk.Zone { return customZone(c, 2) }

// customZone reads three biases and two changes, each change after padding bytes.
func customZone(c *cursor, padding int) sdk.Zone {
	bias := c.int32()
	standard, daylight := -60*(bias+c.int32()), -60*(bias+c.int32())
	change := func(from, to int) sdk.ZoneRule {
		c.take(padding + 2)
		month, weekday, week, hour, minute, _ := c.uint16(), c.uint16(), c.uint16(), c.uint16(), c.uint16(), c.take(4)
		if week >= 5 {
			week = -1
		}
		return sdk.ZoneRule{
			Start: time.Date(1601, time.January, 1, hour%24, minute%60, 0, 0, time.UTC), From: from, To: to,
			Month: time.Month(month % 13), Week: week, Weekday: time.Weekday(weekday % 7),
		}
	}
	toStandard, toDaylight := change(daylight, standard), change(standard, daylight)
	toDaylight.Daylight = true
	const day = 24 * 60 * 60
	c.short = c.short || max(standard, daylight) >= day || min(standard, daylight) <= -day

	name := "UTC" + time.Unix(0, 0).In(time.FixedZone("", standard)).Format("-0700")
	if toStandard.Month == 0 || toDaylight.Month == 0 {
		return sdk.Zone{Name: name, Rules: []sdk.ZoneRule{{Start: toStandard.Start, From: standard, To: standard}}}
	}
	name = fmt.Sprintf("%s summer %d-%d", name, toDaylight.Month, toStandard.Month)
	return sdk.Zone{Name: name, Rules: []sdk.ZoneRule{toStandard, toDaylight}}
}
