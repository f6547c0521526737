package dav

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
)

// A [StatusError] matches one of these if that is what it means.
var (
	// ErrChanged means that an object is no longer as it was last seen.
	ErrChanged = errors.New("the event has just been changed on the server")
	// ErrUIDTaken means that the account holds the UID under another name, or in another calendar.
	ErrUIDTaken = errors.New("the calendar already has an event with this UID")
	// ErrUnacceptable means that the server will never take this very file.
	ErrUnacceptable = errors.New("the server does not accept the event")

	errGone = errors.New("no such object")
)

// Is supports [errors.Is].
func (e *StatusError) Is(target error) bool {
	// SabreDAV, and so Nextcloud, has words of its own for RFC 4791, 5.3.2.1. Cyrus,
	// and so Fastmail, keeps a UID unique in the whole account (RFC 6638, 3.2.4.1).
	taken := slices.ContainsFunc([]string{"no-uid-conflict", "uid already exists", "unique-scheduling-object-resource"},
		func(words string) bool { return strings.Contains(e.body, words) })
	switch target {
	case ErrUIDTaken:
		return taken
	case ErrChanged:
		return e.code == http.StatusPreconditionFailed && !taken
	case ErrUnacceptable:
		return e.method == http.MethodPut && !taken && e.blamesFile()
	case errGone:
		return e.code == http.StatusNotFound || e.code == http.StatusGone
	}
	return false
}

// blamesFile tells a fault of the file from one of the account, such as a
// calendar that is full or may only be read.
func (e *StatusError) blamesFile() bool {
	switch e.code {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusUnprocessableEntity:
		return true
	case http.StatusForbidden, http.StatusConflict:
		// The preconditions of RFC 4791, 5.3.2.1.
		return slices.ContainsFunc([]string{
			"valid-calendar-data", "valid-calendar-object-resource", "max-resource-size",
			"min-date-time", "max-date-time", "max-instances", "max-attendees-per-instance",
		}, func(precondition string) bool { return strings.Contains(e.body, precondition) })
	}
	return false
}

// An Object is a calendar file as the server holds it.
type Object struct {
	Href string
	// ETag is empty if the server gave none.
	ETag string
	Data []byte
}

// Get returns the object at href, or nil if there is none.
func (c *Calendar) Get(ctx context.Context, href string) (*Object, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, href, nil)
	if err != nil {
		return nil, err
	}
	// A proxy that compresses the reply also alters its ETag.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := c.session.Do(request)
	if errors.Is(err, errGone) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, fmt.Errorf("reading from the CalDAV server: %w", err)
	}
	// A proxy's own page must not pass for the user's edit.
	if !bytes.Contains(data, []byte("END:VCALENDAR")) {
		return nil, &StatusError{request.Method, http.StatusBadGateway, "the reply is not a calendar"}
	}
	return &Object{Href: href, ETag: response.Header.Get("ETag"), Data: data}, nil
}

// Put stores data at href, provided that old is still there, or nothing if old
// is nil. It returns what the server made of it.
func (c *Calendar) Put(ctx context.Context, href string, data []byte, old *Object) (*Object, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPut, href, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "text/calendar; charset=utf-8")
	if old == nil {
		request.Header.Set("If-None-Match", "*")
	} else {
		onlyIfStill(request, old)
	}
	response, err := c.session.Do(request)
	if old == nil && errors.Is(err, ErrChanged) {
		// iCloud says that something is there, and shows nothing, if the UID is in another calendar.
		if held, getErr := c.Get(ctx, href); getErr == nil && held == nil {
			return nil, ErrUIDTaken
		}
	}
	if err != nil {
		return nil, err
	}
	response.Body.Close()
	if location, err := response.Location(); err == nil && c.session.mayLogIn(location) == nil {
		href = location.String()
	}

	// A server that alters the file should give no ETag (RFC 4791, 5.3.4), but some do.
	sent := &Object{Href: href, ETag: response.Header.Get("ETag"), Data: data}
	held, err := c.Get(ctx, href)
	if err != nil || held == nil || isStrong(sent.ETag) && isStrong(held.ETag) && held.ETag != sent.ETag {
		return sent, nil // it is stored all the same, and what is there now is not its doing
	}
	return held, nil
}

// Delete removes an object, provided that it is unchanged.
func (c *Calendar) Delete(ctx context.Context, old *Object) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodDelete, old.Href, nil)
	if err != nil {
		return err
	}
	onlyIfStill(request, old)
	response, err := c.session.Do(request)
	if errors.Is(err, errGone) {
		return nil
	} else if err != nil {
		return err
	}
	return response.Body.Close()
}

// onlyIfStill makes a request conditional. A weak ETag would never match.
func onlyIfStill(request *http.Request, old *Object) {
	if isStrong(old.ETag) {
		request.Header.Set("If-Match", old.ETag)
	}
}

func isStrong(etag string) bool { return etag != "" && !strings.HasPrefix(etag, "W/") }
