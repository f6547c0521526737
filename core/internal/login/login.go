// Package login is the user's part of OAuth 2's code flow: with PKCE (RFC 7636),
// and a redirect to loopback (RFC 8252).
package login

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"golang.org/x/oauth2"

	"github.com/emaildrop/emaildrop/core/internal/config"
	"github.com/emaildrop/emaildrop/guest/keys/keywire"
)

// A Flow is one login that waits for the user.
type Flow struct {
	// URL is for the user to open.
	URL string

	state   string
	grant   keywire.Grant
	server  *http.Server
	answers chan url.Values
}

// Start listens for the browser's return. The caller must close the flow.
func Start(client *config.OAuth) (*Flow, error) {
	listener, err := net.Listen("tcp4", net.JoinHostPort("127.0.0.1", cmp.Or(client.Redirect.Port(), "0")))
	if err != nil {
		return nil, fmt.Errorf("listening for the browser: %w", err)
	}
	redirect := *client.Redirect
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	redirect.Host = net.JoinHostPort(redirect.Hostname(), port)

	f := &Flow{
		state: rand.Text(), answers: make(chan url.Values, 1),
		grant: keywire.Grant{Verifier: oauth2.GenerateVerifier(), Redirect: redirect.String()},
	}
	var options []oauth2.AuthCodeOption
	for name, value := range client.Params {
		options = append(options, oauth2.SetAuthURLParam(name, value))
	}
	request := oauth2.Config{
		ClientID: client.ClientID, Scopes: client.Scopes, RedirectURL: f.grant.Redirect,
		Endpoint: oauth2.Endpoint{AuthURL: client.AuthURL.String()},
	}
	f.URL = request.AuthCodeURL(f.state, append(options, oauth2.S256ChallengeOption(f.grant.Verifier))...)
	f.server = &http.Server{Handler: http.HandlerFunc(f.welcome), ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = f.server.Serve(listener) }() // until Close
	return f, nil
}

func (f *Flow) welcome(w http.ResponseWriter, r *http.Request) {
	if err := f.Offer(r.URL.String()); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	fmt.Fprintln(w, "emaildrop has the answer. Close this page, and go back to the terminal.")
}

// Offer takes the address that the browser was sent to. One that does not belong
// to this login is an error, and does not end it.
func (f *Flow) Offer(address string) error {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		return errors.New("that is not an address")
	}
	answer := parsed.Query()
	switch {
	case answer.Get("code") == "" && answer.Get("error") == "":
		return fmt.Errorf("that is not the address at the end of the login, which starts with %s", f.grant.Redirect)
	case subtle.ConstantTimeCompare([]byte(answer.Get("state")), []byte(f.state)) != 1:
		return errors.New("that address is cut short, or from another login")
	}
	select {
	case f.answers <- answer:
	default: // the first one stands
	}
	return nil
}

// Wait returns what the token endpoint is to be asked.
func (f *Flow) Wait(ctx context.Context) (keywire.Grant, error) {
	select {
	case <-ctx.Done():
		return keywire.Grant{}, context.Cause(ctx)
	case answer := <-f.answers:
		if refusal := answer.Get("error"); refusal != "" {
			return keywire.Grant{}, fmt.Errorf("the login was refused: %.300q", strings.TrimSpace(refusal+" "+answer.Get("error_description")))
		}
		grant := f.grant
		grant.Code = answer.Get("code")
		return grant, nil
	}
}

// Close stops listening, once the browser has its page.
func (f *Flow) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	if f.server.Shutdown(ctx) != nil {
		_ = f.server.Close()
	}
}
