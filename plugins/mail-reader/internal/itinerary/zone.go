package itinerary

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/airport"
	"github.com/emaildrop/emaildrop/sdk"
)

// An atlas says which zone a place is in.
type atlas struct {
	home sdk.Zone
	// sent is the moment at which zones are compared, on the sender's clock.
	sent time.Time
}

func (a atlas) offset(zone string) time.Duration {
	return ics.In(sdk.Zone{Name: zone}, a.sent).Wall.Sub(a.sent)
}

func (a atlas) isHome(zone string) bool {
	return a.offset(zone) == ics.In(a.home, a.sent).Wall.Sub(a.sent)
}

// sentFromHome reports whether the sender's clock reads as the user's.
func (a atlas) sentFromHome() bool {
	_, offset := a.sent.Zone()
	return time.Duration(offset)*time.Second == ics.In(a.home, a.sent).Wall.Sub(a.sent)
}

// airport returns the airport at a place. It is not sure if the name fits one in another zone nearly as well.
func (a atlas) airport(pl place) (found airport.Airport, sure bool) {
	const clearLead = 3
	if found, known := airport.ByCode(pl.code); known {
		return found, true
	}
	matches := airport.Named(pl.name)
	if len(matches) == 0 {
		return found, false
	}
	best := matches[0]
	for _, rival := range matches[1:] {
		if best.Score-rival.Score >= clearLead {
			break
		}
		if a.offset(rival.Zone) != a.offset(best.Zone) {
			if a.isHome(rival.Zone) {
				best = rival
			}
			return best.Airport, false
		}
	}
	return best.Airport, true
}

// land returns the zone in which a journey by land or sea takes place. Towns
// share their names, so it is the user's unless the names point elsewhere.
func (a atlas) land(names []string) (zone sdk.Zone, sure bool) {
	votes := make(map[time.Duration]int)
	atHome, best := 0, ""
	for _, name := range names {
		if a.knowsAtHome(name) {
			atHome++
		} else if matches := airport.InTown(name); len(matches) > 0 && matches[0].Score >= airport.Notable {
			offset := a.offset(matches[0].Zone)
			if votes[offset]++; best == "" || votes[offset] > votes[a.offset(best)] {
				best = matches[0].Zone
			}
		}
	}
	switch {
	case best == "":
		return a.home, atHome > 0 || a.sentFromHome()
	case atHome >= votes[a.offset(best)]:
		return a.home, true
	}
	return sdk.Zone{Name: best}, len(votes) > 1 || votes[a.offset(best)] > 1 || len(names) == 1
}

// house returns the zone of a hotel. Its town decides: its name and its street may be called after any city.
func (a atlas) house(name, address string) (zone sdk.Zone, sure bool) {
	_, town, _ := strings.Cut(address, ",")
	if zone, sure = a.land([]string{town}); zone.Name != a.home.Name || a.knowsAtHome(town) {
		return zone, sure
	}
	zone, sure = a.land([]string{name + " " + address})
	return zone, sure && zone.Name == a.home.Name
}

// knowsAtHome reports whether one of the likely readings of a name is in the user's zone.
func (a atlas) knowsAtHome(name string) bool {
	matches := airport.InTown(name)
	return slices.ContainsFunc(matches, func(m airport.Match) bool { return a.isHome(m.Zone) && matches[0].Score-m.Score < airport.Notable })
}

func zoneDoubt(place string, assumed sdk.Zone) string {
	return "The time zone of " + place + " is not certain; " + cmp.Or(assumed.Name, "yours") + " was assumed."
}

// station returns the zone of a stop on a journey in land, which may cross a border.
func (a atlas) station(name string, land sdk.Zone) sdk.Zone {
	const farthest = 3 * time.Hour
	continent, _, _ := strings.Cut(land.Name, "/")
	own := ics.In(land, a.sent).Wall.Sub(a.sent)
	for _, m := range airport.InTown(name) {
		switch shift := a.offset(m.Zone) - own; {
		case shift == 0:
			return land
		case m.Score >= airport.Notable && shift.Abs() <= farthest && strings.HasPrefix(m.Zone, continent+"/"):
			return sdk.Zone{Name: m.Zone}
		}
	}
	return land
}
