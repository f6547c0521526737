// Package dav is the part of a CalDAV client (RFC 4791) that finds a calendar
// and keeps files in it.
//
// go-webdav does the discovery. Files go as plain requests, since its client
// would encode them again without folding, and cannot make a DELETE conditional.
package dav

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"golang.org/x/net/publicsuffix"
)

const (
	maxRedirects = 5
	maxReply     = 16 << 20
	// minPatience is the least time that a request is given.
	minPatience = 20 * time.Second
)

// An Account is what the user says of their calendar.
type Account struct {
	// URL is that of the server, the principal, the calendar home or the calendar.
	URL                string
	Username, Password string
	// Calendar is a display name. Empty means the first that takes events.
	Calendar string
}

var (
	errUnreachable = errors.New("the CalDAV server cannot be reached")
	errLogin       = errors.New("the CalDAV server refused the username or password: check both in the tool's credential or settings; " +
		"iCloud, Fastmail and Nextcloud want an app password, not the one that you log in with")
)

// A StatusError is a server's refusal.
type StatusError struct {
	method string
	code   int
	body   string
}

func (e *StatusError) Error() string {
	message := fmt.Sprintf("the CalDAV server answered %s with %d %s", e.method, e.code, http.StatusText(e.code))
	if e.code == http.StatusForbidden && !e.blamesFile() {
		message += "; check that the account may write to this calendar"
	}
	if e.body != "" {
		message += fmt.Sprintf(" (%.200q)", e.body)
	}
	return message
}

// Temporary reports whether the same request may succeed later.
func (e *StatusError) Temporary() bool {
	return e.code >= 500 || e.code == http.StatusTooManyRequests || e.code == http.StatusRequestTimeout ||
		e.code == http.StatusLocked || e.code == http.StatusPreconditionFailed
}

// A session makes requests in the user's name.
type session struct {
	client  http.Client
	account Account
	origin  *url.URL
}

func newSession(client *http.Client, account Account) (*session, error) {
	if account.URL == "" {
		return nil, errors.New(`the setting url is missing: give the CalDAV server's address, such as "https://caldav.fastmail.com/"`)
	}
	address := account.URL
	if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	origin, err := url.Parse(address)
	// The address is not repeated in these errors, as it may hold a password.
	if err != nil || origin.Hostname() == "" || origin.Scheme != "https" && origin.Scheme != "http" {
		return nil, errors.New("the setting url is not an http or https address")
	}
	if origin.User != nil {
		return nil, errors.New("the setting url holds a login: move it to the settings username and password")
	}
	s := &session{client: *client, account: account, origin: origin}
	// net/http would follow most redirects with a GET.
	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return s, nil
}

// Do logs in and follows redirects. Any answer but a success is an error.
func (s *session) Do(request *http.Request) (*http.Response, error) {
	for range maxRedirects + 1 {
		if err := s.mayLogIn(request.URL); err != nil {
			return nil, err
		}
		if s.account.Username != "" || s.account.Password != "" {
			request.SetBasicAuth(s.account.Username, s.account.Password)
		}
		response, err := s.client.Do(request)
		if err != nil {
			return nil, fmt.Errorf("%w: %w", errUnreachable, err)
		}
		if response.StatusCode/100 == 2 {
			response.Body = http.MaxBytesReader(nil, response.Body, maxReply)
			return response, nil
		}
		body, _ := io.ReadAll(io.LimitReader(response.Body, 4<<10)) // it only adds to the message
		response.Body.Close()
		if response.StatusCode == http.StatusUnauthorized {
			return nil, errLogin
		}
		next, err := response.Location()
		if err != nil || response.StatusCode/100 != 3 {
			return nil, &StatusError{request.Method, response.StatusCode, strings.Join(strings.Fields(string(body)), " ")}
		}
		request = request.Clone(request.Context())
		request.URL, request.Host = next, ""
		if request.GetBody != nil {
			if request.Body, err = request.GetBody(); err != nil {
				return nil, err
			}
		}
	}
	return nil, fmt.Errorf("the CalDAV server redirects more than %d times: set url to the calendar's own address", maxRedirects)
}

// mayLogIn keeps the password with the provider that the user named, and off
// plain HTTP unless they asked for that with this very host.
func (s *session) mayLogIn(u *url.URL) error {
	switch {
	case u.Scheme == s.origin.Scheme && strings.EqualFold(u.Host, s.origin.Host):
		return nil
	case u.Scheme != "https":
		return fmt.Errorf("the CalDAV server redirects to %q, where the password would travel unencrypted: set url to the calendar's own https address", u.Redacted())
	case domain(u) != domain(s.origin):
		return fmt.Errorf("the CalDAV server redirects to %q: if you trust that with your password, set url to it and add it to egress", u.Redacted())
	}
	return nil
}

func domain(u *url.URL) string {
	host := strings.ToLower(u.Hostname())
	if _, err := netip.ParseAddr(host); err == nil {
		return host
	}
	if registered, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return registered
	}
	return host
}
