package main

import (
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
)

func (a *account) file(folder, mail string) {
	if _, err := a.user.Append(folder, strings.NewReader(header+mail), &imap.AppendOptions{Time: a.now}); err != nil {
		a.t.Error(err)
	}
}

func TestFoldersAreAddedAndRemovedWithoutReadingAnyAgain(t *testing.T) {
	a := newAccount(t, implicitTLS)
	check(t, a.user.Create("School", nil))
	a.deliver(0, "one")
	a.file("School", "trip")
	a.expect("one")

	a.settings["folders"] = []string{"inbox", "School"}
	a.deliver(0, "two")
	a.expect("two")
	a.expect("trip")

	a.settings["folders"] = []string{"School"}
	a.file("School", "play")
	a.expect("play")
}

func TestMailInAnyFolderEndsTheWait(t *testing.T) {
	a := newAccount(t, implicitTLS)
	check(t, a.user.Create("School", nil))
	a.settings["folders"] = []string{inbox, "School"}
	a.deliver(0, "one")
	a.expect("one")

	idling := make(chan struct{}, 100)
	a.behave(quirks{onIdle: func(*imapserver.Conn) { idling <- struct{}{} }})
	go func() {
		<-idling
		<-idling
		a.file("School", "trip")
	}()
	a.expect("trip")
}

func TestTokenGoesOnlyToAServerThatOffersXOAUTH2(t *testing.T) {
	a := newAccount(t, implicitTLS)
	delete(a.settings, "password")
	a.settings["access_token"] = "short-lived"
	if _, err := a.call(time.Minute, "check"); err == nil || !strings.Contains(err.Error(), "does not offer XOAUTH2") {
		t.Errorf("got %v", err)
	}
	if strings.Contains(a.transcript(), "AUTHENTICATE") {
		t.Error("the token was sent")
	}
}
