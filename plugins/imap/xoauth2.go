package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapclient"
)

// xoauth2 is the SASL mechanism by which Gmail and Microsoft take an access token.
type xoauth2 struct{ username, token string }

func (x xoauth2) Start() (mechanism string, response []byte, _ error) {
	return "XOAUTH2", fmt.Appendf(nil, "user=%s\x01auth=Bearer %s\x01\x01", x.username, x.token), nil
}

// Next answers the challenge that tells of a failure. The server's NO follows.
func (xoauth2) Next([]byte) ([]byte, error) { return []byte{}, nil }

func loginWithToken(client *imapclient.Client, s settings) error {
	if !client.Caps().Has(imap.AuthCap("XOAUTH2")) {
		return fmt.Errorf("%s does not offer XOAUTH2: give the tool a password in place of its credential", s.Server)
	}
	err := client.Authenticate(xoauth2{s.Username, s.AccessToken})
	if refusal, ok := errors.AsType[*imap.Error](err); ok {
		return fmt.Errorf("%s refused the access token for %s (%.200q): check that IMAP is on for the account, that the "+
			"credential's scopes allow it, and that `emaildrop login` was for this account",
			s.Server, s.Username, strings.ReplaceAll(refusal.Text, s.AccessToken, "(token)"))
	} else if err != nil {
		return fmt.Errorf("logging in to %s: %w", s.Server, err)
	}
	return nil
}
