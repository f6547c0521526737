package ics

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/plugins/internal/meeting"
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
	if meeting.Link(page) != "" {
		return page
	}
	location := clip(text(c, ical.PropLocation), maxLocation)
	if inLocation := addresses(location); page == "" && len(inLocation) > 0 {
		page = inLocation[0]
	}
	return cmp.Or(MeetingLink(location), MeetingLink(clip(text(c, ical.PropDescription), maxDescription)), page)
}

// MeetingLink returns the first address in a text that joins a video call, if any.
func MeetingLink(s string) string {
	for _, address := range addresses(s) {
		if join := webAddress(meeting.Link(address)); join != "" {
			return join
		}
	}
	return ""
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
