// Package meeting knows the links that join a video call.
package meeting

import (
	"net/url"
	"strings"
)

const maxAddress = 2048

// services pairs a domain with what the path of a link to join holds. The same
// mails link to these services' help and download pages.
var services = [...]struct{ domain, path string }{
	{"chime.aws", "/"},
	{"doxy.me", "/"},
	{"facetime.apple.com", "/join"},
	{"gotomeeting.com", "/join/"},
	{"gotowebinar.com", "/join/"},
	{"join.skype.com", "/"},
	{"meet.google.com", "-"},
	{"meet.google.com", "/lookup/"},
	{"meet.goto.com", "/"},
	{"meet.jit.si", "/"},
	{"meet.lync.com", "/"},
	{"teams.live.com", "/meet/"},
	{"teams.microsoft.com", "/l/meetup-join/"},
	{"teams.microsoft.com", "/meet/"},
	{"teams.microsoft.us", "/l/meetup-join/"},
	{"webex.com", "/j.php"},
	{"webex.com", "/join/"},
	{"webex.com", "/meet/"},
	{"whereby.com", "/"},
	{"zoom.com", "/j/"},
	{"zoom.us", "/j/"},
	{"zoom.us", "/my/"},
	{"zoom.us", "/w/"},
	{"zoomgov.com", "/j/"},
}

// Link returns the address, freed of Outlook's Safe Links, if it joins a call, and else "".
func Link(address string) string {
	link, err := url.Parse(strings.TrimSpace(address))
	if err != nil || link.Scheme != "https" && link.Scheme != "http" || len(address) > maxAddress {
		return ""
	}
	host := "." + strings.ToLower(link.Hostname())
	if strings.HasSuffix(host, ".safelinks.protection.outlook.com") {
		return Link(link.Query().Get("url"))
	}
	for _, service := range &services {
		if strings.HasSuffix(host, "."+service.domain) && strings.Contains(link.Path, service.path) && len(link.Path) > 1 {
			return link.String()
		}
	}
	return ""
}
