package visible

import (
	"net/url"
	"strings"
)

// MeetingLink returns the first address in text that joins a video call, if any.
func MeetingLink(text string) string {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \n<>()\"", r) }) {
		if strings.HasPrefix(word, "http") {
			if link := meetingLink(strings.TrimRight(word, ".,;")); link != "" {
				return link
			}
		}
	}
	return ""
}

// meetingLink returns the address if it joins a video call, and otherwise "".
func meetingLink(address string) string {
	link, err := url.Parse(strings.TrimSpace(address))
	if err != nil || link.Scheme != "https" && link.Scheme != "http" || len(address) > 2048 {
		return ""
	}
	host := "." + strings.ToLower(link.Hostname())
	if strings.HasSuffix(host, ".safelinks.protection.outlook.com") {
		return meetingLink(link.Query().Get("url"))
	}
	for _, service := range [...]struct{ host, path string }{
		{".zoom.us", "/j/"}, {".zoom.us", "/w/"}, {".zoom.us", "/my/"}, {".zoom.com", "/j/"}, {".zoomgov.com", "/j/"},
		{".meet.google.com", "/"}, {".teams.microsoft.com", "/l/meetup-join/"}, {".teams.microsoft.com", "/meet/"},
		{".teams.live.com", "/meet/"}, {".webex.com", "/j.php"}, {".webex.com", "/meet/"}, {".webex.com", "/join/"},
		{".meet.jit.si", "/"}, {".whereby.com", "/"}, {".gotomeeting.com", "/join/"}, {".meet.goto.com", "/"},
		{".gotowebinar.com", "/join/"}, {".chime.aws", "/"}, {".facetime.apple.com", "/join"}, {".doxy.me", "/"},
	} {
		if strings.HasSuffix(host, service.host) && strings.Contains(link.Path, service.path) && len(link.Path) > 1 {
			return link.String()
		}
	}
	return ""
}
