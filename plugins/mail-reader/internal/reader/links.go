package reader

import (
	"regexp"
	"slices"
	"strings"

	"github.com/emaildrop/emaildrop/plugins/mail-reader/internal/visible"
)

const maxLinks = 200

var bareLink = regexp.MustCompile(`(?i)\b(?:https?|webcal)://[^\s<>"]+`)

// allLinks returns each address once: those that a page links to, and then those spelt out in text.
func (r *reading) allLinks(text string) (links []visible.Link) {
	add := func(link visible.Link) {
		if len(links) < maxLinks && !slices.ContainsFunc(links, func(known visible.Link) bool { return known.URL == link.URL }) {
			links = append(links, link)
		}
	}
	for _, link := range r.links {
		if at := bareLink.FindStringIndex(link.URL); at != nil && at[0] == 0 {
			add(link)
		}
	}
	if !strings.Contains(text, "://") {
		return links
	}
	for _, at := range bareLink.FindAllStringIndex(text, 4*maxLinks) {
		address := withoutPunctuation(text[at[0]:at[1]])
		above := text[max(at[0]-maxLine, 0):at[0]]
		before := strings.TrimRight(above, " \n<([")
		after, _, _ := strings.Cut(cut(text[at[0]+len(address):], maxLine), "\n")
		add(visible.Link{URL: address, Before: lastLine(before), After: after, Quoted: strings.HasPrefix(lastLine(above), ">")})
	}
	return links
}

func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

// withoutPunctuation takes off what ends the sentence, or closes a bracket around the address.
func withoutPunctuation(address string) string {
	const ends = ".,;:!?'*]"
	address = strings.TrimRight(address, ends)
	if !strings.Contains(address, "(") {
		address = strings.TrimRight(address, ends+")")
	}
	return address
}
