package ics

import (
	"strings"

	"github.com/emaildrop/emaildrop/sdk"
)

const maxZoneName = 200

// ianaZone returns the IANA zone that name is or ends in, as do
// "/mozilla.org/20050126_1/Europe/Berlin" and "europe/berlin".
func ianaZone(name string) (sdk.Zone, bool) {
	switch strings.ToUpper(name) {
	case "UTC", "Z", "ETC/UTC", "TZONE://MICROSOFT/UTC":
		return FixedZone(0), true
	}
	parts := strings.Split(strings.ReplaceAll(name, " ", "_"), "/")
	for i := max(len(parts)-3, 0); i < len(parts); i++ {
		tail := strings.Join(parts[i:], "/")
		if tail == "" || parts[i] == "" || strings.Contains(tail, ".") {
			continue
		}
		for _, spelling := range [...]string{tail, capitalised(tail)} {
			// Zone folders also hold files such as "localtime" and "right/UTC".
			if zone := (sdk.Zone{Name: spelling}); spelling[0] <= 'Z' && zone.Check() == nil {
				return zone, true
			}
		}
	}
	return sdk.Zone{}, false
}

func capitalised(name string) string {
	b := []byte(strings.ToLower(name))
	for i, c := range b {
		if 'a' <= c && c <= 'z' && (i == 0 || b[i-1] == '/' || b[i-1] == '_') {
			b[i] = c - 'a' + 'A'
		}
	}
	return string(b)
}

// namedZone returns the zone that a name stands for beyond doubt.
func namedZone(name string) (sdk.Zone, bool) {
	if zone, ok := ianaZone(name); ok {
		return zone, true
	}
	if iana, ok := WindowsZone(name); ok {
		return sdk.Zone{Name: iana}, true
	}
	if offset, ok := offsetName(name); ok {
		return FixedZone(offset), true
	}
	return sdk.Zone{}, false
}

// offsetName reads "UTC+01", "GMT -0500" and "+05:30".
func offsetName(name string) (int, bool) {
	name = strings.ToUpper(strings.Trim(name, "()"))
	name = strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(name, "UTC"), "GMT"))
	if !strings.HasPrefix(name, "+") && !strings.HasPrefix(name, "-") {
		return 0, false
	}
	return parseOffset(name)
}

// guessedZone returns the zone that a name probably stands for.
func guessedZone(name string) (sdk.Zone, bool) {
	if iana := commonZone(strings.TrimSuffix(strings.ToLower(name), " time")); iana != "" {
		return sdk.Zone{Name: iana}, true
	}
	prefix, places, found := strings.Cut(name, ")")
	if !found {
		places = name
	}
	// Lists of cities differ with the version and the language of Windows.
	for place := range strings.SplitSeq(strings.ToLower(places), ",") {
		if place = strings.TrimSpace(place); len(place) < 4 {
			continue
		}
		for _, w := range &windowsZones {
			if strings.HasPrefix(w.name, place+",") || strings.HasSuffix(w.name, ", "+place) || w.name == place {
				return sdk.Zone{Name: w.iana}, true
			}
		}
	}
	if offset, ok := offsetName(prefix); ok {
		return FixedZone(offset), true
	}
	return sdk.Zone{}, false
}

func commonZone(name string) string {
	switch name {
	case "eastern", "et", "edt", "us-eastern":
		return "America/New_York"
	case "central", "ct", "cst", "cdt", "us-central":
		return "America/Chicago"
	case "mountain", "mt", "mdt", "us-mountain":
		return "America/Denver"
	case "pacific", "pt", "pst", "pdt", "us-pacific":
		return "America/Los_Angeles"
	case "bst", "british summer":
		return "Europe/London"
	case "cest", "mez", "mesz", "w. europe", "central european", "western/central europe":
		return "Europe/Berlin"
	case "eest":
		return "Europe/Athens"
	case "aest", "aedt":
		return "Australia/Sydney"
	case "jst":
		return "Asia/Tokyo"
	}
	return ""
}
