package sdk_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
)

func wall(t *testing.T, text string) time.Time {
	t.Helper()
	reading, err := time.Parse("2006-01-02 15:04", text)
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

func TestInstantAroundClockChanges(t *testing.T) {
	for _, test := range []struct{ zone, wall, want string }{
		{"America/New_York", "2026-09-29 17:30", "2026-09-29T21:30:00Z"},
		{"America/New_York", "2007-03-11 02:30", "2007-03-11T07:30:00Z"}, // skipped
		{"America/New_York", "2007-11-04 01:30", "2007-11-04T05:30:00Z"}, // shown twice
		{"Europe/Berlin", "2027-03-28 02:30", "2027-03-28T01:30:00Z"},
		{"Europe/Berlin", "2027-10-31 02:30", "2027-10-31T00:30:00Z"},
		{"", "2027-10-31 00:00", "2027-10-31T00:00:00Z"},
	} {
		at := sdk.Time{Wall: wall(t, test.wall), Zone: sdk.Zone{Name: test.zone}}
		if got := at.Instant().UTC().Format(time.RFC3339); got != test.want {
			t.Errorf("%s in %q is %s, want %s", test.wall, test.zone, got, test.want)
		}
	}
}

func TestRulesAgreeWithTheZoneTheyCopy(t *testing.T) {
	const hour = 3600
	custom := sdk.Zone{Name: "Customized Time Zone", Rules: []sdk.ZoneRule{
		{Start: wall(t, "1601-01-01 03:00"), From: 2 * hour, To: hour, Month: time.October, Week: -1},
		{Start: wall(t, "1601-01-01 02:00"), From: hour, To: 2 * hour, Month: time.March, Week: -1, Daylight: true},
	}}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		reading := wall(t, "2000-01-01 00:00").Add(time.Duration(random.IntN(30*365*48)) * 30 * time.Minute)
		got := sdk.Time{Wall: reading, Zone: custom}.Instant()
		want := sdk.Time{Wall: reading, Zone: sdk.Zone{Name: "Europe/Berlin"}}.Instant()
		if !got.Equal(want) {
			t.Fatalf("%v is %v by the rules, %v in Berlin", reading, got, want)
		}
	}
}

func TestCheckRefusesWhatNamesNoZone(t *testing.T) {
	for _, name := range []string{"", "Local", "Eastern Standard Time", "../../etc/passwd"} {
		if (sdk.Zone{Name: name}).Check() == nil {
			t.Errorf("%q passed as a zone", name)
		}
	}
}
