// Package booking reads the schema.org markup that airlines, railways, hotels,
// restaurants and ticket shops put in their mail, as JSON-LD or as microdata.
package booking

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html"

	"github.com/emaildrop/emaildrop/sdk"
)

// The limits of one page.
const (
	maxJSON     = 4 << 20
	maxDepth    = 32
	maxBookings = 500
	maxWarnings = 10
	// maxVisits bounds the search, as references can lead to one item many times.
	maxVisits = 20_000
)

// Find returns the events that a page's markup describes. A time with no offset
// is taken to be in zone.
func Find(page *html.Node, zone *time.Location) (events []sdk.Event, warnings []string) {
	if page == nil {
		return nil, nil
	}
	r := reader{zone: zone}
	items, scripts := markup(page)
	var linked []*item
	for _, script := range scripts {
		linked = append(linked, r.decode(script)...)
	}
	return r.events(append(linked, items...)), r.warnings
}

// FromJSON is like [Find] for a JSON-LD document.
func FromJSON(data []byte, zone *time.Location) (events []sdk.Event, warnings []string) {
	r := reader{zone: zone}
	return r.events(r.decode(string(data))), r.warnings
}

// A reader holds what has been found in one page.
type reader struct {
	zone     *time.Location
	bookings []booking
	warnings []string
	// visits counts the items looked at, and tried the bookings among them.
	visits, tried int
}

func (r *reader) decode(source string) []*item {
	items, err := parseJSON(source)
	if err != nil {
		r.warn("booking data in the mail was left out: " + err.Error())
	}
	return items
}

func (r *reader) events(items []*item) []sdk.Event {
	link(items)
	r.search(items, nil, make(map[*item]bool))
	if r.visits > maxVisits {
		r.warn(fmt.Sprintf("only the first %d items of booking data were read, which is the limit", maxVisits))
	}
	// Next to a reservation, a plain event is the same again or an advertisement.
	if slices.ContainsFunc(r.bookings, func(b booking) bool { return b.reserved }) {
		r.bookings = slices.DeleteFunc(r.bookings, func(b booking) bool { return !b.reserved })
	}
	return identify(merge(r.bookings))
}

// search looks for bookings among items, which may be the parts of a package.
func (r *reader) search(items []*item, bundle *item, seen map[*item]bool) {
	for _, it := range items {
		if r.visits++; r.visits > maxVisits {
			return
		}
		if !seen[it] {
			seen[it] = true
			r.visit(it, bundle, seen)
		}
	}
}

func (r *reader) visit(it, bundle *item, seen map[*item]bool) {
	if it.has("subReservation") {
		r.search(it.all("subReservation"), it, seen)
		return
	}
	if !isReservation(it) && !isEvent(it) {
		for _, name := range [...]string{"@graph", "mainEntity", "about", "itemListElement", "item", "orderedItem", "event"} {
			r.search(it.all(name), nil, seen)
		}
		return
	}
	subjects := it.all("reservationFor")
	if len(subjects) == 0 {
		subjects = []*item{nil}
	}
	for _, subject := range subjects {
		if r.tried++; r.tried > maxBookings {
			r.warn(fmt.Sprintf("only the first %d bookings were read, which is the limit", maxBookings))
			return
		}
		if b, err := read(it, subject, bundle, r.zone); err != nil {
			r.warn(fmt.Sprintf("the booking %q was left out: %v", b.Title, err))
		} else {
			r.bookings = append(r.bookings, b)
		}
	}
}

func (r *reader) warn(warning string) {
	if len(r.warnings) < maxWarnings && !slices.Contains(r.warnings, warning) {
		r.warnings = append(r.warnings, warning)
	}
}

func isReservation(it *item) bool {
	return slices.ContainsFunc(it.types, func(t string) bool { return strings.HasSuffix(t, "reservation") })
}

func isEvent(it *item) bool {
	return slices.ContainsFunc(it.types, func(t string) bool {
		switch t {
		case "saleevent", "deliveryevent", "publicationevent", "broadcastevent", "ondemandevent":
			return false // nobody attends these
		case "festival", "hackathon", "courseinstance":
			return true
		}
		return strings.HasSuffix(t, "event")
	})
}
