package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

func TestSolsticesAgreeWithTheAlmanac(t *testing.T) {
	for _, test := range []struct {
		zone      string
		at        place
		rise, set string
	}{
		{"Europe/London", place{51.51, -0.13}, "2026-06-21 04:43", "2026-06-21 21:21"},
		{"Europe/London", place{51.51, -0.13}, "2026-12-21 08:04", "2026-12-21 15:53"},
		{"America/New_York", place{40.71, -74.01}, "2026-06-21 05:25", "2026-06-21 20:31"},
		{"America/New_York", place{40.71, -74.01}, "2026-12-21 07:17", "2026-12-21 16:32"},
		{"Australia/Sydney", place{-33.87, 151.21}, "2026-12-21 05:41", "2026-12-21 20:05"},
		{"Atlantic/Reykjavik", place{64.15, -21.94}, "2026-06-21 02:55", "2026-06-22 00:04"},
	} {
		zone := (&sdk.Call{Zone: test.zone}).Location()
		read := func(text string) time.Time {
			reading, _ := time.ParseInLocation("2006-01-02 15:04", text, zone)
			return reading
		}
		got := daylightAround(read(test.rise[:10]+" 12:00"), test.at)
		if got.rise.Sub(read(test.rise)).Abs() > time.Minute || got.set.Sub(read(test.set)).Abs() > time.Minute {
			t.Errorf("%s: got %v to %v, want %s to %s", test.zone, got.rise, got.set, test.rise, test.set)
		}
	}
}

func TestDayIsTheUsersOwnAcrossTheDateLine(t *testing.T) {
	zone := (&sdk.Call{Zone: "Pacific/Kiritimati"}).Location()
	got := daylightAround(time.Date(2026, time.September, 29, 12, 0, 0, 0, zone), place{1.87, -157.43})
	if got.rise.Day() != 29 || got.set.Day() != 29 {
		t.Errorf("got %v to %v, want both on the 29th", got.rise, got.set)
	}
}

func TestNotes(t *testing.T) {
	chamber := sdktest.Chamber{Plugin: plugin, Settings: map[string]int{"clock": 12}}
	for _, test := range []struct{ zone, argv, want string }{
		{"America/New_York", "sun --date 2026-06-21 --lat 40.71 --lon -74.01", "Sunrise 5:25 am, sunset 8:31 pm"},
		{"Europe/Oslo", "sun --date 2026-06-21 --lat 69.65 --lon 18.96", "The sun does not set"},
		{"Europe/Oslo", "sun --date 2026-12-21 --lat 69.65 --lon 18.96", "The sun does not rise"},
		{"UTC", "sun --date 2026-12-21 --lat -90 --lon 0", "The sun does not set"},
	} {
		result, err := chamber.Call(t.Context(), sdk.Call{Hook: sdk.HookEvent, Zone: test.zone, Argv: strings.Fields(test.argv)})
		if err != nil || !slices.Equal(result.Notes, []string{test.want}) {
			t.Errorf("%s: got %+v, %v, want %q", test.argv, result, err, test.want)
		}
	}
}

func TestBadArgvShowsTheUsage(t *testing.T) {
	chamber := sdktest.Chamber{Plugin: plugin}
	for _, argv := range []string{"", "moon", "sun --date 2026-06-21", "sun --date 2026-02-30 --lat 1 --lon 1", "sun --date 2026-06-21 --lat 91 --lon 0"} {
		if _, err := chamber.Call(t.Context(), sdk.Call{Argv: strings.Fields(argv)}); err == nil || !strings.Contains(err.Error(), "usage") {
			t.Errorf("%q: got %v", argv, err)
		}
	}
}
