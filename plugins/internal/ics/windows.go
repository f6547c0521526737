package ics

import (
	"slices"
	"strings"
)

//go:generate go run gen.go /usr/share/unicode/cldr/common/supplemental/windowsZones.xml

type windowsName struct{ name, iana string }

// otherWindowsZones has names that Windows once used, and those whose meaning
// changed after the CLDR release in windowsZones. It takes precedence.
var otherWindowsZones = [...]windowsName{
	{"armenian standard time", "Asia/Yerevan"},
	{"athens, bucharest, istanbul", "Europe/Bucharest"},
	{"bishkek", "Asia/Bishkek"},
	{"brasília", "America/Sao_Paulo"},
	{"central asia standard time", "Asia/Bishkek"},
	{"greenwich mean time : dublin, edinburgh, lisbon, london", "Europe/London"},
	{"greenwich mean time: dublin, edinburgh, lisbon, london", "Europe/London"},
	{"kamchatka standard time", "Asia/Kamchatka"},
	{"la paz, mazatlan", "America/Mazatlan"},
	{"mexico standard time", "America/Mexico_City"},
	{"moscow, st. petersburg, volgograd", "Europe/Moscow"},
	{"mountain standard time (mexico)", "America/Mazatlan"},
	{"pacific time (us & canada); tijuana", "America/Los_Angeles"},
}

// WindowsZone returns the IANA zone for a Windows id such as "Romance Standard
// Time", or a display name such as "(UTC+01:00) Brussels, Copenhagen, Madrid, Paris".
func WindowsZone(name string) (iana string, ok bool) {
	name = strings.ToLower(oneLine(name))
	if strings.HasPrefix(name, "(utc") || strings.HasPrefix(name, "(gmt") {
		_, name, _ = strings.Cut(name, ")")
	}
	name = strings.TrimSpace(name)
	name = strings.Replace(name, " and canada", " & canada", 1)
	name = strings.Replace(name, " daylight time", " standard time", 1)
	for _, table := range [...][]windowsName{otherWindowsZones[:], windowsZones[:]} {
		i, found := slices.BinarySearchFunc(table, name, func(w windowsName, name string) int { return strings.Compare(w.name, name) })
		if found {
			return strings.Replace(table[i].iana, "Etc/UTC", utcName, 1), true
		}
	}
	return "", false
}
