package main

import (
	"strings"
	"testing"
	"time"

	"github.com/emaildrop/emaildrop/sdk/sdktest"
)

func TestCheck(t *testing.T) {
	a := newAccount(t, implicitTLS)
	a.deliver(0, "one", "two")
	a.settings["server"], a.settings["password"], a.settings["folder"] = " IMAP.example:993", password+"\r\n", "Inbox"
	result, err := a.call(time.Minute, "check")
	check(t, err)
	if want := "Logged in to imap.example:993 as ada@example.com; mails in INBOX: 2\n"; result.Text != want || len(result.Mails) > 0 {
		t.Errorf("got %+v, want only %q", result, want)
	}
}

func TestStartTLS(t *testing.T) {
	a := newAccount(t, startTLS)
	a.deliver(0, "one")
	a.expect("one")
	if wire := a.transcript(); !strings.Contains(wire, "STARTTLS") || strings.Contains(wire, password) {
		t.Errorf("the wire carried %q", wire)
	}
}

func TestPasswordIsSentOnlyOverTrustedTLS(t *testing.T) {
	distrust := func(a *account) {
		a.chamber = &sdktest.Chamber{Egress: a.chamber.Egress, Servers: a.chamber.Servers, Settings: a.settings}
	}
	tests := map[string]struct {
		server  string
		arrange func(*account)
		want    string
	}{
		"no STARTTLS":        {"plain", func(a *account) { a.settings["security"] = startTLS }, "password was not sent"},
		"plain port":         {"plain", func(*account) {}, `port 143 takes "starttls"`},
		"untrusted TLS":      {implicitTLS, distrust, "ca_file"},
		"untrusted STARTTLS": {startTLS, distrust, "ca_file"},
		"OAuth only": {implicitTLS, func(a *account) {
			a.behave(quirks{rewrite: strings.NewReplacer("AUTH=PLAIN", "AUTH=XOAUTH2 LOGINDISABLED")})
		}, "a credential with an oauth block"},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			a := newAccount(t, test.server)
			test.arrange(a)
			a.expectError(test.want)
			if strings.Contains(a.transcript(), password) {
				t.Error("the server heard the password")
			}
		})
	}
}

func TestStartTLSAtTheTLSPort(t *testing.T) {
	a := newAccount(t, implicitTLS)
	a.settings["security"] = startTLS
	if _, err := a.call(time.Minute, "check"); err == nil || !strings.Contains(err.Error(), `port 993 takes security = "tls"`) {
		t.Errorf("got %v, want the hint at the port", err)
	}
}

func TestRefusedLogin(t *testing.T) {
	a := newAccount(t, implicitTLS)
	a.settings["username"] = "bob"
	a.behave(quirks{rewrite: strings.NewReplacer("Authentication failed", "No such login: "+password)})
	a.expectError("an app password")
	if logins := strings.Count(a.transcript(), " LOGIN "); logins != 1 {
		t.Errorf("tried %d logins, want 1", logins)
	}
	a.behave(quirks{rewrite: strings.NewReplacer("AUTHENTICATIONFAILED", "UNAVAILABLE")})
	a.expectError("cannot log you in just now")
}

func TestUnknownFolder(t *testing.T) {
	a := newAccount(t, implicitTLS)
	a.settings["folder"] = "Events"
	a.expectError(`folders include ["INBOX"]`)
}

func TestBadCallDialsNothing(t *testing.T) {
	tests := []struct {
		setting string
		value   any
		want    string
	}{
		{"server", "imap.example", "host:port"},
		{"server", "other.example:993", "other.example:993 is denied"},
		{"username", nil, "username is missing"},
		{"password", "\n", "password is missing"},
		{"security", "none", "never sent in clear"},
		{"first_sync_days", -1, "from 0 to"},
		{"mailbox", "INBOX", `"mailbox"`},
	}
	for _, test := range tests {
		a := newAccount(t, implicitTLS)
		a.settings[test.setting] = test.value
		a.expectError(test.want)
		if _, err := a.call(time.Minute, "expunge"); err == nil || !strings.Contains(err.Error(), `["poll"] or ["check"]`) {
			t.Errorf("unknown argv: %v", err)
		}
		if dialed := a.chamber.Dialed(); len(dialed) > 0 {
			t.Errorf("%s = %v: dialled %v", test.setting, test.value, dialed)
		}
	}
}
