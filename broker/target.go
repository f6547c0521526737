package broker

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
)

// The lengths of RFC 1035, 2.3.4, as text.
const (
	maxName  = 253
	maxLabel = 63
)

// A Target is a host and a port in their one canonical spelling, so two Targets
// name the same thing only if they are equal. The zero Target matches nothing.
type Target struct {
	host string
	port uint16
}

// ParseTarget reads host:port. A name is put in lower case and punycode, and
// loses its trailing dot. An IPv6 address goes in brackets. Spellings that
// resolvers disagree on, such as 0x7f.1 or an address with a zone, are errors.
func ParseTarget(text string) (Target, error) {
	target, err := parseTarget(text)
	if err != nil {
		return Target{}, fmt.Errorf("%q is not a target: %w", text, err)
	}
	return target, nil
}

// String returns the canonical host:port.
func (t Target) String() string { return net.JoinHostPort(t.host, strconv.Itoa(int(t.port))) }

// literal returns the target's address, if it has one in place of a name.
func (t Target) literal() (netip.Addr, bool) {
	address, err := netip.ParseAddr(t.host)
	return address, err == nil
}

func parseTarget(text string) (Target, error) {
	if strings.Contains(text, "/") {
		return Target{}, errors.New("write host:port with no scheme or path, such as example.com:443")
	}
	host, digits, err := net.SplitHostPort(text)
	if err != nil {
		return Target{}, errors.New("write host:port, such as example.com:443")
	}
	port, err := strconv.ParseUint(digits, 10, 16)
	if err != nil || digits[0] == '0' {
		return Target{}, errors.New("the port must be a number from 1 to 65535")
	}
	if text[0] == '[' {
		host, err = canonicalIPv6(host)
	} else {
		host, err = canonicalName(host)
	}
	return Target{host: host, port: uint16(port)}, err
}

func canonicalIPv6(host string) (string, error) {
	address, err := netip.ParseAddr(host)
	if err != nil || !address.Is6() || address.Zone() != "" {
		return "", errors.New("brackets hold an IPv6 address with no zone")
	}
	return address.Unmap().String(), nil
}

func canonicalName(host string) (string, error) {
	if !isASCII(host) {
		ascii, err := idna.Lookup.ToASCII(host)
		if err != nil || !utf8.ValidString(host) {
			return "", errors.New("the host is not a valid international name")
		}
		host = ascii
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	if len(host) > maxName {
		return "", fmt.Errorf("the host is longer than %d characters", maxName)
	}
	var last string
	for label := range strings.SplitSeq(host, ".") {
		if !isLabel(label) {
			return "", errors.New("a host is letters, digits and hyphens, in parts joined by dots")
		}
		last = label
	}
	// The C library reads 2130706433, 0177.1 and 0x7f000001 as addresses.
	if isNumber(last) {
		if _, err := netip.ParseAddr(host); err != nil {
			return "", errors.New("write an IPv4 address as four decimal numbers")
		}
	}
	return host, nil
}

func isLabel(label string) bool {
	return label != "" && len(label) <= maxLabel && label[0] != '-' && label[len(label)-1] != '-' &&
		madeOf(label, "abcdefghijklmnopqrstuvwxyz0123456789-_")
}

func isNumber(label string) bool {
	if digits, ok := strings.CutPrefix(label, "0x"); ok {
		return madeOf(digits, "0123456789abcdef")
	}
	return madeOf(label, "0123456789")
}

func madeOf(text, alphabet string) bool { return strings.TrimLeft(text, alphabet) == "" }

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
