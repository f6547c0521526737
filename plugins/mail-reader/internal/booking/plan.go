package booking

import (
	"cmp"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/airport"
)

// The kinds of booking. They are part of a UID, so they never change.
const (
	Flight    = "Flight"
	Train     = "Train"
	Bus       = "Bus"
	Ferry     = "Ferry"
	Stay      = "Stay"
	RentalCar = "Rental car"
	table     = "Table"
	taxi      = "Taxi"
	visit     = "Event"
)

// A plan is what differs between the kinds of booking: where in the markup each fact is.
type plan struct {
	kind, provider, leg                string
	title, location, description, link string
	start, end                         *item
	// startZone and endZone are IANA names, if the places are known.
	startZone, endZone string
	// length is an ISO 8601 duration.
	length  string
	details []string
	doubt   string
}

func planOf(reservation, subject *item) plan {
	switch {
	case reservation.is("flightreservation"), subject.is("flight"):
		return flightPlan(subject)
	case reservation.is("trainreservation"), subject.is("traintrip"):
		return tripPlan(Train, "Station", subject, join(" ", subject.text("trainName"), subject.text("trainNumber")))
	case reservation.is("busreservation"), subject.is("bustrip"):
		return tripPlan(Bus, "BusStop", subject, subject.text("busNumber", "busName"))
	case reservation.is("boatreservation"), subject.is("boattrip"):
		return tripPlan(Ferry, "BoatTerminal", subject, "")
	case reservation.is("lodgingreservation"), subject.is("lodgingbusiness", "hotel"):
		p := venuePlan(Stay, subject)
		p.start, p.end = dayAndTime(reservation, "checkin"), dayAndTime(reservation, "checkout")
		p.details = append(p.details, labelled("Room:", reservation.text("lodgingUnitDescription"))...)
		return p
	case reservation.is("foodestablishmentreservation"), subject.is("foodestablishment", "restaurant"):
		p := venuePlan(table, subject)
		p.start, p.end = reservation.get("startTime", "startDate"), reservation.get("endTime", "endDate")
		p.details = append(p.details, labelled("Party of", reservation.text("partySize"))...)
		return p
	case reservation.is("rentalcarreservation"):
		return ridePlan(RentalCar, reservation, subject)
	case reservation.is("taxireservation"):
		return ridePlan(taxi, reservation, subject)
	}
	return visitPlan(reservation, subject)
}

func flightPlan(trip *item) plan {
	airline, from, to := trip.get("airline", "provider"), trip.get("departureAirport"), trip.get("arrivalAirport")
	code := func(it *item) string { return cmp.Or(it.text("iataCode"), it.String()) }
	number := trip.text("flightNumber")
	if !strings.HasPrefix(number, airline.text("iataCode")) || strings.Trim(number, "0123456789") == "" {
		number = join(" ", code(airline), number)
	}
	p := plan{
		kind: Flight, provider: code(airline), leg: route(code(from), code(to)),
		title:    join(" to ", join(" ", Flight, number), cmp.Or(to.String(), code(to))),
		location: join(", ", from.String(), code(from)),
		start:    trip.get("departureTime", "departureDay"), end: trip.get("arrivalTime"),
		details: slices.Concat(
			labelled("Airline:", airline.String()), labelled("Route:", route(code(from), code(to))),
			labelled("Terminal", trip.text("departureTerminal")), labelled("Gate", trip.text("departureGate"))),
	}
	p.startZone, p.endZone = zoneOf(from), zoneOf(to)
	if boarding := trip.get("boardingTime"); !hasClock(p.start) && hasClock(boarding) {
		p.start, p.doubt = boarding, "the time of departure is not given, so this is the time of boarding"
	}
	return p
}

func zoneOf(place *item) string {
	found, _ := airport.ByCode(strings.ToUpper(cmp.Or(place.text("iataCode"), place.String())))
	return found.Zone
}

// tripPlan is for trains, buses and boats. stop is schema.org's word for where they halt.
func tripPlan(kind, stop string, trip *item, number string) plan {
	from, to := trip.get("departure"+stop, "departureStation"), trip.get("arrival"+stop, "arrivalStation")
	company := trip.text("provider", "trainCompany", "busCompany")
	leg := route(from.String(), to.String())
	return plan{
		kind: kind, provider: company, leg: leg,
		title:    join(": ", join(" ", kind, number), leg),
		location: place(from),
		start:    trip.get("departureTime", "departureDay"), end: trip.get("arrivalTime"),
		details: slices.Concat(labelled("Operator:", company), labelled("Platform", trip.text("departurePlatform"))),
	}
}

func venuePlan(kind string, venue *item) plan {
	return plan{
		kind: kind, provider: venue.String(),
		title:    join(" at ", kind, venue.String()),
		location: place(venue),
		details:  labelled("Telephone", venue.text("telephone")),
	}
}

func ridePlan(kind string, reservation, vehicle *item) plan {
	company := cmp.Or(vehicle.text("rentalCompany", "provider"), reservation.text("provider"))
	return plan{
		kind: kind, provider: company,
		title:    join(" from ", kind, company),
		location: place(reservation.get("pickupLocation")),
		start:    reservation.get("pickupTime"), end: reservation.get("dropoffTime"),
		details: slices.Concat(
			labelled("Vehicle:", join(", ", vehicle.String(), join(" ", vehicle.text("brand"), vehicle.text("model")))),
			labelled("Drop-off:", place(reservation.get("dropoffLocation")))),
	}
}

func visitPlan(reservation, event *item) plan {
	title := cmp.Or(event.String(), event.text("workPresented", "performer"))
	p := plan{
		kind: visit, provider: title, title: title,
		description: event.get("description").raw(),
		start:       cmp.Or(event.get("startDate", "startTime", "doorTime"), reservation.get("startTime", "startDate")),
		end:         cmp.Or(event.get("endDate", "endTime"), reservation.get("endTime", "endDate")),
		length:      event.text("duration"),
	}
	locations := event.all("location")
	for _, location := range locations[:min(len(locations), 8)] {
		if location.is("virtuallocation") {
			p.link = cmp.Or(p.link, location.get("url").raw())
		} else {
			p.location = cmp.Or(p.location, place(location))
		}
	}
	return p
}

func route(from, to string) string {
	if from == "" || to == "" {
		return from + to
	}
	return from + " to " + to
}

func place(it *item) string {
	address := it.get("address")
	if it.is("postaladdress") {
		address = it
	}
	return join(", ", it.String(), address.String(), address.text("streetAddress"), address.text("addressLocality"),
		join(" ", address.text("addressRegion"), address.text("postalCode")), address.text("addressCountry"))
}

// dayAndTime reads checkinTime or checkinDate, say, of which either may hold both.
func dayAndTime(reservation *item, prefix string) *item {
	day, clock := reservation.get(prefix+"Date"), reservation.get(prefix+"Time")
	switch {
	case clock == nil:
		return day
	case day == nil, strings.IndexByte(clock.String(), ':') > len("T15") || !hasClock(clock):
		return clock
	case hasClock(day):
		return day
	}
	return &item{literal: day.String() + "T" + strings.TrimPrefix(clock.String(), "T")}
}

func hasClock(value *item) bool { return strings.ContainsAny(value.String(), ":T") }
