package wizard

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/emaildrop/emaildrop/broker"
	"github.com/emaildrop/emaildrop/core/internal/config"
)

// An Account is a login on an IMAP or a CalDAV server.
type Account struct {
	// Server is host:port for IMAP, and a URL for CalDAV.
	Server             string
	Username, Password string
	// OAuth, if set, makes Password the secret of that client, or empty.
	OAuth    *OAuth
	StartTLS bool
	// Calendar names one of the account's calendars.
	Calendar string
	// Paths narrows what the key chamber may ask a CalDAV server for.
	Paths string

	Egress []string
	// Pin is the loopback or private address of Egress[0], if it has one.
	Pin    string
	CAFile string

	provider string
}

func (i *interview) mailbox(p provider) *Account {
	if p.name == "none" {
		return nil
	}
	a := &Account{Server: p.server + ":993", provider: p.name}
	if p.oauth == nil {
		i.tell(p.hint)
	}
	if p.server == "" {
		a.Server = ask(i, "IMAP server, as host or host:port", p.bridge, parseIMAP)
	}
	plainPort := strings.HasSuffix(a.Server, ":143") || strings.HasSuffix(a.Server, ":1143")
	a.Egress, a.StartTLS = []string{a.Server}, plainPort || p.bridge != ""
	if p.server == "" {
		i.reach(a, true)
	}
	a.Username = ask(i, "User name, most often your address", "", verbatim)
	if p.oauth != nil {
		i.client(a, p, nil)
	} else {
		a.Password = i.secret("Password", "")
	}
	return a
}

// Keyed reports whether a CalDAV account's key can stay in a key chamber, which speaks only HTTPS.
func (a Account) Keyed() bool { return strings.HasPrefix(a.Server, "https://") }

func (i *interview) calendar(p provider, mailbox *Account) *Account {
	if p.oauth != nil {
		return i.googleCalendar(p, mailbox)
	}
	a := &Account{provider: p.name}
	address, _ := url.Parse(p.server)
	if p.server == "" {
		address = ask(i, "The server's address, such as https://cloud.example.org", "", parseDAV)
	}
	if i.err != nil {
		return nil
	}
	if p.suffix != "" { // people paste the address of the page that they are on
		base, _, _ := strings.Cut(address.Path, p.suffix)
		base, _, _ = strings.Cut(base, "/index.php")
		base, _, _ = strings.Cut(base, "/apps/")
		address.Path = strings.TrimSuffix(base, "/") + p.suffix
	}
	a.Server, a.Egress = address.String(), p.egress
	if a.Egress == nil {
		a.Egress = []string{targetOf(address)}
	}
	if p.server == "" {
		i.reach(a, address.Scheme == "https")
	}
	if address.Scheme == "http" && a.Pin == "" {
		i.tell("Beware: over http your password crosses the network in clear.")
	}

	var same Account
	if mailbox != nil && mailbox.provider == p.name && p.server != "" {
		same = *mailbox
	} else {
		i.tell(p.hint)
	}
	a.Username = ask(i, "User name", same.Username, verbatim)
	a.Password = i.secret("Password", same.Password)
	const first = "the first one"
	if a.Calendar = ask(i, "Which of its calendars", first, verbatim); a.Calendar == first {
		a.Calendar = ""
	}
	return a
}

// reach pins a server that is plainly local. It looks up no name, as only the
// broker may; for a private one, the connection test then shows the pin to add.
func (i *interview) reach(a *Account, overTLS bool) {
	if i.err != nil {
		return
	}
	host, port, _ := net.SplitHostPort(a.Egress[0])
	address, err := netip.ParseAddr(host)
	if err != nil && strings.HasSuffix("."+host, ".localhost") {
		address = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	if !isLocal(address) {
		return
	}
	a.Pin = net.JoinHostPort(address.Unmap().String(), port)
	if overTLS {
		a.CAFile = ask(i, "If its certificate is self-made, the PEM file to trust", "none", parseCAFile)
	}
}

func isLocal(address netip.Addr) bool {
	shared := netip.MustParsePrefix("100.64.0.0/10") // RFC 6598, as used by Tailscale
	return address.IsLoopback() || address.IsPrivate() || shared.Contains(address.Unmap())
}

func parseIMAP(server string) (string, error) {
	server = strings.TrimSuffix(strings.TrimPrefix(server, "imaps://"), "/")
	if _, _, err := net.SplitHostPort(server); err != nil {
		server = net.JoinHostPort(strings.Trim(server, "[]"), "993")
	}
	if _, err := broker.ParseTarget(server); err != nil {
		return "", fmt.Errorf("%q is not a server such as imap.example.org:993: %w", server, err)
	}
	return strings.ToLower(server), nil
}

func parseDAV(text string) (*url.URL, error) {
	if !strings.Contains(text, "://") {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	switch {
	case err != nil || address.Scheme != "https" && address.Scheme != "http":
		return nil, errors.New("that is not an address such as https://cloud.example.org")
	case address.User != nil:
		return nil, errors.New("leave the user name and password out of the address; they are asked for next")
	}
	_, err = broker.ParseTarget(targetOf(address))
	return address, err
}

func targetOf(address *url.URL) string {
	port := "443"
	if address.Scheme == "http" {
		port = "80"
	}
	return net.JoinHostPort(strings.ToLower(address.Hostname()), cmp.Or(address.Port(), port))
}

// parseCAFile makes the path absolute, as the configuration lies elsewhere.
func parseCAFile(path string) (_ string, err error) {
	if path, _ = optional(path); path == "" || strings.HasPrefix(path, "~/") {
		return path, nil
	}
	if _, err := config.ReadFile(path); err != nil {
		return "", err
	}
	return filepath.Abs(path)
}
