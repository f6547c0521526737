package itinerary_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/reader"
	"github.com/emaildrop/emaildrop/sdk"
)

// A bookingCase is a line of a file in testdata, whose README has the format.
type bookingCase struct {
	Name, Mail, Zone, Reference string
	DateOrder                   sdk.DateOrder `json:"date_order"`
	Events                      []wantedEvent
	Faults                      []string
}

type wantedEvent struct {
	Title              []string
	Start, End, Status string
	OrStart            []string `json:"or_start"`
}

func loadCases(tb testing.TB) (cases []bookingCase) {
	tb.Helper()
	paths, _ := filepath.Glob("testdata/*.jsonl")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		for decoder := json.NewDecoder(bytes.NewReader(data)); decoder.More(); {
			var c bookingCase
			if err := decoder.Decode(&c); err != nil {
				tb.Fatalf("%s: %v", path, err)
			}
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		tb.Fatal("no cases in testdata")
	}
	return cases
}

// read goes through package reader, which turns HTML into the text that is read here.
func (c bookingCase) read(tb testing.TB) *sdk.Result {
	tb.Helper()
	result, err := reader.Read(tb.Context(), &sdk.Call{Raw: []byte(c.Mail), Now: sent, Zone: c.Zone, DateOrder: c.DateOrder})
	if err != nil {
		tb.Fatal(err)
	}
	return result
}

func TestCases(t *testing.T) {
	for _, c := range loadCases(t) {
		t.Run(c.Name, func(t *testing.T) {
			events := slices.DeleteFunc(c.read(t).Events, func(e sdk.Event) bool { return e.Origin != sdk.FromBooking })
			if faults := c.faults(events); !slices.Equal(faults, c.Faults) {
				t.Errorf("the faults are %q, and those known are %q", faults, c.Faults)
			}
		})
	}
}

func (c bookingCase) faults(events []sdk.Event) (faults []string) {
	for _, want := range c.Events {
		at := slices.IndexFunc(events, want.matches)
		if at < 0 {
			faults = append(faults, "missed: "+want.Start)
			continue
		}
		got := events[at]
		events = slices.Delete(events, at, at+1)
		if want.End != "" && !isAt(got.End, got.AllDay, want.End) {
			faults = append(faults, "wrong end: "+got.Title)
		}
		if c.Reference != "" && got.Reference != c.Reference {
			faults = append(faults, "wrong reference: "+got.Title)
		}
		if got.Review != "" {
			faults = append(faults, "needless review: "+got.Title)
		}
	}
	for _, got := range events {
		faults = append(faults, fmt.Sprintf("extra (flagged: %t): %s", got.Review != "", got.Title))
	}
	return faults
}

func (want wantedEvent) matches(got sdk.Event) bool {
	starts := slices.ContainsFunc(append([]string{want.Start}, want.OrStart...), func(start string) bool { return isAt(got.Start, got.AllDay, start) })
	titled := slices.ContainsFunc(want.Title, func(title string) bool { return sharesHalf(title, got.Title) })
	return starts && titled && (want.Status == "cancelled") == (got.Status == sdk.Cancelled)
}

func isAt(got sdk.Time, allDay bool, want string) bool {
	if allDay {
		return got.Wall.Format(time.DateOnly) == want
	}
	instant, err := time.Parse(time.RFC3339, want)
	return err == nil && got.Instant().Equal(instant)
}

func sharesHalf(want, got string) bool {
	words := strings.Fields(want)
	lacking := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return strings.Contains(got, word) })
	return 2*len(lacking) <= len(words)
}
