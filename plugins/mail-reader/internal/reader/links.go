package reader

import (
	"regexp"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/sdk"
)

const maxLinks = 200

var bareLink = regexp.MustCompile(`(?i)\b(?:https?|webcal)://[^\s<>"]+`)

// allLinks returns each address once: those that a page links to, and then those spelt out in text.
func (r *reading) allLinks(text string) (links []sdk.Link) {
	add := func(link sdk.Link) {
		if len(links) < maxLinks && !slices.ContainsFunc(links, func(known sdk.Link) bool { return known.URL == link.URL }) {
			links = append(links, link)
		}
	}
	for _, link := range r.links {
		if at := bareLink.FindStringIndex(link.URL); at != nil && at[0] == 0 {
			add(sdk.Link{URL: link.URL, Text: link.Text})
		}
	}
	if !strings.Contains(text, "://") {
		return links
	}
	for _, address := range bareLink.FindAllString(text, 4*maxLinks) {
		add(sdk.Link{URL: withoutPunctuation(address)})
	}
	return links
}

// withoutPunctuation takes off what ends the sentence, or closes a bracket around the address.
func withoutPunctuation(address string) string {
	const ends = ".,;:!?'*]"
	address = strings.TrimRight(address, ends)
	if !strings.Contains(address, "(") {
		address = strings.TrimRight(address, ends+")")
	}
	return address
}
