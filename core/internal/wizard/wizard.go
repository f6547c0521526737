// Package wizard asks a new user a few questions, and turns the answers into a
// configuration.
package wizard

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/core/internal/trust"
)

// Answers is all that the user chose. An empty field was declined.
type Answers struct {
	Zone     string
	Mailbox  *Account
	Calendar *Account
	// Feed is the address on which the feed listens.
	Feed       string
	Trusted    []string
	AuthservID string
	Home       *Point
	// Reminder is as the calendar writer's setting.
	Reminder     string
	WaitingEntry bool
	OCR          bool
	Model        *Model
}

// A Point is a place on Earth, in degrees.
type Point struct{ Lat, Lon float64 }

// A Wizard holds one interview.
type Wizard struct {
	Console Console
	// Zone is the machine's.
	Zone string
}

// Ask holds the interview.
func (w Wizard) Ask(ctx context.Context) (Answers, error) {
	i := &interview{Wizard: w, ctx: ctx}
	i.tell("Enter takes the answer in [brackets].")
	var a Answers
	a.Zone = ask(i, "Your time zone", w.Zone, parseZone)

	i.tell("", "emaildrop can watch a mailbox, which it never changes. With none, you hand it files.")
	mail := i.choose("Mailbox", "none", mailProviders())
	a.Mailbox = i.mailbox(mail)

	i.tell("", "Events always go to a folder of .ics files. They can also go to a feed, which a",
		"calendar app subscribes to, or straight into a CalDAV calendar.")
	switch calendar := i.choose("Calendar", mail.calendar, calendarProviders()); calendar.name {
	case "folder":
	case "feed":
		i.tell("A phone needs this machine's address on your network here, or 0.0.0.0 for all of them.")
		a.Feed = ask(i, "The feed listens on", "127.0.0.1:8726", parseListen)
	default:
		a.Calendar = i.calendar(calendar, a.Mailbox)
	}

	if a.Mailbox != nil {
		i.tell("", "Events from the mailbox wait for your review, unless they are from a trusted sender.")
		a.Trusted = ask(i, "Trusted senders, such as coach@club.example, @school.example", "none", parseSenders)
		if a.AuthservID = mail.authservID; a.AuthservID == "" && len(a.Trusted) > 0 {
			i.tell("Your provider must confirm each sender. View the source of a mail that you received:",
				"the provider's name is the first word of the topmost Authentication-Results header.")
			a.AuthservID = ask(i, "That name, or *.suffix", "none", optional)
		}
	}

	i.tell("", "For a forecast on outdoor events, their date and your coordinates go to Open-Meteo.")
	a.Home = ask(i, "Home, such as 40.71, -74.01", "none", parsePoint)

	// A script that ends before these questions gets what it always got.
	reminder, entry, ocr := "none", "no", "no"
	if w.Console.Interactive() {
		reminder, entry, ocr = "30m", "yes", "yes"
	}
	i.tell("", "Events can ring before they start. All-day events and deadlines then ring the evening before.")
	a.Reminder = ask(i, "Reminder, such as 30m, 2h or 1d, or none", reminder, parseReminder)
	i.tell("", `While anything waits or fails, today's calendar can show an entry such as "3 items wait in emaildrop".`)
	a.WaitingEntry = ask(i, "Show that entry (yes, no)", entry, parseYes)
	i.tell("", "Flyers, photos and scans can be read by OCR, on this machine. `emaildrop setup` then downloads tesseract.")
	a.OCR = ask(i, "Read pictures (yes, no)", ocr, parseYes)
	a.Model = i.model()
	return a, i.err
}

func parseReminder(text string) (string, error) {
	const longest = 28 * 24 * time.Hour // that the calendar writer takes
	if text, _ = optional(strings.ToLower(text)); text == "" {
		return "", nil
	}
	if length, err := config.ParseDuration(text); err != nil || length > longest {
		return "", fmt.Errorf("%q is not a time of up to 28 days, such as 30m, 2h or 1d", text)
	}
	return text, nil
}

func parseYes(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "yes", "y":
		return true, nil
	case "no", "n":
		return false, nil
	}
	return false, errors.New("answer yes or no")
}

func parseZone(name string) (string, error) {
	_, err := config.ParseZone(name)
	return name, err
}

func parseListen(address string) (string, error) {
	if ip, err := netip.ParseAddr(address); err == nil {
		address = netip.AddrPortFrom(ip, 8726).String()
	}
	_, port, err := net.SplitHostPort(address)
	if _, portErr := strconv.ParseUint(port, 10, 16); err != nil || portErr != nil {
		return "", fmt.Errorf("%q is not an address such as 192.168.1.20:8726", address)
	}
	return address, nil
}

func parseSenders(text string) ([]string, error) {
	_, err := trust.ParsePatterns(items(text))
	return items(text), err
}

func parsePoint(text string) (*Point, error) {
	degrees := items(text)
	if len(degrees) == 0 {
		return nil, nil
	}
	if len(degrees) == 2 {
		lat, latErr := strconv.ParseFloat(degrees[0], 64)
		lon, lonErr := strconv.ParseFloat(degrees[1], 64)
		if latErr == nil && lonErr == nil && math.Abs(lat) <= 90 && math.Abs(lon) <= 180 {
			return &Point{lat, lon}, nil
		}
	}
	return nil, errors.New("give latitude and longitude in degrees, south and west being negative, as in 40.71, -74.01")
}

// items splits a list, of which "none" is the empty one.
func items(text string) []string {
	text, _ = optional(text)
	return strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(",; \t", r) })
}

func optional(text string) (string, error) {
	if strings.EqualFold(text, "none") {
		return "", nil
	}
	return text, nil
}
