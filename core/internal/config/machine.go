package config

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

// machineZone returns this machine's zone under its IANA name, which
// time.Local does not tell.
func machineZone() *time.Location {
	link, _ := os.Readlink("/etc/localtime")
	file, _ := os.ReadFile("/etc/timezone")
	for _, name := range []string{strings.TrimPrefix(os.Getenv("TZ"), ":"), link, strings.TrimSpace(string(file))} {
		if _, after, isPath := strings.Cut(name, "zoneinfo/"); isPath {
			name = after
		}
		if zone, err := ParseZone(name); err == nil {
			return zone
		}
	}
	return time.UTC
}

// customs guesses how the user writes dates and temperatures: from the
// locale's country or, as a daemon often has no locale, from the zone.
func customs(zone *time.Location) (order sdk.DateOrder, units string) {
	locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_TIME"), os.Getenv("LANG"))
	_, country, _ := strings.Cut(locale, "_")
	country = country[:min(2, len(country))]
	switch {
	case country == "US", country == "" && inUnitedStates(zone.String()):
		return sdk.MonthFirst, "imperial"
	case slices.Contains([]string{"PH", "CN", "JP", "KR", "TW", "HU"}, country),
		country == "" && strings.HasSuffix(zone.String(), "UTC"):
		return sdk.MonthFirst, "metric"
	}
	return sdk.DayFirst, "metric"
}

func inUnitedStates(zone string) bool {
	parts := strings.Split(zone, "/")
	return parts[0] == "US" || len(parts) > 1 && slices.Contains([]string{
		"New_York", "Detroit", "Indiana", "Kentucky", "Chicago", "Menominee", "North_Dakota", "Denver", "Boise",
		"Phoenix", "Los_Angeles", "Anchorage", "Juneau", "Sitka", "Nome", "Adak", "Honolulu",
	}, parts[1])
}
