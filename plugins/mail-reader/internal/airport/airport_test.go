package airport

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestTable(t *testing.T) {
	if !slices.IsSortedFunc(all(), func(a, b Airport) int { return strings.Compare(a.Code, b.Code) }) {
		t.Error("the table is not sorted by code")
	}
	loaded := make(map[string]bool)
	for _, a := range all() {
		if loaded[a.Zone] {
			continue
		}
		loaded[a.Zone] = true
		if _, err := time.LoadLocation(a.Zone); err != nil || a.Zone == "" {
			t.Errorf("%s has the zone %q: %v", a.Code, a.Zone, err)
		}
	}
	for entry := range strings.SplitSeq(otherNames, "|") {
		if _, known := ByCode(entry[:3]); !known {
			t.Errorf("the table lacks the airport of %q", entry)
		}
	}
	if a, known := ByCode("bos"); known {
		t.Errorf("a word was taken for the code of %s", a.City)
	}
}

func TestNamed(t *testing.T) {
	for name, zone := range map[string]string{
		"London Heathrow": "Europe/London",
		"Duesseldorf":     "Europe/Berlin",
		"Nueva York":      "America/New_York",
		"Saint-Louis":     "America/Chicago",
		"Portland, OR":    "America/Los_Angeles",
		"Portland, ME":    "America/New_York",
	} {
		if matches := Named(name); len(matches) == 0 || matches[0].Zone != zone {
			t.Errorf("%s: got %v, want %s first", name, matches, zone)
		}
	}
	if matches := Named("Seat by the window"); len(matches) > 0 {
		t.Errorf("got %v for words that name no airport", matches)
	}
}
