// Package trust decides whether a mail that arrived by itself may change the
// calendar. It reads From and Authentication-Results on the host, because a
// subverted reader in a chamber could forge them, and reads nothing else.
package trust

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Policy is the senders block.
type Policy struct {
	Trusted, Ignored Patterns
	// AuthservID names the user's provider in Authentication-Results, exactly
	// or as "*.suffix".
	AuthservID string
}

// Doubt returns why a mail must wait for review, or "" if it need not.
// vouched says that the mail came straight from the user's provider, so that
// its topmost Authentication-Results is the provider's own.
func (p Policy) Doubt(header Header, vouched bool) string {
	switch {
	case header.From == "":
		return "the mail does not name exactly one sender"
	case !p.Trusted.Match(header.From):
		return header.From + " is not a trusted sender"
	case !vouched:
		return "anyone can claim to be " + header.From + " over SMTP; set behind_mta = true if only your own mail server can reach the listener"
	case p.AuthservID == "":
		return "the sender cannot be checked until authserv_id, in the senders block, names your mail provider"
	case header.results.server == "":
		return "the mail has no Authentication-Results from your provider, so its sender is not confirmed"
	case !p.isProvider(header.results.server):
		return fmt.Sprintf("the topmost Authentication-Results is from %q, not from your provider %q", header.results.server, p.AuthservID)
	case !header.results.vouchFor(domainOf(header.From)):
		return "your provider could not confirm that the mail is from " + domainOf(header.From)
	}
	return ""
}

func (p Policy) isProvider(server string) bool {
	id := strings.ToLower(p.AuthservID)
	if suffix, ok := strings.CutPrefix(id, "*."); ok {
		return strings.HasSuffix(server, "."+suffix)
	}
	return server == id
}

// A Pattern is an address, or "@domain" for every address of exactly that domain.
type Pattern string

// ParsePattern also takes "*@domain" and a bare domain.
func ParsePattern(text string) (Pattern, error) {
	pattern := foldASCII(strings.TrimSpace(text))
	if strings.HasPrefix(pattern, "*@") {
		pattern = pattern[1:]
	}
	if !strings.Contains(pattern, "@") {
		pattern = "@" + pattern
	}
	odd := func(r rune) bool { return !unicode.IsGraphic(r) || strings.ContainsRune(" *<>,;", r) }
	if strings.Count(pattern, "@") != 1 || domainOf(pattern) == "" || strings.ContainsFunc(pattern, odd) {
		return "", fmt.Errorf(`%q is neither an address such as "office@school.example" nor a domain such as "@school.example"`, text)
	}
	return Pattern(pattern), nil
}

// Patterns is a list of senders.
type Patterns []Pattern

// ParsePatterns parses each of texts.
func ParsePatterns(texts []string) (Patterns, error) {
	patterns := make(Patterns, len(texts))
	for i, text := range texts {
		var err error
		if patterns[i], err = ParsePattern(text); err != nil {
			return nil, err
		}
	}
	return patterns, nil
}

// Match reports whether address is on the list.
func (p Patterns) Match(address string) bool {
	address = foldASCII(address)
	return slices.Contains(p, Pattern(address)) || slices.Contains(p, Pattern("@"+domainOf(address)))
}

func domainOf(address string) string { return address[strings.LastIndexByte(address, '@')+1:] }

// foldASCII leaves other letters alone: Unicode would fold the Kelvin sign to k.
func foldASCII(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}
