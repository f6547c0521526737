package main

import (
	"crypto/tls"
	"errors"
	"io"
	"log"
	"net"
	"strings"
	"testing"

	"github.com/emersion/go-message/mail"
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

// An office takes mail from ann, once she has logged in.
type office struct {
	loggedIn bool
	envelope []string
	mails    chan string
}

var _ smtp.AuthSession = (*office)(nil)

func (*office) AuthMechanisms() []string { return []string{sasl.Plain} }
func (*office) Reset()                   {}
func (*office) Logout() error            { return nil }

func (o *office) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, name, password string) error {
		if o.loggedIn = name == "ann@home.example" && password == "sesame"; !o.loggedIn {
			return errors.New("wrong password")
		}
		return nil
	}), nil
}

func (o *office) Mail(from string, _ *smtp.MailOptions) error {
	if !o.loggedIn {
		return smtp.ErrAuthRequired
	}
	o.envelope = []string{from}
	return nil
}

func (o *office) Rcpt(to string, _ *smtp.RcptOptions) error {
	o.envelope = append(o.envelope, to)
	return nil
}

func (o *office) Data(r io.Reader) error {
	data, err := io.ReadAll(r)
	o.mails <- "Envelope: " + strings.Join(o.envelope, " ") + "\r\n" + string(data)
	return err
}

// submitTo sends a hostile notice to a server with "tls", "starttls" or neither.
func submitTo(t *testing.T, security, url, password string) (string, error) {
	t.Helper()
	chamber := sdktest.Chamber{Plugin: plugin(), Egress: []string{"smtp.example:465", "smtp.example:587"}, Settings: object{
		"format": "mail", "url": url, "username": "ann@home.example", "password": password, "to": "Ann <ann@home.example>, bo@home.example",
	}}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	mails := make(chan string, 1)
	server := smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &office{mails: mails}, nil }))
	server.AllowInsecureAuth, server.ErrorLog = true, log.New(io.Discard, "", 0)
	switch security {
	case "tls":
		listener = tls.NewListener(listener, chamber.TLSConfig())
	case "starttls":
		server.TLSConfig = chamber.TLSConfig()
	}
	go func() { _ = server.Serve(listener) }()
	defer server.Close()
	chamber.Servers = object{"smtp.example:465": listener.Addr().String(), "smtp.example:587": listener.Addr().String()}
	if _, err := chamber.Call(t.Context(), notifying(waits(hostile))); err != nil {
		return "", err
	}
	return <-mails, nil
}

func TestMailIsSubmittedOverTLS(t *testing.T) {
	for security, url := range (object{"tls": "smtps://smtp.example", "starttls": "smtp://smtp.example"}) {
		raw, err := submitTo(t, security, url, "sesame")
		if err != nil {
			t.Fatal(err)
		}
		letter, err := mail.CreateReader(strings.NewReader(raw))
		if err != nil {
			t.Fatal(err)
		}
		same(t, letter.Header.Get("Envelope"), "ann@home.example ann@home.example bo@home.example")
		subject, _ := letter.Header.Subject()
		if !strings.HasPrefix(subject, "Add this? Fête Click: ") || strings.ContainsAny(subject, "\r\n") || letter.Header.Has("Click") {
			t.Errorf("got the subject %q in\n%s", subject, raw)
		}
		part, err := letter.NextPart()
		if err != nil {
			t.Fatal(err)
		}
		if body, _ := io.ReadAll(part.Body); !strings.Contains(string(body), page+"review/3") || !letter.Header.Has("X-Emaildrop") {
			t.Errorf("got\n%s", raw)
		}
	}
}

func TestMailIsNotSubmittedInClearOrWithoutALogin(t *testing.T) {
	for want, security := range (object{"no secure connection": "neither", "refused the login": "starttls"}) {
		if _, err := submitTo(t, security, "smtp://smtp.example", "barley"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
