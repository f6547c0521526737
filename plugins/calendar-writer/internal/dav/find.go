package dav

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/emersion/go-webdav/caldav"
)

// A Calendar is a collection that takes events.
type Calendar struct {
	Name    string
	URL     *url.URL
	Account Account

	session *session
}

// Find returns the account's calendar, looking at its URL, then at the server's
// well-known address and then at its root (RFC 6764, 6).
func Find(ctx context.Context, client *http.Client, account Account) (*Calendar, error) {
	s, err := newSession(client, account)
	if err != nil {
		return nil, err
	}
	// A server that hangs should not cost the tool's whole time-out.
	if deadline, ok := ctx.Deadline(); ok {
		s.client.Timeout = max(time.Until(deadline)/3, minPatience)
	}
	starts := []*url.URL{s.origin, at(s.origin, "/.well-known/caldav")}
	if strings.Trim(s.origin.Path, "/") != "" {
		starts = append(starts, at(s.origin, "/"))
	}
	var cause error
	for _, start := range starts {
		base, calendars, err := s.calendars(ctx, start)
		if err == nil {
			return s.choose(base, calendars)
		}
		refusal, refused := errors.AsType[*StatusError](err)
		if errors.Is(err, errLogin) || errors.Is(err, errUnreachable) || refused && refusal.Temporary() && refusal.code != http.StatusNotImplemented {
			return nil, err
		}
		// A mistyped calendar must not lead to another one.
		if start == s.origin && account.Calendar == "" && len(starts) > 2 && refused && refusal.code == http.StatusNotFound {
			return nil, fmt.Errorf("there is nothing at %s: correct the setting url, or give only the server's address", s.origin)
		}
		if cause == nil || !refused {
			cause = err
		}
	}
	return nil, fmt.Errorf("no CalDAV account was found at %s: check the setting url: %w", s.origin, cause)
}

// calendars lists the calendars that start leads to, and the address that their paths belong to.
func (s *session) calendars(ctx context.Context, start *url.URL) (*url.URL, []caldav.Calendar, error) {
	base, isCalendar, err := s.probe(ctx, start)
	if err != nil {
		return nil, nil, err
	}
	client, err := caldav.NewClient(s, base.String())
	if err != nil {
		return nil, nil, err
	}
	if isCalendar {
		calendar, err := client.FindCalendar(ctx, base.Path)
		if err != nil {
			return nil, nil, err
		}
		return base, []caldav.Calendar{*calendar}, nil
	}
	// Unless it names a principal, start may be the principal or the home itself.
	principal, principalErr := client.FindCurrentUserPrincipal(ctx)
	if isOutage(principalErr) {
		return nil, nil, principalErr
	}
	home, homeErr := s.home(ctx, at(base, cmp.Or(principal, base.Path)))
	if isOutage(homeErr) {
		return nil, nil, homeErr
	}
	if home != nil {
		base = home
		if client, err = caldav.NewClient(s, base.String()); err != nil {
			return nil, nil, err
		}
	}
	calendars, err := client.FindCalendars(ctx, base.Path)
	if len(calendars) > 0 {
		return base, calendars, nil
	}
	return base, nil, cmp.Or(principalErr, homeErr, err)
}

func isOutage(err error) bool {
	refusal, refused := errors.AsType[*StatusError](err)
	return errors.Is(err, errUnreachable) || refused && refusal.Temporary()
}

// probe returns where an address redirects to, and whether that is a calendar.
func (s *session) probe(ctx context.Context, address *url.URL) (*url.URL, bool, error) {
	found, base, err := s.propfind(ctx, address, `<resourcetype/>`)
	return base, found.Calendar != nil, err
}

// home returns a principal's calendar home. go-webdav would keep only its path,
// and at iCloud it is on another host.
func (s *session) home(ctx context.Context, principal *url.URL) (*url.URL, error) {
	found, base, err := s.propfind(ctx, principal, `<calendar-home-set xmlns="urn:ietf:params:xml:ns:caldav"/>`)
	if err != nil {
		return nil, err
	}
	if len(found.Homes) == 0 {
		return nil, errors.New("the server names no calendar home")
	}
	home, err := base.Parse(strings.TrimSpace(found.Homes[0]))
	if err != nil {
		return nil, err
	}
	// A server behind a proxy may know itself by a name that only the proxy can reach.
	if s.mayLogIn(home) != nil {
		return at(base, home.Path), nil
	}
	return at(home, home.Path), nil
}

type properties struct {
	Calendar *struct{} `xml:"response>propstat>prop>resourcetype>calendar"`
	Homes    []string  `xml:"response>propstat>prop>calendar-home-set>href"`
}

// propfind also returns the address that answered.
func (s *session) propfind(ctx context.Context, address *url.URL, property string) (found properties, _ *url.URL, _ error) {
	question := xml.Header + `<propfind xmlns="DAV:"><prop>` + property + `</prop></propfind>`
	request, err := http.NewRequestWithContext(ctx, "PROPFIND", address.String(), strings.NewReader(question))
	if err != nil {
		return found, nil, err
	}
	request.Header.Set("Depth", "0")
	request.Header.Set("Content-Type", "application/xml; charset=utf-8")
	response, err := s.Do(request)
	if err != nil {
		return found, nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusMultiStatus || xml.NewDecoder(response.Body).Decode(&found) != nil {
		return found, nil, &StatusError{method: request.Method, code: response.StatusCode}
	}
	return found, response.Request.URL, nil
}

func (s *session) choose(base *url.URL, calendars []caldav.Calendar) (*Calendar, error) {
	var names []string
	for _, c := range calendars {
		if c.ReadOnly || len(c.SupportedComponentSet) > 0 && !slices.Contains(c.SupportedComponentSet, "VEVENT") {
			continue
		}
		name := cmp.Or(strings.TrimSpace(c.Name), path.Base(c.Path))
		if s.account.Calendar == "" || strings.EqualFold(name, s.account.Calendar) {
			return &Calendar{Name: name, URL: at(base, c.Path), Account: s.account, session: s}, nil
		}
		names = append(names, fmt.Sprintf("%.60q", name))
	}
	if len(names) == 0 {
		return nil, errors.New("the account has no calendar that events can be written to: create one in your calendar program")
	}
	return nil, fmt.Errorf("the account has no calendar %q that events can be written to: set calendar to one of %s",
		s.account.Calendar, strings.Join(names[:min(len(names), 20)], ", "))
}

func at(base *url.URL, path string) *url.URL {
	return &url.URL{Scheme: base.Scheme, Host: base.Host, Path: path}
}
