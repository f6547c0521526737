package ics

import (
	"net/url"
	"strings"
	"unicode"

	"github.com/emersion/go-ical"
)

// link returns the address at which to join the meeting, or else the event's page.
func link(c *ical.Component) string {
	for _, name := range [...]string{
		ical.PropConference, "X-GOOGLE-CONFERENCE", "X-MICROSOFT-SKYPETEAMSMEETINGURL",
		"X-MICROSOFT-ONLINEMEETINGEXTERNALLINK", "X-MICROSOFT-ONLINEMEETINGCONFLINK",
	} {
		for _, prop := range c.Props[name] {
			if address := webAddress(unescape(prop.Value)); address != "" {
				return address
			}
		}
	}
	page := ""
	if prop := c.Props.Get(ical.PropURL); prop != nil {
		// A URI has no escapes, but many senders add them.
		page = webAddress(unescape(prop.Value))
	}
	if isMeeting(page) {
		return page
	}
	inLocation := addresses(clip(text(c, ical.PropLocation), maxLocation))
	for _, address := range append(inLocation, addresses(clip(text(c, ical.PropDescription), maxDescription))...) {
		if isMeeting(address) {
			return address
		}
	}
	if page == "" && len(inLocation) > 0 {
		return inLocation[0]
	}
	return page
}

// addresses returns the web addresses in a text.
func addresses(s string) (found []string) {
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`<>"[]`, r) }) {
		if i := strings.Index(word, "http"); i >= 0 {
			if address := webAddress(strings.TrimRight(word[i:], ".,;:!?)'")); address != "" {
				found = append(found, address)
			}
		}
	}
	return found
}

// meetingServices pairs a domain with what the path of a link to join holds.
// The same mails link to these services' help and download pages.
var meetingServices = [...]struct{ domain, path string }{
	{"teams.microsoft.com", "/l/meetup-join/"},
	{"teams.microsoft.com", "/meet/"},
	{"teams.microsoft.us", "/l/meetup-join/"},
	{"teams.live.com", "/meet/"},
	{"meet.google.com", "-"},
	{"zoom.us", "/j/"},
	{"zoom.us", "/w/"},
	{"zoom.us", "/my/"},
	{"zoom.com", "/j/"},
	{"zoomgov.com", "/j/"},
	{"webex.com", "/j.php"},
	{"webex.com", "/meet/"},
	{"webex.com", "/join/"},
	{"gotomeeting.com", "/join/"},
	{"meet.goto.com", "/"},
	{"meet.jit.si", "/"},
	{"meet.lync.com", "/"},
	{"join.skype.com", "/"},
	{"whereby.com", "/"},
	{"facetime.apple.com", "/join"},
}

func isMeeting(address string) bool {
	u, err := url.Parse(address)
	if err != nil || len(u.Path) < 2 {
		return false
	}
	host := "." + strings.ToLower(u.Hostname())
	for _, service := range &meetingServices {
		if strings.HasSuffix(host, "."+service.domain) && strings.Contains(u.Path, service.path) {
			return true
		}
	}
	return false
}
