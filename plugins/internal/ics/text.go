package ics

import (
	"net/url"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/emersion/go-ical"

	"github.com/emaildrop/emaildrop/sdk"
)

// The most bytes that emaildrop accepts in each field.
const (
	maxUID         = 1000
	maxTitle       = 1000
	maxLocation    = 2000
	maxDescription = 64 << 10
	maxURL         = 4000
	maxRemark      = 1000
)

// Tidy returns the event with its texts free of control characters and within
// emaildrop's bounds, and with no URL unless that is a web address.
func Tidy(e sdk.Event) sdk.Event {
	e.Title = clip(oneLine(e.Title), maxTitle)
	e.Location = clip(printable(e.Location), maxLocation)
	e.Description = clip(printable(e.Description), maxDescription)
	e.Evidence = clip(oneLine(e.Evidence), maxRemark)
	e.Review = clip(oneLine(e.Review), maxRemark)
	e.URL = webAddress(e.URL)
	return e
}

// text returns the first value of a TEXT property that is not empty.
func text(c *ical.Component, name string) string {
	for _, prop := range c.Props[name] {
		if s := strings.TrimSpace(unescape(prop.Value)); s != "" {
			return s
		}
	}
	return ""
}

// unescape follows RFC 5545, 3.3.11, but keeps a bare comma and an unknown escape.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) {
			switch s[i+1] {
			case 'n', 'N':
				c, i = '\n', i+1
			case '\\', ',', ';', ':':
				c, i = s[i+1], i+1
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// printable returns valid UTF-8 whose only control characters are LF and tab.
func printable(s string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		switch r {
		case '\n', '\t':
			return r
		case '\r', '\v', '\f', '\u0085', '\u2028', '\u2029':
			return '\n'
		case '\uFFFE', '\uFFFF': // CalDAV carries events in XML, which forbids these
			return -1
		}
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n")))
}

func oneLine(s string) string { return strings.Join(strings.Fields(printable(s)), " ") }

// clip shortens s to at most size bytes, between two characters.
func clip(s string, size int) string {
	if len(s) <= size {
		return s
	}
	for size > 0 && !utf8.RuneStart(s[size]) {
		size--
	}
	return strings.TrimSpace(s[:size])
}

// quote shows a piece of the file in a message.
func quote(s string) string { return strconv.Quote(clip(oneLine(clip(s, 400)), 80)) }

// webAddress returns s if it is an http or https URL of a usable size, and else "".
func webAddress(s string) string {
	s = strings.TrimSpace(s)
	if len(s) > maxURL || s != printable(s) || strings.ContainsFunc(s, unicode.IsSpace) {
		return ""
	}
	u, err := url.Parse(s)
	if err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https" {
		return ""
	}
	return u.Scheme + s[len(u.Scheme):]
}
