package main

import (
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

const testUID = "https://example.org/../events?id=1"

// series has one event with the title, or none if that is empty.
func series(title string, receipt []byte) sdk.Series {
	s := sdk.Series{UID: testUID, Receipt: receipt}
	if title != "" {
		start := sdk.Time{Wall: time.Date(2027, time.March, 9, 9, 0, 0, 0, time.UTC), Zone: sdk.Zone{Name: "Europe/Berlin"}}
		s.Events = []sdk.Event{{UID: testUID, Title: title, Start: start, RRule: "FREQ=WEEKLY", Description: "Bring a towel", Sender: "pool@example.org"}}
	}
	return s
}

func call(t *testing.T, chamber *sdktest.Chamber, command string, all ...sdk.Series) (*sdk.Result, error) {
	t.Helper()
	return chamber.Call(t.Context(), sdk.Call{Hook: sdk.HookWrite, Argv: []string{command}, Series: all})
}

func TestRenderRefusesOnlyWhatCannotBeWritten(t *testing.T) {
	broken := sdk.Series{UID: "broken", Events: []sdk.Event{{Title: "No start"}}}
	bare := sdk.Series{UID: "bare", Events: []sdk.Event{{Status: sdk.Cancelled}}}
	chamber := &sdktest.Chamber{Plugin: plugin(), Settings: map[string]string{"reminder": "1d"}}
	result, err := call(t, chamber, "render", broken, series("Swim", nil), sdk.Series{UID: "gone"}, bare)
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Written) != 4 || !strings.Contains(result.Written[0].Refusal, `"No start"`) {
		t.Fatalf("got %+v", result)
	}
	if file := string(result.Written[1].File); !strings.Contains(file, "SUMMARY:Swim") || !strings.Contains(file, "TRIGGER:-PT1440M") {
		t.Error(file)
	}
	if len(result.Written[2].File)+len(result.Written[3].File) > 0 {
		t.Errorf("files for nothing: %+v", result.Written[2:])
	}
}

func TestWarmUpRenders(t *testing.T) {
	result, err := plugin().Call(t.Context(), plugin().WarmUp)
	if err != nil || len(result.Written) != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for want, given := range map[string]map[string]string{
		`such as "30m"`:  {"reminder": "soon"},
		"up to 28 days":  {"reminder": "-5m"},
		`"pasword"`:      {"pasword": "secret"},
		"url is missing": {},
		"not an http":    {"url": "ftp://ann:secret@dav.example/"},
		"holds a login":  {"url": "https://ann:secret@dav.example/"},
	} {
		_, err := call(t, &sdktest.Chamber{Plugin: plugin(), Settings: given}, "check")
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%v: got %v, want an error with %s", given, err, want)
		}
	}
}
