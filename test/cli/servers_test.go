package cli_test

import (
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
	"github.com/emersion/go-webdav/caldav"
	"github.com/rogpeppe/go-internal/testscript"
)

// The one account on the IMAP and the CalDAV server.
const username, password = "ada@example.org", "open sesame"

// servers is the state of one transcript's servers.
type servers struct {
	trusted, untrusted tls.Certificate
	// weather is how the stand-in for Open-Meteo behaves.
	weather atomic.Value
	// hits counts the requests to the web server and the weather stand-in.
	hits atomic.Int64
}

type serversKey struct{}

// startServers puts their addresses in $WEB, $WEATHER, $IMAP and $CALDAV, and
// the file of their certificate in $CA.
func startServers(env *testscript.Env) error {
	s := &servers{}
	s.weather.Store("fine")
	env.Values[serversKey{}] = s
	if err := errors.Join(selfSign(&s.trusted), selfSign(&s.untrusted)); err != nil {
		return err
	}
	env.Setenv("CA", filepath.Join(env.WorkDir, "ca.pem"))
	err := os.WriteFile(env.Getenv("CA"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.trusted.Certificate[0]}), 0o600)

	quiet := log.New(io.Discard, "", 0)
	web := func(handler http.HandlerFunc) server { return &http.Server{Handler: handler, ErrorLog: quiet} }
	secure := &tls.Config{GetCertificate: s.certificate}
	return errors.Join(err,
		start(env, "WEB", nil, web(s.page)),
		start(env, "WEATHER", secure, web(s.forecast)),
		start(env, "CALDAV", secure, web(calendarServer)),
		start(env, "IMAP", secure, mailServer(quiet)))
}

type server interface {
	Serve(net.Listener) error
	Close() error
}

func start(env *testscript.Env, name string, secure *tls.Config, s server) error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	env.Setenv(name, listener.Addr().String())
	if secure != nil {
		listener = tls.NewListener(listener, secure)
	}
	go func() { _ = s.Serve(listener) }()
	env.Defer(func() { _ = s.Close() })
	return nil
}

func selfSign(certificate *tls.Certificate) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		DNSNames: []string{"api.open-meteo.com"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	*certificate = tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}
	return err
}

func (s *servers) certificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	if s.weather.Load() == "untrusted" {
		return &s.untrusted, nil
	}
	return &s.trusted, nil
}

func (s *servers) page(w http.ResponseWriter, r *http.Request) {
	s.hits.Add(1)
	if body, _ := io.ReadAll(r.Body); len(body) > 0 {
		fmt.Fprintf(w, "%s %s\n", r.Method, body)
		return
	}
	fmt.Fprintln(w, "Welcome to", r.Host)
}

func (s *servers) forecast(w http.ResponseWriter, r *http.Request) {
	s.hits.Add(1)
	const reply = `{"daily": {"time": [%q], "weather_code": [%s], "temperature_2m_min": [%s],
		"temperature_2m_max": [%s], "precipitation_probability_max": [%s]}}`
	day, behaviour := r.FormValue("start_date"), s.weather.Load().(string)
	switch behaviour {
	case "fine":
		fmt.Fprintf(w, reply, day, "61", "54.2", "64.8", "60")
	case "nulls":
		fmt.Fprintf(w, reply, day, "null", "null", "null", "null")
	case "hang":
		<-r.Context().Done()
	default:
		status, _ := strconv.Atoi(behaviour)
		http.Error(w, `{"error": true, "reason": "not today"}`, status)
	}
}

func weather(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, negated, len(args) == 1, "weather fine|nulls|hang|untrusted|STATUS")
	ts.Value(serversKey{}).(*servers).weather.Store(args[0])
}

func hits(ts *testscript.TestScript, negated bool, args []string) {
	expect(ts, negated, len(args) == 1, "hits COUNT")
	if got := ts.Value(serversKey{}).(*servers).hits.Load(); strconv.FormatInt(got, 10) != args[0] {
		ts.Fatalf("the servers had %d requests, want %s", got, args[0])
	}
}

func mailServer(logger *log.Logger) server {
	user := imapmemserver.NewUser(username, password)
	_ = user.Create("INBOX", nil) // it cannot exist yet
	backend := imapmemserver.New()
	backend.AddUser(user)
	return imapserver.New(&imapserver.Options{
		Logger: logger,
		NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
			return backend.NewSession(), nil, nil
		},
	})
}

func calendarServer(w http.ResponseWriter, r *http.Request) {
	if name, secret, _ := r.BasicAuth(); name != username || secret != password {
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	(&caldav.Handler{Backend: oneCalendar{}}).ServeHTTP(w, r)
}

// oneCalendar is as much of a CalDAV server as discovery needs.
type oneCalendar struct{ caldav.Backend }

func (oneCalendar) CurrentUserPrincipal(context.Context) (string, error) { return "/ada/", nil }
func (oneCalendar) CalendarHomeSetPath(context.Context) (string, error) {
	return "/ada/calendars/", nil
}
func (oneCalendar) ListCalendars(context.Context) ([]caldav.Calendar, error) {
	return []caldav.Calendar{{Path: "/ada/calendars/family/", Name: "Family", SupportedComponentSet: []string{"VEVENT"}}}, nil
}
