package itinerary_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/booking"
	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/itinerary"
	"github.com/emaildrop/emaildrop/sdk"
)

var sent = time.Date(2027, 4, 6, 10, 0, 0, 0, time.UTC)

const flight = `Confirmation code: KQ7P2L

Flight NW 412 - Boston (BOS) to Denver (DEN)
Saturday, June 26, 2027
Departs: 7:05 AM
Arrives: 9:40 AM
`

func read(subject, text string) []sdk.Event {
	return itinerary.Read(sdk.Mail{Subject: subject, Text: text, Sent: sent}, time.UTC, sdk.MonthFirst)
}

func readOne(t *testing.T, subject, text string) sdk.Event {
	t.Helper()
	events := read(subject, text)
	if len(events) != 1 {
		t.Fatalf("got %d events, want 1: %+v", len(events), events)
	}
	return events[0]
}

func TestFlight(t *testing.T) {
	e := readOne(t, "Your trip", flight)
	got := []string{e.Title, e.Location, e.Start.Zone.Name, e.End.Zone.Name, e.Reference, e.Review}
	want := []string{"Flight NW 412 to Denver", "Boston, BOS", "America/New_York", "America/Denver", "KQ7P2L", ""}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLaterMailHasTheSameUID(t *testing.T) {
	first := readOne(t, "Your trip", flight)
	moved := readOne(t, "Schedule change", strings.NewReplacer("7:05", "6:30", "412", "88").Replace(flight))
	cancelled := readOne(t, "Your booking has been cancelled", flight)
	marked, _ := booking.FromJSON([]byte(`{"@type": "FlightReservation", "reservationNumber": "KQ7P2L", "reservationFor": {
		"@type": "Flight", "airline": {"iataCode": "NW"}, "flightNumber": "412", "departureTime": "2027-06-26T07:05:00",
		"departureAirport": {"iataCode": "BOS"}, "arrivalAirport": {"iataCode": "DEN"}}}`), time.UTC)
	if len(marked) != 1 || !marked[0].Start.Instant().Equal(first.Start.Instant()) {
		t.Fatalf("markup with no offset is not in its airport's zone: %+v", marked)
	}
	for _, later := range []sdk.Event{moved, cancelled, marked[0]} {
		if later.UID != first.UID {
			t.Errorf("%q has UID %s, want %s", later.Title, later.UID, first.UID)
		}
	}
	if cancelled.Status != sdk.Cancelled {
		t.Errorf("the cancellation is %s", cancelled.Status)
	}
	if e := readOne(t, "Your trip", "If your flight is cancelled, we will call.\n"+flight); e.Status != sdk.Confirmed {
		t.Errorf("small print made the flight %s", e.Status)
	}
}

func TestDoubts(t *testing.T) {
	changed := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(flight) }
	for _, c := range []struct{ reason, subject, text string }{
		{"time zone of Nowhere", "", changed("Denver (DEN)", "Nowhere")},
		{"morning or the evening", "", changed(" AM", "")},
		{"may not belong together", "", changed("9:40", "4:00")},
		{"more than one time", "", flight + changed("7:05 AM", "1:05 PM", "9:40 AM", "3:40 PM")},
		{"another leg at the same time", "", flight + changed("7:05", "8:05", "Denver (DEN)", "Austin (AUS)")},
		{"in a reply", "Re: Your trip", flight},
		{"speaks of cancelling", "Cancellation of your trip", flight},
		{"may not be that of this leg", "", changed("Saturday, June 26", "April 6")},
		{"Friday", "", changed("Saturday", "Friday")},
	} {
		events := read(c.subject, c.text)
		if len(events) == 0 || slices.ContainsFunc(events, func(e sdk.Event) bool { return !strings.Contains(e.Review, c.reason) }) {
			t.Errorf("want every event doubted for %q, got %+v", c.reason, events)
		}
	}
}

func TestLeftOut(t *testing.T) {
	var timetable strings.Builder
	for day := range 41 {
		timetable.WriteString(strings.Replace(flight, "Saturday, June 26, 2027", sent.AddDate(0, 0, day+1).Format(time.DateOnly), 1))
	}
	for name, text := range map[string]string{
		"a flight that is over": strings.Replace(flight, "Saturday, June 26", "March 26", 1),
		"too many legs":         timetable.String(),
		"too many times":        flight + strings.Repeat("9:00\n", 400),
		"too much text":         flight + strings.Repeat(" ", 256<<10),
	} {
		if events := read("Your trip", text); len(events) > 0 {
			t.Errorf("%s gave %d events", name, len(events))
		}
	}
}

func checkSound(t *testing.T, subject, text string) {
	t.Helper()
	uids := make(map[string]bool)
	for _, e := range read(subject, text) {
		backwards := !e.End.IsZero() && !e.End.Instant().After(e.Start.Instant())
		if e.Title == "" || e.Start.IsZero() || backwards || uids[e.UID] {
			t.Fatalf("unsound event %+v from %q", e, text)
		}
		uids[e.UID] = true
	}
}

// TestGarbled mixes the words of two bookings, to reach orders that no sender intends.
func TestGarbled(t *testing.T) {
	var texts [][]string
	for _, c := range loadCases(t) {
		texts = append(texts, strings.SplitAfter(c.read(t).Mail.Text, " "))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		words, others := slices.Clone(texts[random.IntN(len(texts))]), texts[random.IntN(len(texts))]
		for range 6 {
			from := random.IntN(len(others))
			words = slices.Insert(words, random.IntN(len(words)), others[from:min(from+random.IntN(8), len(others))]...)
			words[random.IntN(len(words))] = []string{"", "\n", ". ", "   ", " | "}[random.IntN(5)]
		}
		checkSound(t, "Your booking", strings.Join(words, ""))
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range loadCases(f) {
		mail := c.read(f).Mail
		f.Add(mail.Subject, mail.Text)
	}
	f.Fuzz(checkSound)
}

// BenchmarkRead should take ten times as long for ten times the text.
func BenchmarkRead(b *testing.B) {
	for _, filler := range []string{"Check-in: 3 May 2027\nCheck-out: 4 May 2027\nHotel Adler\n", "Boston, 3 May, ", "Booking "} {
		for _, size := range []int{20 << 10, 200 << 10} {
			text := flight + strings.Repeat(filler, size/len(filler))
			b.Run(fmt.Sprintf("%.6s/%d", filler, size), func(b *testing.B) {
				for b.Loop() {
					read("Your booking", text)
				}
			})
		}
	}
}
