package login

import (
	"net/url"
	"strings"
	"testing"

	"golang.org/x/oauth2"

	"github.com/emaildrop/emaildrop/core/internal/config"
)

func start(t *testing.T) (*Flow, url.Values) {
	t.Helper()
	flow, err := Start(&config.OAuth{AuthURL: &url.URL{Scheme: "https", Host: "login.example"}, Redirect: &url.URL{Scheme: "http", Host: "localhost"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(flow.Close)
	address, _ := url.Parse(flow.URL)
	return flow, address.Query()
}

func TestOnlyThisLoginsAnswerIsTaken(t *testing.T) {
	flow, asked := start(t)
	for _, stray := range []string{"", "/favicon.ico", "%", flow.URL, "/?code=theirs", "/?code=theirs&state=other", "/?error=access_denied"} {
		if flow.Offer(stray) == nil {
			t.Errorf("took %q", stray)
		}
	}
	if err := flow.Offer(" " + asked.Get("redirect_uri") + "/?code=4%2Fours&state=" + asked.Get("state") + "\r"); err != nil {
		t.Fatal(err)
	}
	grant, err := flow.Wait(t.Context())
	if err != nil || grant.Code != "4/ours" || oauth2.S256ChallengeFromVerifier(grant.Verifier) != asked.Get("code_challenge") {
		t.Errorf("got %+v, %v", grant, err)
	}
}

func TestRefusalEndsTheLogin(t *testing.T) {
	flow, asked := start(t)
	if err := flow.Offer("/?error=access_denied&state=" + asked.Get("state")); err != nil {
		t.Fatal(err)
	}
	if _, err := flow.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), "access_denied") {
		t.Errorf("got %v", err)
	}
}
