package ics

import (
	"testing"
	"time"
)

func TestLostZerosAreRestoredIfThereIsOneReading(t *testing.T) {
	for text, want := range map[string]string{
		"202791": "2027-09-01", "2027915": "2027-09-15", "202715T093000": "2027-01-05",
		"202711": "", "2027111": "", "202790": "",
	} {
		got, err := parseReading(text)
		if (err != nil) != (want == "") || err == nil && got.wall.Format(time.DateOnly) != want {
			t.Errorf("%s: got %v, %v, want %q", text, got.wall, err, want)
		}
	}
}
