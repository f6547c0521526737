package main

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"

	"github.com/emaildrop/emaildrop/sdk"
	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

const (
	target   = "imap.example:993"
	username = "ada@example.com"
	password = "open-sesame"
)

// An account is go-imap's in-memory server on loopback, with the plugin set up to read it.
type account struct {
	t        *testing.T
	user     *imapmemserver.User
	chamber  *sdktest.Chamber
	settings map[string]any
	limits   limits
	cursor   []byte
	now      time.Time
	noWait   bool
	// missed is what emaildrop would list, by ID.
	missed map[string]sdk.Missed

	mu sync.Mutex
	// heard is all that clients have sent: decrypted under "tls", else as on the wire.
	heard  bytes.Buffer
	quirks quirks
}

// quirks are the ways in which real servers differ from the in-memory one.
type quirks struct {
	// rewrite is applied to all that the server says.
	rewrite *strings.Replacer
	// hangUpAt is a text in the middle of which the connection breaks.
	hangUpAt string
	// onFetch runs before a mail's body is sent, and its error is the answer.
	onFetch func(imap.UID) error
	// onIdle and onSearch run when the client has begun to idle, and after a search.
	onIdle   func(*imapserver.Conn)
	onSearch func()
}

// newAccount starts a server that speaks "tls", "starttls" or "plain".
func newAccount(t *testing.T, security string) *account {
	t.Helper()
	a := &account{
		t:        t,
		user:     imapmemserver.NewUser(username, password),
		settings: map[string]any{"server": target, "username": username, "password": password},
		limits:   defaultLimits(),
		missed:   map[string]sdk.Missed{},
		now:      time.Date(2026, time.September, 14, 12, 0, 0, 0, time.UTC),
	}
	a.limits.idleFor, a.limits.pollEvery = time.Hour, time.Hour
	check(t, a.user.Create(inbox, nil))
	backend := imapmemserver.New()
	backend.AddUser(a.user)

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	a.chamber = &sdktest.Chamber{Egress: []string{target}, Servers: map[string]string{target: listener.Addr().String()}, Settings: a.settings}
	options := &imapserver.Options{
		NewSession: func(conn *imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			return &session{backend.NewSession(), a, conn}, nil, nil
		},
		Logger:       log.New(io.Discard, "", 0),
		InsecureAuth: security != startTLS,
	}
	switch security {
	case implicitTLS:
		listener = tls.NewListener(listener, a.chamber.TLSConfig())
	case startTLS:
		options.TLSConfig = a.chamber.TLSConfig()
		a.settings["security"] = startTLS
	}
	server := imapserver.New(options)
	go func() { _ = server.Serve(tappedListener{listener, a}) }()
	t.Cleanup(func() { _ = server.Close() })
	return a
}

func (a *account) behave(q quirks) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.quirks = q
}

func (a *account) behaviour() quirks {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.quirks
}

func (a *account) transcript() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.heard.String()
}

// header begins every mail. The tests tell mails apart by their bodies.
const header = "Subject: test\r\n\r\n"

// deliver adds mails to the inbox that arrived the given number of days ago.
func (a *account) deliver(daysAgo int, mails ...string) {
	for _, mail := range mails {
		if _, err := a.user.Append(inbox, strings.NewReader(header+mail), &imap.AppendOptions{Time: a.now.AddDate(0, 0, -daysAgo)}); err != nil {
			a.t.Error(err)
		}
	}
}

// call runs the plugin and, as emaildrop does, keeps the cursor of a call that succeeds.
func (a *account) call(timeout time.Duration, argv ...string) (*sdk.Result, error) {
	ctx, cancel := context.WithTimeout(a.t.Context(), timeout)
	defer cancel()
	a.chamber.Plugin = plugin(a.limits)
	result, err := a.chamber.Call(ctx, sdk.Call{Hook: sdk.HookPoll, Argv: argv, Cursor: a.cursor, Now: a.now, NoWait: a.noWait})
	if err != nil {
		return nil, err
	}
	a.cursor = result.Cursor
	for _, report := range result.Missed {
		if a.missed[report.ID] = report; report.Reason == "" {
			delete(a.missed, report.ID)
		}
	}
	return result, nil
}

// wantMissed wants one standing report with each of these texts, and no other.
func (a *account) wantMissed(want ...string) {
	a.t.Helper()
	listed := fmt.Sprint(a.missed)
	if len(a.missed) != len(want) || slices.ContainsFunc(want, func(text string) bool { return !strings.Contains(listed, text) }) {
		a.t.Errorf("missed: %s, want %q", listed, want)
	}
}

// expect polls once, wants exactly these mails, and returns the warnings.
func (a *account) expect(want ...string) string {
	a.t.Helper()
	result, err := a.call(time.Minute, "poll")
	check(a.t, err)
	if got := bodies(result); !slices.Equal(got, want) || len(result.Mails) != len(want) {
		a.t.Fatalf("got %q, want %q", got, want)
	}
	return strings.Join(result.Warnings, "\n")
}

func bodies(result *sdk.Result) (bodies []string) {
	for _, mail := range result.Mails {
		if body, ok := strings.CutPrefix(string(mail), header); ok {
			bodies = append(bodies, body)
		}
	}
	return bodies
}

// expectError polls once and wants an error with this text, and no password in it.
func (a *account) expectError(want string) {
	a.t.Helper()
	if _, err := a.call(time.Minute, "poll"); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), password) {
		a.t.Errorf("got %v, want an error with %q", err, want)
	}
}

type session struct {
	imapserver.Session
	account *account
	conn    *imapserver.Conn
}

func (s *session) Fetch(w *imapserver.FetchWriter, set imap.NumSet, options *imap.FetchOptions) error {
	if hook := s.account.behaviour().onFetch; hook != nil && len(options.BodySection) > 0 {
		if err := hook(set.(imap.UIDSet)[0].Start); err != nil {
			return err
		}
	}
	return s.Session.Fetch(w, set, options)
}

func (s *session) Search(kind imapserver.NumKind, criteria *imap.SearchCriteria, options *imap.SearchOptions) (*imap.SearchData, error) {
	if hook := s.account.behaviour().onSearch; hook != nil {
		defer hook()
	}
	return s.Session.Search(kind, criteria, options)
}

func (s *session) Idle(w *imapserver.UpdateWriter, stop <-chan struct{}) error {
	if hook := s.account.behaviour().onIdle; hook != nil {
		hook(s.conn)
		// The in-memory server tells only of changes after its Idle has begun.
		if err := s.Poll(w, true); err != nil {
			return err
		}
	}
	return s.Session.Idle(w, stop)
}

type tappedListener struct {
	net.Listener
	account *account
}

func (l tappedListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return &tappedConn{conn, l.account}, err
}

type tappedConn struct {
	net.Conn
	account *account
}

func (c *tappedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.account.mu.Lock()
	defer c.account.mu.Unlock()
	c.account.heard.Write(p[:n])
	return n, err
}

func (c *tappedConn) Write(p []byte) (int, error) {
	quirks, text := c.account.behaviour(), string(p)
	if quirks.rewrite != nil {
		text = quirks.rewrite.Replace(text)
	}
	if at := strings.Index(text, quirks.hangUpAt); at >= 0 && quirks.hangUpAt != "" {
		defer c.Close()
		text = text[:at+len(quirks.hangUpAt)/2]
	}
	_, err := io.WriteString(c.Conn, text)
	return len(p), err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
