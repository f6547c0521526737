package booking

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"

	"github.com/emaildrop/emaildrop/plugins/internal/ics"
	"github.com/emaildrop/emaildrop/sdk"
)

const (
	flightJSON = `{"@type": "FlightReservation", "reservationNumber": "KQ7", "underName": {"name": "Ann"}, "airplaneSeat": "9A",
		"reservationFor": {"@type": "Flight", "flightNumber": 418, "airline": {"name": "Lark", "iataCode": "ZQ"},
		"departureAirport": {"name": "Aldwick", "iataCode": "AWK"}, "arrivalAirport": {"name": "Verity", "iataCode": "PVQ"},
		"departureTime": "2027-03-26T08:05:00-04:00", "arrivalTime": "2027-03-26T11:32:00-07:00"}}`
	flightBrief = "Flight ZQ 418 to Verity @Aldwick, AWK 2027-03-26T08:05-04:00 2027-03-26T11:32-07:00"
)

func newYork(tb testing.TB) *time.Location {
	tb.Helper()
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		tb.Fatal(err)
	}
	return zone
}

func fromJSON(t *testing.T, source string) []sdk.Event {
	t.Helper()
	events, warnings := FromJSON([]byte(source), newYork(t))
	if len(warnings) > 0 {
		t.Errorf("warnings %q for %s", warnings, source)
	}
	return events
}

func find(tb testing.TB, source string) ([]sdk.Event, []string) {
	tb.Helper()
	page, err := html.Parse(strings.NewReader(source))
	if err != nil {
		return nil, nil
	}
	return Find(page, newYork(tb))
}

// brief shows what, where and when, with "?" for an event that needs review.
func brief(events []sdk.Event) string {
	var all []string
	for _, e := range events {
		s := e.Title + " @" + e.Location
		for _, t := range []sdk.Time{e.Start, e.End} {
			if e.AllDay {
				s += t.Wall.Format(" 2006-01-02")
			} else if !t.IsZero() {
				s += t.Instant().Format(" 2006-01-02T15:04Z07:00")
			}
		}
		if e.Status != sdk.Confirmed {
			s += " " + string(e.Status)
		}
		if e.Review != "" {
			s += " ?"
		}
		all = append(all, s)
	}
	return strings.Join(all, " & ")
}

func flightWith(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(flightJSON) }

func TestKinds(t *testing.T) {
	const times = `"departureTime": "2027-05-01T10:00+02:00", "arrivalTime": "2027-05-01T12:00+0100"`
	const span = " 2027-05-01T10:00+02:00 2027-05-01T12:00+01:00"
	const inn = `"@type": "LodgingReservation", "reservationFor": {"name": "Inn", "address": {"streetAddress": "3 Quay", "addressLocality": "Stow"}}, `
	for source, want := range map[string]string{
		flightJSON:                   flightBrief,
		flightWith("418", `"ZQ418"`): strings.Replace(flightBrief, "ZQ 418", "ZQ418", 1),
		flightWith("-04:00", "", "-07:00", "", "AWK", "QQA"):               "Flight ZQ 418 to Verity @Aldwick, QQA 2027-03-26T08:05-04:00 2027-03-26T11:32-04:00 ?",
		flightWith("-04:00", "", "-07:00", "", "AWK", "BOS", "PVQ", "SFO"): strings.Replace(flightBrief, "AWK", "BOS", 1),
		`{"@type": "TrainReservation", "reservationFor": {"trainNumber": "9", "departureStation": {"name": "Lille"}, "arrivalStation": "London", ` + times + `}}`: "Train 9: Lille to London @Lille" + span,
		`{"@type": "BusReservation", "reservationFor": {"departureBusStop": "Vigo", "arrivalBusStop": "Porto", ` + times + `}}`:                                   "Bus: Vigo to Porto @Vigo" + span,
		`{"@type": "Reservation", "reservationFor": {"@type": "BoatTrip", "departureBoatTerminal": "Calais", "arrivalBoatTerminal": "Dover", ` + times + `}}`:     "Ferry: Calais to Dover @Calais" + span,

		`{` + inn + `"checkinDate": "2027-05-01", "checkoutDate": "2027-05-03"}`:                                                     "Stay at Inn @Inn, 3 Quay, Stow 2027-05-01 2027-05-04",
		`{` + inn + `"checkinTime": "2027-05-01T00:00:00Z", "checkoutTime": "2027-05-03T00:00:00Z"}`:                                 "Stay at Inn @Inn, 3 Quay, Stow 2027-05-01 2027-05-04",
		`{` + inn + `"checkinDate": "2027-05-01", "checkinTime": "15:00", "checkoutTime": "2027-05-03T11:00:00-4:00"}`:               "Stay at Inn @Inn, 3 Quay, Stow 2027-05-01T15:00-04:00 2027-05-03T11:00-04:00",
		`{"@type": "FoodEstablishmentReservation", "reservationFor": {"name": "Tom &amp; Co"}, "startTime": "25/05/2027 7:30 pm"}`:   "Table at Tom & Co @Tom & Co 2027-05-25T19:30-04:00",
		`{"@type": "FoodEstablishmentReservation", "reservationStatus": "ReservationPending", "startTime": "04/05/2027 19:30"}`:      "Table @ 2027-04-05T19:30-04:00 tentative ?",
		`{"@type": "RentalCarReservation", "provider": "Cars", "pickupLocation": "Pier 2", "pickupTime": "2027-05-01T10:00+02:00"}`:  "Rental car from Cars @Pier 2 2027-05-01T10:00+02:00",
		`{"@type": "EventReservation", "reservationFor": {"name": "Play", "startDate": "2027-05-01T23:00:00Z", "duration": "PT2H"}}`: "Play @ 2027-05-01T19:00-04:00 2027-05-01T21:00-04:00",

		`{"@type": ["Thing", "schema:Festival"], "name": "Fair", "startDate": "2027-06-03", "endDate": "2027-06-05"}`:                           "Fair @ 2027-06-03 2027-06-06",
		`{"@type": "MusicEvent", "name": "Gig", "startDate": "2027-06-03T20:00", "eventStatus": "schema.org/EventCancelled"}`:                   "Gig @ 2027-06-03T20:00-04:00 cancelled",
		`{"@type": "Event", "name": "Talk", "startDate": {"@value": "2027-06-03T09:00", "timezone": "Asia/Tokyo"}}`:                             "Talk @ 2027-06-03T09:00+09:00",
		`{"@type": "SaleEvent", "name": "Half price", "startDate": "2027-06-03"}`:                                                               "",
		`{"@type": "Restaurant", "potentialAction": {"result": {"@type": "FoodEstablishmentReservation", "partySize": 2}}}`:                     "",
		`[{"@type": "Event", "name": "You may also like", "startDate": "2027-06-03"}, ` + flightJSON + `]`:                                      flightBrief,
		`{"@graph": [{"@id": "#s", "name": "Hall"}, {"@type": "Event", "name": "Ball", "startDate": "2027-06-03", "location": {"@id": "#s"}}]}`: "Ball @Hall 2027-06-03 2027-06-04",
	} {
		if got := brief(fromJSON(t, source)); got != want {
			t.Errorf("%s\n got %s\nwant %s", source, got, want)
		}
	}
}

func TestSloppyJSONReadsLikeClean(t *testing.T) {
	want := fromJSON(t, flightJSON)
	for name, source := range map[string]string{
		"spare commas":   flightWith("}", ",}"),
		"missing commas": flightWith(",\n", "\n"),
		"single quotes":  flightWith(`"`, "'"),
		"HTML escapes":   flightWith(`"`, "&quot;"),
		"JSON escapes":   flightWith("Verity", `V\u0065rit\y`),
		"empty value":    flightWith(`"airplaneSeat"`, `"price": , "url": null, "airplaneSeat"`),
		"comments":       "\uFEFF//<![CDATA[\n" + flightWith("\n", " // note\n/* more */") + ";\n//]]>",
		"twice":          "[" + flightJSON + flightJSON + "]",
		"package":        `{"@type": "ReservationPackage", "reservationNumber": "KQ7", "subReservation": ` + flightWith(`"KQ7"`, `""`) + "}",
	} {
		if diff := cmp.Diff(want, fromJSON(t, source)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if got := brief(fromJSON(t, `{"@type": "Event", "name": "The "Goose" \ud83c\udf89", "startDate": "2027-06-03"}`)); !strings.HasPrefix(got, `The "Goose" 🎉 @`) {
		t.Error(got)
	}
}

func TestMicrodata(t *testing.T) {
	const page = `<p itemscope itemtype="https://schema.org/EventReservation"><meta itemprop="reservationNumber" content="7">
		<div itemprop="reservationFor" itemscope itemtype="https://schema.org/Event"><a itemprop="name" href="https://example.org/">The <b>Play</b></a>
		<time itemprop="startDate" datetime="2027-05-01T19:00-04:00">Saturday</time>
		<div itemprop="location" itemscope><span itemprop="name">Hall</span> <span itemprop="address">1 Main St<br>Stow</span></div></div></p>`
	events, warnings := find(t, page+`<script type="application/ld+json">`+flightJSON+`</script>`)
	if got, want := brief(events), flightBrief+" & The Play @Hall, 1 Main St Stow 2027-05-01T19:00-04:00"; got != want || warnings != nil {
		t.Errorf("got %s with %q\nwant %s", got, warnings, want)
	}
}

func TestIdentity(t *testing.T) {
	first := fromJSON(t, flightJSON)[0]
	const cancelled = `"reservationStatus": "https://schema.org/ReservationCancelled", "airplaneSeat"`
	for source, same := range map[string]bool{
		flightWith("03-26", "03-27", "418", "420"):                         true,
		flightWith("KQ7", "kq-7", "Aldwick", "Aldwick Intl"):               true,
		flightWith(`"airplaneSeat"`, cancelled, "departureTime", "unused"): true,
		flightWith("KQ7", "KQ8"):                                           false,
		flightWith("ZQ", "ZR"):                                             false,
		flightWith("AWK", "PVQ", "PVQ", "AWK"):                             false,
	} {
		if got := fromJSON(t, source)[0].UID; (got == first.UID) != same {
			t.Errorf("same UID should be %v for %s", same, source)
		}
	}
	if events := fromJSON(t, flightJSON+flightWith("03-26", "04-02")); len(events) != 2 || events[0].UID == events[1].UID {
		t.Errorf("one leg on two days: %s", brief(events))
	}
	changed := fromJSON(t, flightWith(`"airplaneSeat"`, `"modifiedTime": "2027-01-02T03:00:00+01:00", "airplaneSeat"`))[0]
	if !changed.Stamp.Equal(time.Date(2027, 1, 2, 2, 0, 0, 0, time.UTC)) {
		t.Errorf("Stamp = %v", changed.Stamp)
	}

	bare := fromJSON(t, `{"@type": "FlightReservation", "reservationNumber": "KQ7", `+cancelled+`: ""}`)[0]
	if prefix, _, _ := strings.Cut(first.UID, "-"); bare.Status != sdk.Cancelled || bare.Review == "" || !strings.HasPrefix(bare.UID, prefix) {
		t.Errorf("a cancellation with only a number: %+v", bare)
	}
}

func TestPassengersShareAnEvent(t *testing.T) {
	left := flightWith("Ann", "Cy", `"airplaneSeat"`, `"reservationStatus": "Cancelled", "airplaneSeat"`)
	events := fromJSON(t, left+flightJSON+flightWith("Ann", "Bo", "9A", "9B"))
	if brief(events) != flightBrief || !strings.Contains(events[0].Description, "For Ann, seat 9A\nFor Bo, seat 9B") {
		t.Errorf("got %+v", events)
	}
}

func TestWhatCannotBeReadIsNamed(t *testing.T) {
	for want, source := range map[string]string{
		"breaks off":   flightJSON[:200],
		"no such time": flightWith("03-26", "02-30"),
		"not a date":   flightWith("2027-03-26T08:05:00-04:00", "{{date}}"),
		"no date":      flightWith("departureTime", "unused"),
		"32 deep":      `{"a":` + strings.Repeat("[", 1000),
		"4 MiB":        strings.Repeat(" ", maxJSON+1),
		"20000 items":  `{"@id": "a", "@graph": [` + strings.Repeat(`{"@id": "a"},`, 5000) + "]}",
		"first 500":    strings.Repeat(flightJSON, maxBookings+1),
	} {
		if _, warnings := FromJSON([]byte(source), time.UTC); len(warnings) != 1 || !strings.Contains(warnings[0], want) {
			t.Errorf("got %q, want a warning with %q", warnings, want)
		}
	}
}

func checkWritable(t *testing.T, events []sdk.Event) {
	t.Helper()
	if _, err := ics.Render(events, ics.Style{}); err != nil {
		t.Error(err)
	}
	for _, e := range events {
		if !cmp.Equal(e, ics.Tidy(e)) || e.Title == "" || !e.Start.IsZero() && e.AllDay != (e.Start.Zone.Name == "") {
			t.Errorf("bad event %+v", e)
		}
	}
}

func FuzzFromJSON(f *testing.F) {
	f.Add(flightJSON)
	f.Add(`{"@id": "a", "@graph": [{"@id": "a"}], "mainEntity": {'@type': Event, name: "\u00e9", "startDate": "1.2.2027", "endDate": "2027-02-03T10:00Z"}}`)
	f.Fuzz(func(t *testing.T, source string) {
		events, _ := FromJSON([]byte(source), time.UTC)
		checkWritable(t, events)
	})
}

func FuzzFind(f *testing.F) {
	f.Add(`<div itemscope itemtype="Event"><b itemprop="name description">A</b><meta itemprop="startDate" content="2027-01-02">`)
	f.Add(fmt.Sprintf(`<script type="application/ld+json">%s</script>`, flightJSON))
	f.Fuzz(func(t *testing.T, source string) {
		events, _ := find(t, source)
		checkWritable(t, events)
	})
}
