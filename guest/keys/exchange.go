package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/oauth2"

	"github.com/emaildrop/emaildrop/guest/keys/keywire"
)

// exchange trades a code or a refresh token for tokens.
func exchange(grant keywire.Grant, transport http.RoundTripper) keywire.Tokens {
	// A redirect would take the grant along.
	client := &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	ctx := context.WithValue(context.Background(), oauth2.HTTPClient, client)
	config := oauth2.Config{
		ClientID: grant.ClientID, ClientSecret: grant.ClientSecret, RedirectURL: grant.Redirect,
		// Left to find the style itself, the library would send a grant that is good for one use twice.
		Endpoint: oauth2.Endpoint{TokenURL: grant.TokenURL, AuthStyle: oauth2.AuthStyleInParams},
	}
	var token *oauth2.Token
	var err error
	if grant.RefreshToken != "" {
		token, err = config.TokenSource(ctx, &oauth2.Token{RefreshToken: grant.RefreshToken}).Token()
	} else {
		token, err = config.Exchange(ctx, grant.Code, oauth2.VerifierOption(grant.Verifier))
	}
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return refused(refusal)
	} else if err != nil {
		return keywire.Tokens{Error: err.Error()}
	}
	tokens := keywire.Tokens{Access: token.AccessToken, Refresh: token.RefreshToken}
	if !token.Expiry.IsZero() {
		tokens.Lifetime = max(time.Until(token.Expiry), time.Nanosecond)
	}
	return tokens
}

func refused(refusal *oauth2.RetrieveError) keywire.Tokens {
	status := refusal.Response.StatusCode
	if refusal.ErrorCode == "" {
		return keywire.Tokens{Error: fmt.Sprintf("the server answered %d %s", status, http.StatusText(status))}
	}
	passing := status >= 500 || status == http.StatusTooManyRequests || refusal.ErrorCode == "temporarily_unavailable"
	return keywire.Tokens{Error: fmt.Sprintf("%.60s: %.300s", refusal.ErrorCode, refusal.ErrorDescription), Refused: !passing}
}
